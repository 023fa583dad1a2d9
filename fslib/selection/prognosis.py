"""What turns a survival panel's risk into a group and a chance of survival."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.errors import InputError
from fslib.outcomes.cox import baseline_survival
from fslib.outcomes.follow_up import Steps, default_horizon, times


@dataclass(frozen=True)
class Prognosis:
    follow_up: FollowUp
    horizon: float
    longest: float  # follow-up in training, past which nothing is predicted
    cut: float  # the training median, above which a risk is high
    event_times: np.ndarray
    baseline: np.ndarray  # the survival of a patient with a risk of 0, from each event time on

    @property
    def baseline_at_horizon(self) -> float:
        return float(Steps(self.event_times, self.baseline).at(self.horizon))

    def survival(self, risk: Floats) -> Floats:
        """The chance of being free of the event at the horizon."""
        return self.baseline_at_horizon ** np.exp(np.minimum(risk, 50))

    def groups(self, risk: Floats) -> Ints:
        return (risk > self.cut).astype(int)


def learn_prognosis(data: Dataset, predict: Callable[[], Floats], horizon: float | None) -> Prognosis | None:
    """From the training samples, whose risks `predict` gives. None if they have no follow-up."""
    if data.follow_up is None:
        return None
    risk = predict()[:, 0]
    baseline = baseline_survival(data.y, risk)
    return Prognosis(
        data.follow_up,
        horizon or default_horizon(data.y),
        float(times(data.y).max()),
        float(np.median(risk)),
        baseline.times,
        baseline.values,
    )


def check_horizon(horizon: float, data: Dataset) -> None:
    follow_up = data.follow_up
    if follow_up is None:
        raise InputError("A horizon is for survival times. Name the time column too, or give no horizon.")
    longest = times(data.y).max()
    if not 0 < horizon <= longest:
        raise InputError(
            f'The horizon {horizon:g} lies outside the follow-up in "{follow_up.time}", which ends at '
            f"{longest:g}. Nothing is known of later times: choose an earlier horizon, in the same unit."
        )
