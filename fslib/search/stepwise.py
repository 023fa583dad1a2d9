"""BioDiscML's four stepwise modes (Leclercq et al. 2019): one pass along the ranking."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fslib.catalogue import MODELS
from fslib.models.scorer import Pooled, Subset
from fslib.search.problem import Candidate, Problem, Scored, Scorer

FOLDS = 10
LARGEST = 200
FAST_LOOKAHEAD = 64  # a fast scorer takes a batch at little more than the cost of one subset


class _Mode(NamedTuple):
    backward: bool
    removing: bool


_MODES = {
    "fss": _Mode(backward=False, removing=False),
    "bss": _Mode(backward=True, removing=False),
    "fssbse": _Mode(backward=False, removing=True),
    "bssfse": _Mode(backward=True, removing=True),
}


def stepwise(mode: str, count: int, limit: int, scorer: Scorer, lookahead: int = 1) -> Scored:
    """Add each feature in turn if the score strictly rises. "Backward" starts from the worst-ranked one.

    Up to `lookahead` features are scored at once, which changes no result.
    """
    waiting = list(range(count))
    if _MODES[mode].backward:
        waiting.reverse()
    best = Scored((), -np.inf)
    batch = 1
    while waiting and len(best.features) < limit:
        scores = scorer([(*best.features, j) for j in waiting[:batch]])
        if not (scores > best.score).any():
            waiting = waiting[batch:]
            batch = min(2 * batch, lookahead)
            continue
        first = int((scores > best.score).argmax())
        best = Scored((*best.features, waiting[first]), float(scores[first]))
        waiting = waiting[first + 1 :]
        batch = max(1, batch // 2)
        if _MODES[mode].removing:
            best = _remove_earlier(best, scorer, lookahead)
    return best


def _remove_earlier(best: Scored, scorer: Scorer, lookahead: int) -> Scored:
    """From the oldest on, drop each feature without which the score is at least as good."""
    place = 0
    while place < len(chosen := best.features) - 1:
        trials = [chosen[:i] + chosen[i + 1 :] for i in range(place, len(chosen) - 1)[:lookahead]]
        scores = scorer(trials)
        as_good = scores >= best.score
        if as_good.any():
            first = int(as_good.argmax())
            best = Scored(trials[first], float(scores[first]))
            place += first
        else:
            place += len(trials)
    return best


def pooled_scores(problem: Problem, model: str, criteria: Sequence[str]) -> Pooled:
    return Pooled(problem.held_out(model, problem.folds(FOLDS)), [*criteria, problem.metric])


def walk(problem: Problem, model: str, pooled: Pooled, criterion: str, mode: str) -> Subset:
    lookahead = FAST_LOOKAHEAD if MODELS[model].fast else 1
    limit = min(problem.most, LARGEST)
    return stepwise(mode, problem.count, limit, pooled.scorer(criterion), lookahead).features


def _alone(problem: Problem, mode: str) -> list[Candidate]:
    problem.progress(0.1, "Walking along the ranking")
    pooled = pooled_scores(problem, problem.model, [])
    subset = walk(problem, problem.model, pooled, problem.metric, mode)
    return [Candidate(subset, problem.model, pooled.value(subset, problem.metric))]


def fss(problem: Problem) -> list[Candidate]:
    return _alone(problem, "fss")


def bss(problem: Problem) -> list[Candidate]:
    return _alone(problem, "bss")


def fssbse(problem: Problem) -> list[Candidate]:
    return _alone(problem, "fssbse")


def bssfse(problem: Problem) -> list[Candidate]:
    return _alone(problem, "bssfse")
