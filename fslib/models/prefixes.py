"""Predictions from the first 1, 2, 3 … columns of a table, sharing work between the widths.

Likelihoods and inner products are sums over features, and trees on nested sets of features mostly
share their nodes. Where samples are many and features few, scikit-learn is quicker and is used instead.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator
from sklearn.multiclass import OneVsRestClassifier

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels.curve import NO_FEATURE, best_splits, count_lowest, fit_dual, sorting_keys
from fslib.models.estimators import cox
from fslib.models.estimators.readable import ReadableClassifier
from fslib.models.fast import Fold, refitting
from fslib.models.registry import from_margins, model_for

GRAM_ROWS = 250  # up to this many samples, their inner products are the quicker way at any width
NEIGHBOURS = 5


class _Node(NamedTuple):
    """A node that the trees of several widths have in common."""

    member: Mask  # of the training rows
    tested: Ints
    places: Ints  # in the list of widths
    depth: int


class _Products(NamedTuple):
    gram: Floats  # among the training rows
    cross: Floats  # of the test rows with them
    columns: Floats  # the training rows themselves, while they are much the smaller table; then no columns


def predict_prefixes(
    fold: Fold, widths: Ints, models: Sequence[str], seed: int, order: Ints | None = None
) -> dict[str, Floats]:
    """For each model, widths × test rows × outputs. The widths ascend.

    With several classes, logistic regression sets each against the rest, as the SVM does.
    `order` has each column's training rows from the least value up, if the caller has sorted them already.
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
            results[name] = _tree(fold, widths, order)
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
    smoothing = max(1e-9 * fold.train[:, : widths[0]].var(axis=0).max(), 1e-300)
    means, variances, prior = fold.class_moments()
    variances += smoothing
    terms = np.empty((len(widths), fold.outputs, len(fold.test)))
    for i, step in enumerate(_steps(widths)):
        for c in range(fold.outputs):
            squared_distance = (fold.test[:, step] - means[c, step]) ** 2 @ (1 / variances[c, step])
            terms[i, c] = squared_distance + np.log(variances[c, step]).sum()
    return softmax(np.log(prior) - np.cumsum(terms, axis=0).mT / 2, axis=2)


def _dual_models(fold: Fold, widths: Ints, names: Sequence[str]) -> dict[str, Floats]:
    """Models that need only inner products. Each starts from its decisions at the last width, in `warm`."""
    n = len(fold.y)
    targets = fold.targets
    gram = np.zeros((n, n))
    cross = np.zeros((len(fold.test), n))
    warm = {name: np.zeros((fold.outputs, n)) for name in names}
    results: dict[str, list[Floats]] = {name: [] for name in names}
    for step in _steps(widths):
        block = fold.train[:, step]
        gram += block @ block.T
        cross += fold.test[:, step] @ block.T
        products = _Products(gram, cross, fold.train[:, : step.stop if 2 * step.stop < n else 0].copy())
        for name in names:
            results[name].append(_DUAL[name](products, targets, warm[name]))
    return {name: _finished(name, np.array(found)) for name, found in results.items()}


def _nearest(products: _Products, targets: Floats, warm: Floats) -> Floats:
    distances = (products.gram.diagonal() - 2 * products.cross).round(9)
    neighbours = np.empty((len(distances), min(NEIGHBOURS, len(targets))), int)
    for nearest in neighbours.T:  # So few are quicker to pick than to sort. The earlier row wins a tie.
        nearest[:] = distances.argmin(axis=1)
        distances[np.arange(len(distances)), nearest] = np.inf
    return targets[neighbours].mean(axis=1)


def _ridge(products: _Products, targets: Floats, warm: Floats) -> Floats:
    """The columns are centred, so the intercept is the mean."""
    gram, cross, _ = products
    return cross @ np.linalg.solve(gram + np.eye(len(gram)), targets - targets.mean()) + targets.mean()


def _margins(products: _Products, targets: Floats, warm: Floats, logistic: bool) -> Floats:
    gram, cross, columns = products
    margins = []
    for c in range(len(warm) == 2, len(warm)):  # Of two classes, only the second needs a model.
        weights, warm[c] = fit_dual(gram, columns, 2 * targets[:, c] - 1, logistic, warm[c])
        margins.append(cross @ weights[:-1] + weights[-1])
    return np.column_stack(margins)


_DUAL: dict[str, Callable[[_Products, Floats, Floats], Floats]] = {
    "knn": _nearest,
    "ridge": _ridge,
    "svm": partial(_margins, logistic=False),
    "logistic": partial(_margins, logistic=True),
}


def _finished(name: str, found: Floats) -> Floats:
    """The predictions from what one of `_DUAL` gave at each width."""
    if name not in ("svm", "logistic"):
        return found
    if name == "logistic" and found.shape[2] > 1:
        found = np.log(expit(found) + 1e-300)  # Each class's probability against the rest is then scaled.
    return from_margins(np.concatenate(found)).reshape(*found.shape[:2], -1)


def _sort(values: Floats) -> Ints:
    """Each column's rows from the least value up. A short integer keeps only the key's place."""
    keys = sorting_keys(np.ascontiguousarray(values.T, np.float32))
    keys.sort()
    return keys.astype(np.uint16 if len(values) <= 2**16 else np.uint32)


def _tree(fold: Fold, widths: Ints, order: Ints | None) -> Floats:
    if order is None:
        order = _sort(fold.train[:, : widths[-1]])
    lowest = count_lowest(fold.train, order)
    targets = fold.targets
    if fold.outputs == 1:
        split_on = (targets.T - targets.mean()) / (targets.std() or 1)
    else:
        split_on = np.ascontiguousarray(targets.T[int(fold.outputs == 2) :])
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
        features, thresholds = best_splits(fold.train, order, lowest, split_on, member, widths[places])
        for feature, threshold in dict(zip(features.tolist(), thresholds, strict=True)).items():
            if feature != NO_FEATURE:
                left = fold.train[:, feature].astype(np.float32) <= threshold
                goes_left = fold.test[tested, feature] <= threshold
                sharing = places[features == feature]
                nodes.append(_Node(member & left, tested[goes_left], sharing, depth + 1))
                nodes.append(_Node(member & ~left, tested[~goes_left], sharing, depth + 1))
    return result
