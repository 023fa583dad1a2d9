"""The `auto` panel: a least-angle elastic-net path, on data whose dominant shared factors are damped.

1. Each column is clipped and standardised, and what the given columns explain is taken out.
2. Factors that many columns share are damped, as in a linear mixed model, so that a panel is not ten
   readings of one factor.
3. Least-angle regression (Efron et al. 2004) then adds the columns one at a time. A ridge term lets a good
   column in beside one that it resembles, which makes the choice stable.

The arithmetic of each step is in kernels/least_angle.py, damping.py and screening.py.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import blas

from fslib.arrays import Floats, Ints
from fslib.kernels.least_angle import clipped_columns, follow_path
from fslib.models.estimators.ridge_logistic import CLIP
from fslib.search.paths.damping import SHORTEST, Regression, damped, lengths_of
from fslib.search.paths.screening import Columns, Walk, screened

FACTOR_SHARE = 0.05  # a factor with this share of all the variance has its variance halved
NEAR_COPY = 0.95  # a correlation from which a column is a substitute for another, not a second member
RIDGE = 0.6  # 0 avoids correlated features, like the lasso; 1 ignores them, like a ranking


def entry_order(
    X: Floats,
    Y: Floats,
    size: int,
    given: Ints,
    owners: Ints | None = None,
    damping: float = FACTOR_SHARE,
    rows: Ints | None = None,
) -> list[int]:
    """Up to `size` columns of X, in the order in which they add to the columns `given`.

    Constants and near copies of a column already in the model never enter, so the list can be short.

    X : finite, in any units.
    Y : an indicator for each class (one for two), or a numeric outcome.
    owners : columns with the same entry, such as a feature's indicators, count as one towards `size`.
    damping : the share of the variance of X at which a shared factor is halved, or 0 to damp none.
    rows : the rows of X that Y belongs to, if not all. Naming them saves a copy of X.
    """
    rows = np.arange(len(X)) if rows is None else rows
    Z = _standardised(X, rows)
    basis = _basis_of(Z[:, given])
    if basis.size:
        Z = _without(basis, Z)
    targets = _unexplained(Y, basis).astype(np.float32)

    def is_new(column: int, others: list[int]) -> bool:
        columns = _standardised(X[:, [column, *others, *given]], rows)
        return bool(np.abs(columns[:, 0] @ columns[:, 1:]).max(initial=0) < NEAR_COPY)

    if damping:
        return _in_turns(damped(Z, targets, damping), size, owners, is_new)
    return _in_turns(Regression(Columns(Z, np.ones(Z.shape[1])), targets), size, owners, is_new)


def _in_turns(
    regression: Regression, size: int, owners: Ints | None, is_new: Callable[[int, list[int]], bool]
) -> list[int]:
    """Each target has its own path. They take turns, the easiest first, so that no class is left out."""
    table, targets = regression
    turns = max(math.ceil(size / targets.shape[1]), 1)
    paths = [_Path(table, target.copy(), turns) for target in targets.T]
    waiting = [iter(path) for path in sorted(paths, key=lambda path: -path.ease)]
    order: list[int] = []
    counted: set[int] = set()
    while waiting and len(counted) < size:
        path = waiting.pop(0)
        for column in path:
            if is_new(column, order):
                order.append(column)
                counted.add(column if owners is None else owners[column])
                waiting.append(path)
                break
    return order


class _Path:
    """One target's columns as they enter. It is followed for `steps` steps, and further only if asked."""

    def __init__(self, table: Columns, target: Floats, steps: int) -> None:
        self.table = table
        self.target = target
        self.steps = steps
        self.walk = screened(table, target, steps, self._follow)
        self.ease = self.walk.levels.max(initial=0)  # its greatest product with any column

    def __iter__(self) -> Iterator[int]:
        yield from self.walk.columns.tolist()
        while (taken := len(self.walk.columns)) == self.steps:
            self.steps *= 2
            self.walk = screened(self.table, self.target, self.steps, self._follow)
            yield from self.walk.columns[taken:].tolist()

    def _follow(self, columns: Ints) -> Walk:
        part = self.table.values.take(columns, axis=1)
        part /= lengths_of(part)
        places, levels, residuals = follow_path(part, self.target, RIDGE, self.steps)
        return Walk(columns[places], levels, residuals)


def _standardised(X: Floats, rows: Ints) -> Floats:
    Z: Floats = np.empty((len(rows), X.shape[1]), np.float32)
    clipped_columns(np.ascontiguousarray(X, float), rows, CLIP, Z)
    return Z


def _without(basis: Floats, Z: Floats) -> Floats:
    """What the basis leaves of each column, at length 1. Z is overwritten."""
    basis = basis.astype(Z.dtype)
    # A second pass takes out the first one's rounding, which grows with the number of samples.
    for _ in range(2):
        Z = blas.sgemm(-1, Z.T @ basis, basis.T, 1, Z.T, overwrite_c=True).T
    Z /= lengths_of(Z)
    return Z


def _unexplained(Y: Floats, basis: Floats) -> Floats:
    """Each target centred and of length 1, less what the basis explains."""
    Y = np.subtract(Y, Y[0], dtype=float)  # makes a constant exactly 0
    Y -= Y.mean(axis=0)
    lengths = np.linalg.norm(Y, axis=0)
    Y /= np.where(lengths > 0, lengths, 1)
    return Y - basis @ (basis.T @ Y)


def _basis_of(given: Floats) -> Floats:
    """Orthonormal columns that span the given ones."""
    if not given.size:
        return given
    axes, lengths, _ = np.linalg.svd(given.astype(float), full_matrices=False)
    return axes[:, lengths > SHORTEST]
