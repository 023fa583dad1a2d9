"""The lasso (Tibshirani 1996), the usual baseline for a panel."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.search.paths.screening import ScaledColumns, Walk, screened
from fslib.search.paths.stable import search_sizes
from fslib.search.problem import Candidate, Problem

# A column can leave the lasso's path again, so reaching a size may take more steps than that size.
SPARE_STEPS = 0.3
NOTHING = 1e-6  # of a product between columns of length 1, which single precision may have rounded


def search(problem: Problem) -> list[Candidate]:
    """A candidate for each size, in the lasso's order. Inner folds choose among the sizes."""
    return search_sizes(problem, Lasso)


@dataclass(frozen=True)
class Lasso:
    """The lasso in the form of a `LeastAngle`. It never damps, and the columns `given` are not penalised."""

    X: Floats
    given: Ints
    owners: Ints
    damping: float = 0.0

    def order(self, Y: Floats, size: int, rows: Ints) -> list[int]:
        Z = unit_columns(self.X[rows])
        targets = unit_columns(Y)
        if len(self.given):
            known = Z[:, self.given]
            explain = np.linalg.pinv(known, 1e-6)
            targets -= known @ (explain @ targets)
            Z -= known @ (explain @ Z)
        return lasso_order(ScaledColumns(Z, np.ones(Z.shape[1])), targets, size, self.owners)


def lasso_order(table: ScaledColumns, targets: Floats, size: int, owners: Ints) -> list[int]:
    """The columns of up to `size` owners, as they enter the least-squares lasso when its penalty falls.

    The columns and the targets are centred. The targets share one penalty.
    """
    entries = [entry for target in targets.T for entry in _held(table, target, size).items()]
    order: list[int] = []
    for column, _ in sorted(entries, key=lambda entry: -entry[1]):
        if len(set(owners[order])) == size:
            break
        if column not in order:
            order.append(column)
    return order


def _held(table: ScaledColumns, target: Floats, size: int) -> dict[int, float]:
    """The columns that the lasso holds when it first has `size` of them, and when each first came in."""
    steps = size + 3 + round(SPARE_STEPS * size)
    walk = screened(table, target, steps, partial(follow_lasso, target=target, steps=steps))
    first_levels: dict[int, float] = {}
    held: dict[int, float] = {}
    for column, level in zip(walk.columns.tolist(), walk.levels.tolist(), strict=True):
        if column in held:
            del held[column]
        elif len(held) == size:
            break
        else:
            held[column] = first_levels.setdefault(column, level)
    return held


def follow_lasso(Z: Floats, target: Floats, steps: int) -> Walk:
    """The lasso's form of least-angle regression (Efron et al. 2004). At each step a column enters or leaves.

    It gives what scikit-learn's `lars_path` does, which takes longer to import than a whole validation needs.
    """
    Z = Z.astype(float)
    residual = target.astype(float)
    products = residual @ Z
    column = int(np.abs(products).argmax())
    level = abs(products[column])
    weights = np.zeros(len(products))
    is_active = np.zeros(len(products), bool)
    columns: list[int] = []
    levels = []
    residuals = []
    while len(columns) < steps and level > NOTHING:
        columns.append(column)
        levels.append(level)
        residuals.append(residual)
        is_active[column] = not is_active[column]
        weights[column] = 0

        active = Z[:, is_active]
        growth = np.zeros(len(weights))
        gram = active.T @ active + NOTHING**2 * np.eye(active.shape[1])  # so that it is never singular
        growth[is_active] = np.linalg.solve(gram, np.sign(products[is_active]))
        direction = active @ growth[is_active]
        slopes = direction @ Z
        to_enter = np.minimum(_time(level - products, 1 - slopes), _time(level + products, 1 + slopes))
        to_leave = _time(np.abs(weights), -np.sign(weights) * growth)
        falls = np.where(is_active, to_leave, to_enter)
        column = int(falls.argmin())
        fall = min(falls[column], level)

        level -= fall
        weights += fall * growth
        products -= fall * slopes
        residual = residual - fall * direction
    return Walk(np.array(columns, int), np.array(levels), np.array(residuals))


def _time(gaps: Floats, speeds: Floats) -> Floats:
    """How long each gap takes to close. That of an active column's copy never does, but for rounding."""
    return np.divide(gaps.clip(0), speeds, out=np.full(len(gaps), np.inf), where=speeds > 10 * NOTHING)


def unit_columns(X: Floats) -> Floats:
    Z = X - X.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    Z /= np.where(lengths > 1e-14, lengths, 1)
    return Z
