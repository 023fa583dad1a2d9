"""The lasso (Tibshirani 1996), the usual baseline for a panel."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import lars_path

from fslib.arrays import Floats, Ints
from fslib.search.paths.screening import NEAR, Columns, shortlist
from fslib.search.paths.stable import search_sizes
from fslib.search.problem import Candidate, Problem

# A column can leave the lasso's path again, so reaching a size may take more steps than that size.
SPARE_STEPS = 0.3
NOTHING = 1e-14


class _Path(NamedTuple):
    listed: Ints  # the columns that it was followed on
    penalties: Floats
    weights: Floats  # listed columns × penalties


@dataclass(frozen=True)
class _Entry:
    penalty: float
    column: int


def search(problem: Problem) -> list[Candidate]:
    """A candidate for each size, in the lasso's order. Inner folds choose among the sizes."""
    return search_sizes(problem, lasso_order)


def lasso_order(
    X: Floats,
    Y: Floats,
    size: int,
    given: Ints,
    owners: Ints | None = None,
    damping: float = 0.0,
    rows: Ints | None = None,
) -> list[int]:
    """Up to `size` columns of X, as they enter the least-squares lasso when its penalty falls.

    The arguments are those of `entry_order`, but the lasso never damps. The columns `given` are not
    penalised, and the columns of Y share one penalty.
    """
    X = X if rows is None else X[rows]
    Z = _unit_columns(X)
    targets = _unit_columns(Y.astype(float))
    if len(given):
        explain = np.linalg.pinv(Z[:, given], 1e-6)
        targets = targets - Z[:, given] @ (explain @ targets)
        Z -= Z[:, given] @ (explain @ Z)
    entries = [entry for target in targets.T for entry in _entries(Z, target, size)]
    order: list[int] = []
    for entry in sorted(entries, key=lambda entry: -entry.penalty):
        if len(order if owners is None else set(owners[order])) == size:
            break
        if entry.column not in order:
            order.append(entry.column)
    return order


def _entries(Z: Floats, target: Floats, size: int) -> list[_Entry]:
    """The columns that the lasso holds when it first has `size` of them, and when each came in."""
    steps = size + 2 + round(SPARE_STEPS * size)
    listed, penalties, weights = _screened_path(Z, target * np.sqrt(len(Z)), steps)
    held = weights != 0
    full = np.flatnonzero(held.sum(axis=0) >= size)
    last = full[0] if len(full) else held.shape[1] - 1
    return [_Entry(penalties[held[j].argmax() - 1], int(listed[j])) for j in np.flatnonzero(held[:, last])]


def _screened_path(Z: Floats, target: Floats, steps: int) -> _Path:
    """The path on a shortlist, which grows until no column outside it would have entered."""
    table = Columns(Z, np.ones(Z.shape[1]))
    listed = shortlist(table, target, steps)
    while True:
        part = Z[:, listed].astype(float, copy=False)
        penalties, _, weights = lars_path(part, target, method="lasso", max_iter=steps)
        path = _Path(np.flatnonzero(listed), penalties, weights)
        if listed.all():
            return path
        levels = np.maximum(penalties * len(Z), NOTHING)
        near = table.reach((target - (part @ weights).T) / levels[:, None]) > NEAR
        if listed[near].all():
            return path
        listed |= near


def _unit_columns(X: Floats) -> Floats:
    Z = X - X.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    Z /= np.where(lengths > NOTHING, lengths, 1)
    return Z
