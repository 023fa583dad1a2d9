"""panel.xlsx: what a laboratory needs to run the panel on one patient."""

import io

import numpy as np
import pandas as pd
from openpyxl import Workbook

from fslib.dataset.preparing.detection import undetected
from fslib.errors import listed, spoken
from fslib.report.result import Result
from fslib.report.sentences.preparation import prediction_needs
from fslib.report.sentences.prose import capitalised, number, printable
from fslib.report.tables import metrics_table
from fslib.report.workbook.calculator import add_calculator
from fslib.selection.panels.ranges import USUAL


def workbook(result: Result) -> bytes:
    book = Workbook()
    book.remove(book.active)
    _add_sheet(book, "panel", result.panel)
    _add_sheet(book, "markers", _markers(result))
    if evidence := result.reported.evidence:
        _add_sheet(book, "performance", metrics_table(evidence.performance))
    add_calculator(book, result)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _add_sheet(book: Workbook, name: str, table: pd.DataFrame) -> None:
    """Every text cell is typed as text, so that neither SEPT2 nor =1+1 is interpreted."""
    sheet = book.create_sheet(name)
    sheet.freeze_panes = "A2"
    cells = table.astype(object).fillna("").replace({np.inf: "inf", -np.inf: "-inf"})
    for row in [list(table), *cells.to_numpy().tolist()]:
        sheet.append([printable(value) if isinstance(value, str) else value for value in row])
    for column in sheet.columns:
        sheet.column_dimensions[column[0].column_letter].width = 20
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"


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
