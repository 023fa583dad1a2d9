"""Who was analysed: the opening of the results, the flow of samples, and Table 1."""

import numpy as np
import pandas as pd

from fslib.arrays import Mask
from fslib.dataset.clinical import MOST_CATEGORIES, clinical_columns
from fslib.dataset.dataset import Dataset
from fslib.errors import counted
from fslib.report.findings import unnamed_message
from fslib.report.kinds import wording_for
from fslib.report.manuscript.draft import Draft, Gap, Table, Text
from fslib.report.manuscript.figures.flow import Flow, flow_figure
from fslib.report.manuscript.kinds import presentation_for
from fslib.report.manuscript.wording import NO_VALUE, number, where_validated
from fslib.report.methods.material import Material
from fslib.report.names import capitalised

MOST_CHARACTERISTICS = 25
MOST_CODES = 4  # a column with no more numbers than this holds codes, such as stages
INDENT = "\u2003"


def add_participants(draft: Draft, material: Material) -> None:
    data = material.data
    draft.heading("Participants")
    flow = draft.figure(flow_figure(_flow(material)))
    table = draft.table(table_one(data, presentation_for(material).parts(data)))
    opening = f"The analysis included {_everyone(material)}: {outcomes_of(material)} ({flow}, {table})."
    sentences = [opening, *_gaps_and_exclusions(data)]
    if not _characteristics(data).keys() - {"Cohort", "Batch"}:
        sentences.append(Gap("the data had no clinical columns, so add age and sex to Table 1"))
    draft.say(*sentences, Gap("how many were screened, and why any were excluded before the analysis"))


def table_one(data: Dataset, parts: dict[str, Mask]) -> Table:
    """The clinical columns, for everyone and in each of `parts`."""
    parts = {"All": np.ones(len(data.samples), bool)} | parts
    patients = _patients(data)
    rows: list[list[Text]] = [["Samples", *(f"{members.sum():,}" for members in parts.values())]]
    if patients is not None:
        rows.append(["Patients", *(f"{patients[members].nunique():,}" for members in parts.values())])
    characteristics = _characteristics(data)
    for name, cells in list(characteristics.items())[:MOST_CHARACTERISTICS]:
        if patients is None:
            values = [cells[members] for members in parts.values()]
        elif cells.groupby(patients).nunique(dropna=False).max() == 1:
            values = [cells[members][~patients[members].duplicated()] for members in parts.values()]
        else:
            values = [cells[members] for members in parts.values()]
            name += " (samples)"
        rows += _characteristic_rows(name, values)
    if not characteristics:
        return Table("Participants, by outcome", ["", *parts], rows)

    notes = [
        "Values are medians (quartiles), or counts (percentages of those recorded).",
        "Nothing was missing unless a row says so.",
    ]
    if patients is not None:
        notes.append("A patient counts once in each column, except in the rows marked “samples”.")
    if len(characteristics) > MOST_CHARACTERISTICS:
        notes.append(f"Another {len(characteristics) - MOST_CHARACTERISTICS} clinical columns are not shown.")
    return Table("Participants, by outcome", ["", *parts], rows, " ".join(notes))


def _patients(data: Dataset) -> pd.Series | None:
    if data.ordered or not data.groups:
        return None
    return pd.Series(data.groups)


def _characteristics(data: Dataset) -> dict[str, pd.Series]:
    """The clinical columns that can be summarised. Free text and identifiers cannot."""
    found = {
        column.name: column.cells
        for column in clinical_columns(data)
        if column.is_numeric or column.cells.nunique() <= MOST_CATEGORIES
    }
    if data.cohorts:
        found = {"Cohort": pd.Series(data.batches)} | found
    elif data.batches and data.clinical is None and len(set(data.batches)) <= MOST_CATEGORIES:
        found["Batch"] = pd.Series(data.batches)
    return found


def _characteristic_rows(name: str, values: list[pd.Series]) -> list[list[Text]]:
    """`values` has everyone's cells, and then those of each part."""
    everyone = values[0]
    is_numeric = pd.api.types.is_numeric_dtype(everyone)
    rows: list[list[Text]]
    if is_numeric and everyone.nunique() > MOST_CODES:
        rows = [[name, *map(_quartiles, values)]]
    else:
        rows = [[name, *[""] * len(values)]]
        for level in sorted(everyone.dropna().unique()):
            label = f"{level:g}" if is_numeric else level
            rows.append([f"{INDENT}{label}", *(_share(cells, level) for cells in values)])
    if everyone.isna().any():
        rows.append([f"{INDENT}Missing", *(f"{cells.isna().sum():,}" for cells in values)])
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


def _everyone(material: Material) -> str:
    samples = counted(len(material.data.samples), "sample")
    patients = _patients(material.data)
    if patients is not None:
        samples += f" from {counted(patients.nunique(), 'patient')}"
    if material.cohorts:
        samples += f" in {len(material.cohorts.scales)} cohorts"
    return samples


def outcomes_of(material: Material) -> str:
    return wording_for(material.data.task).summary(material.data)


def _gaps_and_exclusions(data: Dataset) -> list[Text]:
    sentences: list[Text] = []
    if data.missing:
        share = 100 * data.missing / data.values.size
        sentences.append(f"Of the measurements, {data.missing:,} ({share:.2g}%) were missing.")
    else:
        sentences.append("No measurement was missing.")
    for finding in data.findings:
        if finding.kind == "missing_outcome":
            sentences.append("Samples without a known outcome were left out.")
            sentences.append(Gap(f"give their number; fslib noted: {unnamed_message(finding)}"))
    return sentences


def _flow(material: Material) -> Flow:
    analysis = material.analysis
    presentation = presentation_for(material)
    noun = material.noun
    development = [f"Development: {counted(material.training_samples, 'sample')}"]
    if material.recipe.test_share:
        training = material.result.prepared.data
        development.append(presentation.tally(training.truth, training.model_classes))
    if analysis.nested:
        development.append(capitalised(where_validated(material)))
    else:
        development.append("Not cross-validated")

    panel = [f"Panel: {counted(len(material.panel.features), noun)}"]
    if not material.recipe.own_panel:
        panel.append(f"from {counted(analysis.selection.retained, 'candidate')}")
    test = []
    if analysis.test:
        test.append(f"Test set: {counted(len(analysis.test.samples), 'sample')}")
        test.append(presentation.tally(analysis.test.y, analysis.test.performance.classes))
        test.append("Held out beforehand" if material.recipe.test_share else "From a separate file")
    analysed = [
        f"Analysed: {_everyone(material)}",
        outcomes_of(material),
        counted(len(material.data.features), noun),
    ]
    return Flow(list(filter(None, analysed)), development, panel, test, bool(material.recipe.test_share))
