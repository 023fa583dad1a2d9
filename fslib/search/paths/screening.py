"""Following a path on a few likely columns, then checking with one product that no other would have entered.

glmnet screens in the same spirit (Tibshirani et al. 2012). The answer is that of the path on every column.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints

SHORTLIST = 300
# A column that comes this near to entering is put on the shortlist, which leaves ample room for rounding.
NEAR = 0.98
SHORTEST = 1e-5  # of a column of length 1, a remainder that is shorter than this is rounding


def lengths_of(Z: Floats) -> Floats:
    """Each column's length. It is infinite for a column that is 0, so that dividing by it leaves 0."""
    lengths = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    return np.where(lengths > SHORTEST, lengths, np.inf)


@dataclass(frozen=True)
class ScaledColumns:
    """A table whose columns count as divided by these lengths."""

    values: Floats
    lengths: Floats

    def take(self, columns: Ints) -> Floats:
        return self.values.take(columns, axis=1) / self.lengths[columns]

    def reach(self, vectors: Floats) -> Floats:
        """For each column, at least the size of its greatest product with any of these rows."""
        return np.abs(vectors.astype(self.values.dtype) @ self.values).max(axis=0) / self.lengths


class Walk(NamedTuple):
    """A path's first steps. A column enters when its product with the residual reaches the level."""

    columns: Ints  # the column of each step
    levels: Floats
    residuals: Floats  # steps × samples


def screened(table: ScaledColumns, target: Floats, steps: int, follow: Callable[[Floats], tuple]) -> Walk:
    """The walk of `steps` steps on the whole table. `follow` gives the fields of one on some columns."""

    def walk_on(columns: Ints) -> Walk:
        places, levels, residuals = follow(table.take(columns))
        return Walk(columns[places], levels, residuals)

    every = np.arange(table.values.shape[1])
    size = SHORTLIST + 5 * steps
    if len(every) < 4 * size:  # Screening would save little.
        return walk_on(every)
    listed = np.sort(np.argpartition(-table.reach(target[None]), size)[:size])
    walk = walk_on(listed)
    while len(walk.columns) == steps:
        # Products and levels change linearly between steps, so it is enough to look at each step.
        bars = (walk.residuals / walk.levels[:, None]).astype(table.values.dtype)
        doubted = np.setdiff1d(np.flatnonzero(table.reach(bars) > NEAR), listed, assume_unique=True)
        near = doubted[np.abs(bars @ table.take(doubted)).max(axis=0) > NEAR]
        if not len(near):
            return walk
        listed = np.union1d(listed, near)
        checked = walk
        walk = walk_on(listed)
        if np.array_equal(walk.columns, checked.columns):
            return walk
    return walk_on(every)
