"""Who was analysed: their numbers, the flow of samples, and Table 1."""

from collections import Counter

import numpy as np
import pandas as pd

from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import MOST_CATEGORIES, clinical_columns
from fslib.dataset.dataset import Dataset
from fslib.errors import counted, listed, spoken
from fslib.report.blocks import Cited, Figure, Gap, Section, TextTable
from fslib.report.kinds import wording_for
from fslib.report.plots import Flow
from fslib.report.result import Result
from fslib.report.sections.estimate import where_validated
from fslib.report.sentences.prose import NO_VALUE, capitalised, number, samples_of, verb

MOST_CHARACTERISTICS = 25
MOST_CLASSES = 6  # that the table can set side by side
MOST_CODES = 4  # a column with no more numbers than this holds codes, such as stages
INDENT = "\u2003"

# By the kind of finding, the facts that count samples which were left out, and why those were.
_LEFT_OUT = {
    "unmatched_samples": {"samples": "not in every table"},
    "no_data": {"samples": "without measurements"},
    "normal_tissue": {"samples": "of normal tissue"},
    "missing_outcome": {"samples": "without a known outcome"},
    "chosen": {"samples": "by the authors' choice", "in_classes": "in a class that was not studied"},
    "shared_samples": {"left_out": "of patients who were in another cohort too"},
}


def participants_section(result: Result) -> Section:
    data = result.data
    columns = _columns(result)
    table = table_one(columns)
    flow = Figure("flow", "The flow of samples through the analysis.", _flow(result))
    section = Section("Participants")
    section.say(
        Cited(f"The analysis included {everyone(data)}: {outcomes_of(data)}", [flow, table]),
        _exclusions(data),
        _test_exclusions(result),
        _missing_values(data),
        ""
        if _characteristics(data)
        else Gap("the data had no clinical columns, so add age and sex to Table 1"),
        Gap("how many were screened, and why any were excluded before the table was loaded"),
    )
    return section


def everyone(data: Dataset) -> str:
    return samples_of(data) + (f" in {len(data.cohorts.scales)} cohorts" if data.cohorts else "")


def outcomes_of(data: Dataset) -> str:
    return wording_for(data.task).summary(data)


def table_one(columns: dict[str, Dataset]) -> TextTable:
    """The first column's samples decide the rows."""
    first = next(iter(columns.values()))
    rows = [["Samples", *(f"{len(part.samples):,}" for part in columns.values())]]
    notes = []
    if any(part.patients for part in columns.values()):
        rows.append(
            ["Patients", *(f"{len(set(part.patients or part.samples)):,}" for part in columns.values())]
        )
        notes.append(
            "A patient counts once in each column that has a sample of theirs, except in rows marked "
            "“samples”."
        )
    described = [_outcome(part) | _cells(part) for part in columns.values()]
    names = [*_outcome(first), *_characteristics(first)]
    if "Test set" not in columns and len(columns) > 1:
        names = _characteristics(first)  # The columns themselves count the classes.
    for name in names[:MOST_CHARACTERISTICS]:
        values = [cells.get(name, pd.Series()) for cells in described]
        label = capitalised(spoken(name))
        if first.patients and values[0].groupby(list(first.patients)).nunique(dropna=False).max() > 1:
            label += " (samples)"
        else:
            values = list(map(_once_a_patient, values, columns.values()))
        rows += _rows(label, values, first.class_order if name == "outcome" else ())
    if names:
        notes.insert(0, "Values are medians (quartiles), or counts (percentages of those recorded).")
        notes.append("Nothing was missing unless a row says so.")
    if len(names) > MOST_CHARACTERISTICS:
        notes.append(f"Only the first {MOST_CHARACTERISTICS} characteristics are shown.")
    return TextTable("Participants", ["Characteristic", *columns], rows, " ".join(notes))


def _test_set(result: Result) -> Dataset | None:
    return result.evidence.assessment.data if result.analysis.test and result.evidence.assessment else None


def _columns(result: Result) -> dict[str, Dataset]:
    """A test set stands beside the development set. Without one, each class does."""
    development = result.evidence.data.select(np.empty(0, int))
    if tested := _test_set(result):
        return {"Development": development, "Test set": tested}
    columns = {"All": development}
    if len(development.model_classes) <= MOST_CLASSES:
        for name in development.shown_classes:
            # "ALL" is also a leukaemia.
            heading = f"“{name}”" if name.casefold() in ("all", "test set") else name
            columns[heading] = development.take(np.flatnonzero(development.coded([name]) == 0))
    return columns


def _outcome(data: Dataset) -> dict[str, pd.Series]:
    return wording_for(data.task).characteristics(data)


def _cells(data: Dataset) -> dict[str, pd.Series]:
    cells = {
        name: column
        for table in (data.clinical, data.covariates)
        if table is not None
        for name, column in table.items()
    }
    return cells | ({"cohort": pd.Series(data.batches)} if data.cohorts else {})


def _characteristics(data: Dataset) -> list[str]:
    """What was known of the patients, and where they were recruited. The laboratory's records are neither."""
    names = [
        column.name
        for column in clinical_columns(data)
        if (column.describes_patient or words.matching([column.name], words.SITE))
        and (column.is_numeric or column.cells.nunique() <= MOST_CATEGORIES)
    ]
    return list(dict.fromkeys(["cohort", *names])) if data.cohorts else names


