"""The heuristic tribrid search and its fitness, LCM (Shin and Oh 2024)."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats
from fslib.models.scorer import Subset
from fslib.search.problem import Candidate, Problem, Scored, Scorer, best_of
from fslib.search.sequential import best_addition

STARTS = 10
WORTH_DOUBLING = 0.005  # the AUC that a subset of twice the size must gain
_MOVE_BY_GROWTH = {1: "add", 0: "swap", -1: "drop"}


class Move(NamedTuple):
    name: str
    reached: Scored


def lcm(
    auc: float, size: int, total: int, theta: float | None = None, price: float = WORTH_DOUBLING
) -> float:
    """The AUC, traded against the logarithm of the subset's size among `total` features."""
    log_total = math.log(max(total, 2))
    theta = theta or 1 / (1 + price * log_total / math.log(2))
    return theta * auc + (1 - theta) * (1 - math.log(size) / log_total)


def lcm_fitness(scorer: Scorer, total: int, price: float = WORTH_DOUBLING) -> Scorer:
    def fitness(subsets: Sequence[Subset], above: float | None = None) -> Floats:
        sizes = np.array([len(subset) for subset in subsets])
        result = np.empty(len(subsets))
        for size in set(sizes.tolist()):
            # At one size LCM is a straight line in the AUC, so a bar on one is a bar on the other.
            base = lcm(0, size, total, price=price)
            slope = lcm(1, size, total, price=price) - base
            least_auc = None if above is None else (above - base) / slope
            places = np.flatnonzero(sizes == size).tolist()
            scores = scorer([subsets[i] for i in places], least_auc)
            result[places] = (base + slope * scores).round(12)
        return result

    return fitness


def search(problem: Problem) -> list[Candidate]:
    """One search from each of the ten best-ranked features. The earliest wins a tie."""
    fitness = lcm_fitness(problem.scorer, problem.total)
    starts = min(STARTS, problem.count)
    found: list[Candidate] = []
    for start in range(starts):
        problem.progress(start / starts, f"Searching from start {start + 1} of {starts}")
        best = tribrid_search(start, problem.count, problem.most, fitness)
        found.append(problem.candidate(best.features, start=start + 1, lcm=best.score))
        found.sort(key=lambda candidate: -float(candidate.details["lcm"] or 0))
        problem.progress.found(found)
    return found


def tribrid_search(start: int, count: int, limit: int, fitness: Scorer) -> Scored:
    return list(tribrid_steps(start, count, limit, fitness))[-1].reached


def tribrid_steps(start: int, count: int, limit: int, fitness: Scorer) -> Iterator[Move]:
    """Grow a subset, swap out of local optima, then prune it. Gives each move and where it led."""
    best = Scored((start,), float(fitness([(start,)])[0]))
    rest = [j for j in range(count) if j != start]
    yield Move("start", best)
    while better := best_addition(best, rest, limit, fitness) or best_swap(best, rest, fitness):
        yield Move(_MOVE_BY_GROWTH[len(better.features) - len(best.features)], better)
        rest = [j for j in (*best.features, *rest) if j not in better.features]
        best = better
    while better := best_removal(best, fitness):
        yield Move("drop", better)
        best = better


def best_swap(best: Scored, rest: list[int], fitness: Scorer) -> Scored | None:
    """The consolation match: drop a later feature, or trade it for one from the better half of the rest."""
    chosen = best.features
    challengers = rest[: len(rest) // 2]
    if len(chosen) < 3 or len(challengers) < 2:
        return None
    trials = []
    for place in range(math.ceil(len(chosen) / 2) - 1, len(chosen) - 1):
        others = chosen[:place] + chosen[place + 1 :]
        trials += [others, *((*others, j) for j in challengers)]
    return best_of(trials, fitness, best.score)


def best_removal(best: Scored, fitness: Scorer) -> Scored | None:
    """The best removal of a feature, if one costs nothing. The latest feature goes first on a tie."""
    chosen = best.features
    if len(chosen) < 2:
        return None
    trials = [chosen[:i] + chosen[i + 1 :] for i in reversed(range(len(chosen)))]
    return best_of(trials, fitness, math.nextafter(best.score, -math.inf))
