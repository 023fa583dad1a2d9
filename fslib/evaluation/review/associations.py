"""Whether something else lies between the panel's held-out scores and the outcome."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fslib.arrays import Floats
from fslib.checks.associations import Association, association, basis, indicators, residuals
from fslib.dataset.clinical import linear_terms
from fslib.dataset.dataset import Dataset
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.evaluation.wording import p_value
from fslib.models.splitter import units
from fslib.outcomes.records import stacked

# Held-out scores share their training samples, so the test of what is left errs towards finding something.
LEFT_OVER = 0.002
LEAST_LOST = 1 / 3  # of the score's association with the outcome, for a loss to matter


@dataclass(frozen=True)
class Suspect:
    """How one thing, such as age or the site, stands to the outcome and the panel's score."""

    with_outcome: Association
    with_score: Association  # among samples of the same outcome
    unadjusted: Association  # of the score with the outcome
    adjusted: Association  # the same, among samples that are alike in the suspect
    remaining: float  # how much of the score's dependence on the outcome is left then

    @property
    def is_inseparable(self) -> bool:
        """Whether it follows the outcome so closely that nothing is left for the score to show."""
        return self.with_outcome.share > 0.5 and self.unadjusted.is_clear and self.adjusted.p > 0.05

    @property
    def explains_much(self) -> bool:
        if not self.with_outcome.is_clear:
            return False
        return self.is_inseparable or (self.with_score.is_clear and self.remaining < 1 - LEAST_LOST)

    @property
    def explains_all(self) -> bool:
        return self.explains_much and self.unadjusted.is_clear and self.adjusted.p > 0.05

    @property
    def is_worth_allowing_for(self) -> bool:
        """Whether it goes with both the outcome and the score, or can hardly be told from the outcome."""
        return self.with_outcome.p < 0.05 and (self.with_score.p < 0.05 or self.with_outcome.share > 0.5)

    @property
    def accounts_for_scores(self) -> bool:
        """Whether much is lost to it, and the rest could be chance."""
        is_lost = self.remaining < 1 - LEAST_LOST or self.with_outcome.share > 0.5
        return is_lost and self.adjusted.p > LEFT_OVER


@dataclass(frozen=True, eq=False)
class HeldOutScores:
    """Each sample's score from the panels that had not seen it. `data` has the samples of `cohort`."""

    data: Dataset
    cohort: HeldOutPredictions

    @cached_property
    def scores(self) -> Floats:
        rows, predictions = stacked(self.cohort.folds)
        by_fold = self.data.kind.linear_scores(predictions)
        size = len(self.data.samples)
        sums = np.column_stack([np.bincount(rows, column, size) for column in by_fold.T])
        return sums / np.maximum(np.bincount(rows, minlength=size), 1)[:, None]

    @cached_property
    def outcome(self) -> Floats:
        return self.data.kind.targets(self.cohort.y, self.data.kind.outputs(self.cohort.y))

    @cached_property
    def design(self) -> Floats:
        """What the run already allows for: the covariates and the batches."""
        terms: list[Floats] = [np.ones((len(self.data.samples), 1))]
        if self.data.covariates is not None:
            terms += [linear_terms(cells) for _, cells in self.data.covariates.items()]
        return np.hstack([*terms, self.batches])

    @cached_property
    def batches(self) -> Floats:
        """An indicator for each declared batch."""
        return indicators(self.data.batches or ("",) * len(self.data.samples))

    @cached_property
    def independent(self) -> int:
        return len(np.unique(units(self.data)))

    @property
    def with_outcome(self) -> Association:
        """That of the scores, once the run's design is allowed for."""
        return self._rightly_ordered(self.design)

    def suspect(self, terms: Floats, *, declared: bool = False) -> Suspect:
        """How far these terms follow the outcome and the scores.

        `terms` has a row for each sample. Unless it is `declared`, the run's design is allowed for.
        """
        given = self.design[:, :1] if declared else self.design
        given_too = np.hstack([given, terms])
        return Suspect(
            with_outcome=self.association(terms, self.outcome, given),
            with_score=self.association(terms, self.scores, np.hstack([given, self.outcome])),
            unadjusted=self.association(self.scores, self.outcome, given),
            adjusted=self._rightly_ordered(given_too),
            remaining=self._remaining(given, given_too),
        )

    def association(self, first: Floats, second: Floats, given: Floats) -> Association:
        """A patient counts once."""
        return association(first, second, given, self.independent)

    def _rightly_ordered(self, given: Floats) -> Association:
        """Held-out scores of noise tend to run against the outcome, which is no association to keep."""
        found = self.association(self.scores, self.outcome, given)
        if self._remaining(given[:, :1], given) <= 0:
            return Association(found.share, 1.0)
        return found

    def _remaining(self, before: Floats, after: Floats) -> float:
        """The adjusted dependence of the score on the outcome, as a share of the unadjusted one."""
        centred = self.outcome - self.outcome.mean(axis=0)
        unadjusted = centred @ self._slopes(before)
        adjusted = centred @ self._slopes(after)
        return float((adjusted * unadjusted).sum() / max((unadjusted**2).sum(), 1e-300))

    def _slopes(self, given: Floats) -> Floats:
        outcome = residuals(self.outcome, given)
        if not basis(self.outcome, basis(given)).size:
            return np.zeros((outcome.shape[1], self.scores.shape[1]))
        return np.linalg.lstsq(outcome, self.scores, rcond=1e-8)[0]


def what_remains(suspect: Suspect, name: str) -> str:
    """A sentence on the score's association with the outcome once the suspect is allowed for."""
    if suspect.is_inseparable:
        return f"The outcome and {name} can hardly be told apart, so the panel may be detecting either."
    if suspect.remaining < 0.005:
        return f"Allowing for {name} leaves nothing of the panel's association with the outcome."
    share = suspect.remaining
    rest = f"which could be chance ({p_value(suspect.adjusted.p)})"
    if suspect.adjusted.p < 0.05:
        rest = f"which is still more than chance ({p_value(suspect.adjusted.p)})"
    return f"Allowing for {name} leaves {share:.0%} of the panel's association with the outcome, {rest}."
