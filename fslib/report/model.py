"""A panel as a file, and as something to read."""

import json
from dataclasses import dataclass

import numpy as np

from fslib.dataset.preparing.preparation import LEAST_RANGE
from fslib.errors import spoken
from fslib.models.registry import make_model
from fslib.models.saved import Linear, Refitted
from fslib.report.kinds import wording_for
from fslib.report.sentences.preparation import detection_notes, formula_notes
from fslib.selection.panels.model_file import ModelFile, read_model_file
from fslib.selection.panels.panel import Member, Panel
from fslib.serial import FORMAT, plain

PATIENT_DATA = "This kind of model is saved as its training samples, so model.json holds patient data."
OUTLIER_RULE = "A value beyond its usual range by more than the range's width becomes the nearer end"
_READABLE = ("c45", "ripper")


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:.6g} to {self.high:.6g}"


@dataclass(frozen=True)
class Input:
    """One number that a model takes, after any normalisation and transform but before any scaling."""

    name: str
    if_missing: float
    usual: Range | None  # if outliers are winsorised


@dataclass(frozen=True)
class Term:
    input: Input
    limits: Range | None  # to which the value is clipped
    weights: tuple[float, ...]  # one for each score


@dataclass(frozen=True)
class Formula:
    """A linear or Cox model, for a reader with a calculator."""

    scores: tuple[str, ...]  # the name of each weighted sum
    intercepts: tuple[float, ...]
    terms: tuple[Term, ...]
    ending: tuple[str, ...]  # the steps from the scores to a prediction

    def equation(self, score: int) -> list[str]:
        """The lines of one weighted sum."""
        lines = [f"{self.scores[score]} = {self.intercepts[score]:.6g}"]
        for term in self.terms:
            weight = term.weights[score]
            line = f"    {'-' if weight < 0 else '+'} {abs(weight):.6g} × {term.input.name}"
            if term.limits:
                line += f", held within {term.limits.low:.6g} and {term.limits.high:.6g}"
            lines.append(line)
        return lines


def write_panel(panel: Panel) -> bytes:
    return json.dumps(plain(ModelFile(FORMAT, panel))).encode()


def read_panel(text: bytes) -> Panel:
    return read_model_file(text).panel


def holds_patient_data(panel: Panel) -> bool:
    return any(isinstance(member.model, Refitted) for member in panel.members)


def describe(panel: Panel, *, undetected: bool = False) -> str | None:
    """A linear model as a formula, or a tree or rules as text. None for one that cannot be read.

    Args:
        panel: A fitted panel.
        undetected: Whether to say what a value beyond the limits of detection counts as.
    """
    if formula := formula_of(panel):
        lines = [line for score in range(len(formula.scores)) for line in formula.equation(score)]
        lines += formula.ending
    elif rules := rules_of(panel):
        lines = [rules]
    else:
        return None
    inputs = inputs_of(panel, panel.members[0])
    lines.append("Before that, a missing value counts as:")
    lines += [f"    {one.name}: {one.if_missing:.6g}" for one in inputs]
    if winsorised := [one for one in inputs if one.usual]:
        lines.append(f"{OUTLIER_RULE}:")
        lines += [f"    {one.name}: {one.usual}" for one in winsorised]
    return "\n".join([*lines, *preparation_steps(panel, undetected=undetected)])


def preparation_steps(panel: Panel, *, undetected: bool) -> list[str]:
    """The steps from a measurement to an `Input`, in order."""
    if undetected:
        return [*detection_notes(panel), *formula_notes(panel)]
    return formula_notes(panel)


def formula_of(panel: Panel) -> Formula | None:
    """The panel's formula, with the scaling folded into the weights; None unless it has one linear model."""
    member = panel.members[0]
    model = member.model
    if len(panel.members) > 1 or not isinstance(model, Linear):
        return None
    centre = panel.encoder.centre[list(member.columns)]
    spread = panel.encoder.spread[list(member.columns)]
    weights = model.weights / spread
    intercepts = model.intercepts - weights @ centre
    terms = []
    for place, one in enumerate(inputs_of(panel, member)):
        limits = None
        if model.limits is not None:
            limits = Range(*(model.limits[:, place] * spread[place] + centre[place]).tolist())
        if (
            limits and panel.encoder.indicates[member.columns[place]] >= 0
        ):  # Clipping 0 or 1 only rescales it.
            no, yes = np.clip([0, 1], limits.low, limits.high)
            intercepts += no * weights[:, place]
            weights[:, place] *= yes - no
            limits = None
        terms.append(Term(one, limits, tuple(weights[:, place].tolist())))
    wording = wording_for(panel.kind.task)
    return Formula(
        scores=tuple(wording.score_names(panel)),
        intercepts=tuple(intercepts.tolist()),
        terms=tuple(terms),
        ending=tuple(wording.formula_ending(panel)),
    )


def rules_of(panel: Panel) -> str | None:
    """A tree or rules as text. They do not depend on scale, so they are refitted without the scaling."""
    member = panel.members[0]
    model = member.model
    if len(panel.members) > 1 or not isinstance(model, Refitted) or model.model not in _READABLE:
        return None
    columns = list(member.columns)
    unscaled = np.round(model.X * panel.encoder.spread[columns] + panel.encoder.centre[columns], 10)
    fitted = make_model(model.model, seed=model.seed).fit(unscaled, model.y)
    return fitted.describe([one.name for one in inputs_of(panel, member)], panel.classes)


def inputs_of(panel: Panel, member: Member) -> list[Input]:
    return [_input(panel, column) for column in member.columns]


def _input(panel: Panel, column: int) -> Input:
    encoder = panel.encoder
    owner = int(encoder.owners[column])
    name = (*panel.features, *panel.covariates)[owner]
    if owner >= len(panel.features):
        name = spoken(name)
    elif panel.copies[owner]:
        name += f" (number {panel.copies[owner] + 1} of that name)"
    fill = float(encoder.fill[owner])

    category = int(encoder.indicates[column])
    if category >= 0:
        return Input(f"[{name} is {encoder.categories[owner][category]}]", float(fill == category), None)
    if owner in encoder.categories:
        codes = ", ".join(f"{level} = {code}" for code, level in enumerate(encoder.categories[owner]))
        name += f" ({codes})"
    if encoder.usual is None or np.ptp(encoder.usual[:, column]) <= LEAST_RANGE:
        return Input(name, fill, None)
    return Input(name, fill, Range(*encoder.usual[:, column].tolist()))
