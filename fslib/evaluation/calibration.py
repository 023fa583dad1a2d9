"""The calibration and the decision curve of a run's held-out predictions."""

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.performance import Cohort
from fslib.models.splitter import units
from fslib.outcomes.calibration import DecisionCurve, at_prevalence, decision_curve
from fslib.outcomes.records import Calibration


def calibration_of(analysis: Analysis, data: Dataset) -> Calibration | None:
    """From the test set if there is one, and otherwise from the folds. None if it cannot be estimated."""
    cohort = analysis.evidence
    if cohort is None:
        return None
    return cohort.kind.calibration(cohort.y, cohort.folds, _independent(cohort, data))


def decision_curve_of(analysis: Analysis, prevalence: float | None = None) -> DecisionCurve | None:
    """For an outcome that is one event: the second of two classes, or failing by the horizon.

    Args:
        analysis: A run, validated or not.
        prevalence: The share with the event where the panel would be used. By default the study's own.
    """
    cohort = analysis.evidence
    if cohort is None or len(cohort.performance.classes) > 2:
        return None
    forecasts = cohort.kind.forecasts(cohort.y, cohort.folds)
    if forecasts is None:
        return None
    if prevalence is not None:
        forecasts = at_prevalence(forecasts, prevalence)
    return decision_curve(forecasts)


def _independent(cohort: Cohort, data: Dataset) -> int:
    """The number of patients. Those of a separate test file are not known, so each sample counts."""
    rows = np.flatnonzero(np.isin(data.samples, cohort.samples))
    if len(rows) < len(cohort.samples):
        return len(cohort.samples)
    return len(np.unique(units(data)[rows]))
