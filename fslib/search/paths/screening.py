"""Following a path on a few likely columns, then checking with one product that no other would have entered.

glmnet screens in the same spirit (Tibshirani et al. 2012). The answer is that of the path on every column.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints, Mask

SHORTLIST = 300
# A column that comes this near to entering is put on the shortlist, which leaves ample room for rounding.
NEAR = 0.98


@dataclass(frozen=True)
class Columns:
    """A table whose columns count as if they had length 1."""

    values: Floats
    lengths: Floats

    def reach(self, vectors: Floats) -> Floats:
        """For each column at length 1, the size of its greatest product with any of these rows."""
        return np.abs(vectors.astype(self.values.dtype) @ self.values).max(axis=0) / self.lengths


class Walk(NamedTuple):
    """A path's first steps. A column enters when its product with the residual reaches the level."""

    columns: Ints  # the column of each step
    levels: Floats
    residuals: Floats  # steps × samples


def shortlist(table: Columns, target: Floats, steps: int) -> Mask:
    """The columns that follow the target best; or all, if screening would save little."""
    width = table.values.shape[1]
    size = SHORTLIST + 5 * steps
    listed = np.full(width, width < 4 * size)
    if not listed[0]:
        listed[np.argpartition(-table.reach(target[None]), size)[:size]] = True
    return listed


def screened(table: Columns, target: Floats, steps: int, follow: Callable[[Ints], Walk]) -> Walk:
    """The walk of `steps` steps on the whole table. `follow` gives the walk on some of its columns."""
    every = np.arange(table.values.shape[1])
    listed = shortlist(table, target, steps)
    if listed.all():
        return follow(every)
    walk = follow(every[listed])
    while len(walk.columns) == steps:
        # Products and levels change linearly between steps, so it is enough to look at each step.
        near = table.reach(walk.residuals / walk.levels[:, None]) > NEAR
        if listed[near].all():
            return walk
        listed |= near
        checked = walk
        walk = follow(every[listed])
        if np.array_equal(walk.columns, checked.columns):
            return walk
    return follow(every)
