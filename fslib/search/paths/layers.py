"""A path through several layers, on which no layer gains by its number of features.

The best of 20,000 features of noise looks far better than the best of 100, so a path through them all would
take noise from a large layer before true markers from a small one. So only the layer with the clearest signal
offers all its features. Any other offers those that pass a false discovery rate within that layer.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import orth
from scipy.special import betainc

from fslib.arrays import Floats, Ints
from fslib.outcomes.each_feature.discoveries import discovery_rates
from fslib.search.paths.least_angle import standardised
from fslib.search.problem import Problem

DISCOVERY_RATE = 0.1


def fair_problem(problem: Problem, rows: Ints, targets: Floats) -> tuple[Problem, Ints]:
    """The problem as one of a single table, of the features that these rows offer; and which those are."""
    p_values = _p_values(problem, rows, targets)
    columns = {}
    rates = {}
    for name, members in problem.data.members.items():
        free = np.flatnonzero(np.isin(problem.owners, members.columns) & (problem.owners < problem.count))
        if len(free):
            columns[name] = free[p_values[free].argsort(kind="stable")]
            rates[name] = discovery_rates(p_values[columns[name]], problem.tried[name])
    leader = min(rates, key=lambda name: rates[name][0])
    passing = [columns[name][rates[name] <= DISCOVERY_RATE] for name in rates if name != leader]
    features = np.unique(problem.owners[np.concatenate([columns[leader], *passing])])
    every = np.concatenate([features, np.unique(problem.owners[problem.given])])
    kept = np.flatnonzero(np.isin(problem.owners, every))
    cut_off = max(problem.tried[leader] - len(columns[leader]), 0) if problem.retained_share < 1 else 0
    fair = replace(
        problem,
        data=replace(problem.data, layers=()),
        X=problem.X.take(kept, axis=1),
        owners=np.searchsorted(every, problem.owners[kept]),
        count=len(features),
        retained_share=len(features) / (len(features) + cut_off),
    )
    return fair, features


def _p_values(problem: Problem, rows: Ints, targets: Floats) -> Floats:
    """The p-value of the F test of each column against the targets, beyond what the given columns explain."""
    Z = standardised(problem.X, rows)
    known = orth(np.column_stack([np.ones(len(rows)), Z[:, problem.given]]), 1e-6)
    left = orth(targets - known @ (known.T @ targets), 1e-6)
    spare = len(rows) - known.shape[1] - left.shape[1]
    if spare < 1 or not left.size:
        return np.ones(Z.shape[1])
    given, explained = (
        ((basis.T.astype(Z.dtype) @ Z) ** 2).sum(axis=0, dtype=float) for basis in (known, left)
    )
    shares = explained / np.maximum(1 - given, 1e-4)
    return betainc(spare / 2, left.shape[1] / 2, 1 - shares.clip(0, 1))
