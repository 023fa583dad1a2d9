"""A fixed panel's predictions, corrected in level and slope from a few known outcomes.

The slope is drawn towards 1, since a few samples cannot estimate it. It stays positive, so that the order of
the samples is kept. In each function, `y` is the outcome of the samples in `rows`.
"""

from dataclasses import replace

import numpy as np
import scipy

from fslib.arrays import Floats, Ints
from fslib.errors import InputError
from fslib.outcomes.cox import RiskSets, baseline_survival
from fslib.outcomes.follow_up import times
from fslib.outcomes.records import Tested

SLOPE_PRECISION = 4.0  # beforehand, the slope is taken to be 1 with a standard deviation of a half
LEAST_SLOPE = 0.05
LEAST_PROBABILITY = 1e-12


def recalibrate_classes(tested: Tested, rows: Ints, y: Ints) -> Tested:
    """Each class gets a new intercept, and a sample is called the class whose odds it has raised most."""
    counts = np.bincount(y, minlength=tested.predictions.shape[1])
    if counts.min() < 2:
        raise InputError("Recalibration needs at least two samples of every class with a known outcome.")
    logs = np.log(np.maximum(tested.predictions, LEAST_PROBABILITY))

    def corrected(line: Floats) -> Floats:
        return scipy.special.log_softmax(line[0] * logs + np.r_[0, line[1:]], axis=1)

    def loss(line: Floats) -> float:
        return float(SLOPE_PRECISION * (line[0] - 1) ** 2 / 2 - corrected(line)[rows, y].sum())

    start = np.r_[1.0, np.zeros(len(counts) - 1)]
    bounds = [(LEAST_SLOPE, None)] + [(None, None)] * (len(counts) - 1)
    probabilities = np.exp(corrected(scipy.optimize.minimize(loss, start, bounds=bounds).x))
    return replace(tested, predictions=probabilities, called=(probabilities / counts).argmax(axis=1))


def recalibrate_numbers(tested: Tested, rows: Ints, y: Floats) -> Tested:
    if len(y) < 3:
        raise InputError("Recalibration needs at least three samples with a known outcome.")
    predicted = tested.predictions[rows, 0]
    centred = predicted - predicted.mean()
    prior = SLOPE_PRECISION * np.var(y - predicted, ddof=1)
    slope = 1.0
    if centred.any():
        slope = max((centred @ y + prior) / (centred @ centred + prior), LEAST_SLOPE)
    return replace(tested, predictions=y.mean() + slope * (tested.predictions - predicted.mean()))


def recalibrate_times(tested: Tested, rows: Ints, y: Floats) -> Tested:
    """The cohort gets its own baseline survival. The risks and their groups stay as they are."""
    if y[:, 1].sum() < 3 or tested.horizon is None or times(y).max() < tested.horizon:
        raise InputError(
            "Recalibration needs at least three events, and some follow-up that reaches the horizon of "
            f"{tested.horizon:g}. Check that the times are in the training unit."
        )
    risk = tested.predictions[:, 0] - tested.predictions[rows, 0].mean()
    risk_sets = RiskSets(y)

    def loss(slope: float) -> float:
        return float(
            SLOPE_PRECISION * (slope - 1) ** 2 / 2 + risk_sets.losses(slope * risk[None, rows]).sum()
        )

    slope = scipy.optimize.minimize_scalar(loss, bounds=(LEAST_SLOPE, 10)).x
    baseline = baseline_survival(y, slope * risk[rows]).at(tested.horizon)
    survival = baseline ** np.exp(np.minimum(slope * risk, 50))
    return replace(tested, predictions=np.c_[tested.predictions[:, 0], survival])
