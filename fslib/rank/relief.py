"""Relief, ReliefF and RReliefF: a good feature differs between near samples only if their outcomes do.

Each method picks pairs of neighbours and weighs them. A feature's score is the weighted sum of its
differences over those pairs.
"""

from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.kernels import relief as kernels
from fslib.rank.columns import class_codes, levels_of, varying

NEIGHBOURS = 10
CACHED_DISTANCES = 16_000  # about what the processor's cache holds


class _Pairs(NamedTuple):
    sample: Ints
    neighbour: Ints


def relief(data: Dataset, seed: int) -> Floats:
    """The squared difference from the nearest miss less that from the nearest hit (Kira and Rendell 1992)."""
    space = _Space(data, squared=True)
    y = class_codes(data)
    samples = []
    neighbours = []
    for c in range(y.max() + 1):
        member = y == c
        of_class = space.neighbours(member.astype(np.int64), 1, np.flatnonzero(member))
        samples.append(of_class.sample)
        neighbours.append(of_class.neighbour)
    pairs = _Pairs(np.concatenate(samples), np.concatenate(neighbours))
    hit = y[pairs.sample] == y[pairs.neighbour]
    return space.scores(pairs, np.where(hit, -1, 1) / len(y))


def relieff(data: Dataset, seed: int) -> Floats:
    """ReliefF (Kononenko 1994), from every sample's ten neighbours in each class."""
    space = _Space(data, squared=False)
    y = class_codes(data)
    pairs = space.neighbours(y, NEIGHBOURS, np.arange(len(y)))
    return space.scores(pairs, _class_weights(y[pairs.sample], y[pairs.neighbour], np.bincount(y)))


def rrelieff(data: Dataset, seed: int) -> Floats:
    """RReliefF, for a numeric outcome, from every sample's ten neighbours."""
    space = _Space(data, squared=False)
    y = data.y
    one_group = np.zeros(len(y), np.int64)
    pairs = space.neighbours(one_group, NEIGHBOURS, np.arange(len(y)))
    apart = np.abs(y[pairs.sample] - y[pairs.neighbour]) / (np.ptp(y) or 1)
    return space.scores(pairs, _value_weights(apart))


def _class_weights(own: Ints, other: Ints, sizes: Ints) -> Floats:
    """Hits count against a feature, and each other class's misses for it by the size of that class."""
    n = sizes.sum()
    hit = own == other
    found = np.minimum(sizes[other] - hit, NEIGHBOURS)
    return np.where(hit, -1, sizes[other] / np.maximum(n - sizes[own], 1)) / found / n


def _value_weights(apart: Floats) -> Floats:
    """P(feature differs | outcome differs) - P(feature differs | outcome agrees), among neighbours."""
    return apart / (apart.sum() or 1) - (1 - apart) / ((1 - apart).sum() or 1)


class _Space:
    """The samples as points, with each numeric feature scaled from 0 to 1."""

    def __init__(self, data: Dataset, squared: bool) -> None:
        self.levels = levels_of(data)
        self.varies = varying(data)
        self.squared = squared
        low = np.fmin.reduce(data.values)
        high = np.fmax.reduce(data.values)
        self.columns = data.values.T.copy()
        self.columns -= low[:, None]
        self.columns /= np.where(self.varies, high - low, 1)[:, None]
        self.plain = (self.levels == 0) & ~np.isnan(self.columns).any(axis=1)

    def neighbours(self, group: Ints, k: int, rows: Ints) -> _Pairs:
        """Pairs of one of `rows` and one of its k nearest samples in each group."""
        step = max(1, CACHED_DISTANCES // len(group))
        blocks = []
        for block in np.split(rows, range(step, len(rows), step)):
            distance = kernels.distances(self.columns, self.levels, self.plain, block, self.squared)
            blocks.append(kernels.nearest(distance, block, group, group.max() + 1, k))
        found = np.concatenate(blocks)
        filled = found >= 0
        return _Pairs(np.repeat(rows, filled.sum(axis=(1, 2))), found[filled])

    def scores(self, pairs: _Pairs, weights: Floats) -> Floats:
        sums = kernels.weighted_differences(self.columns, self.levels, *pairs, weights, self.squared)
        return np.where(self.varies, sums, 0)
