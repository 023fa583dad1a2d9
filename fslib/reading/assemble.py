"""A Table and the user's choices to a Dataset."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
import pandas as pd

from fslib.arrays import Mask, grouped
from fslib.checks.design import check_design
from fslib.checks.measurements import check
from fslib.checks.mistyped import refuse_huge_values, swamps_the_outcome
from fslib.checks.outcome_copies import without_copies
from fslib.checks.prefiltered import LEAST_FEATURES, largest_p_if_prefiltered
from fslib.dataset.class_order import natural_order
from fslib.dataset.dataset import Dataset, encode_frame
from fslib.dataset.feature_kinds import feature_kind
from fslib.dataset.preparing.detection import settle_marks
from fslib.errors import InputError, listed
from fslib.findings import Finding, OpenQuestions, note, question, warning
from fslib.reading.choices import NONE, StudyDesign
from fslib.reading.features.documents import with_terms
from fslib.reading.features.genes import excluded_columns, with_genes
from fslib.reading.features.layers import by_layer, side_by_side, with_layers, without_layers
from fslib.reading.grid.cells import part
from fslib.reading.joins import one_class_unmatched
from fslib.reading.missing_codes import with_gaps_for_codes
from fslib.reading.outcomes.labels import Outcome
from fslib.reading.outcomes.outcome import check_known, no_outcome, positive_class, read_outcome
from fslib.reading.questions import is_answered
from fslib.reading.roles.batches import with_batches
from fslib.reading.roles.clinical import every_role, with_clinical
from fslib.reading.roles.later import censoring_findings, learnt_later
from fslib.reading.roles.patients import with_patients
from fslib.reading.roles.strays import is_profile
from fslib.reading.roles.tissue import without_normal_tissue
from fslib.reading.series import drift_finding, time_columns
from fslib.reading.table import BOOKKEEPING, STRAY, Table
from fslib.reading.values import refuse_mixed_units, typed


def assemble(table: Table, reading: StudyDesign, *, best_guess: bool = False) -> Dataset:
    """Apply the choices and run the checks.

    A question that is still open raises InputError. With `best_guess` it is the first finding instead.
    """
    questions = open_questions(table, reading)
    if questions and not best_guess:
        raise OpenQuestions(questions)
    try:
        data = _in_order(with_gaps_for_codes(table, reading.missing_code), reading)
    except InputError:
        if not questions:
            raise
        data = table.data  # the choices name what a misread table lacks, and the question is the likely cause
    if questions:
        return replace(data, findings=(*questions, *data.findings))
    about_design = [finding for finding in data.findings if finding.level == "question"]
    if about_design and not best_guess:
        raise OpenQuestions(about_design)
    return data


def open_questions(table: Table, reading: StudyDesign) -> list[Finding]:
    """The table's questions, less those that the choices have answered."""
    if not table.questions:
        return []
    named = [reading.target, reading.text, reading.time, reading.start, *reading.given_a_role]
    with_role = {table.find(name) for name in named if name}
    with_role |= {name for name, reason in table.reason_left_out.items() if reason == STRAY}
    unused = _unused_samples(table, reading)
    return [asked for asked in table.questions if not is_answered(asked, unused, with_role)]


def _unused_samples(table: Table, reading: StudyDesign) -> set[str]:
    """Those that the user left out, or that have no outcome, as a row of totals has none."""
    try:
        kept = _kept_samples(table, reading, read_outcome(table, reading))
    except InputError:
        return set(reading.drop_samples)
    return set(compress(table.samples, ~kept))


def _in_order(table: Table, reading: StudyDesign) -> Dataset:
    """Assemble the table, as a time series if its rows turn out to be one."""
    data = _assemble(table, reading)
    if table.known_features or reading.batch or reading.group or reading.patient_rule:
        return data
    drift = drift_finding(data, time_columns(table))
    if drift is None:
        return data
    if drift.level == "question":
        return replace(data, findings=(drift, *data.findings))
    series = _assemble(table.with_findings(drift), replace(reading, ordered=True))
    return replace(series, settled={**series.settled, "ordered": True})


