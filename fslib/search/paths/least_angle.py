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

from fslib.arrays import Floats, Ints
from fslib.kernels.least_angle import clipped_columns, follow_path
from fslib.models.ridge_logistic import CLIP
from fslib.search.paths.damping import Damping, Regression, without
from fslib.search.paths.screening import SHORTEST, ScaledColumns, Walk, screened

FACTOR_SHARE = 0.05  # a factor with this share of all the variance has its variance halved
NEAR_COPY = 0.95  # a correlation from which a column is a substitute for another, not a second member
RIDGE = 0.6  # 0 avoids correlated features, like the lasso; 1 ignores them, like a ranking


class LeastAngle:
    """The paths through one table. Those of its inner folds share its scaling, which uses no outcome.

    X : finite, in any units.
    given : the columns that are in the model already.
    owners : columns with the same entry, such as a feature's indicators, count as one.
    damping : the share of the variance of X at which a shared factor is halved, or 0 to damp none.
    """

    def __init__(self, X: Floats, given: Ints, owners: Ints, damping: float = FACTOR_SHARE) -> None:
        self.X = X
        self.given = given
        self.owners = owners
        Z = standardised(X, np.arange(len(X)))
        self.known = Z[:, given]
        if len(given):
            Z = without(_basis_of(self.known), Z)
        self.damping = Damping(Z, damping)

    def order(self, Y: Floats, size: int, rows: Ints) -> list[int]:
        """The columns of up to `size` owners, in the order in which they add to the model in these rows.

        Y has an indicator for each class (one for two), or a numeric outcome. Constants and near copies of a
        column that is in the model never enter, so the list can be short.
        """

        def is_new(column: int, others: list[int]) -> bool:
            columns = standardised(self.X[:, [column, *others, *self.given]], rows)
            return bool(np.abs(columns[:, 0] @ columns[:, 1:]).max(initial=0) < NEAR_COPY)

        basis = _basis_of(np.column_stack([np.ones(len(rows)), self.known[rows]]))
        regression = self.damping.within(rows, basis, _unexplained(Y, basis))
        return _in_turns(regression, size, self.owners, is_new)


def _in_turns(
    regression: Regression, size: int, owners: Ints, is_new: Callable[[int, list[int]], bool]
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
                counted.add(owners[column])
                waiting.append(path)
                break
    return order


class _Path:
    """One target's columns as they enter. It is followed for `steps` steps, and further only if asked."""

    def __init__(self, table: ScaledColumns, target: Floats, steps: int) -> None:
        self.table = table
        self.target = target
        self.steps = steps
        self.walk = self._walked()
        self.ease = self.walk.levels.max(initial=0)  # its greatest product with any column

    def __iter__(self) -> Iterator[int]:
        yield from self.walk.columns.tolist()
        while (taken := len(self.walk.columns)) == self.steps:
            self.steps *= 2
            self.walk = self._walked()
            yield from self.walk.columns[taken:].tolist()

    def _walked(self) -> Walk:
        return screened(
            self.table, self.target, self.steps, lambda Z: follow_path(Z, self.target, RIDGE, self.steps)
        )


def standardised(X: Floats, rows: Ints) -> Floats:
    """These rows in single precision, with each column clipped, centred and of length 1."""
    Z: Floats = np.empty((len(rows), X.shape[1]), np.float32)
    clipped_columns(np.ascontiguousarray(X, float), rows, CLIP, Z)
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
    axes, lengths, _ = np.linalg.svd(given.astype(float), full_matrices=False)
    return axes[:, lengths > SHORTEST]
