"""Censored follow-up, and what can be said of it without a model.

`y` has a column of times, and one that is 1 for an event, 0 for censoring and -1 for a competing event. A
model of the event's own hazard takes the last as censoring. A third column, if there is one, numbers
strata such as cohorts: samples are then compared only within their stratum.
"""

from typing import Any, NamedTuple

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.errors import InputError

COMPETING = -1
LEAST_AT_RISK = 0.2  # the share of the patients who must still be followed at the default horizon
DAYS = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
SUSPECT_RATIO = 6  # between two cohorts' lengths of follow-up; years against months gives 12


def survival_outcome(y: Any) -> Floats:
    """Columns of time and event, from those or from a structured array of (event, time)."""
    y = np.asarray(y)
    statuses: tuple[int, ...] = (0, 1, COMPETING)
    if y.dtype.names and len(y.dtype.names) == 2:
        statuses = (0, 1)
        event, time = y.dtype.names
        y = np.c_[y[time], y[event]]
    if y.ndim != 2 or y.shape[1] < 2 or y.dtype.kind not in "fiu" or not np.isin(y[:, 1], statuses).all():
        raise InputError("For survival, y is a structured array of (event, time), the event True or False.")
    if not np.isfinite(y).all() or (y[:, 0] < 0).any():
        raise InputError("y has missing or negative times. Leave those samples out.")
    return y.astype(float)


def times(y: Floats) -> Floats:
    return y[:, 0]


def events(y: Floats) -> Mask:
    return y[:, 1] > 0


def competing(y: Floats) -> Mask:
    return y[:, 1] == COMPETING


def censored(y: Floats) -> Mask:
    return y[:, 1] == 0


def other_cause(y: Floats) -> Floats:
    """The outcome with the event and the competing one swapped."""
    return np.c_[times(y), -y[:, 1], y[:, 2:]]


def strata(y: Floats) -> Floats:
    return y[:, 2] if y.shape[1] > 2 else np.zeros(len(y))


class Steps(NamedTuple):
    """A curve that starts at 1, and takes each value from its time on."""

    times: Floats
    values: Floats

    def at(self, time: Floats | float) -> Floats:
        return np.r_[1, self.values][np.searchsorted(self.times, time, side="right")]

    def before(self, time: Floats | float) -> Floats:
        return np.r_[1, self.values][np.searchsorted(self.times, time, side="left")]

    @property
    def median(self) -> float | None:
        """The first time at which it is a half or less, if it gets there."""
        reached = self.times[self.values <= 0.5 + 1e-12]
        return float(reached[0]) if len(reached) else None


def life_table(y: Floats, *counted: Mask) -> list[Floats]:
    """Each distinct time, how many were at risk then, and how many of each of `counted` ended then."""
    moments, place = np.unique(times(y), return_inverse=True)
    at_risk = np.bincount(place)[::-1].cumsum()[::-1].astype(float)
    return [moments, at_risk, *(np.bincount(place, mask) for mask in counted)]


def kaplan_meier(y: Floats) -> Steps:
    moments, at_risk, failed = life_table(y, events(y))
    return Steps(moments, np.cumprod((at_risk - failed) / at_risk))


def still_followed(y: Floats) -> Steps:
    """The reverse Kaplan-Meier curve: the chance of not yet being censored."""
    return kaplan_meier(np.c_[times(y), censored(y)])


def is_known_at(y: Floats, time: float) -> bool:
    """Whether someone was followed that long, or those who were followed longest all had an event."""
    return bool(times(y).max() >= time or not censored(y)[times(y) == times(y).max()].any())


def log_rank(y: Floats, group: Mask) -> float:
    """The log-rank z statistic, positive if the group has more events than expected."""
    _, at_risk, failed, members = life_table(y, events(y), group)
    share = members[::-1].cumsum()[::-1] / at_risk
    variance = (share * (1 - share) * failed) @ ((at_risk - failed) / np.maximum(at_risk - 1, 1))
    return float((events(y)[group].sum() - share @ failed) / np.sqrt(variance)) if variance else 0.0


def default_horizon(y: Floats) -> float:
    """A round time near the median follow-up, at which a fifth of the patients are still at risk."""
    latest = float(np.quantile(times(y), 1 - LEAST_AT_RISK))
    wanted = min(still_followed(y).median or latest, latest)
    first_event = float(times(y)[events(y)].min(initial=times(y).max()))
    fitting = [time for time in round_times(times(y).max()) if first_event <= time <= latest]
    if not fitting:
        return max(wanted, first_event)
    return min(fitting, key=lambda time: abs(time - wanted))


def round_times(longest: float) -> list[float]:
    """Whole years if the times run like days or months, and otherwise round numbers."""
    years = (1, 2, 3, 5, 10, 15, 20)
    if 700 <= longest <= 15_000:
        return [365.0 * count for count in years]
    if 30 <= longest <= 400:
        return [6.0, *(12.0 * count for count in years)]
    return [float(f"{digit}e{power}") for power in range(-3, 10) for digit in (1, 2, 3, 5)]


def censoring_weights(y: Floats, horizon: float) -> Floats:
    """How many patients each one stands for at the horizon; 0 for one who was censored before it.

    The share that is free of any event is divided among those still at risk. As in Kaplan and Meier's
    curve, an event comes before a censoring at the same time, so the weights add up to the sample size.
    """
    last_seen = np.minimum(times(y), horizon)
    at_risk = len(y) - np.searchsorted(np.sort(times(y)), last_seen)
    weights = len(y) * kaplan_meier(np.c_[times(y), ~censored(y)]).before(last_seen) / at_risk
    censored_early = censored(y) & (times(y) < horizon)
    return np.where(censored_early, 0.0, weights)


def comparable(y: Floats) -> Mask:
    """samples × samples: whether the first is known to have had its event before the second."""
    time = times(y)
    outlasted = (time[:, None] < time) | ((time[:, None] == time) & ~events(y))
    return events(y)[:, None] & outlasted & (strata(y)[:, None] == strata(y))
