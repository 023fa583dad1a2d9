"""A panel as a file, and as something to read."""

import json
from dataclasses import dataclass, replace

import numpy as np

from fslib.dataset.preparing.preparation import LEAST_RANGE
from fslib.errors import spoken
from fslib.models.registry import make_model
from fslib.models.saved import Linear, Refitted
from fslib.report.kinds import wording_for
from fslib.selection.panels.model_file import ModelFile, read_model_file
from fslib.selection.panels.panel import Panel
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
class Term:
    """One number that a model takes, after any normalisation and transform but before any scaling."""

    name: str
    if_missing: float
    usual: Range | None = None  # if outliers are winsorised
    limits: Range | None = None  # to which a linear model clips the value
    weights: tuple[float, ...] = ()  # a linear model's, one for each score


@dataclass(frozen=True)
class Formula:
    """A linear or Cox model, for a reader with a calculator."""

    scores: list[str]  # the name of each weighted sum
    intercepts: list[float]
    terms: list[Term]
    ending: list[str]  # the steps from the scores to a prediction


def write_panel(panel: Panel) -> bytes:
    return json.dumps(plain(ModelFile(FORMAT, panel))).encode()


def read_panel(text: bytes) -> Panel:
    return read_model_file(text).panel


def holds_patient_data(panel: Panel) -> bool:
    return any(isinstance(member.model, Refitted) for member in panel.members)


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
    for place, column in enumerate(member.columns):
        limits = None
        if model.limits is not None:
            limits = Range(*(model.limits[:, place] * spread[place] + centre[place]).tolist())
        if limits and panel.encoder.indicates[column] >= 0:  # Clipping 0 or 1 only rescales it.
            no, yes = np.clip([0, 1], limits.low, limits.high)
            intercepts += no * weights[:, place]
            weights[:, place] *= yes - no
            limits = None
        terms.append(replace(_term(panel, column), limits=limits, weights=tuple(weights[:, place].tolist())))
    wording = wording_for(panel.kind.task)
    return Formula(wording.score_names(panel), intercepts.tolist(), terms, wording.formula_ending(panel))


def rules_of(panel: Panel) -> list[str]:
    """A tree or rules as text. They do not depend on scale, so they are refitted without the scaling."""
    member = panel.members[0]
    model = member.model
    if len(panel.members) > 1 or not isinstance(model, Refitted) or model.model not in _READABLE:
        return []
    columns = list(member.columns)
    unscaled = np.round(model.X * panel.encoder.spread[columns] + panel.encoder.centre[columns], 10)
    fitted = make_model(model.model, seed=model.seed).fit(unscaled, model.y)
    terms = [_term(panel, column) for column in columns]
    lines = fitted.describe([term.name for term in terms], panel.classes).splitlines()
    lines.append("Before that, a missing value counts as:")
    lines += [f"    {term.name}: {term.if_missing:.6g}" for term in terms]
    if winsorised := [f"    {term.name}: {term.usual}" for term in terms if term.usual]:
        lines += [f"{OUTLIER_RULE}:", *winsorised]
    return lines


def _term(panel: Panel, column: int) -> Term:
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
        return Term(f"[{name} is {encoder.categories[owner][category]}]", float(fill == category))
    if owner in encoder.categories:
        codes = ", ".join(f"{level} = {code}" for code, level in enumerate(encoder.categories[owner]))
        name += f" ({codes})"
    if encoder.usual is None or np.ptp(encoder.usual[:, column]) <= LEAST_RANGE:
        return Term(name, fill)
    return Term(name, fill, Range(*encoder.usual[:, column].tolist()))
