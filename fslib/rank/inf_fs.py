"""Infinite feature selection (Roffo, Melzi and Cristani 2015), without ever forming its d × d matrix."""

from itertools import combinations

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg, eigsh

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.models.fast import Fold
from fslib.models.prefixes import predict_prefixes
from fslib.models.splitter import inner_splits
from fslib.rank.columns import as_numbers, class_codes, of_varying_features

ALPHAS = (1.0, 0.9, 0.7, 0.5, 0.3, 0.1)  # weights of class separation against spread; the first wins a tie
JUDGED_WIDTHS = (1, 2, 5, 10, 20, 50, 100)
DAMPING = 0.9
NO_VARIANCE = 10_000  # stands in for a zero denominator


@of_varying_features
def inf_fs(data: Dataset, seed: int) -> Floats:
    """Supervised Inf-FS, with α chosen by 5-fold cross-validation."""
    values = as_numbers(data)
    y = class_codes(data)
    right = np.zeros(len(ALPHAS))
    for train, test in inner_splits(data, 5, seed):
        if len(test) and len(np.unique(y[train])) > 1:
            right += _held_out_hits(values[train], y[train], values[test], y[test])
    return FeatureGraph(values, y).path_weights(ALPHAS[right.argmax()])


class FeatureGraph:
    """A = αF + (1 - α)D, where F is fisher_i · fisher_j and D is max(spread_i, spread_j), both from 0 to 1.

    F is an outer product, and D's product with a vector is two running sums in the order of spread.
    """

    def __init__(self, values: Floats, y: Ints) -> None:
        spread = values.std(axis=0, ddof=1)
        self.order = spread.argsort()
        self.spread = (spread[self.order] - spread.min()) / (np.ptp(spread) or 1)
        self.fisher = _fisher(values, y)[self.order]
        self.least_product = self.fisher.min() ** 2
        self.product_range = np.ptp(self.fisher**2)

    def path_weights(self, alpha: float) -> Floats:
        """The weight of all paths from each feature: the row sums of (I - rA)⁻¹ - I."""
        ones = np.ones(len(self.order))
        shape = (len(ones), len(ones))
        if not self._times(ones, alpha).any():  # one feature, or several that nothing tells apart
            return ones
        graph = LinearOperator(shape, lambda v: self._times(v, alpha), dtype=float)
        eigenvalues, _ = eigsh(graph, 1, which="LA", v0=ones, ncv=min(6, len(ones)), tol=1e-12)
        r = DAMPING / eigenvalues[0]
        system = LinearOperator(shape, lambda v: v - r * self._times(v, alpha), dtype=float)
        weights = np.empty(len(ones))
        weights[self.order] = np.maximum(cg(system, ones, rtol=1e-12)[0] - 1, 0)
        return weights

    def _times(self, vector: Floats, alpha: float) -> Floats:
        running = np.cumsum(self.spread * vector)
        by_spread = self.spread * np.cumsum(vector) + running[-1] - running
        by_class = self.fisher * (self.fisher @ vector) - self.least_product * vector.sum()
        if not self.product_range:
            return (1 - alpha) * by_spread
        return alpha / self.product_range * by_class + (1 - alpha) * by_spread


def _fisher(values: Floats, y: Ints) -> Floats:
    """The squared gap between two classes' means over the sum of their variances, averaged over the pairs."""
    parts = [values[y == c] for c in np.unique(y)]
    # Shifting by a member first makes the variance of equal values exactly 0.
    moments = [(part.mean(axis=0), (part - part[0]).var(axis=0, ddof=int(len(part) > 1))) for part in parts]
    total = np.zeros(values.shape[1])
    for (mean, variance), (other_mean, other_variance) in combinations(moments, 2):
        within = variance + other_variance
        total += (mean - other_mean) ** 2 / np.where(within > 0, within, NO_VARIANCE)
    return total / max(len(parts) * (len(parts) - 1) // 2, 1)


def _held_out_hits(train: Floats, y: Ints, test: Floats, truth: Ints) -> list[int]:
    """For each α, how many test rows naive Bayes gets right from the best 1, 2, 5 … 100 features."""
    graph = FeatureGraph(train, y)
    present, codes = np.unique(y, return_inverse=True)
    widths = np.unique(np.minimum(JUDGED_WIDTHS, train.shape[1]))
    hits = []
    for alpha in ALPHAS:
        best = np.argsort(-graph.path_weights(alpha))[: widths[-1]]
        fold = Fold(train[:, best], codes, test[:, best], len(present))
        with np.errstate(over="ignore", invalid="ignore"):  # a feature may be constant in these rows
            chances = predict_prefixes(fold, widths, ["naive_bayes"], seed=0)["naive_bayes"]
        hits.append(int((present[chances.argmax(axis=2)] == truth).sum()))
    return hits
