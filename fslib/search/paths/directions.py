"""Keeping a panel's formula believable: a feature that rises with the outcome gets no negative weight."""

import numpy as np

from fslib.models.saved import Linear, train_model
from fslib.models.scorer import Subset
from fslib.search.problem import Problem


def with_directions(problem: Problem, order: Subset, size: int) -> Subset:
    """The order, less those that must go for each weight of the first `size` to follow its direction."""
    while len(order) > 1 and (worst := against_direction(problem, order[:size])) is not None:
        order = tuple(j for j in order if j != worst)
    return order


def against_direction(problem: Problem, subset: Subset) -> int | None:
    """The feature whose weight goes most against its own effect, if any does.

    Among several classes, both are those of the class that the feature sets apart best. A feature with
    categories has no direction, and a forced one is the user's to answer for.
    """
    columns = np.array(problem.columns(subset))
    X = problem.X[:, columns]
    model = train_model(problem.model, X, problem.y, problem.seed, problem.covariates)
    if not isinstance(model, Linear):
        return None
    kind = problem.data.kind
    covariates = X[:, len(columns) - problem.covariates :]
    basis = np.c_[np.ones(len(X)), covariates]
    targets = kind.path_targets(problem.y, kind.outputs(problem.y), covariates)
    targets = targets - basis @ np.linalg.lstsq(basis, targets)[0]
    effects = targets.T @ X / np.linalg.norm(targets, axis=0).clip(1e-12)[:, None]
    best = np.abs(effects).argmax(axis=0), np.arange(len(columns))
    agreement = model.weights[best] * np.sign(effects[best]) * X.std(axis=0)
    owners = problem.owners[columns]
    agreement[(owners >= problem.count) | np.isin(owners, list(problem.data.categories))] = 0
    return int(owners[agreement.argmin()]) if agreement.min() < 0 else None
