"""One outcome from the cohorts' own: the same classes, or the same unit of time."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fslib.catalogue.entry import OUTCOME_NAMES
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.errors import InputError, listed
from fslib.findings import Finding, note, warning
from fslib.outcomes.survival.follow_up import DAYS, SUSPECT_RATIO, times
from fslib.reading.outcomes.outcome import positive_class

UNLIKE_MIX = 0.3  # the gap between two cohorts' shares of one class
# The fields of the pooled Dataset, with the cohorts' samples one after another; and what was noticed.
JointOutcome = tuple[dict[str, Any], list[Finding]]


def joint_outcome(cohorts: Mapping[str, Dataset], positive: str | None) -> JointOutcome:
    """The outcome of all cohorts together. `positive` is the class to detect, if the user chose one."""
    if len({data.task for data in cohorts.values()}) > 1:
        kinds = listed((f'{OUTCOME_NAMES[data.task]} in "{name}"' for name, data in cohorts.items()), 20)
        raise InputError(
            f"The outcome is not of one kind: it is {kinds}. Choose the same outcome in each (--target), "
            "and say how to take numbers (--task)."
        )
    first = next(iter(cohorts.values()))
    if first.classes:
        return _classes(cohorts, positive)
    for name, data in cohorts.items():
        if not data.kind.can_score(data.y):
            raise InputError(
                f'In the cohort "{name}", "{data.target}" does not tell any two samples apart, so a panel '
                "can be neither learnt nor tested there. Leave that cohort out."
            )
    if first.follow_up:
        return _survival(cohorts, first.follow_up)
    return {"outcome": np.concatenate([data.y for data in cohorts.values()])}, []


def usual_spellings(cohorts: Mapping[str, Dataset]) -> dict[str, str]:
    """For each class, its commonest spelling among those that differ only in capitals and separators."""
    counts = Counter(name for data in cohorts.values() for name in data.class_counts)
    for data in cohorts.values():
        if len(set(map(_plain, data.class_counts))) < len(data.class_counts):
            return {name: name for name in counts}  # the spelling is all that tells two classes apart
    usual: dict[str, str] = {}
    for name, _ in counts.most_common():
        usual.setdefault(_plain(name), name)
    return {name: usual[_plain(name)] for name in counts}


def _plain(name: str) -> str:
    return re.sub(r"(?<=\w)[\s_.-]+(?=[^\W\d])", "", name.casefold())


def _classes(cohorts: Mapping[str, Dataset], positive: str | None) -> JointOutcome:
    spelling = usual_spellings(cohorts)
    labels = {
        name: [spelling[data.classes[code]] for code in data.y.tolist()] for name, data in cohorts.items()
    }
    _require_common_classes({name: sorted(set(cells)) for name, cells in labels.items()})
    classes = tuple(sorted(set(spelling.values())))
    outcome = np.array([classes.index(label) for cells in labels.values() for label in cells])
    positive, about_positive = positive_class(classes, positive and spelling.get(positive, positive))
    # The order is that of a cohort which has every class.
    order = next(
        (data.class_order for data in cohorts.values() if set(data.class_order) == set(spelling)), ()
    )
    findings = _unlike_mixes(labels, classes)
    if respelt := {old: new for old, new in spelling.items() if old != new}:
        findings.append(note("class_spelling.cohorts", spellings=respelt))
    fields = {"outcome": outcome, "classes": classes, "positive": positive, "class_order": order}
    return fields, findings + about_positive


def _require_common_classes(classes: Mapping[str, list[str]]) -> None:
    for name, own in classes.items():
        if len(own) < 2:
            raise InputError(
                f'The cohort "{name}" holds only one class, "{own[0]}", so its biology cannot be told from '
                "its scale. Leave it out of the selection, and try the finished panel on it with Predict."
            )
    cohorts_with = Counter(label for own in classes.values() for label in own)
    lonely = [f'"{label}"' for label, count in cohorts_with.items() if count == 1]
    apart = any(set(one).isdisjoint(other) for one in classes.values() for other in classes.values())
    none_complete = all(len(own) < len(cohorts_with) for own in classes.values())
    if lonely or apart or none_complete:
        held = "; ".join(f'"{name}" has {listed(own, 12)}' for name, own in classes.items())
        alone = f" No second cohort has {listed(lonely)}." if lonely else ""
        raise InputError(
            f"The cohorts' classes do not match: {held}.{alone} Say which are the same "
            "(--merge-classes OLD=NEW), or leave a class out (--drop-classes)."
        )


def _unlike_mixes(labels: Mapping[str, list[str]], classes: tuple[str, ...]) -> list[Finding]:
    for label in reversed(classes):
        shares = {name: cells.count(label) / len(cells) for name, cells in labels.items()}
        fewest = min(shares, key=shares.__getitem__)
        most = max(shares, key=shares.__getitem__)
        if shares[most] - shares[fewest] > UNLIKE_MIX:
            extremes = {name: shares[name] for name in (fewest, most)}
            return [warning("cohort_mix", label=label, fewest=fewest, most=most, shares=extremes)]
    return []


def _survival(cohorts: Mapping[str, Dataset], follow_up: FollowUp) -> JointOutcome:
    """Each cohort is a stratum, so that a patient is only ever compared with their own cohort."""
    follow_ups = {name: data.follow_up for name, data in cohorts.items() if data.follow_up}
    units = {name: own.unit for name, own in follow_ups.items()}
    unit = next(filter(None, units.values()), "")
    outcomes = {}
    codings = {name: own.events for name, own in follow_ups.items()}
    findings = [note("event_codings", events=codings)] if len(set(codings.values())) > 1 else []
    for stratum, (name, data) in enumerate(cohorts.items()):
        factor = 1.0
        if units[name] not in ("", unit):
            factor = DAYS[units[name]] / DAYS[unit]
            findings.append(note("time_unit.converted", name=name, given=units[name], unit=unit))
        outcomes[name] = np.c_[times(data.y) * factor, data.y[:, 1], np.full(len(data.y), stratum)]

    lengths = {name: float(np.quantile(times(y), 0.9)) for name, y in outcomes.items()}
    shortest = min(lengths, key=lengths.__getitem__)
    longest = max(lengths, key=lengths.__getitem__)
    if lengths[longest] > SUSPECT_RATIO * lengths[shortest] and not (units[shortest] and units[longest]):
        raise InputError(
            f"The cohorts may count time in different units: it runs to about {lengths[shortest]:.3g} in "
            f'"{shortest}" and {lengths[longest]:,.0f} in "{longest}". Put the unit in the name of each '
            "cohort's column of times, as in os_months and os_days, and they will be converted."
        )
    competing = {status for own in follow_ups.values() for status in own.competing}
    follow_up = replace(follow_up, unit=unit, competing=tuple(sorted(competing)))
    return {"outcome": np.vstack(list(outcomes.values())), "follow_up": follow_up}, findings


def target_finding(data: Mapping[str, Dataset]) -> Finding:
    targets = {name: own.target for name, own in data.items()}
    if len(set(targets.values())) == 1:
        return note("outcome.cohorts", target=next(iter(targets.values())))
    return warning("outcome_names", targets=targets)
