"""A sheet of live formulas that gives Predict's answer for one patient.

Each input has a row. Column B takes its value, C prepares it, D checks it, and E onwards weigh it.
"""

from collections.abc import Sequence

import numpy as np
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from fslib.dataset.layers import layer_of
from fslib.dataset.preparing.logarithms import ALIKE, LARGEST_LOGARITHM
from fslib.errors import spoken
from fslib.models.saved import Linear
from fslib.report.kinds.times import horizon_of
from fslib.report.model import formula_of
from fslib.report.result import Result
from fslib.report.sections.prediction import RESEARCH_ONLY
from fslib.report.sentences.preparation import prediction_needs
from fslib.report.sentences.prose import printable
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.panel_layers import each_layer
from fslib.selection.panels.ranges import FAR_OUTSIDE, OUTSIDE, believable_halves

SHEET = "calculator"
FIRST = 7  # the first input's row
FIRST_SCORE = 5  # the column of the first score
MOST_INPUTS = 200
UNITS = "$B$4"  # as the user says them
TAKEN_AS = "$C$4"
TO_TYPE = PatternFill("solid", fgColor="FFF2CC")
RATIOS = (
    "For a test that needs only its own genes, run the search for a test for one patient (--method ratios)."
)


def add_calculator(book: Workbook, result: Result) -> None:
    sheet = book.create_sheet(SHEET, 2)
    sheet.column_dimensions["A"].width = 44
    panel = result.model
    if reason := _why_none(panel):
        _text(sheet, "A1", f"There is no calculator for this panel. {reason}")
        sheet["A1"].alignment = Alignment(wrap_text=True)
        return
    in_file_order = [result.analysis.selection.columns.index(j) for j in result.columns]
    order = [*in_file_order, *range(len(panel.features), len(panel.features) + len(panel.covariates))]
    last = FIRST + len(order) - 1
    scores = _add_inputs(sheet, panel, order)
    _add_answer(sheet, panel, scores, last)
    for letter in "BCDE":
        sheet.column_dimensions[letter].width = 24
    inputs = f"$B${FIRST}:$B${FIRST + len(panel.features) - 1}"
    for name, cells in {"inputs": inputs, "answer": "$B$2"}.items():
        book.defined_names[name] = DefinedName(name, attr_text=f"{SHEET}!{cells}")


def _why_none(panel: Panel) -> str:
    if panel.text or formula_of(panel) is None or len(panel.features) > MOST_INPUTS:
        return "Its model has no short formula, so use Predict."
    if needs := prediction_needs(panel):
        return f"{needs} {RATIOS if panel.classes else ''}"
    return ""


def _text(sheet: Worksheet, place: str, text: str, bold: bool = False) -> None:
    """Write text to a cell, and never a formula, whatever it starts with."""
    cell = sheet[place]
    cell.value = printable(text)
    cell.data_type = "s"
    cell.font = Font(bold=bold)


def _quoted(text: str) -> str:
    return '"' + printable(text)[:200].replace('"', '""') + '"'


def _add_inputs(sheet: Worksheet, panel: Panel, order: Sequence[int]) -> list[str]:
    """Add the inputs' rows, and give each score's cell: that of each cause, or of each class."""
    own = panel.members[0].model
    assert isinstance(own, Linear)
    models = [own]
    if panel.prognosis and panel.prognosis.competing:
        models.append(panel.prognosis.competing.model)
    used = [panel.members[0].columns, range(len(panel.encoder.owners))]
    scores = [
        (model, list(columns), s)
        for model, columns in zip(models, used, strict=False)
        for s in range(len(model.weights))
    ]
    for letter, heading in zip(
        "ABCDE", ["Input", "Value", "As the model takes it", "Check", "Adds to the score"], strict=True
    ):
        _text(sheet, f"{letter}{FIRST - 1}", heading, bold=True)
    names = [*panel.features, *map(spoken, panel.covariates)]
    for row, j in enumerate(order, FIRST):
        _text(sheet, f"A{row}", names[j])
        sheet[f"B{row}"].fill = TO_TYPE
        sheet[f"C{row}"] = f'=IFERROR({_prepared(panel, j, f"B{row}")},"")'
        sheet[f"D{row}"] = f"={_check(panel, j, order)}"
        for column, (model, columns, s) in enumerate(scores, FIRST_SCORE):
            terms = []
            for place in [place for place, one in enumerate(columns) if panel.encoder.owners[one] == j]:
                value = _encoded(panel, columns[place], f"C{row}")
                if model.limits is not None:
                    value = f"MEDIAN({model.limits[0, place]:.17g},{value},{model.limits[1, place]:.17g})"
                terms.append(f"{model.weights[s, place]:.17g}*{value}")
            sheet.cell(row, column, f'=IF(ISNUMBER(C{row}),{"+".join(terms)},"")')
    totals = []
    row = FIRST + len(order)
    _text(sheet, f"A{row}", "Score", bold=True)
    for column, (model, _, s) in enumerate(scores, FIRST_SCORE):
        letter = get_column_letter(column)
        sheet[f"{letter}{row}"] = f"={model.intercepts[s]:.17g}+SUM({letter}{FIRST}:{letter}{row - 1})"
        totals.append(f"{SHEET}!${letter}${row}")
    return totals


