"""Predictions from the first 1, 2, 3 … columns of a table, sharing work between the widths.

Likelihoods and inner products are sums over features, and trees on nested sets of features mostly
share their nodes. Where samples are many and features few, scikit-learn is quicker and is used instead.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator
from sklearn.multiclass import OneVsRestClassifier

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels.curve import NO_FEATURE, best_splits, fit_dual
from fslib.models.estimators import cox
from fslib.models.estimators.readable import ReadableClassifier
from fslib.models.fast import Fold, class_moments, refitting
from fslib.models.registry import from_margins, model_for

GRAM_ROWS = 250  # up to this many samples, their inner products are the quicker way at any width
NEIGHBOURS = 5


class _Node(NamedTuple):
    """A node that the trees of several widths have in common."""

    member: Mask  # of the training rows
    tested: Ints
    places: Ints  # in the list of widths
    depth: int


def predict_prefixes(fold: Fold, widths: Ints, models: Sequence[str], seed: int) -> dict[str, Floats]:
    """For each model, widths × test rows × outputs. The widths ascend.

    With several classes, logistic regression sets each against the rest, as the SVM does.
    """
    rows = len(fold.y)
    has_every_class = len(np.unique(fold.y)) >= fold.outputs
    dual = [name for name in models if name in _DUAL]
    if fold.outputs == 1:
        dual = [name for name in dual if name != "svm"]
    results = {}
    if dual and has_every_class and rows <= max(GRAM_ROWS, widths[-1]):
        results = _dual_models(fold, widths, dual)
    for name in models:
        if name == "naive_bayes" and has_every_class:
            results[name] = _naive_bayes(fold, widths)
        elif name == "tree" and rows <= max(4 * GRAM_ROWS, widths[-1]):
            results[name] = _tree(fold, widths)
        elif name not in results:
            model = model_for(name, fold.y, seed)
            if name == "logistic":
                model = OneVsRestClassifier(model)
            results[name] = _any_model(fold, widths, model)
    return results


def _any_model(fold: Fold, widths: Ints, model: BaseEstimator) -> Floats:
    if isinstance(model, ReadableClassifier):
        return model.predict_prefixes(fold.train, fold.y, fold.test, widths, fold.outputs)
    if isinstance(model, cox.CoxRegression):
        return cox.predict_prefixes(fold, widths, model)
    predict = refitting(fold, model)
    return np.concatenate([predict(np.arange(width)[None]) for width in widths])


def _steps(widths: Ints) -> Iterator[slice]:
    return (slice(start, end) for start, end in pairwise([0, *widths]))


def _naive_bayes(fold: Fold, widths: Ints) -> Floats:
    means, variances, prior = class_moments(fold)
    variances += max(1e-9 * fold.train[:, : widths[0]].var(axis=0).max(), 1e-300)
    terms = np.empty((len(widths), len(means), len(fold.test)))
    for i, step in enumerate(_steps(widths)):
        for c in range(len(means)):
            squared_distance = ((fold.test[:, step] - means[c, step]) ** 2 / variances[c, step]).sum(axis=1)
            terms[i, c] = squared_distance + np.log(variances[c, step]).sum()
    return softmax(np.log(prior) - np.cumsum(terms, axis=0).mT / 2, axis=2)


def _dual_models(fold: Fold, widths: Ints, names: Sequence[str]) -> dict[str, Floats]:
    """Models that need only inner products: `gram` among training rows, and `cross` of test rows with them.

    Each starts from its weights at the last width, which it keeps in `warm`.
    """
    n = len(fold.y)
    targets = fold.targets
    gram = np.zeros((n, n))
    cross = np.zeros((len(fold.test), n))
    warm = {name: np.zeros((fold.outputs, n + 1)) for name in names}
    results: dict[str, list[Floats]] = {name: [] for name in names}
    for step in _steps(widths):
        block = fold.train[:, step]
        gram += block @ block.T
        cross += fold.test[:, step] @ block.T
        for name in names:
            results[name].append(_DUAL[name](gram, cross, targets, warm[name]))
    return {name: np.array(found) for name, found in results.items()}


def _nearest(gram: Floats, cross: Floats, targets: Floats, warm: Floats) -> Floats:
    distances = (gram.diagonal() - 2 * cross).round(9)
    return targets[distances.argsort(kind="stable")[:, :NEIGHBOURS]].mean(axis=1)


def _ridge(gram: Floats, cross: Floats, targets: Floats, warm: Floats) -> Floats:
    """The columns are centred, so the intercept is the mean."""
    return cross @ np.linalg.solve(gram + np.eye(len(gram)), targets - targets.mean()) + targets.mean()


def _margins(gram: Floats, cross: Floats, targets: Floats, warm: Floats, logistic: bool) -> Floats:
    first = int(len(warm) == 2)  # Of two classes, only the second needs a model.
    for c in range(first, len(warm)):
        warm[c] = fit_dual(gram, 2 * targets[:, c] - 1, logistic, warm[c])
    return cross @ warm[first:, :-1].T + warm[first:, -1]


def _svm(gram: Floats, cross: Floats, targets: Floats, warm: Floats) -> Floats:
    return from_margins(_margins(gram, cross, targets, warm, logistic=False))


def _logistic(gram: Floats, cross: Floats, targets: Floats, warm: Floats) -> Floats:
    margins = _margins(gram, cross, targets, warm, logistic=True)
    if len(warm) > 2:  # Each class's probability against the rest is then scaled so that they sum to 1.
        margins = np.log(expit(margins) + 1e-300)
    return from_margins(margins)


_DUAL = {"knn": _nearest, "ridge": _ridge, "svm": _svm, "logistic": _logistic}


def _tree(fold: Fold, widths: Ints) -> Floats:
    columns = np.ascontiguousarray(fold.train[:, : widths[-1]].T, np.float32)
    order = columns.argsort().astype(np.uint32)
    targets = fold.targets
    if fold.outputs == 1:
        split_on = (targets - targets.mean()) / (targets.std() or 1)
    else:
        split_on = np.ascontiguousarray(targets[:, int(fold.outputs == 2) :])
    result = np.empty((len(widths), len(fold.test), fold.outputs))
    deepest = model_for("tree", fold.y, seed=0).max_depth or len(targets)
    nodes = [_Node(np.ones(len(targets), bool), np.arange(len(fold.test)), np.arange(len(widths)), 0)]
    while nodes:
        member, tested, places, depth = nodes.pop()
        if not len(tested):
            continue
        y = fold.y[member]
        result[places[:, None], tested] = targets[member].sum(axis=0) / len(y)
        if depth == deepest or (y == y[0]).all():
            continue
        features, thresholds = best_splits(columns, order, split_on, member, widths[places])
        for feature, threshold in dict(zip(features.tolist(), thresholds, strict=True)).items():
            if feature != NO_FEATURE:
                left = columns[feature] <= threshold
                goes_left = fold.test[tested, feature] <= threshold
                sharing = places[features == feature]
                nodes.append(_Node(member & left, tested[goes_left], sharing, depth + 1))
                nodes.append(_Node(member & ~left, tested[~goes_left], sharing, depth + 1))
    return result