def _once_a_patient(cells: pd.Series, data: Dataset) -> pd.Series:
    return cells[~pd.Series(data.patients).duplicated()] if data.patients and len(cells) else cells


def _rows(label: str, values: list[pd.Series], order: tuple[str, ...]) -> list[list[str]]:
    """A characteristic's rows.

    `values` has the cells of each column. They are empty where that lacks the characteristic.
    """
    is_numeric = pd.api.types.is_numeric_dtype(values[0])
    values = [cells if pd.api.types.is_numeric_dtype(cells) == is_numeric else cells[:0] for cells in values]
    levels = sorted({level for cells in values for level in cells.dropna()})
    levels = [*order, *(level for level in levels if level not in order)]
    if is_numeric and len(levels) > MOST_CODES:
        rows = [[label, *map(_quartiles, values)]]
    else:
        rows = [[label, *[""] * len(values)]]
        for level in levels:
            rows.append(
                [f"{INDENT}{level:{'g' if is_numeric else ''}}", *(_share(cells, level) for cells in values)]
            )
    if any(cells.isna().any() for cells in values):
        rows.append(
            [f"{INDENT}Missing", *(f"{cells.isna().sum():,}" if len(cells) else NO_VALUE for cells in values)]
        )
    return rows


def _quartiles(cells: pd.Series) -> str:
    if not cells.count():
        return NO_VALUE
    lower, median, upper = map(number, cells.quantile([0.25, 0.5, 0.75]))
    return f"{median} ({lower} to {upper})"


def _share(cells: pd.Series, level: object) -> str:
    if not cells.count():
        return NO_VALUE
    count = int((cells == level).sum())
    return f"{count:,} ({count / cells.count():.0%})"


def samples_left_out(data: Dataset) -> dict[str, int]:
    """The number of samples that were left out for each reason."""
    counts = Counter[str]()
    seen: set[str] = set()  # One who lacks a layer also stands in the sheet without measurements.
    for finding in data.findings:
        for fact, reason in _LEFT_OUT.get(finding.kind, {}).items():
            samples = finding.facts.get(fact) or 0
            if not isinstance(samples, int):
                names = {f"{finding.facts.get('cohort')}/{name}" for name in samples} - seen
                seen |= names
                samples = len(names)
            counts[reason] += samples
    return {reason: count for reason, count in counts.items() if count}


def _exclusions(data: Dataset) -> str | Gap:
    if any(finding.kind in _LEFT_OUT and "text" in finding.facts for finding in data.findings):
        return Gap("this run did not count the samples that were left out, so add them here and to Figure 1")
    counts = samples_left_out(data)
    if not counts:
        return ""
    total = sum(counts.values())
    if len(counts) == 1:
        return f"Another {counted(total, 'sample')} ({next(iter(counts))}) {verb('were', total)} left out."
    reasons = listed(f"{count:,} {reason}" for reason, count in counts.items())
    return f"Another {counted(total, 'sample')} {verb('were', total)} left out: {reasons}."


def _test_exclusions(result: Result) -> str:
    tested = _test_set(result)
    counts = samples_left_out(tested) if tested and not result.recipe.test_share else {}
    reasons = listed(f"{counted(count, 'sample')} {reason}" for reason, count in counts.items())
    return reasons and f"The test file had {reasons}, which did not count."


def _missing_values(data: Dataset) -> str:
    if not data.missing:
        return "No measurement was missing."
    share = 100 * data.missing / data.values.size
    return f"Of the measurements, {data.missing:,} ({share:.2g}%) {verb('were', data.missing)} missing."


def _flow(result: Result) -> Flow:
    data = result.data
    analysis = result.analysis
    available = []
    left_out = []
    if counts := samples_left_out(data):
        available = [f"Available: {counted(len(data.samples) + sum(counts.values()), 'sample')}"]
        left_out = [
            f"Left out: {sum(counts.values()):,}",
            *(f"{count:,} {reason}" for reason, count in counts.items()),
        ]
    analysed = [f"Analysed: {everyone(data)}", outcomes_of(data), counted(len(data.features), result.noun)]
    development = [f"Development: {counted(len(result.evidence.data.samples), 'sample')}"]
    if result.recipe.test_share:
        development.append(outcomes_of(result.evidence.data))
    development.append(capitalised(where_validated(result)) if analysis.nested else "Not cross-validated")
    panel = [f"Panel: {counted(len(result.columns), result.noun)}"]
    if not result.recipe.own_panel:
        panel.append(f"from {counted(analysis.selection.retained, 'candidate')}")
    test = []
    if tested := _test_set(result):
        test = [f"Test set: {samples_of(tested)}", outcomes_of(tested)]
        test.append("Held out beforehand" if result.recipe.test_share else "From a separate file")
        if not result.recipe.test_share:
            test += [f"Left out: {count:,} {reason}" for reason, count in samples_left_out(tested).items()]
    return Flow(
        available, left_out, analysed, development, panel, test, bool(test and result.recipe.test_share)
    )