def _prepared(panel: Panel, j: int, cell: str) -> str:
    """A number, or an error if the cell holds nothing that can be used. A category becomes its position."""
    if j in panel.encoder.categories:
        matches = [
            f"(TRIM({cell})={_quoted(level)})*{c}" for c, level in enumerate(panel.encoder.categories[j], 1)
        ]
        return f"IF(MAX({','.join(matches)})>0,MAX({','.join(matches)})-1,NA())"
    prepared = cell
    if j < len(panel.features) and panel.ratios:
        logged = f"LOG(MAX({cell},0)+{panel.ratios.offset:.17g},2)"
        prepared = f'IF({TAKEN_AS}="raw",{logged},IF({TAKEN_AS}="ct",-{cell},{cell}))'
    elif j < len(panel.features) and _transform_of(panel, j) == "log2":
        prepared = f"LOG(MAX({cell},0)+1,2)"
    return f"IF(ISNUMBER({cell}),{prepared},NA())"


def _transform_of(panel: Panel, j: int) -> str:
    return each_layer(panel)[layer_of(panel.features[j]) if panel.layers else ""].transform


def _encoded(panel: Panel, column: int, cell: str) -> str:
    """The spreadsheet formula that does what `Encoder.apply` does."""
    encoder = panel.encoder
    value = cell if encoder.indicates[column] < 0 else f"IF({cell}={encoder.indicates[column]},1,0)"
    if encoder.usual is not None and (width := np.ptp(encoder.usual[:, column])) > 0:
        low, high = encoder.usual[:, column]
        value = (
            f"IF({value}<{low - width:.17g},{low:.17g},IF({value}>{high + width:.17g},{high:.17g},{value}))"
        )
    return f"({value}-({encoder.centre[column]:.17g}))/{encoder.spread[column]:.17g}"


def _check(panel: Panel, j: int, order: Sequence[int]) -> str:
    """The spreadsheet formula that judges a value as Predict does."""
    row = FIRST + order.index(j)
    verdict = '"ok"'
    if j < len(panel.features) and panel.ratios:
        low, high = believable_halves(panel.ranges)[:, j]
        partner = f"C{FIRST + order.index(j + (-1 if j % 2 else 1))}"
        half = f"(C{row}-{partner})/2"
        is_outlier = f"IF(ISNUMBER({partner}),OR({half}<{low:.17g},{half}>{high:.17g}),FALSE)"
        verdict = f'IF({is_outlier},"far out of range","ok")'
    elif j < len(panel.features) and panel.ranges is not None and panel.ranges[3, j] > panel.ranges[0, j]:
        lowest, *_, highest = panel.ranges[:, j]
        beyond = f"MAX({lowest:.17g}-C{row},C{row}-({highest:.17g}))/{highest - lowest:.17g}"
        verdict = f'IF({beyond}>{FAR_OUTSIDE},"far out of range",IF({beyond}>{OUTSIDE},"out of range","ok"))'
    wanted = "type a number"
    if j in panel.encoder.categories:
        wanted = f"type {' or '.join(panel.encoder.categories[j])}"
    return f"IF(ISNUMBER(C{row}),{verdict},{_quoted(wanted)})"


