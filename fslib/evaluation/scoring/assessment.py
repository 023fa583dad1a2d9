"""Held-out predictions with what is known of their samples: a validation, a test set or a new cohort."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.evaluation.scoring.performance import HeldOutPredictions, as_validated
from fslib.models.splitter import units
from fslib.outcomes.calibration import DecisionCurve, at_prevalence, decision_curve
from fslib.outcomes.intervals import EXTERNAL, NESTED
from fslib.outcomes.records import Calibration, FoldPredictions, Folds, Predicted, Widening
from fslib.selection.panels.panel import Panel

LEAST_NEEDED = 10


@dataclass(frozen=True, eq=False)
class Assessment:
    cohort: HeldOutPredictions
    data: Dataset  # the cohort's samples, in its order
    panel: Panel  # the final one
    is_cross_validated: bool = False
    clinical: pd.DataFrame | None = None  # what the clinic knows of each sample
    clinical_folds: Folds = ()  # the held-out predictions of a model of that alone

    @property
    def widening(self) -> Widening:
        return NESTED if self.is_cross_validated else EXTERNAL

    @property
    def folds(self) -> Folds:
        """Each with the weight that it has in the estimate."""
        return as_validated(self.data, self.cohort.folds)

    @property
    def first_repeat(self) -> list[FoldPredictions]:
        """The folds that hold each sample once."""
        return [fold for fold in self.folds if fold.repeat == 0]

    @property
    def repeats(self) -> int:
        return 1 + self.cohort.folds[-1].repeat

    @cached_property
    def independent(self) -> int:
        """The number of samples, with each patient counted once."""
        return len(np.unique(units(self.data)))

    @cached_property
    def calibration(self) -> Calibration | None:
        """The calibration of the held-out predictions, or None if it cannot be estimated."""
        return self.cohort.kind.calibration(self.cohort.y, self.cohort.folds, self.independent)

    def net_benefit(self, folds: Folds, prevalence: float | None = None) -> DecisionCurve | None:
        """The decision curve for an outcome that is one event: the second of two classes, or failing by the
        horizon.

        Args:
            folds: The panel's, or the clinical model's.
            prevalence: The share with the event where the panel would be used. By default the study's own.
        """
        if not folds or len(self.panel.classes) > 2:
            return None
        forecasts = self.cohort.kind.forecasts(self.cohort.y, folds)
        if forecasts is None:
            return None
        return decision_curve(forecasts if prevalence is None else at_prevalence(forecasts, prevalence))


def needed(assessment: Assessment, width: float) -> int | None:
    """The patients in each class, events or patients to confirm the panel with an interval this wide."""
    cohort = assessment.cohort
    estimate = cohort.performance.metrics.get(cohort.kind.metric)
    if estimate is None:
        return None
    tested = Predicted(cohort.y, units(assessment.data), cohort.performance.classes, cohort.folds, EXTERNAL)
    return max(LEAST_NEEDED, cohort.kind.needed(tested, estimate.value, width))


def outcomes_only(cohort: HeldOutPredictions, study: Dataset) -> Dataset:
    """The cohort's samples, where nothing was kept of them but their outcomes."""
    data = Dataset(np.empty((len(cohort.y), 0)), (), cohort.samples, cohort.y, cohort.performance.classes)
    return replace(data, target=study.target, follow_up=study.follow_up, ordered=study.ordered)
