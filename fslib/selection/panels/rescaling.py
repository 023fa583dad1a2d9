"""A shrunken model's score, rescaled so that its predictions can be taken at face value.

Shrinking orders the samples well but flattens their risks, and choosing the features does the opposite. So
the slope is learnt from inner folds that each chose their own features: pre-validation (Tibshirani and Efron
2002). The covariates' part of the score has a slope of its own, so that features without signal cannot
drown it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from fslib.arrays import Floats
from fslib.models.saved import Linear, train_model
from fslib.models.splitter import Split
from fslib.outcomes import kind_of
from fslib.outcomes.recalibration import fit_line

SLOPE_DEVIATION = 2.0  # beforehand; it only keeps the slope finite when the classes separate
# Under a strong signal a heavy penalty also gives weak features too much of the weight, which no slope mends.
LIGHTER = {"cox": "cox_5"}
OVER_SHRUNK = 1.5  # a slope
STRONG = 1.0  # the standard deviation of the features' part of the held-out score


class Rescaled(NamedTuple):
    model: Linear
    held_out: Floats  # the inner folds' scores on the new scale, as `Kind.linear_scores` gives them


class InnerFold(NamedTuple):
    split: Split
    X: Floats  # every sample's encoded values of this fold's own features, and then of the covariates


def rescaled(
    model: Linear, name: str, X: Floats, y: np.ndarray, folds: Sequence[InnerFold], covariates: int
) -> Rescaled:
    """A model with its score rescaled by the inner folds.

    `model`, of this name, was fitted to X, whose last columns are covariates.
    """
    parts = np.zeros(_parts(model, X, X, covariates).shape)
    for (train, test), own in folds:
        inner = train_model(name, own[train], y[train], 0, covariates)
        if isinstance(inner, Linear) and len(inner.weights) == len(model.weights):
            parts[test] = _parts(inner, own[train], own[test], covariates)
    line = fit_line(kind_of(y), y, parts, SLOPE_DEVIATION)
    slope = line.slopes[0]
    if name in LIGHTER and slope > OVER_SHRUNK and slope * parts[..., 0].std() > STRONG:
        lighter = train_model(LIGHTER[name], X, y, 0, covariates)
        features = np.s_[:, : X.shape[1] - covariates]
        if isinstance(lighter, Linear) and (lighter.weights * model.weights >= 0)[features].all():
            return rescaled(lighter, LIGHTER[name], X, y, folds, covariates)
    weights = model.weights * np.repeat(line.slopes, [X.shape[1] - covariates, covariates])
    intercepts = -weights @ _clipped(model, X).mean(axis=0)
    intercepts[len(intercepts) - len(line.levels) :] += line.levels
    return Rescaled(replace(model, weights=weights, intercepts=intercepts), line.apply(parts))


def _parts(model: Linear, train: Floats, X: Floats, covariates: int) -> Floats:
    """samples × scores × 2: what the features, and the covariates, add to the training mean score."""
    centred = _clipped(model, X) - _clipped(model, train).mean(axis=0)
    weights = model.weights[1:] - model.weights[0] if len(model.weights) > 1 else model.weights
    split = X.shape[1] - covariates
    return np.stack(
        [centred[:, side] @ weights[:, side].T for side in (np.s_[:split], np.s_[split:])], axis=2
    )


def _clipped(model: Linear, X: Floats) -> Floats:
    return X if model.limits is None else X.clip(*model.limits)