def _add_answer(sheet: Worksheet, panel: Panel, scores: Sequence[str], last: int) -> None:
    label, answer, call = _answer(sheet, panel, scores)
    checks = f"D{FIRST}:D{last}"
    outside = f'COUNTIF({checks},"out of range")'
    untrusted = (
        f'OR(COUNTIF({checks},"far out of range")>0,AND({outside}>=2,2*{outside}>={len(panel.features)}))'
    )
    answer = f'IF({untrusted},"Out of range: no answer",{answer})'
    if units := panel.ratios:  # The cell starts with the study's units, which may not be the laboratory's.
        top = f"MAX(B{FIRST}:B{FIRST + len(panel.features) - 1})"
        unlike = (
            f"{top}<={LARGEST_LOGARITHM}"
            if units.name == "raw" and units.top > LARGEST_LOGARITHM
            else "FALSE"
        )
        if units.name != "raw":
            unlike = f"ABS({top}-{units.top:.17g})>{2 * ALIKE}"
        answer = f'IF(AND({UNITS}="as in the study",{unlike}),"Say what the values are",{answer})'
    _text(sheet, "A1", f"Type one patient's values in the yellow cells. {RESEARCH_ONLY}")
    _text(sheet, "A2", label, bold=True)
    sheet["B2"] = f'=IF(COUNT(C{FIRST}:C{last})<{last - FIRST + 1},"Type every value",{answer})'
    sheet["B2"].font = Font(bold=True)
    sheet["B2"].number_format = "0.000"
    if call:
        _text(sheet, "A3", "Call", bold=True)
        sheet["B3"] = f'=IF(ISNUMBER(B2),{call},"")'
    if panel.ratios:
        _text(sheet, "A4", "The values are (raw, log or ct)")
        _text(sheet, "B4", "as in the study")
        sheet["C4"] = f'=IF({UNITS}="as in the study","{panel.ratios.name}",{UNITS})'
        sheet["B4"].fill = TO_TYPE
        choices = DataValidation("list", formula1='"as in the study,raw,log,ct"', showErrorMessage=True)
        choices.add("B4")
        sheet.add_data_validation(choices)


def _answer(sheet: Worksheet, panel: Panel, scores: Sequence[str]) -> tuple[str, str, str]:
    """What the answer is, its formula, and that of any call."""
    if panel.prognosis:
        group = f'IF({scores[0]}>{panel.prognosis.cut:.17g},"high risk","low risk")'
        return f"Chance of the event by {horizon_of(panel)}", _chance(sheet.parent, panel, scores), group
    if not panel.classes:
        return f"Predicted {spoken(panel.target)}", scores[0], ""
    names = list(map(_quoted, panel.classes))
    if len(names) == 2:
        label = f"Probability of {panel.classes[1]}, where {panel.shares[1]:.0%} are"
        return label, f"1/(1+EXP(-{scores[0]}))", f"IF(B2>={panel.threshold:.17g},{names[1]},{names[0]})"
    leads = [f"{score}-({np.log(share):.17g})" for score, share in zip(scores, panel.shares, strict=True)]
    best = "MAX(" + ",".join(f"({lead}=MAX({','.join(leads)}))*{c}" for c, lead in enumerate(leads, 1)) + ")"
    total = "+".join(f"EXP({score})" for score in scores)
    answer = f"EXP(CHOOSE({best},{','.join(scores)}))/({total})"
    return "Probability of the class that is called", answer, f"CHOOSE({best},{','.join(names)})"


def _chance(book: Workbook, panel: Panel, scores: Sequence[str]) -> str:
    """The formula of `Baselines.chances`.

    With competing events it takes a sheet, with a row for each time.
    """
    assert panel.prognosis
    steps = panel.prognosis.baselines.steps(panel.prognosis.horizon)
    if len(scores) == 1:
        return f"1-EXP(-{steps.sum():.17g}*EXP({scores[0]}))"
    sheet = book.create_sheet("hazards")
    sheet.append(["Hazard of the event", "Of a competing one", "Free of both", "Chance of the event"])
    sheet.append([0, 0, 1, 0])
    for row, (own, other) in enumerate(steps[steps.any(axis=1)], 3):
        hazards = [f"={step:.17g}*EXP({score})" for step, score in zip((own, other), scores, strict=True)]
        free = f"=C{row - 1}*EXP(-A{row}-B{row})"
        sheet.append([*hazards, free, f"=D{row - 1}+(C{row - 1}-C{row})*A{row}/(A{row}+B{row})"])
    return f"hazards!D{sheet.max_row}"
