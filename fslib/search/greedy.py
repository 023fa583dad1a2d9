"""Greedy and lazy greedy search (Taylor et al. 2022), over any subset scorer."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats
from fslib.models.scorer import Subset
from fslib.search.problem import Scorer

Gains = Callable[[Subset, Sequence[int]], Floats]  # what each of these features would add to those chosen
Allowed = Callable[[Subset], Sequence[int]]  # the features that may join those chosen


class Step(NamedTuple):
    features: Subset  # in the order of choosing
    evaluations: int  # so far


def gains_of(scorer: Scorer, empty: float) -> Gains:
    """The function that gives each feature's gain. `empty` is the score of no features."""

    def gains(chosen: Subset, trials: Sequence[int]) -> Floats:
        after = scorer([(*chosen, j) for j in trials])
        before = scorer([chosen])[0] if chosen else empty
        return after - before

    return gains


def greedy(gains: Gains, allowed: Allowed, most: int) -> Iterator[Step]:
    """Add the feature that gains most, even if that is a loss. The earliest wins a tie."""
    step = Step((), 0)
    while len(step.features) < most and len(trials := allowed(step.features)):
        best = trials[int(gains(step.features, trials).round(10).argmax())]
        step = Step((*step.features, best), step.evaluations + len(trials))
        yield step


def lazy_greedy(gains: Gains, allowed: Allowed, most: int, afresh: int = 1) -> Iterator[Step]:
    """Take an earlier gain as a bound on the present one, and recompute only those that lead.

    It equals `greedy` if gains never grow. The first `afresh` steps recompute every gain.
    """
    chosen: Subset = ()
    stored: dict[int, float] = {}
    evaluations = 0
    while len(chosen) < most and len(trials := allowed(chosen)):
        fresh: set[int] = set()
        stale = trials if len(chosen) < afresh else []
        while True:
            if len(stale):
                stored.update(zip(stale, gains(chosen, stale).round(10).tolist(), strict=True))
                fresh.update(stale)
            best = trials[int(np.argmax([stored.get(j, np.inf) for j in trials]))]
            if best in fresh:
                break
            stale = [best]
        chosen = (*chosen, best)
        evaluations += len(fresh)
        yield Step(chosen, evaluations)
