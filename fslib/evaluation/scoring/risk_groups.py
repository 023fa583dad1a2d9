"""What held-out survival predictions show beyond their metrics."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.clinical import linear_terms
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.curves import ThresholdCurve
from fslib.evaluation.scoring.performance import performance
from fslib.outcomes.records import Estimate, stacked
from fslib.outcomes.survival.cox import RiskSets
from fslib.outcomes.survival.follow_up import events, is_known_at, log_rank, round_times, times
from fslib.outcomes.survival.incidence import cumulative_incidence

EVENTS_PER_GROUP = 15  # of a calibration plot
EVENTS_PER_TERM = 5  # of an adjusted Cox model
LEAST_EVENTS = 5  # before a time, for an AUC at it
LEAST_FOLLOWED = 0.1  # the share of the patients who are followed beyond it
MOST_TIMES = 4
WIDEST = 10  # of a log hazard ratio's interval. A wider one means that the score orders the events perfectly.
HIGHEST = 4  # So does a log hazard ratio above this, per standard deviation.


class HeldOutRisks(NamedTuple):
    """Each sample once, from the first repeat."""

    rows: Ints
    y: Floats
    risk: Floats
    chance: Floats  # of the event by the horizon
    high: Mask
    features_risk: Floats | None  # if the model has covariates

    @classmethod
    def of(cls, assessment: Assessment) -> Self:
        folds = assessment.first_repeat
        rows, predictions = stacked(folds)
        risk, survival = predictions[:, :2].T
        high = np.concatenate([np.asarray(fold.called) == 1 for fold in folds])
        own = [
            fold.features_risk - fold.features_risk.mean() for fold in folds if fold.features_risk is not None
        ]
        return cls(
            rows, assessment.cohort.y[rows], risk, 1 - survival, high, np.concatenate(own) if own else None
        )

    @property
    def log_rank_p(self) -> float:
        """Valid only for a separate cohort: the folds of a validation share their training samples."""
        return float(2 * ndtr(-abs(log_rank(self.y, self.high))))

    @property
    def proportional_hazards_p(self) -> float:
        return RiskSets(self.y).proportional_hazards_p(self.risk)


def calibration_groups(assessment: Assessment, horizon: float) -> ThresholdCurve | None:
    """The cumulative incidence against the mean prediction, in groups that were followed to the horizon."""
    held_out = HeldOutRisks.of(assessment)
    count = min(len(held_out.y), np.clip(events(held_out.y).sum() // EVENTS_PER_GROUP, 2, 5))
    points = []
    for rows in np.array_split(held_out.chance.argsort(kind="stable"), count):
        if is_known_at(held_out.y[rows], horizon):
            points.append([held_out.chance[rows].mean(), *cumulative_incidence(held_out.y[rows]).at(horizon)])
    return ThresholdCurve(*np.array(points).T) if points else None


def auc_at_times(assessment: Assessment, horizon: float) -> dict[float, Estimate]:
    """The time-dependent AUC at the horizon, and at a few other round times that enough patients reach."""
    y = assessment.cohort.y
    others = [
        time
        for time in round_times(times(y).max())
        if (events(y) & (times(y) <= time)).sum() >= LEAST_EVENTS
        and (times(y) > time).mean() >= LEAST_FOLLOWED
    ]
    nearest = sorted({horizon, *others}, key=lambda time: abs(np.log(time / horizon)))[:MOST_TIMES]
    found = {}
    for time in sorted(nearest):
        folds = [replace(fold, horizon=time) for fold in assessment.cohort.folds]
        metrics = performance(assessment.data, (), folds, assessment.widening).metrics
        if "auc_at_horizon" in metrics:
            found[time] = metrics["auc_at_horizon"]
    return found


def adjusting_columns(assessment: Assessment) -> pd.DataFrame:
    """The covariates, or else as many clinical columns as the events support, the simplest first."""
    if assessment.clinical is None:
        return pd.DataFrame()
    clinical = assessment.clinical
    if assessment.panel.covariates:
        return clinical
    terms = pd.Series({name: linear_terms(cells).shape[1] for name, cells in clinical.items()})
    needed = EVENTS_PER_TERM * (1 + terms.sort_values(kind="stable").cumsum())
    return clinical.loc[:, needed <= events(assessment.cohort.y).sum()]


def hazard_ratio(assessment: Assessment, score: np.ndarray, adjusted: bool = False) -> Estimate | None:
    """The hazard ratio of one of `HeldOutRisks`, per standard deviation or between groups, if finite.

    Batches and cohorts are strata. The Wald interval is widened as the estimate's is, and for patients who
    gave several samples.
    """
    held_out = HeldOutRisks.of(assessment)
    if not np.ptp(score.astype(float)) or events(held_out.y).sum() < 2:
        return None
    batches = np.unique(assessment.data.batches or [""] * len(score), return_inverse=True)[1]
    risk_sets = RiskSets(np.c_[held_out.y[:, :2], batches[held_out.rows]])
    columns = adjusting_columns(assessment).items() if adjusted else ()
    terms = np.hstack([np.empty((len(score), 0)), *(linear_terms(cells) for _, cells in columns)])
    low, high = risk_sets.log_hazard_limits(score.astype(float), terms[held_out.rows])
    if not 0 < high - low < WIDEST or abs(high + low) / 2 > HIGHEST:
        return None
    if score.dtype == bool:
        low, high = low / score.std(), high / score.std()
    value = (low + high) / 2
    half = (high - value) * np.sqrt(len(score) / assessment.independent)
    widening = assessment.widening
    logs = [value, value - widening.worse * half, value + widening.better * half]
    return Estimate("hazard_ratio", *np.exp(logs).tolist())
