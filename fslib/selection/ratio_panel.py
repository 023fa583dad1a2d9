"""A panel of ratios. Its score is the mean log ratio of its pairs, and a case is called above zero."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.detection import learn_limits
from fslib.dataset.encoder import Encoder
from fslib.dataset.logarithms import Units
from fslib.models.estimators.cautious import fit_formula
from fslib.models.saved import Linear
from fslib.models.splitter import inner_splits
from fslib.outcomes.recalibration import LEAST_SLOPE, fit_line
from fslib.search.problem import INNER_FOLDS, Candidate
from fslib.search.ratios import mean_log_ratio
from fslib.selection.panel import Member, Panel, copies_of
from fslib.selection.recipe import Recipe
from fslib.selection.rescaling import SLOPE_DEVIATION
from fslib.selection.threshold import sensitive_threshold


def units_of(recipe: Recipe, part: Dataset) -> Units:
    preparation = recipe.preparation
    return Units.of(part, "log2" if preparation.normalise == "clr" else preparation.transform)


def train_ratios(recipe: Recipe, data: Dataset, candidate: Candidate) -> Panel:
    """The probability rests on the slope that the inner folds' own pairs showed in their held-out samples."""
    part = data.select(np.array(candidate.features))
    units = replace(units_of(recipe, data), top=units_of(recipe, part).top)
    held_out = mean_log_ratio(units.logarithms(part))
    for (_, test), own in zip(inner_splits(data, INNER_FOLDS, recipe.seed), candidate.rechosen, strict=False):
        held_out[test] = mean_log_ratio(units.logarithms(data.select(np.array(own)).take(test)))
    case = data.truth == 1
    share = float(case.mean())
    width = len(part.features)
    unfitted = Panel(
        features=part.features,
        copies=copies_of(data, candidate.features),
        covariates=() if data.covariates is None else tuple(data.covariates.columns),
        target=data.target,
        classes=data.model_classes,
        transform="none",
        encoder=Encoder.learn(part, recipe.preparation)[0],
        members=(),
        shares=(1 - share, share),
        limits=learn_limits(data, part.features),
        quantity=data.quantity,
        ratios=units,
    )
    encoder, X = Encoder.learn(unfitted.inputs(data), replace(recipe.preparation, scale="none"))
    encoder = replace(encoder, fill=np.r_[np.zeros(width), encoder.fill[width:]])
    slope, rest = _slope_and_rest(data, held_out, X[:, width:])
    weights = np.r_[slope * np.resize([2, -2], width) / width, rest.weights[0]]
    limits = None if rest.limits is None else np.c_[np.tile([[-1e9], [1e9]], width), rest.limits]
    model = Linear(weights[None], rest.intercepts, classifies=True, limits=limits)
    threshold = share
    if recipe.sensitivity is not None:
        chances = expit(slope * held_out + rest.predict(X[:, width:])[:, 0])
        threshold = sensitive_threshold(chances, case, recipe.sensitivity)
    members = (Member(tuple(range(X.shape[1])), model),)
    return replace(unfitted, encoder=encoder, members=members, threshold=threshold)


def _slope_and_rest(data: Dataset, score: Floats, covariates: Floats) -> tuple[float, Linear]:
    """The score's weight in the log odds, and a model of what the intercept and the covariates add."""
    if not covariates.size:
        centred = (score - score.mean())[:, None, None]
        slope = fit_line(data.kind, data.truth, centred, SLOPE_DEVIATION).slopes[0]
        return slope, Linear(np.zeros((1, 0)), logit([data.truth.mean()]), classifies=False)
    weights, intercepts, limits = fit_formula(np.c_[score, covariates], data.truth, 2, covariates.shape[1])
    return max(weights[0, 0], LEAST_SLOPE), Linear(weights[:, 1:], intercepts, False, limits[:, 1:])
