"""How much a positive or a negative call changes the odds of being a case."""

from dataclasses import dataclass

import numpy as np

from fslib.outcomes.records import Estimate


@dataclass(frozen=True)
class LikelihoodRatios:
    positive: Estimate
    negative: Estimate


def likelihood_ratios(sensitivity: Estimate, specificity: Estimate) -> LikelihoodRatios:
    """Their intervals come from those of the two rates, and so share any widening for cross-validation.

    The ratio of a call that was never made is NaN.
    """
    return LikelihoodRatios(
        positive=_ratio("positive_likelihood_ratio", sensitivity, _complement(specificity)),
        negative=_ratio("negative_likelihood_ratio", _complement(sensitivity), specificity),
    )


def _complement(rate: Estimate) -> Estimate:
    return Estimate(rate.metric, 1 - rate.value, 1 - rate.high, 1 - rate.low)


def _ratio(name: str, top: Estimate, bottom: Estimate) -> Estimate:
    """A ratio of two rates, with its interval.

    On the log scale, the distances from each rate to its limits add as independent errors.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        value = np.divide(top.value, bottom.value)
        if top.value > 0 and bottom.value > 0:
            below = np.hypot(np.log(np.divide(top.value, top.low)), np.log(bottom.high / bottom.value))
            above = np.hypot(np.log(top.high / top.value), np.log(np.divide(bottom.value, bottom.low)))
            low = value * np.exp(-below)
            high = value * np.exp(above)
        else:  # A rate of 0 has no logarithm, so the ends of the two intervals are divided.
            low = np.divide(top.low, bottom.high)
            high = np.divide(top.high, bottom.low)
    return Estimate(name, float(value), float(low), float(high))
