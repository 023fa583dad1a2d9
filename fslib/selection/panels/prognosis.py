"""What turns a survival panel's risk into a group and a chance of the event."""

from dataclasses import dataclass

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.errors import InputError
from fslib.models.saved import Linear
from fslib.outcomes.survival.follow_up import Steps, default_horizon, times
from fslib.outcomes.survival.incidence import Baselines


@dataclass(frozen=True)
class CompetingCause:
    """A Cox model of the competing events, on all of the panel's encoded inputs."""

    model: Linear
    event_times: np.ndarray
    baseline: np.ndarray


@dataclass(frozen=True)
class Prognosis:
    follow_up: FollowUp
    horizon: float
    longest: float  # follow-up in training, past which nothing is predicted
    cut: float  # the training median, above which a risk is high
    event_times: np.ndarray
    baseline: np.ndarray  # the survival of a patient with a risk of 0, from each event time on
    competing: CompetingCause | None = None

    @property
    def baselines(self) -> Baselines:
        others = [Steps(self.competing.event_times, self.competing.baseline)] if self.competing else []
        return Baselines((Steps(self.event_times, self.baseline), *others))

    def chances(self, risk: Floats, X: Floats) -> Floats:
        """The chances that `Baselines.chances` gives for samples with these encoded inputs."""
        competing = self.competing.model if self.competing else None
        return self.baselines.chances(_risks(risk, X, competing), self.horizon)

    def groups(self, risk: Floats) -> Ints:
        return (risk > self.cut).astype(int)


def learn_prognosis(
    data: Dataset, risk: Floats, X: Floats, competing: Linear | None, horizon: float | None
) -> Prognosis:
    """Learn the baselines and risk groups from the training samples' risks and encoded inputs, and the model
    of any competing events.
    """
    assert data.follow_up
    own, *others = Baselines.learn(data.y, _risks(risk, X, competing)).causes
    return Prognosis(
        data.follow_up,
        horizon or default_horizon(data.y),
        float(times(data.y).max()),
        float(np.median(risk)),
        *own,
        CompetingCause(competing, *others[0]) if competing else None,
    )


def _risks(risk: Floats, X: Floats, competing: Linear | None) -> Floats:
    return np.c_[risk, competing.predict(X)] if competing else risk[:, None]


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
