"""Permutation importance, and gradual permutation filtering on top of it (Shin and Oh 2024)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.encoder import fill_values
from fslib.kernels import forest
from fslib.models.arguments import checked_dataset, require_whole
from fslib.progress import Progress
from fslib.rank.ranking import Ranking

TREES = 500
FORESTS = 50
ROUNDS = 9
FILTERED_FROM = 100  # the paper ranks a narrower table, but drops nothing from it


def forest_importance(X: Any, y: Any, trees: int = TREES, seed: int = 0) -> Floats:
    """Out-of-bag permutation importance of each column of X, in a classification forest.

    The forest has ranger's defaults, and the importance is unscaled. Gaps take the column's median.

    Parameters
    ----------
    X : samples × features.
    y : each sample's class.
    trees : how many to grow.
    seed : for the forest's random draws.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 20))
    >>> int(forest_importance(X, X[:, 7] > 0).argmax())
    7
    """
    data = checked_dataset(X, y)
    require_whole("trees", trees, 1)
    require_whole("seed", seed, 0)
    return _Forests(data).importance(np.arange(len(data.features)), trees, seed)


def gradual_permutation_filter(
    data: Dataset, measures: Sequence[str], seed: int, progress: Progress
) -> Ranking:
    """Keep the features whose importance is positive in 10%, 20% … 90% of 50 forests, round by round.

    The dropped features follow the survivors, the longest-lasting first.
    """
    forests = _Forests(data)
    alive = len(data.features)
    only_ranks = alive < FILTERED_FROM
    order = np.arange(alive)
    score = np.zeros(alive)
    for number in range(1, ROUNDS + 1):
        survivors = order[:alive]
        runs = []
        for i in range(FORESTS):
            progress((number - 1 + i / FORESTS) / ROUNDS, f"Filtering, round {number} of {ROUNDS}")
            runs.append(forests.importance(survivors, TREES, (seed, i)))
        mean = np.mean(runs, axis=0)
        times_positive = (np.array(runs) > 0).sum(axis=0)
        passed = (times_positive >= FORESTS * number // 10) & (mean > 0)
        kept = passed | only_ranks
        if number > 1 and not kept.any():
            break
        score[survivors] = mean
        order[:alive] = survivors[np.lexsort((-mean, ~kept))]
        alive = int(kept.sum()) or alive
        if only_ranks or not kept.any() or (number > 1 and kept.all()):
            break
    return Ranking(order, alive, score, {})


class _Forests:
    """A table sorted once, for growing many forests on."""

    def __init__(self, data: Dataset) -> None:
        self.values = data.values.T.copy()
        if (gaps := np.isnan(self.values)).any():
            np.copyto(self.values, fill_values(data)[:, None], where=gaps)
        d, n = self.values.shape
        ranks = np.zeros((d, n + -n % forest.VECTOR), np.uint32)
        forest.to_ranks(self.values, self.values.argsort(), ranks)
        self.levels = int(ranks.max()) + 1
        if self.levels <= forest.LARGEST_BYTE:
            ranks = ranks.astype(np.uint8)
        self.ranks = ranks
        self.y = np.unique(data.y, return_inverse=True)[1].astype(np.int64)

    def importance(self, features: np.ndarray, trees: int, seed: int | tuple[int, int]) -> Floats:
        start = int(np.random.default_rng(seed).integers(2**63))
        pool = features.astype(np.uint32)  # a copy, since the kernel shuffles it
        of_all = forest.importance(self.values, self.ranks, self.levels, pool, self.y, int(trees), start)
        return of_all[features]
