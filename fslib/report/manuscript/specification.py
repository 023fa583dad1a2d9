"""The final model, in enough detail for a reader to apply it."""

from fslib.errors import listed
from fslib.report.manuscript.draft import Draft, Gap, Table
from fslib.report.manuscript.wording import NO_VALUE
from fslib.report.methods.material import Material
from fslib.report.model import (
    WILD_RULE,
    Formula,
    Term,
    describe,
    formula_of,
    holds_patient_data,
    preparation_steps,
)
from fslib.report.names import capitalised
from fslib.report.preparation import prediction_needs

MOST_TERMS = 200
SCORES_ACROSS = 5
LONGEST_EQUATION = 20  # terms
IN_THE_FILE = "The file model.json holds the fitted model, and the command “fslib predict” applies it."


def add_specification(draft: Draft, material: Material) -> None:
    panel = material.panel
    undetected = bool(material.data.limits)
    draft.heading("The final model")
    if len(panel.features) > MOST_TERMS:
        draft.say("The model is too large to print.", IN_THE_FILE)
    elif formula := formula_of(panel):
        needs = prediction_needs(panel) or ""
        steps = [step for step in preparation_steps(panel, undetected=undetected) if step != needs]
        _formula(draft, formula, steps)
        draft.say(_worked_example(formula), needs, IN_THE_FILE)
    elif rules := describe(panel, undetected=undetected):
        draft.say(IN_THE_FILE, "It reads:")
        for line in rules.splitlines():
            draft.say(line, style="code")
    else:
        draft.say("This kind of model has no short formula.", IN_THE_FILE)
    if holds_patient_data(panel):
        draft.say(Gap("model.json holds the training samples' values, so share it only as you would those"))


def _formula(draft: Draft, formula: Formula, preparation: list[str]) -> None:
    labels = listed((draft.table(table) for table in _tables(formula)), MOST_TERMS)
    draft.say(f"The model is given in full in {labels}. It is applied to a new sample by the steps below.")
    steps = preparation or ["Take each value as it was measured."]
    if any(term.input.name.startswith("[") for term in formula.terms):
        steps.append("An input in square brackets is 1 if it is true, and otherwise 0.")
    steps.append("Replace a missing value by the one under “If missing”.")
    if any(term.input.usual for term in formula.terms):
        steps.append(f"{WILD_RULE} of that range.")
    if any(term.limits for term in formula.terms):
        steps.append("Then move any value outside “Clipped to” to the nearer of those limits.")
    steps.append(_sum_step(formula))
    steps += [f"{capitalised(line)}." for line in formula.ending]
    for number, step in enumerate(steps, 1):
        draft.say(f"{number}. {step}", style="indented")


def _sum_step(formula: Formula) -> str:
    step = "Multiply each value by its weight, and add the products to the intercept"
    if len(formula.scores) > 1:
        return f"{step}. Each column of weights gives one score."
    if len(formula.terms) > LONGEST_EQUATION:
        return f"{step}. The sum is “{formula.scores[0]}”."
    products = [
        f"{'-' if term.weights[0] < 0 else '+'} {abs(term.weights[0]):.6g} × {term.input.name}"
        for term in formula.terms
    ]
    return f"{step}: {formula.scores[0]} = {formula.intercepts[0]:.6g} {' '.join(products)}."


def _tables(formula: Formula) -> list[Table]:
    """One score's weights fit beside the inputs. Those of several get tables of their own."""
    inputs = _input_columns(formula.terms)
    note = "All figures are on the scale that the inputs have after any normalisation and transform."
    if len(formula.scores) == 1:
        return [_table("The full model", inputs | {"Weight": _weights(formula, 0)}, note)]
    without_intercept = {heading: cells[:-1] for heading, cells in inputs.items()}
    tables = [_table("The full model: its inputs", without_intercept, note)]
    for start in range(0, len(formula.scores), SCORES_ACROSS):
        scores = formula.scores[start : start + SCORES_ACROSS]
        weights = {f"Weight in {name}": _weights(formula, place) for place, name in enumerate(scores, start)}
        caption = f"The full model: the weights of classes {start + 1} to {start + len(scores)}"
        if len(scores) == 1:
            caption = "The full model: the weights of the last class"
        tables.append(_table(caption, {"Input": inputs["Input"]} | weights))
    return tables


def _input_columns(terms: tuple[Term, ...]) -> dict[str, list[str]]:
    """Each ends with the intercept's row."""
    columns = {
        "Input": [*(term.input.name for term in terms), "Intercept"],
        "If missing": [*(f"{term.input.if_missing:.6g}" for term in terms), ""],
    }
    if any(term.input.usual for term in terms):
        columns["Usual range"] = [*(str(term.input.usual or NO_VALUE) for term in terms), ""]
    if any(term.limits for term in terms):
        columns["Clipped to"] = [*(str(term.limits or NO_VALUE) for term in terms), ""]
    return columns


def _weights(formula: Formula, score: int) -> list[str]:
    weights = [*(term.weights[score] for term in formula.terms), formula.intercepts[score]]
    return [f"{weight:.6g}" for weight in weights]


def _table(caption: str, columns: dict[str, list[str]], note: str = "") -> Table:
    return Table(caption, list(columns), list(zip(*columns.values(), strict=True)), note)


def _worked_example(formula: Formula) -> str:
    """It lets a reader check their arithmetic, and shows no patient's values."""
    total = formula.intercepts[0]
    for term in formula.terms:
        value = term.input.if_missing
        if term.limits:
            value = min(max(value, term.limits.low), term.limits.high)
        total += term.weights[0] * value
    return f"As a check, the values under “If missing” give {formula.scores[0]} = {total:z.4g}."
