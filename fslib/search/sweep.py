"""Cost-aware selection, after Taylor et al. (2022): a greedy search for each criterion and weight on cost."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from fslib.arrays import Floats
from fslib.catalogue import METRICS
from fslib.catalogue.tradeoff import CRITERIA, Tradeoff
from fslib.models.scorer import Subset
from fslib.outcomes import metrics
from fslib.search.costs import BINS, Compressed, deflate_bytes, wavelet_bytes
from fslib.search.criteria import IN_BITS, Criteria, tested
from fslib.search.greedy import Gains, Step, greedy, lazy_greedy
from fslib.search.problem import Candidate, Problem

LARGEST = 15
SECOND_METRIC = {"classification": "f1", "regression": "mae"}  # the paper reports it beside the score
WORTH_SAVING = 0.01  # of AUC or R², which a sweep without a budget gives up for a cheaper panel
ROUNDING = 1e-9


class _Scores(NamedTuple):
    main: float
    others: dict[str, float]


def search(problem: Problem, settings: Tradeoff, lazy: bool = False) -> list[Candidate]:
    """A candidate for each criterion, omega and prefix, scored without the penalty."""
    sweep = _Sweep(problem, settings)
    found: list[Candidate] = []
    cells = list(product(settings.criteria, settings.omegas))
    for number, (criterion, omega) in enumerate(cells):
        for step in sweep.steps(criterion, omega, lazy):
            share = (number + len(step.features) / sweep.most) / len(cells)
            problem.progress(share, f"{CRITERIA[criterion].title}, ω = {omega:g}")
            found.append(sweep.candidate(step, criterion, omega))
        found = _best_first(found, problem.metric, settings)
        problem.progress.found(found)
    return found


def lazy_search(problem: Problem, settings: Tradeoff) -> list[Candidate]:
    return search(problem, settings, lazy=True)


def _best_first(found: list[Candidate], metric_name: str, settings: Tradeoff) -> list[Candidate]:
    """The cheapest of the best, and then the rest by score."""
    metric = METRICS[metric_name]
    found = sorted(found, key=lambda candidate: -metric.sign * candidate.score)
    slack = ROUNDING
    if len(settings.omegas) > 1 and settings.budget is None and metric.ideal:
        slack += WORTH_SAVING
    good = [candidate for candidate in found if abs(candidate.score - found[0].score) <= slack]
    spent = "cost" if settings.prices else "deflate_bytes"
    # Of equals, `min` takes the first, which scores best.
    winner = min(good, key=lambda candidate: (candidate.details[spent], len(candidate.features)))
    return [winner, *(candidate for candidate in found if candidate is not winner)]


class _Sweep:
    """Remembers scores and costs, which the criteria and omegas share."""

    def __init__(self, problem: Problem, settings: Tradeoff) -> None:
        self.problem = problem
        self.settings = settings
        self.criteria = Criteria(problem)
        self.most = min(problem.count, problem.limit or LARGEST)
        self.forced = list(range(problem.count, len(problem.data.features)))
        self.held_out = self.criteria.held_out(problem.model)
        self.scores = cache(self._scores)
        self.deflated = cache(self._deflated)
        self.wavelet = cache(self._wavelet)

    @cached_property
    def prices(self) -> Floats:
        """What a budget is spent on."""
        features = self.problem.data.features
        if self.settings.prices:
            return np.array([self.settings.prices[name] for name in features], float)
        return np.array([self.deflated(j) for j in range(len(features))], float)

    def steps(self, criterion: str, omega: float, lazy: bool) -> Iterator[Step]:
        gains = self.criteria.gains(criterion)
        if omega:
            gains = _penalised(gains, omega * self._costs(criterion))
        if not lazy:
            return greedy(gains, self._allowed, self.most)
        afresh = 2 if criterion == "mrmr" else 1  # MRMR's gains jump once a first feature is chosen
        return lazy_greedy(gains, self._allowed, self.most, afresh)

    def candidate(self, step: Step, criterion: str, omega: float) -> Candidate:
        scores = self.scores(self.problem.columns(step.features))
        stored = [*step.features, *self.forced]
        details: dict[str, Any] = {
            "criterion": criterion,
            "omega": omega,
            **scores.others,
            "deflate_bytes": sum(self.deflated(j) for j in stored),
            "dwt_bytes": sum(self.wavelet(j).size for j in stored),
            "dwt_error": max(self.wavelet(j).error for j in stored),
            "evaluations": step.evaluations,
        }
        if self.settings.prices:
            details["cost"] = float(self.prices[stored].sum())
        return Candidate(step.features, self.problem.model, scores.main, details)

    def _costs(self, criterion: str) -> Floats:
        """Each feature's cost on the criterion's scale: up to 5 bits, or from 0 to 1."""
        most_bits = np.log2(BINS)
        if self.settings.cost == "entropy":
            if criterion in IN_BITS:
                return self.criteria.entropies
            return np.minimum(self.criteria.entropies / most_bits, 1)
        shares = self.prices / (self.prices.max() or 1)
        if criterion in IN_BITS:
            return shares * most_bits
        return shares

    def _allowed(self, chosen: Subset) -> list[int]:
        rest = [j for j in range(self.problem.count) if j not in chosen]
        budget = self.settings.budget
        if budget is None:
            return rest
        if not self.settings.prices:
            budget *= len(self.problem.y) / (self.settings.rows or len(self.problem.y))
        left = budget - self.prices[[*chosen, *self.forced]].sum() + ROUNDING
        affordable = [j for j in rest if self.prices[j] <= left]
        if affordable or chosen:
            return affordable
        # A fold compresses a little worse than the whole series, and must still end with a panel.
        return [min(rest, key=lambda j: self.prices[j])]

    def _scores(self, columns: Subset) -> _Scores:
        metric = self.problem.metric
        found = tested(self.held_out, [columns])[0]
        truths = [self.problem.y[split.test] for split in self.held_out.splits]
        pooled_truth = np.concatenate(truths)
        score = metrics.score_one(metric, pooled_truth, found)
        if metric == "auc":  # It is taken within folds, since their models need not share a scale.
            parts = np.split(found, np.cumsum([len(truth) for truth in truths])[:-1])
            by_fold = [metrics.score_one(metric, *fold) for fold in zip(truths, parts, strict=True)]
            if not np.isnan(by_fold).all():
                score = float(np.nanmean(by_fold))
        other = SECOND_METRIC[self.problem.data.task]
        return _Scores(score, {other: metrics.score_one(other, pooled_truth, found)})

    def _deflated(self, feature: int) -> int:
        return deflate_bytes(self.problem.measured(feature), feature in self.problem.data.categories)

    def _wavelet(self, feature: int) -> Compressed:
        return wavelet_bytes(self.problem.measured(feature))


def _penalised(plain: Gains, penalties: Floats) -> Gains:
    def gains(chosen: Subset, trials: Sequence[int]) -> Floats:
        return plain(chosen, trials) - penalties[list(trials)]

    return gains
