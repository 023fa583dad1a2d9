"""Which column is the outcome, and what its classes are."""

from collections.abc import Sequence

import numpy as np

from fslib.arrays import Mask, has_decimals
from fslib.dataset import vocabulary as words
from fslib.errors import InputError, listed
from fslib.findings import Finding, note, question, warning
from fslib.reading.choices import StudyDesign
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.outcomes.follow_up import Pair, follow_up_pairs, survival_answers
from fslib.reading.outcomes.labels import Outcome, likely_case, tells_the_case
from fslib.reading.outcomes.survival import read_survival
from fslib.reading.table import MAX_CLASSES, TISSUE, Column, Table, blank_missing
from fslib.reading.values import spellings, without_unit

MOST_OFFERED = 6


def obvious_target(table: Table, reading: StudyDesign | None = None) -> str | None:
    """The outcome, if only one column could be meant. One that `reading` gives another role is not."""
    if table.is_arff:
        return table.stated_target
    reading = reading or StudyDesign()
    taken = {table.find(name) for name in (*reading.given_a_role, *reading.after_outcome)}
    candidates = tuple(name for name in table.outcome_candidates if name not in taken)
    named = words.matching([name for name in table.columns if name not in taken], words.OUTCOME)
    if named := named or words.matching(candidates, words.LIKELY_OUTCOME):
        return named[0] if len(named) == 1 else None
    unlikely = words.matching(candidates, f"{words.BATCH_LIKE}|{words.DEMOGRAPHIC}|{words.SUBGROUP}")
    likely = [name for name in candidates if name not in unlikely]
    if table.stated_target != TISSUE:
        likely = [name for name in likely if name != TISSUE]
    if pairs := follow_up_pairs(table):  # beside survival, a column that is marked as clinical is no rival
        statuses = [pair.status for pair in pairs]
        likely = [name for name in likely if name not in statuses and not name.startswith("_")]
    if table.stated_target in likely:
        return table.stated_target
    likely = [name for name in likely if name in table.clinical or _are_words(table.column(name)).any()]
    if not likely and candidates == table.data.features[-1:] and not unlikely and table.samples_in == "rows":
        return candidates[0] if len(set(table.column(candidates[0])) - {""}) == 2 else None
    return likely[0] if len(likely) == 1 else None


def no_outcome(table: Table) -> Finding:
    pairs = follow_up_pairs(table)
    answers = [*survival_answers(table, *pairs), *({"target": name} for name in table.outcome_candidates)]
    return warning("no_outcome", *answers[:MOST_OFFERED], candidates=table.outcome_candidates, pairs=pairs)


def read_outcome(table: Table, reading: StudyDesign) -> Outcome | None:
    if pair := survival_pair(table, reading):
        if _is_about_classes(reading):
            raise InputError(
                "Survival has no task to set, and no classes to merge or leave out. Give no such option."
            )
        return read_survival(table, pair, reading)
    if reading.start and not table.known_features:
        raise InputError(f'Follow-up starts at "{reading.start}", so name its end as the time (--time).')
    if reading.assigned:
        given = dict(reading.assigned)
        check_known("sample", list(given), table.samples)
        outcome = Outcome("class", blank_missing([given.get(sample, "") for sample in table.samples]))
    elif (name := _target(table, reading)) is None:
        return None
    else:
        outcome = Outcome(name, list(table.column(name)))
        if reading.target is None:
            outcome.findings.append(_taken_or_asked(table, name, reading))
    if not any(outcome.labels):
        raise InputError(f'The outcome "{outcome.name}" is blank in every sample. Choose another column.')
    declared = bool(table.declared.get(outcome.name)) and not reading.assigned
    _settle_task(outcome, reading.task or ("classification" if declared or reading.assigned else None))
    if outcome.numbers is None and not declared:
        _merge_spellings(outcome)
    chosen = set(reading.drop_samples)
    if blank := [s for s, y in zip(table.samples, outcome.labels, strict=True) if not y and s not in chosen]:
        outcome.findings.append(warning("missing_outcome", target=outcome.name, samples=blank))
    _regroup(outcome, reading)
    unlabelled = [s for s, y in zip(table.samples, outcome.labels, strict=True) if not y and s not in chosen]
    outcome.dropped = len(unlabelled) - len(blank)
    return outcome


def _is_about_classes(reading: StudyDesign) -> bool:
    return bool(reading.task or reading.merge_classes or reading.drop_classes)


def _taken_or_asked(table: Table, name: str, reading: StudyDesign) -> Finding:
    """Beside a survival outcome, only a column that is called the outcome or the class is plainly meant."""
    pairs = [pair for pair in follow_up_pairs(table) if name not in pair]
    is_hinted = _is_about_classes(reading) or reading.positive in table.column(name)
    if not pairs or is_hinted or table.is_arff or words.fits(name, words.OUTCOME):
        return note("outcome", target=name)
    answers = survival_answers(table, *pairs)[:MOST_OFFERED]
    return question("outcome.which", *answers, {"target": name}, target=name, pairs=pairs)


