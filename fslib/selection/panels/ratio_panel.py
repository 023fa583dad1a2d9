"""A panel of ratios. Each score is a mean log ratio, and of two classes the case is called from zero up."""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.detection import learn_limits
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.logarithms import Units
from fslib.models.margins import from_margins
from fslib.models.ridge_logistic import fit_formula
from fslib.models.saved import Linear
from fslib.models.splitter import inner_splits
from fslib.outcomes.recalibration import fit_line
from fslib.search.problem import INNER_FOLDS, Candidate
from fslib.search.ratios import mean_log_ratios, pair_weights
from fslib.selection.panels.panel import Member, Panel, PanelLayer, copies_of
from fslib.selection.panels.ranges import learn_ranges
from fslib.selection.panels.rescaling import SLOPE_DEVIATION
from fslib.selection.panels.threshold import sensitive_threshold
from fslib.selection.recipe import Recipe

UNCLIPPED = 1e9


def units_of(recipe: Recipe, part: Dataset) -> Units:
    """The units of a panel of ratios. `part` holds features of the one layer that is searched."""
    name, part = next(part.each_layer())
    preparation = recipe.preparation.of(name)
    return Units.of(part, "log2" if preparation.normalise == "clr" else preparation.transform)


def train_ratios(recipe: Recipe, data: Dataset, candidate: Candidate) -> Panel:
    """The probability rests on the slope that the inner folds' own pairs showed in their held-out samples."""
    part = data.select(np.array(candidate.features))
    layer = data.select(data.members[part.layer_names[0]].columns) if data.layers else data
    units = replace(units_of(recipe, layer), top=units_of(recipe, part).top)
    classes = len(data.model_classes)
    count = classes if classes > 2 else 1
    held_out = mean_log_ratios(units.logarithms(part), count)
    for (_, test), own in zip(inner_splits(data, INNER_FOLDS, recipe.seed), candidate.rechosen, strict=False):
        held_out[test] = mean_log_ratios(units.logarithms(data.select(np.array(own, int)).take(test)), count)
    shares = np.bincount(data.truth) / len(held_out)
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
        shares=tuple(shares.tolist()),
        limits=learn_limits(data, part.features),
        quantity=data.quantity,
        ratios=units,
        layers={name: PanelLayer(LearntPreparation()) for name in data.layer_names},
    )
    inputs = unfitted.inputs(data)
    encoder, X = Encoder.learn(inputs, replace(recipe.preparation, scale="none"))
    encoder = replace(encoder, fill=np.r_[np.zeros(width), encoder.fill[width:]])
    covariates = X[:, width:]
    rest: Floats = np.zeros((count, 0))
    limits = None
    if covariates.size:
        rest, _, limits = fit_formula(covariates, data.truth, classes, covariates.shape[1])
        covariates = covariates.clip(*limits)
        limits = np.c_[np.tile([[-UNCLIPPED], [UNCLIPPED]], width), limits]
    centre = covariates.mean(axis=0)
    parts = np.stack([held_out, (covariates - centre) @ rest.T], axis=2)
    against_first = parts[:, 1:] - parts[:, :1] if count > 1 else parts
    slopes = fit_line(data.kind, data.truth, against_first, SLOPE_DEVIATION).slopes
    weights = np.c_[slopes[0] * np.kron(pair_weights(width // 2, count), [1, -1]), slopes[1] * rest]
    # At a score of zero each class has its share, and no level is learnt from the training platform.
    levels = np.log(shares) if count > 1 else logit(shares[1:])
    model = Linear(weights, levels - slopes[1] * rest @ centre, classifies=True, limits=limits)
    threshold = None if count > 1 else float(shares[1])
    if recipe.sensitivity is not None:
        chances = from_margins(parts @ slopes + levels)[:, 1]
        threshold = sensitive_threshold(chances, data.truth == 1, recipe.sensitivity)
    members = (Member(tuple(range(X.shape[1])), model),)
    return replace(
        unfitted,
        encoder=encoder,
        members=members,
        threshold=threshold,
        ranges=learn_ranges(inputs, width, None),
    )
