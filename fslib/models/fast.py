"""One fold's predictions under many feature subsets, without the libraries' cost for each call.

Each function takes the fold and the unfitted estimator whose answers it must give. It returns a
function from subsets × size to subsets × test rows × outputs, or None if it does not suit this fold.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import subsets as kernels
from fslib.kernels.boosting import ROUNDS, boost_subsets
from fslib.kernels.curve import class_moments, sorting_keys
from fslib.models.registry import fitted, predictions
from fslib.outcomes import kind_of

Predictor = Callable[[Ints], Floats]


@dataclass(frozen=True)
class Fold:
    train: Floats
    y: np.ndarray
    test: Floats
    outputs: int

    @property
    def targets(self) -> Floats:
        return kind_of(self.y).targets(self.y, self.outputs)

    def class_moments(self) -> tuple[Floats, Floats, Floats]:
        """The means and the variances, classes × features; and the classes' shares."""
        sizes = np.bincount(self.y, minlength=self.outputs)
        means, variances = class_moments(self.train, self.y, sizes)
        return means, variances, sizes / len(self.y)


def refitting(fold: Fold, model: Any) -> Predictor:
    """The slow way, for any estimator."""

    def predict(subsets: Ints) -> Floats:
        found = []
        for subset in subsets:
            trained = fitted(model, fold.train[:, subset], fold.y)
            found.append(predictions(trained, fold.test[:, subset], fold.outputs))
        return np.array(found)

    return predict


def boosting(fold: Fold, model: Any) -> Predictor | None:
    if fold.outputs == 1 or model.rounds != ROUNDS:
        return None
    columns = np.ascontiguousarray(np.vstack([fold.train, fold.test]).T, np.float32)
    # Subtracting from 0 puts the largest first, and leaves no negative zeros to differ from the others.
    keys = np.sort(sorting_keys(0 - columns[:, : len(fold.y)]))
    return lambda subsets: boost_subsets(columns, keys, fold.y, fold.outputs, subsets)


def naive_bayes(fold: Fold, model: Any) -> Predictor:
    means, variances, prior = fold.class_moments()
    test = fold.test.T.copy()
    spread = fold.train.var(axis=0) * model.var_smoothing
    return lambda subsets: _softmax(kernels.naive_bayes(test, means, variances, spread, prior, subsets))


def nearest(fold: Fold, model: Any) -> Predictor:
    train = fold.train.T.copy()
    test = fold.test.T.copy()
    k = min(model.n_neighbors, len(fold.y))
    targets = fold.targets
    return lambda subsets: kernels.nearest(train, test, targets, k, subsets)


def discriminant(fold: Fold, model: Any) -> Predictor | None:
    if model.shrinkage:
        return None
    means, _, prior = fold.class_moments()
    n = len(fold.y)
    freedom = _distinct_rows(fold) - fold.outputs
    centre = prior @ means
    within = (fold.train - means[fold.y]).T.copy()
    between = (means - centre).T.copy()
    test = (fold.test - centre).T.copy()

    def predict(subsets: Ints) -> Floats:
        gaps = between[subsets]
        if subsets.shape[1] < freedom:
            weights = kernels.solve_normal(within, between, 0.0, subsets) * n
        else:  # the covariance is singular, so only the directions in which the samples vary count
            spread = within[subsets].std(axis=2, keepdims=True)
            spread[spread < 1e-12] = np.inf
            axes, sizes, _ = np.linalg.svd(within[subsets] / (spread * np.sqrt(n)), full_matrices=False)
            axes /= spread * np.where(sizes > model.tol, sizes, np.inf)[:, None]
            weights = axes @ (axes.mT @ gaps)
        offsets = np.log(prior) - (weights * gaps).sum(axis=1, keepdims=True) / 2
        return _softmax(test[subsets].mT @ weights + offsets)

    return predict


def least_squares(fold: Fold, model: Any) -> Predictor:
    ridge = float(getattr(model, "alpha", 0))
    centre = fold.train.mean(axis=0)
    level = fold.y.mean()
    train = (fold.train - centre).T.copy()
    test = (fold.test - centre).T.copy()
    y = (fold.y - level)[:, None]
    moments = train @ y
    # From this width on, the normal equations are singular or, with a ridge, the slower way.
    freedom = 2 * len(y) if ridge else _distinct_rows(fold) - 1

    def predict(subsets: Ints) -> Floats:
        if subsets.shape[1] < freedom:
            weights = kernels.solve_normal(train, moments, ridge, subsets)
        else:  # the shortest of the many weights that fit
            axes, sizes, rows = np.linalg.svd(train[subsets], full_matrices=False)
            sizes = np.where(sizes > 1e-6 * sizes[:, :1], sizes, np.inf)[:, :, None]
            weights = axes @ (rows @ y / (sizes + ridge / sizes))
        return test[subsets].mT @ weights + level

    return predict


def _distinct_rows(fold: Fold) -> int:
    """A bootstrap repeats rows. Counting too few, as their first columns may, only costs time."""
    return len({row.tobytes() for row in fold.train[:, :64]})


def _softmax(margins: Floats) -> Floats:
    """SciPy's takes longer to check its argument than this takes to run."""
    odds = np.exp(margins - margins.max(axis=2, keepdims=True))
    return odds / odds.sum(axis=2, keepdims=True)