def survival_pair(table: Table, reading: StudyDesign) -> Pair | None:
    """The status and time that were chosen, or else the only ones if no other outcome is obvious."""
    if reading.assigned:
        return None
    if reading.time and reading.target:
        return Pair(table.resolve(reading.target), table.resolve(reading.time))
    if reading.time:
        time = table.resolve(reading.time)
        fitting = [pair for pair in follow_up_pairs(table) if pair.time == time]
        if len(fitting) != 1:
            raise InputError(f'With the time "{time}", name the status column as the outcome (--target).')
        return fitting[0]
    if reading.start and reading.target:
        status = table.resolve(reading.target)
        return next((pair for pair in follow_up_pairs(table) if pair.status == status), None)
    if reading.target or _is_about_classes(reading) or reading.ordered or table.known_features:
        return None
    pairs = follow_up_pairs(table)
    if len(pairs) == 1 and obvious_target(table, reading) in (None, pairs[0].status):
        return pairs[0]
    return None


def positive_class(classes: Sequence[str], chosen: str | None) -> tuple[str | None, list[Finding]]:
    """Of two classes, the chosen one or else the likely case; and what to say if nobody chose it."""
    if chosen is None:
        if len(classes) != 2:
            return None, []
        positive = likely_case(classes)
        other = next(name for name in classes if name != positive)
        name = "positive" if tells_the_case(classes) else "positive.guessed"
        return positive, [note(name, positive=positive, other=other)]
    if chosen not in classes:
        plain = {name.casefold().removesuffix(".0"): name for name in classes}
        chosen = plain.get(chosen.casefold().removesuffix(".0"), chosen)
    check_known("class", [chosen], classes)
    if len(classes) > 2:
        raise InputError(
            f'"{chosen}" can be the positive class only against one other, and there are {len(classes)} '
            "classes. Merge or drop classes until two remain, or choose no positive class."
        )
    return chosen, []


def check_known(noun: str, names: Sequence[str], known: Sequence[str]) -> None:
    if unknown := sorted(set(names) - set(known)):
        raise InputError(f'There is no {noun} "{unknown[0]}". Choose from: {listed(known, 12)}.')


def check_regrouping(reading: StudyDesign, classes: Sequence[str]) -> None:
    """Refuse to merge or leave out a class that is not there."""
    merged = dict(reading.merge_classes)
    check_known("class", list(merged), classes)
    check_known("class", reading.drop_classes, list(dict.fromkeys([*classes, *merged.values()])))


def _target(table: Table, reading: StudyDesign) -> str | None:
    if table.known_features:  # new samples need not have an outcome, and none is guessed for them
        name = None if reading.target is None else table.find(reading.target)
        return name if name is not None and any(table.column(name)) else None
    return obvious_target(table, reading) if reading.target is None else table.resolve(reading.target)


def _are_words(cells: Column) -> Mask:
    return np.isnan(parse_numbers(cells)) & ~words.matches(cells, words.NO_NUMBER)


def _settle_task(outcome: Outcome, task: str | None) -> None:
    bare = without_unit(outcome.labels)
    if task == "regression" or (task is None and len(set(bare)) > 10):
        outcome.labels = list(bare)
    numbers = parse_numbers(outcome.labels)
    known = numbers[~np.isnan(numbers)]
    levels = len(np.unique(known))
    whole = not has_decimals(known).any()
    wordy = np.flatnonzero(_are_words(outcome.labels))
    if task == "regression" and (wordy.size or not known.size):
        example = outcome.labels[wordy[0]] if wordy.size else max(outcome.labels)
        raise InputError(
            f'The outcome "{outcome.name}" holds "{example}", so it is not a measurement. '
            "Treat it as classes, or choose a column of numbers."
        )
    many = levels > 2 and (levels > 10 or levels > len(known) / 2)
    if task == "regression" or (task is None and many and not wordy.size):
        outcome.numbers = numbers
        outcome.labels = np.where(np.isnan(numbers), "", np.array(outcome.labels, object)).tolist()
    if task is None and not wordy.size and levels > 2 and (not many or (whole and levels <= MAX_CLASSES)):
        other = {"task": "classification" if many else "regression"}
        facts = {"target": outcome.name, "levels": levels, "taken": "a measurement" if many else "classes"}
        outcome.findings.append(warning("numeric_outcome", other, **facts))


def _merge_spellings(outcome: Outcome) -> None:
    """Labels that differ only in capitals, spaces or a trailing .0 take their commonest spelling."""
    merged = spellings(outcome.labels)
    usual = {label: labels[0] for labels in merged for label in labels}
    outcome.labels = [usual.get(label, label) for label in outcome.labels]
    outcome.findings += [
        warning("class_spelling.merged", labels=labels, usual=labels[0]) for labels in merged
    ]


def _regroup(outcome: Outcome, reading: StudyDesign) -> None:
    merged = dict(reading.merge_classes)
    if not merged and not reading.drop_classes:
        return
    if outcome.numbers is not None:
        raise InputError(
            f'"{outcome.name}" is a measurement and has no classes. Set the task to classification.'
        )
    check_regrouping(reading, sorted(set(outcome.labels) - {""}))
    dropped = set(reading.drop_classes)
    renamed = [(label, merged.get(label) or label) for label in outcome.labels]
    outcome.labels = ["" if {old, new} & dropped else new for old, new in renamed]
