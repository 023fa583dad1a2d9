"""A Table and the user's choices to a Dataset."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from fslib.arrays import Mask
from fslib.checks.design import check_design
from fslib.checks.measurements import check
from fslib.checks.mistyped import refuse_huge_values
from fslib.checks.outcome_copies import outcome_copies
from fslib.dataset.dataset import Dataset, encode_frame
from fslib.dataset.detection import settle_marks
from fslib.dataset.feature_kinds import feature_kind
from fslib.dataset.near_identical import near_identical_groups
from fslib.dataset.patients import NEAR_IDENTICAL, derive_patients
from fslib.errors import InputError, listed
from fslib.findings import Finding, OpenQuestions, worded
from fslib.reading.choices import Reading
from fslib.reading.clinical import with_clinical
from fslib.reading.containers.cells import part
from fslib.reading.documents import count_terms
from fslib.reading.follow_up import follow_up_columns
from fslib.reading.genes import excluded_columns, with_genes
from fslib.reading.joins import side_by_side
from fslib.reading.outcome import Outcome, check_known, no_outcome, positive_class, read_outcome
from fslib.reading.questions import is_answered
from fslib.reading.series import series_finding, time_columns
from fslib.reading.table import Table, typed


def assemble(table: Table, reading: Reading, *, best_guess: bool = False) -> Dataset:
    """Apply the choices and run the checks.

    A question that is still open raises InputError. With `best_guess` it is the first finding instead.
    """
    questions = open_questions(table, reading)
    if not questions:
        return _assemble(table, reading)
    if not best_guess:
        raise OpenQuestions(questions)
    try:
        data = _assemble(table, reading)
    except InputError:  # the choices name what a misread table lacks, and the question is the likely cause
        data = table.data
    return replace(data, findings=(*questions, *data.findings))


def open_questions(table: Table, reading: Reading) -> list[Finding]:
    """The table's questions, less those that the choices have answered."""
    if not table.questions:
        return []
    named = [reading.target, reading.group, reading.batch, reading.text, reading.time]
    named += [*reading.covariates, *reading.exclude, *reading.include]
    with_role = {table.find(name) for name in named if name}
    unused = _unused_samples(table, reading)
    return [question for question in table.questions if not is_answered(question, unused, with_role)]


def _unused_samples(table: Table, reading: Reading) -> set[str]:
    """Those that the user left out, or that have no outcome, as a row of totals has none."""
    try:
        kept = _kept_samples(table, reading, read_outcome(table, reading))
    except InputError:
        return set(reading.drop_samples)
    return set(compress(table.samples, ~kept))


def _assemble(table: Table, reading: Reading) -> Dataset:
    check_known("sample", reading.drop_samples, table.samples)
    outcome = read_outcome(table, reading)
    rows = _kept_samples(table, reading, outcome)
    roles = _roles(table, reading, outcome)
    included = _included(table, reading, roles)
    leaks = _learnt_later(table, outcome, {*roles, *included})
    roles.update(leaks)
    times = [name for name in time_columns(table) if name not in roles]
    kept = {*included, *table.known_features, *table.clinical}
    clocks = [name for name in times if reading.ordered and name not in kept]
    data = _with_design(_features(table, reading, rows, {*roles, *clocks}, included), table, reading, rows)
    data = with_clinical(data, table, reading, rows, outcome.name if outcome else None)
    if text := _text_column(table, reading, data, roles):
        return _documents(data, text, table, reading, outcome, rows)
    _require_measurements(data)
    data = replace(data, feature_kind=feature_kind(data))
    findings = [*data.findings, *_left_out(table, {*roles, *included}), *_chosen_finding(reading)]
    if leaks:
        message = (
            f"Left out of the features as part of the follow-up: {listed(leaks)}. To use one, include it."
        )
        findings.append(worded("left_out", message, warning=False))
    data, about_genes = with_genes(data, reading, table.known_features)
    findings += about_genes
    findings += series_finding(times, clocks, reading.ordered)
    if outcome:
        data = _with_outcome(data, table, reading, outcome, rows)
        findings += [*outcome.findings, *_positive_finding(data, reading)]
        data, copies = _without_copies(data, table, included)
        findings += copies
    elif not table.known_features:
        findings.append(no_outcome(table))
    refuse_huge_values(data)
    unused = [name for name in table.columns if name not in roles or name == reading.group]
    context = {name: np.array(table.column(name), object)[rows].tolist() for name in unused}
    findings += [*check(data), *check_design(data, context)]
    return replace(data, findings=tuple(sorted(findings, key=lambda finding: not finding.warning)))


