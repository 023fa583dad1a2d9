"""What held-out survival predictions show beyond their metrics."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from fslib.arrays import Floats, Mask
from fslib.outcomes.cox import RiskSets
from fslib.outcomes.follow_up import events, kaplan_meier, log_rank, times
from fslib.outcomes.records import Tested
from fslib.outcomes.times import time_dependent_auc

EVENTS_PER_BIN = 15  # of a calibration plot


class HeldOutRisks(NamedTuple):
    """Each patient once, from the first repeat."""

    y: Floats
    risk: Floats
    survival: Floats
    high: Mask

    @classmethod
    def of(cls, y: Floats, folds: Sequence[Tested]) -> "HeldOutRisks":
        first = [fold for fold in folds if fold.repeat == 0]
        predictions = np.concatenate([fold.predictions for fold in first])
        high = np.concatenate([np.asarray(fold.called) == 1 for fold in first])
        rows = np.concatenate([fold.rows for fold in first])
        return cls(y[rows], predictions[:, 0], predictions[:, 1], high)

    @property
    def log_rank(self) -> float:
        return log_rank(self.y, self.high)

    @property
    def log_rank_p(self) -> float:
        """Valid only for a separate cohort: the folds of a validation share their training samples."""
        return float(2 * stats.norm.sf(abs(self.log_rank)))

    @property
    def proportional_hazards_p(self) -> float:
        return RiskSets(self.y).proportional_hazards_p(self.risk)


class Point(NamedTuple):
    x: float
    y: float


def calibration(held_out: HeldOutRisks, horizon: float) -> Iterator[Point]:
    """Mean predicted survival against Kaplan-Meier's, in equal groups that were followed to the horizon."""
    bins = int(np.clip(events(held_out.y).sum() // EVENTS_PER_BIN, 2, 5))
    for rows in np.array_split(held_out.survival.argsort(), bins):
        if not len(rows):
            continue
        observed = float(kaplan_meier(held_out.y[rows]).at(horizon))
        if times(held_out.y[rows]).max() >= horizon or observed == 0:
            yield Point(float(held_out.survival[rows].mean()), observed)


def auc_over_time(y: Floats, folds: Sequence[Tested]) -> Iterator[Point]:
    """From the first tenth of the events to the last fifth, where there are patients on both sides."""
    for time in np.unique(np.quantile(times(y)[events(y)], np.linspace(0.1, 0.8, 12))):
        if not np.isnan(value := time_dependent_auc(y, folds, time)):
            yield Point(float(time), value)
