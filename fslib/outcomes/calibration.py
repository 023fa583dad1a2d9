"""Whether held-out predictions can be taken at face value, and what acting on them would gain."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from fslib.arrays import Floats
from fslib.outcomes.intervals import Z
from fslib.outcomes.logistic import fit_logistic
from fslib.outcomes.records import Calibration, Estimate, Forecasts

NEAREST_TO_CERTAINTY = 1e-4  # a probability of 0 or 1 has no log odds


@dataclass(frozen=True)
class DecisionCurve:
    """Net benefit (Vickers and Elkin 2006) at each probability from which one would act."""

    thresholds: Floats
    panel: Floats
    everyone: Floats  # of acting on everyone; acting on no one gains 0
    prevalence: float


def calibrate_probabilities(forecasts: Forecasts, units: int) -> Calibration | None:
    """The logistic line of the event on the predicted log odds. None if those are constant."""
    if not np.ptp(log_odds := _log_odds(forecasts)):
        return None
    counts = forecasts.weight * units / forecasts.weight.sum()
    happened = forecasts.happened.astype(float)
    ones = np.ones((len(happened), 1))
    X = np.column_stack([log_odds, ones])
    line = fit_logistic(X, happened, counts)
    level = fit_logistic(ones, happened, counts, offset=log_odds)
    distance = np.abs(expit(X @ line.weights) - forecasts.probability)
    return Calibration(
        slope=_estimate("calibration_slope", line.weights[0], line.standard_errors[0]),
        intercept=_estimate("calibration_intercept", level.weights[0], level.standard_errors[0]),
        error=float(np.average(distance, weights=forecasts.weight)),
        brier=float(np.average((happened - forecasts.probability) ** 2, weights=forecasts.weight)),
        brier_by_chance=forecasts.prevalence * (1 - forecasts.prevalence),
    )


def calibrate_numbers(y: Floats, predicted: Floats, units: int) -> Calibration | None:
    """The least-squares line of the outcome on its prediction. None if either is constant."""
    if not np.ptp(predicted) or not np.ptp(y):
        return None
    slope = np.cov(y, predicted, bias=True)[0, 1] / predicted.var()
    recalibrated = y.mean() + slope * (predicted - predicted.mean())
    freedom = max(units - 2, 1)
    errors = y - predicted
    slope_error = (y - recalibrated).std() / predicted.std() / freedom**0.5
    return Calibration(
        slope=_estimate("calibration_slope", slope, slope_error),
        intercept=_estimate("calibration_intercept", errors.mean(), errors.std() / freedom**0.5),
        error=float(np.abs(recalibrated - predicted).mean() / (2 * y.std())),
    )


def decision_curve(forecasts: Forecasts) -> DecisionCurve:
    thresholds = np.arange(1, 100) / 100
    odds = thresholds / (1 - thresholds)
    share = forecasts.weight / forecasts.weight.sum()
    acted_on = forecasts.probability >= thresholds[:, None]
    true_positives = acted_on @ (share * forecasts.happened)
    false_positives = acted_on @ (share * ~forecasts.happened)
    prevalence = forecasts.prevalence
    everyone = prevalence - (1 - prevalence) * odds
    return DecisionCurve(thresholds, true_positives - false_positives * odds, everyone, prevalence)


def at_prevalence(forecasts: Forecasts, prevalence: float) -> Forecasts:
    """The forecasts where this share has the event: reweighted, and with Bayes' rule applied."""
    own = forecasts.prevalence
    factor = np.where(forecasts.happened, prevalence / own, (1 - prevalence) / (1 - own))
    probability = expit(_log_odds(forecasts) + logit(prevalence) - logit(own))
    return Forecasts(probability, forecasts.happened, forecasts.weight * factor)


def _log_odds(forecasts: Forecasts) -> Floats:
    return logit(forecasts.probability.clip(NEAREST_TO_CERTAINTY, 1 - NEAREST_TO_CERTAINTY))


def _estimate(name: str, value: float, standard_error: float) -> Estimate:
    half = float(Z * standard_error)
    return Estimate(name, float(value), float(value) - half, float(value) + half)