def _assemble(table: Table, reading: StudyDesign) -> Dataset:
    check_known("sample", reading.drop_samples, table.samples)
    if outcome := read_outcome(table, reading):
        outcome = without_normal_tissue(table, outcome, reading)
    rows = _kept_samples(table, reading, outcome)
    roles = _declared_roles(table, reading, outcome)
    known = [name for name in table.clinical if name in table.known_features]
    wanted = dict.fromkeys([*map(table.resolve, reading.include), *known])
    included = [name for name in wanted if name not in roles]
    kept = {*included, *table.known_features}
    later = [name for name in learnt_later(table, outcome) if name not in roles and name not in kept]
    later = [name for name in later if table.reason_left_out.get(name) != BOOKKEEPING]
    roles |= dict.fromkeys(later, "after_outcome")
    times = [name for name in time_columns(table) if name not in roles]
    clocks = [name for name in times if reading.ordered and name not in kept and name not in table.clinical]
    roles |= dict.fromkeys(clocks, "time")

    data = _features(table, reading, rows, set(roles), included)
    data = replace(data, covariates=_covariates(table, reading, rows), ordered=reading.ordered)
    if text := _text_column(table, reading, data, roles):
        documents = list(compress(table.column(text), rows.tolist()))
        data = with_terms(data, documents, text, new=bool(table.known_features))
    else:
        _require_measurements(data)
        data = by_layer(data, partial(_measurements, table=table, reading=reading))
        data = data.with_findings(*_left_out(table, {*roles, *included}), *_chosen_finding(reading, outcome))
        if columns := [name for name in later if name not in table.clinical or name in table.reason_left_out]:
            data = data.with_findings(note("left_out.follow_up", {"include": columns}, columns=columns))
        if reading.ordered:
            data = data.with_findings(note("ordered", left_out=clocks))
        elif times:
            data = data.with_findings(note("time_column", column=times[0]))
    if outcome:
        data = _with_outcome(data, table, reading, outcome, rows)
    elif not table.known_features:
        data = data.with_findings(no_outcome(table))
    if not text:
        refuse_huge_values(data)
    if outcome and not text:
        data = without_copies(data, kept, may_drop=not table.is_arff)

    data = with_patients(data, table, reading, rows, {*roles, *included})
    data = with_clinical(data, table, reading, rows, roles)
    data = with_batches(data, table, reading, rows)
    data = _checked(_with_prefiltering(data, table, reading))
    return replace(data, roles=every_role(data, table, roles))


def _checked(data: Dataset) -> Dataset:
    """The data with what the checks found. Questions come first, and notes last."""
    findings = list(data.findings)
    for name, layer in () if data.text else data.each_layer():
        findings += [finding.in_layer(name) for finding in check(layer)]
    findings += check_design(data)
    findings.sort(key=lambda finding: ("question", "warning", "note").index(finding.level))
    if any(map(swamps_the_outcome, findings)):
        data = replace(data, withheld=data.withheld or "mistyped_outcome")
    return replace(data, findings=tuple(findings))


def _measurements(data: Dataset, table: Table, reading: StudyDesign) -> Dataset:
    data = settle_marks(data)
    data = replace(data, feature_kind=feature_kind(data))
    return with_genes(data, reading, table.known_features, is_layer=bool(table.layers))


def _with_prefiltering(data: Dataset, table: Table, reading: StudyDesign) -> Dataset:
    if data.outcome is None or table.known_features or reading.prefiltered == "no":
        return data
    if reading.prefiltered == "yes":
        return replace(data, withheld="prefiltered").with_findings(warning("prefiltered.yes"))
    if data.withheld or data.ordered or table.is_arff:
        return data
    for name, layer in data.each_layer():
        if is_profile(layer, LEAST_FEATURES) and (largest := largest_p_if_prefiltered(layer)) is not None:
            answers = ({"prefiltered": "yes"}, {"prefiltered": "no"})
            asked = question("prefiltered", *answers, features=len(layer.features), largest=largest)
            return data.with_findings(asked.in_layer(name))
    return data


def _kept_samples(table: Table, reading: StudyDesign, outcome: Outcome | None) -> Mask:
    dropped = set(reading.drop_samples)
    rows = np.array([sample not in dropped for sample in table.samples])
    if outcome:
        rows &= np.array(outcome.labels, object) != ""
    if not rows.any():
        raise InputError("No samples remain. Leave out fewer samples or classes.")
    return rows


def _require_measurements(data: Dataset) -> None:
    advice = "Check that this is the table of measurements, and whether its samples are in rows or columns."
    if not data.features:
        raise InputError(
            "No features remain beside the identifiers, the outcome and the columns that are left out. "
            + advice
        )
    if all(np.isnan(sample).all() for sample in data.values):
        raise InputError(f"Every cell of the features is empty: {listed(data.features)}. {advice}")


def _chosen_finding(reading: StudyDesign, outcome: Outcome | None) -> Iterator[Finding]:
    if reading.drop_classes or reading.drop_samples or reading.exclude:
        yield note(
            "chosen",
            classes=reading.drop_classes,
            in_classes=outcome.dropped if outcome else 0,
            samples=reading.drop_samples,
            columns=reading.exclude,
        )