def _kept_samples(table: Table, reading: Reading, outcome: Outcome | None) -> Mask:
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


def _chosen_finding(reading: Reading) -> Iterator[Finding]:
    classes = [f'the class "{name}"' for name in reading.drop_classes]
    if chosen := [*classes, *reading.drop_samples, *reading.exclude]:
        yield worded("chosen", f"Left out by choice: {listed(chosen, 20)}.", warning=False)


def _text_column(table: Table, reading: Reading, data: Dataset, roles: set[str]) -> str | None:
    """Unasked, only if there is nothing else to analyse."""
    if reading.text:
        if (name := table.resolve(reading.text)) in roles:
            raise InputError(
                f'"{name}" holds the documents, so it cannot also be the outcome or have another role.'
            )
        return name
    free = [name for name in table.document_columns if name not in roles]
    return free[0] if len(free) == 1 and not data.features else None


def _documents(
    design: Dataset, text: str, table: Table, reading: Reading, outcome: Outcome | None, rows: Mask
) -> Dataset:
    documents = list(compress(table.column(text), rows.tolist()))
    terms = count_terms(documents, design.samples, text, new=bool(table.known_features))
    findings = [*design.findings, *terms.findings]
    design = design.select(np.arange(0))
    if outcome:
        design = _with_outcome(design, table, reading, outcome, rows)
        findings += [*outcome.findings, *_positive_finding(design, reading), *check_design(design, {})]
    elif not table.known_features:
        findings.append(no_outcome(table))
    return replace(
        design,
        values=terms.values,
        features=terms.features,
        annotation=None,
        findings=tuple(findings),
        text=text,
    )


def _roles(table: Table, reading: Reading, outcome: Outcome | None) -> set[str]:
    """The columns that serve as something other than a feature, or that the user left out."""
    design = [table.resolve(name) for name in (reading.group, reading.batch, *reading.covariates) if name]
    target = [outcome.name, *outcome.time_columns] if outcome and not reading.assigned else []
    if twice := [name for name in target if name in design]:
        raise InputError(f'"{twice[0]}" is the outcome, so it cannot also be a group, batch or covariate.')
    after_outcome = map(table.resolve, reading.after_outcome)
    return {*target, *design, *after_outcome, *excluded_columns(table, reading)}


def _learnt_later(table: Table, outcome: Outcome | None, settled: set[str]) -> list[str]:
    """Other endpoints among the features, which would give a survival outcome away."""
    if outcome is None or outcome.follow_up is None:
        return []
    kept = {*settled, *table.clinical, *table.known_features}
    return [name for name in follow_up_columns(table) if name not in kept]


def _included(table: Table, reading: Reading, roles: set[str]) -> list[str]:
    known = [name for name in table.clinical if name in table.known_features]
    return [
        name for name in dict.fromkeys([*map(table.resolve, reading.include), *known]) if name not in roles
    ]


def _features(table: Table, reading: Reading, rows: Mask, roles: set[str], included: list[str]) -> Dataset:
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
    if reading.missing_code is not None:
        coded = data.values == reading.missing_code
        coded[:, list(data.categories)] = False
        data = replace(data, values=np.where(coded, np.nan, data.values))
    return settle_marks(data)


def _frame(table: Table, names: list[str], rows: Mask) -> pd.DataFrame:
    return pd.DataFrame({name: typed(table.column(name)) for name in names})[rows].reset_index(drop=True)


