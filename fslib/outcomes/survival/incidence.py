"""The chance of the event by some time, where a competing one, such as another death, can forestall it.

`y` is as in `follow_up.py`. Without competing events, each of these is 1 less the chance of survival.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fslib.arrays import Floats
from fslib.outcomes.survival.cox import baseline_survival
from fslib.outcomes.survival.follow_up import (
    Steps,
    censored,
    competing,
    events,
    life_table,
    other_cause,
)

HIGHEST_RISK = 50  # a log hazard ratio, beyond which its exponential would only overflow


class Band(NamedTuple):
    """A curve that starts at 0 and takes each value from its time on, with its 95% interval."""

    times: Floats
    values: Floats
    low: Floats
    high: Floats

    def at(self, time: Floats | float) -> Floats:
        """The value, and the lower and the upper end."""
        return np.c_[np.zeros(3), self[1:]][:, np.searchsorted(self.times, time, side="right")]


def cumulative_incidence(y: Floats) -> Band:
    """Aalen and Johansen's curve, with the delta method's interval on the log-log scale.

    Without competing events these are Kaplan and Meier's curve and Greenwood's interval.
    """
    moments, at_risk, own, either = life_table(y, events(y), ~censored(y))
    free_before = np.r_[1, np.cumprod(1 - either / at_risk)[:-1]]
    curve = np.cumsum(free_before * own / at_risk).clip(max=1)

    greenwood = either / (at_risk * np.maximum(at_risk - either, 1))
    shared = free_before * own / at_risk**2
    variance = (
        curve**2 * greenwood.cumsum()
        - 2 * curve * np.cumsum(curve * greenwood + shared)
        + np.cumsum(curve**2 * greenwood + 2 * curve * shared + free_before * shared * (1 - own / at_risk))
    )
    without = 1 - curve
    is_inside = (curve > 0) & (without > 1e-12)
    error = np.zeros(len(curve))
    error[is_inside] = (
        np.sqrt(variance.clip(0))[is_inside] / -(without * np.log(without.clip(1e-300)))[is_inside]
    )
    factor = np.exp(1.959964 * error)
    return Band(moments, curve, 1 - without ** (1 / factor), 1 - without**factor)


@dataclass(frozen=True)
class Baselines:
    """For the event, and then for any competing one: the survival at a risk of 0, if no other cause acted."""

    causes: tuple[Steps, ...]

    @classmethod
    def learn(cls, y: Floats, risks: Floats) -> Self:
        """Learn the baseline of each cause. `risks` has a column of log relative hazards for each cause."""
        outcomes = [y, other_cause(y)] if competing(y).any() else [y]
        return cls(tuple(baseline_survival(one, risks[:, c]) for c, one in enumerate(outcomes)))

    def steps(self, horizon: float) -> Floats:
        """times × causes: the baseline hazards, up to the horizon."""
        moments = np.unique(np.r_[horizon, *(curve.times[curve.times <= horizon] for curve in self.causes)])
        return np.diff(-np.log([curve.at(moments).clip(1e-300) for curve in self.causes]), prepend=0).T

    def chances(self, risks: Floats, horizon: float) -> Floats:
        """samples × causes: the chance that each cause comes first, and by the horizon."""
        ratios = np.exp(risks[:, : len(self.causes)].clip(-HIGHEST_RISK, HIGHEST_RISK))
        free = np.ones(len(risks))
        chances = np.zeros(ratios.shape)
        for steps in self.steps(horizon):
            hazards = ratios * steps
            total = hazards.sum(axis=1)
            struck = -free * np.expm1(-total)
            chances += hazards * (struck / total.clip(1e-300))[:, None]
            free -= struck
        return chances.clip(0, 1)
