"""The final model, in enough detail for a reader to apply it."""

import numpy as np

from fslib.report.blocks import Gap, Pointer, Section, TextTable
from fslib.report.model import OUTLIER_RULE, PATIENT_DATA, Formula, formula_of, holds_patient_data, rules_of
from fslib.report.result import Result
from fslib.report.sections.nomogram import nomogram
from fslib.report.sections.ratios import add_steps
from fslib.report.sentences.preparation import (
    AS_MEASURED,
    describe_preparation,
    detection_notes,
    formula_notes,
    prediction_needs,
)
from fslib.report.sentences.prose import NO_VALUE, capitalised

MOST_TERMS = 200
SCORES_ACROSS = 5
LONGEST_EQUATION = 20  # terms
IN_THE_FILE = "The file model.json holds the fitted model, and the command “fslib predict” applies it."


def model_section(result: Result) -> Section:
    panel = result.model
    preparing = [*(detection_notes(panel) if result.data.limits else ()), *formula_notes(panel)]
    section = Section("The final model")
    if panel.ratios:
        add_steps(section, result)
        section.say(IN_THE_FILE)
    elif len(panel.features) > MOST_TERMS:
        section.say("The model is too large to print.", IN_THE_FILE)
    elif formula := formula_of(panel):
        needs = prediction_needs(panel) or ""
        exhibits = [*_tables(formula), *_rescaling_table(result), nomogram(result)]
        section.say(Pointer("The model is given in full", exhibits))
        section.say("The model is applied to a new sample by these steps.")
        steps = [step for step in preparing if step not in needs] or [AS_MEASURED]
        section.number([*steps, *_rescaling_step(result), *_steps(formula)])
        section.say(_worked_example(formula), needs, IN_THE_FILE)
    elif rules := rules_of(panel):
        section.say(IN_THE_FILE, "It reads:")
        for line in [*rules, *preparing]:
            section.say(line, style="code")
    else:
        section.say("This kind of model has no short formula.", IN_THE_FILE)
    if holds_patient_data(panel):
        section.say(PATIENT_DATA, Gap("share model.json only as you would the data"))
    return section


def _rescaling_step(result: Result) -> list[str]:
    alignment = result.analysis.alignment
    if alignment is None or (result.model.scale and result.model.scale.aligned):
        return []  # Such a panel's own steps standardise every cohort.
    step = (
        "For the test set only, which was on another scale: subtract the test mean from each value, divide "
        "by the test SD, multiply by the training SD and add the training mean."
    )
    if result.model.layers:
        step += " Do so only for the inputs that the table of test means lists."
    if alignment.rescaling and (own := alignment.rescaling.preparation):
        step += f" In place of the steps above, its values were first taken as {describe_preparation(own)}."
    return [step]


def _rescaling_table(result: Result) -> list[TextTable]:
    alignment = result.analysis.alignment
    if alignment is None or alignment.rescaling is None:
        return []
    own, training = alignment.rescaling.own, alignment.rescaling.training
    moments = zip(
        result.model.features, own.mean, own.deviation, training.mean, training.deviation, strict=True
    )
    rows = [
        [name, *(f"{moment:z.6g}" for moment in four)]
        for j, (name, *four) in enumerate(moments)
        if j not in result.model.encoder.categories and not np.isnan(four[0])
    ]
    headings = ["Input", "Test mean", "Test SD", "Training mean", "Training SD"]
    note = "SD is the standard deviation, with n as its divisor."
    if alignment.like:
        note += f' The test mean and SD are those of the cohort "{alignment.like}", which it resembled.'
    return [TextTable("How the test set was put on the training scale", headings, rows, note)]


def _steps(formula: Formula) -> list[str]:
    steps = []
    if any(term.name.startswith("[") for term in formula.terms):
        steps.append("An input in square brackets is 1 if it is true, and otherwise 0.")
    steps.append("Replace a missing value by the one under “If missing”.")
    if any(term.usual for term in formula.terms):
        steps.append(f"{OUTLIER_RULE} of that range.")
    if any(term.limits for term in formula.terms):
        steps.append("Then move any value outside “Clipped to” to the nearer of those limits.")
    return [*steps, _sum_step(formula), *(f"{capitalised(line)}." for line in formula.ending)]


def _sum_step(formula: Formula) -> str:
    step = "Multiply each value by its weight, and add the products to the intercept"
    if len(formula.scores) > 1:
        return f"{step}. Each column of weights gives one score."
    if len(formula.terms) > LONGEST_EQUATION:
        return f"{step}. The sum is “{formula.scores[0]}”."
    products = [
        f"{'-' if term.weights[0] < 0 else '+'} {abs(term.weights[0]):.6g} × {term.name}"
        for term in formula.terms
    ]
    return f"{step}: {formula.scores[0]} = {formula.intercepts[0]:.6g} {' '.join(products)}."


def _tables(formula: Formula) -> list[TextTable]:
    """One score's weights fit beside the inputs. Those of several get tables of their own."""
    inputs = _input_columns(formula)
    note = "All figures are on the scale that the inputs have after any normalisation and transform."
    if len(formula.scores) == 1:
        return [TextTable.of("The full model", inputs | {"Weight": _weights(formula, 0)}, note)]
    without_intercept = {heading: cells[:-1] for heading, cells in inputs.items()}
    tables = [TextTable.of("The full model: its inputs", without_intercept, note)]
    for start in range(0, len(formula.scores), SCORES_ACROSS):
        scores = formula.scores[start : start + SCORES_ACROSS]
        weights = {f"Weight in {name}": _weights(formula, place) for place, name in enumerate(scores, start)}
        caption = f"The full model: its weights{', continued' if start else ''}"
        tables.append(TextTable.of(caption, {"Input": inputs["Input"]} | weights))
    return tables


def _input_columns(formula: Formula) -> dict[str, list[str]]:
    """Each ends with the intercept's row."""
    terms = formula.terms
    columns = {
        "Input": [*(term.name for term in terms), "Intercept"],
        "If missing": [*(f"{term.if_missing:.6g}" for term in terms), ""],
    }
    if any(term.usual for term in terms):
        columns["Usual range"] = [*(str(term.usual or NO_VALUE) for term in terms), ""]
    if any(term.limits for term in terms):
        columns["Clipped to"] = [*(str(term.limits or NO_VALUE) for term in terms), ""]
    return columns


def _weights(formula: Formula, score: int) -> list[str]:
    weights = [*(term.weights[score] for term in formula.terms), formula.intercepts[score]]
    return [f"{weight:.6g}" for weight in weights]


def _worked_example(formula: Formula) -> str:
    """An example by which a reader can check their arithmetic. It shows no patient's values."""
    total = formula.intercepts[0]
    for term in formula.terms:
        value = term.if_missing
        if term.limits:
            value = min(max(value, term.limits.low), term.limits.high)
        total += term.weights[0] * value
    return f"As a check, the values under “If missing” give {formula.scores[0]} = {total:z.4g}."
