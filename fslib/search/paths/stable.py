"""The recommended search: features in least-angle order, cut where more of them stop helping."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.models.fast import Fold
from fslib.models.ridge_logistic import predict_nested
from fslib.models.scorer import HeldOut, Subset
from fslib.models.splitter import Split
from fslib.outcomes import metrics
from fslib.search.paths.directions import against_direction, with_directions
from fslib.search.paths.layers import fair_problem
from fslib.search.paths.least_angle import FACTOR_SHARE, LeastAngle
from fslib.search.problem import Candidate, Problem, is_flattered

LARGEST = 20
SPARE = 3  # times the panel's size: how far down the path a replacement is looked for
# Values. In a larger table the inner folds share one scaling and Gram matrix, which is most of their work.
SHARED_FROM = 1_000_000

Path = Callable[[Floats, Ints, Ints, float], Any]  # a class with the interface of LeastAngle


def search(problem: Problem) -> list[Candidate]:
    return search_sizes(problem, LeastAngle, directed=True)


def search_sizes(problem: Problem, path: Path, directed: bool = False) -> list[Candidate]:
    """A candidate for each size. Its score comes from inner folds that each find their own order.

    If `directed`, each weight of the chosen candidate has the sign of its feature's own effect.
    """
    most = min(problem.count, problem.limit or LARGEST)
    order_in = entry_orders(problem, path)
    every = np.arange(len(problem.y))
    order = order_in(every, most)
    orders, by_fold, losses = [], [], []
    for number, split in enumerate(splits := problem.folds()):
        problem.progress(number / len(splits), "Trying each panel size")
        orders.append(order_in(split.train, len(order)))
        y = problem.y[split.test]
        found = _predict_prefixes(problem, split, orders[-1], len(order))
        by_fold.append(metrics.score(problem.metric, y, found))
        losses.append(problem.data.kind.losses(y, found))
    scores = np.ma.masked_invalid(by_fold).mean(axis=0).filled(0)
    size = choose_size(
        np.hstack(losses),
        capped=problem.limit is not None,
        flattered=is_flattered(problem.count, problem.total),
    )
    if directed and against_direction(problem, order[:size]) is not None:
        spare = order_in(every, SPARE * len(order))
        order = with_directions(problem, spare, size)[: len(order)]
        size = min(size, len(order))
    sizes = sorted(range(1, len(order) + 1), key=lambda k: k != size)
    return [
        Candidate(order[:k], problem.model, float(scores[k - 1]), rechosen=tuple(own[:k] for own in orders))
        for k in sizes
    ]


def choose_size(losses: Floats, capped: bool, flattered: bool = False) -> int:
    """From sizes × samples of held-out losses, the size with the least.

    The user's limit is kept unless a smaller panel is better by two standard errors. Candidates that
    a ranking picked on these samples are `flattered` and all seem to help, so then the fewest within one
    standard error of the least are taken.
    """
    if flattered and not capped:
        excess = losses - losses[losses.mean(axis=1).argmin()]
        return int(np.argmax(excess.mean(axis=1) <= excess.std(axis=1) / np.sqrt(excess.shape[1]))) + 1
    gains = losses[-1] - losses
    clear = gains.mean(axis=1) > 2 * gains.std(axis=1) / np.sqrt(gains.shape[1])
    return len(losses) if capped and not clear.any() else int(losses.mean(axis=1).round(12).argmin()) + 1


def _predict_prefixes(problem: Problem, split: Split, order: Subset, most: int) -> Floats:
    """Predictions from the first 1 to `most` features. The model is handed only their columns."""
    y = problem.y[split.train]
    if problem.model == "cautious_logistic" and problem.data.kind.outputs(problem.y) == 2 and np.ptp(y):
        return _predict_nested(problem, split, order, most)
    place = {column: i for i, column in enumerate(problem.columns(order))}
    held_out = HeldOut(
        problem.X[:, list(place)],
        problem.y,
        [split],
        problem.model,
        problem.seed,
        covariates=problem.covariates,
    )
    prefixes = (problem.columns(order[: k + 1]) for k in range(most))
    return held_out.fold_of_any(0, [tuple(place[column] for column in prefix) for prefix in prefixes])


def _predict_nested(problem: Problem, split: Split, order: Subset, most: int) -> Floats:
    """The same for the commonest case, in which each size's fit can start from the last one's."""
    columns = problem.given.tolist()
    widths = []
    for feature in order[:most]:
        columns += range(*np.searchsorted(problem.owners, [feature, feature + 1]))
        widths.append(len(columns))
    widths += widths[-1:] * (most - len(widths))
    X = problem.X[:, columns]
    return predict_nested(Fold(X[split.train], problem.y[split.train], X[split.test], 2), np.array(widths))


def entry_orders(problem: Problem, path: Path) -> Callable[[Ints, int], Subset]:
    """A function from some rows and a size to the features that they choose, in their order of entry.

    There is always at least one.
    """
    kind = problem.data.kind

    def targets(rows: Ints) -> Floats:
        return kind.path_targets(problem.y[rows], kind.outputs(problem.y), problem.X[:, problem.given][rows])

    def through_layers(rows: Ints, most: int) -> Subset:
        fair, features = fair_problem(problem, rows, targets(rows))
        return tuple(features[list(entry_orders(fair, path)(rows, most))].tolist())

    def through_table(rows: Ints, most: int) -> Subset:
        if shared:
            columns = shared.order(targets(rows), most, rows)
        else:
            columns = paths_of(problem.X[rows]).order(targets(rows), most, np.arange(len(rows)))
        return tuple(dict.fromkeys(j for j in problem.owners[columns].tolist() if j < problem.count)) or (0,)

    def paths_of(X: Floats) -> Any:
        damping = FACTOR_SHARE / problem.retained_share if kind.damps_factors else 0.0
        return path(X, problem.given, problem.owners, damping)

    if len(problem.data.members) > 1:
        return through_layers
    shared = paths_of(problem.X) if problem.shares_scaling and problem.X.size > SHARED_FROM else None
    return through_table
