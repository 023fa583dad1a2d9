"""A random-effects summary of several cohorts' estimates, as R's metafor gives it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from scipy.special import chdtrc, expit, logit

from fslib.arrays import Floats
from fslib.outcomes.intervals import Z, t_quantile
from fslib.outcomes.records import Estimate

LEAST_COHORTS = 3  # two cannot show how far cohorts vary
LEAST_UNEXPLAINED = 1e-12  # of an outcome's variance, so that a perfect R² has a logarithm
LOGIT = "the logit scale, where a value within 1/(2n) of 0 or 1 is moved to that distance from it"
LOG_ERROR = "the logarithm of the squared error as a share of the cohort's variance, log(1 - R²)"


@dataclass(frozen=True)
class Effect:
    """An estimate on the scale on which it is pooled."""

    value: float
    standard_error: float


@dataclass(frozen=True)
class Summary:
    average: Estimate  # its interval is for the average cohort
    next_cohort: Estimate  # its interval is for one further cohort
    i_squared: float  # the share of the variation that chance does not explain
    tau_squared: float  # the variance of the cohorts' true effects
    heterogeneity_p: float  # of Cochran's Q
    scale: str
    effects: tuple[Effect, ...]  # what was pooled, a cohort each


def random_effects(
    metric: str, each: Sequence[Effect], scale: str, back: Callable[[float], float]
) -> Summary:
    """REML, with a Hartung-Knapp interval that is never narrower than the ordinary one.

    In metafor that is ``rma(effects, sei=standard_errors, test="adhoc")`` and its ``predict``.
    `back` takes an effect from the `scale` of the pooling to that of the metric.
    """
    effects = np.array([effect.value for effect in each])
    variances = np.array([effect.standard_error for effect in each]) ** 2
    freedom = len(effects) - 1
    tau_squared = _restricted_likelihood_estimate(effects, variances)
    weights = 1 / (variances + tau_squared)
    mean = float(np.average(effects, weights=weights))
    inflation = max(1.0, weights @ (effects - mean) ** 2 / freedom)
    variance = inflation / weights.sum()

    def estimate(spread: float) -> Estimate:
        half = t_quantile(freedom) * np.sqrt(spread)
        return Estimate(metric, float(back(mean)), *sorted(float(back(mean + end)) for end in (-half, half)))

    precisions = 1 / variances
    typical_variance = freedom * precisions.sum() / (precisions.sum() ** 2 - precisions @ precisions)
    q = precisions @ (effects - np.average(effects, weights=precisions)) ** 2
    return Summary(
        average=estimate(variance),
        next_cohort=estimate(variance + tau_squared),
        tau_squared=tau_squared,
        i_squared=float(tau_squared / (tau_squared + typical_variance)),
        heterogeneity_p=float(chdtrc(freedom, q)),
        scale=scale,
        effects=tuple(each),
    )


def _restricted_likelihood_estimate(effects: Floats, variances: Floats) -> float:
    def loss(tau_squared: float) -> float:
        weights = 1 / (variances + tau_squared)
        residuals = effects - np.average(effects, weights=weights)
        return float(np.log(weights.sum()) - np.log(weights).sum() + weights @ residuals**2)

    largest = 2 * np.ptp(effects) ** 2 + 1
    found = scipy.optimize.minimize_scalar(loss, bounds=(0, largest), options={"xatol": 1e-10})
    return float(found.x) if found.fun < loss(0.0) else 0.0


def summarise(estimates: Sequence[Estimate], samples: Sequence[int]) -> Summary | None:
    """Pool the cohorts' AUC, C-index or R². None if there are too few.

    Args:
        estimates: Each cohort's value, whose interval gives its standard error.
        samples: Each cohort's size.
    """
    if len(estimates) < LEAST_COHORTS:
        return None
    metric = estimates[0].metric
    if metric == "r2":
        return random_effects(metric, list(map(_log_error, estimates, samples)), LOG_ERROR, _as_r2)
    return random_effects(metric, list(map(_logit, estimates, samples)), LOGIT, expit)


def _logit(estimate: Estimate, samples: int) -> Effect:
    margin = 1 / (2 * samples)
    value = logit(np.clip(estimate.value, margin, 1 - margin))
    # A limit that lies against 0 or 1 says nothing of the standard error.
    limits = [limit for limit in (estimate.low, estimate.high) if margin < limit < 1 - margin]
    if not limits:
        return Effect(float(value), float(np.sqrt(2)))  # that of a log odds with half a case on one side
    return Effect(float(value), float(np.abs(logit(limits) - value).mean() / Z))


def _log_error(estimate: Estimate, samples: int) -> Effect:
    unexplained = 1 - np.array([estimate.value, estimate.low, estimate.high])
    value, worst, best = np.log(np.maximum(unexplained, LEAST_UNEXPLAINED))
    return Effect(float(value), max(float(worst - best) / (2 * Z), 1 / samples))


def _as_r2(log_error: float) -> float:
    return 1 - np.exp(min(log_error, 50))
