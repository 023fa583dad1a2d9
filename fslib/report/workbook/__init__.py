"""panel.xlsx: what a laboratory needs to run the panel on one patient."""

import numpy as np
import pandas as pd

from fslib.dataset.preparing.detection import undetected
from fslib.errors import listed, spoken
from fslib.report.result import Result
from fslib.report.sentences.names import capitalised
from fslib.report.sentences.preparation import prediction_needs
from fslib.report.sentences.prose import number
from fslib.report.tables import metrics_table, to_xlsx
from fslib.report.workbook.calculator import add_calculator
from fslib.selection.panels.ranges import USUAL


def workbook(result: Result) -> bytes:
    sheets = {"panel": result.panel, "markers": _markers(result)}
    if evidence := result.reported.evidence:
        sheets["performance"] = metrics_table(evidence.performance)
    return to_xlsx(sheets, lambda book: add_calculator(book, result))


def _markers(result: Result) -> pd.DataFrame:
    panel = result.panel
    columns = {
        capitalised(result.noun): panel["feature"],
        "Layer": panel.get("layer"),
        "Symbol": panel.get("symbol"),
        "Description": panel.get("description"),
        "Direction": panel["direction"],
        "Evidence": np.where(panel["firm"], "firm", "tentative"),
        **_usual_ranges(result),
        "Substitutes": panel["stand_ins"],
    }
    table = pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})
    return pd.concat([table, pd.DataFrame({table.columns[0]: ["", *_notes(result)]})])


def _usual_ranges(result: Result) -> dict[str, list[str]]:
    data = result.evidence.data.select(np.array(result.columns))
    groups = {f"Usual range in {name}": data.coded([name]) == 0 for name in data.shown_classes}
    values = pd.DataFrame(np.where(undetected(data), np.nan, data.values))
    values[list(data.categories)] = np.nan
    return {
        heading: [
            "" if np.isnan(low) else f"{number(low)} to {number(high)}"
            for low, high in values[rows].quantile(USUAL).T.to_numpy()
        ]
        for heading, rows in (groups or {"Usual range": np.ones(len(values), bool)}).items()
    }


def _notes(result: Result) -> list[str]:
    pooled = result.data.cohorts
    unit = (
        "standard deviations from the cohort's mean" if pooled and pooled.aligned else "the study's own units"
    )
    notes = [f"A usual range holds the middle 95% of the study's measured values, in {unit}."]
    if covariates := result.model.covariates:
        notes.append(f"The model also needs each patient's {listed(map(spoken, covariates), 30)}.")
    notes.append(prediction_needs(result.model) or "Nothing else must be measured.")
    return [*notes, "A substitute follows its marker closely. To use one, select again with it in the panel."]