def _with_design(data: Dataset, table: Table, reading: Reading, rows: Mask) -> Dataset:
    groups = None
    batches = None
    if reading.group or reading.patient_rule:
        groups = tuple(compress(_patients(table, reading), rows.tolist()))
    if reading.patient_rule == NEAR_IDENTICAL:
        groups = near_identical_groups(replace(data, groups=groups))
    if reading.batch:
        batches = tuple(cell or "unknown" for cell in np.array(table.column(reading.batch), object)[rows])
    names = [table.resolve(name) for name in reading.covariates]
    covariates = _frame(table, names, rows) if names else None
    return replace(data, groups=groups, batches=batches, covariates=covariates, ordered=reading.ordered)


def _patients(table: Table, reading: Reading) -> list[str]:
    """A sample with no patient is a group by itself."""
    cells = table.ids or table.samples
    if reading.group:
        cells = table.column(reading.group)
    if reading.patient_rule:
        cells = derive_patients(cells, reading.patient_rule)
    return [cell or f"only {sample}" for cell, sample in zip(cells, table.samples, strict=True)]


def _with_outcome(data: Dataset, table: Table, reading: Reading, outcome: Outcome, rows: Mask) -> Dataset:
    data = replace(data, target=outcome.name)
    if outcome.numbers is not None:
        return replace(data, outcome=outcome.numbers[rows], follow_up=outcome.follow_up)
    labels = np.array(outcome.labels, object)[rows].tolist()
    present = sorted(set(labels))
    regrouped = reading.assigned or reading.merge_classes or reading.drop_classes
    classes = tuple(present)
    if not regrouped:
        classes = table.declared.get(outcome.name) or classes
    codes = {name: code for code, name in enumerate(classes)}
    lenient = len(present) == 1 or (table.known_features and len(present) > 2)
    positive = positive_class(present, None if lenient else reading.positive)
    return replace(data, outcome=np.array([codes[y] for y in labels]), classes=classes, positive=positive)


def _positive_finding(data: Dataset, reading: Reading) -> Iterator[Finding]:
    if data.positive is not None and reading.positive is None:
        message = f'"{data.positive}" is the positive class, the one to detect. You can choose the other.'
        yield worded("positive", message, warning=False)


def _without_copies(data: Dataset, table: Table, included: list[str]) -> tuple[Dataset, list[Finding]]:
    """Only a column that is both named after the outcome and gives it away is dropped; others are flagged."""
    named, unnamed = outcome_copies(data)
    kept = {*included, *table.known_features}
    dropped = [j for j in named if not table.is_arff and data.features[j] not in kept]
    if len(dropped) == len(data.features):
        dropped = []
    findings = []
    if dropped:
        message = (
            f'Left out as the outcome "{data.target}" in another form: '
            f"{listed(data.features[j] for j in dropped)}. It would give the answer away. "
            "If it is a separate measurement, include it as a feature."
        )
        findings.append(worded("outcome_copy", message))
    if flagged := [data.features[j] for j in sorted({*named, *unnamed}) if j not in dropped]:
        message = (
            f'These features match the outcome "{data.target}" exactly, and may be copies of it: '
            f"{listed(flagged)}. Leave them out, unless they were measured without knowing the outcome."
        )
        remedy = {"exclude": flagged}
        findings.append(worded("outcome_copy", message, action="Leave those features out", choices=remedy))
    if dropped:
        data = data.select(np.delete(np.arange(len(data.features)), dropped))
    return data, findings


def _left_out(table: Table, used: set[str]) -> Iterator[Finding]:
    by_reason = defaultdict(list)
    for name, reason in table.reason_left_out.items():
        if name not in used:
            by_reason[reason].append(f'"{name}"')
    for reason, names in by_reason.items():
        message = f"Left out of the features as {reason}: {listed(names)}. To use one, include it."
        yield worded("left_out", message, warning=False)