def _text_column(table: Table, reading: StudyDesign, data: Dataset, roles: dict[str, str]) -> str | None:
    """The column of documents. It is taken unasked only if there is nothing else to analyse."""
    if reading.text:
        if (name := table.resolve(reading.text)) in roles:
            raise InputError(
                f'"{name}" holds the documents, so it cannot also be the outcome or have another role.'
            )
        return name
    free = [name for name in table.document_columns if name not in roles]
    return free[0] if len(free) == 1 and not data.features else None


def _declared_roles(table: Table, reading: StudyDesign, outcome: Outcome | None) -> dict[str, str]:
    """The role of each column that the user named, or that the outcome was read from."""
    roles = dict.fromkeys(sorted(excluded_columns(table, reading)), "unused")
    roles |= dict.fromkeys(map(table.resolve, reading.after_outcome), "after_outcome")
    design = dict.fromkeys(map(table.resolve, reading.covariates), "covariate")
    for role, name in {"batch": reading.batch, "patient": reading.group}.items():
        if name and name != NONE:
            design[table.resolve(name)] = role
    if outcome is None or reading.assigned:
        return roles | design
    of_outcome = dict.fromkeys(outcome.time_columns, "time") | {outcome.name: "outcome"}
    if twice := [name for name in of_outcome if name in design]:
        raise InputError(f'"{twice[0]}" is the outcome, so it cannot also be a group, batch or covariate.')
    return roles | design | of_outcome


def _features(
    table: Table, reading: StudyDesign, rows: Mask, roles: set[str], included: list[str]
) -> Dataset:
    data = table.data
    columns = np.array([name not in roles for name in data.features], bool)
    if not (rows.all() and columns.all()):
        # Names and annotation follow an empty matrix, so that the measurements are copied only once.
        names = replace(data, values=data.values[:0]).select(np.flatnonzero(columns))
        samples = tuple(np.array(data.samples, object)[rows])
        data = replace(names, values=np.ascontiguousarray(part(data.values, rows, columns)), samples=samples)
    if added := [name for name in included if name in table.clinical and name not in data.features]:
        values, categories = encode_frame(_frame(table, added, rows))
        data = side_by_side(data, Dataset(values, tuple(added), data.samples, categories=categories))
    if table.layers and reading.layers != NONE and data.features:
        data = with_layers(data, table, roles)
        sizes = {name: len(members.names) for name, members in data.members.items()}
        said = note("layers", {"layers": "none"}, sizes=sizes)
        return data if table.known_features else data.with_findings(said)
    if table.layers and reading.layers == NONE:
        data = data.with_findings(warning("layers.stacked", {"layers": "auto"}))
    return without_layers(data)


def _frame(table: Table, names: list[str], rows: Mask) -> pd.DataFrame:
    return pd.DataFrame({name: typed(table.column(name)) for name in names})[rows].reset_index(drop=True)


def _covariates(table: Table, reading: StudyDesign, rows: Mask) -> pd.DataFrame | None:
    names = [table.resolve(name) for name in reading.covariates]
    for name in names:
        refuse_mixed_units(name, table.column(name))
    return _frame(table, names, rows) if names else None


def _with_outcome(data: Dataset, table: Table, reading: StudyDesign, outcome: Outcome, rows: Mask) -> Dataset:
    data = replace(data, target=outcome.name)
    data = data.with_findings(*outcome.findings, *censoring_findings(table, outcome, reading))
    if outcome.numbers is not None:
        return replace(data, outcome=outcome.numbers[rows], follow_up=outcome.follow_up)
    labels = np.array(outcome.labels, object)[rows].tolist()
    present = sorted(set(labels))
    regrouped = reading.assigned or reading.merge_classes or reading.drop_classes
    classes = tuple(present if regrouped else table.declared.get(outcome.name) or present)
    codes = {name: code for code, name in enumerate(classes)}
    lenient = len(present) == 1 or (table.known_features and len(present) > 2)
    positive, said = positive_class(present, None if lenient else reading.positive)
    if not table.known_features:
        said += one_class_unmatched(table, outcome.name, present)
    return replace(
        data.with_findings(*said),
        outcome=np.array([codes[y] for y in labels]),
        classes=classes,
        positive=positive,
        class_order=natural_order(present, outcome.name, table.orders.get(outcome.name, ())),
    )


def _left_out(table: Table, used: set[str]) -> Iterator[Finding]:
    by_reason = grouped((reason, name) for name, reason in table.reason_left_out.items() if name not in used)
    for reason, names in by_reason.items():
        answers = [{"include": names}] if reason == STRAY else []
        yield note("left_out", *answers, reason=reason, columns=names)
