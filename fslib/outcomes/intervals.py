"""95% intervals that stay honest when the observed score is perfect. docs/evidence.md has the reasons."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from fslib.arrays import Floats, Ints
from fslib.outcomes import metrics
from fslib.outcomes.records import Estimate, Widening

T = TypeVar("T")
Z = 1.96
DRAWS = 4000

LARGEST_STUDY = 100_000
EXTERNAL = Widening(1.0, 1.0)  # one fixed model, on samples that it has never seen
NESTED = Widening(1.3, 2.0, 1.5, 1.3)  # folds share training samples, and have fewer than the final model


class ByCall(NamedTuple, Generic[T]):
    positive: T
    negative: T


def t_quantile(freedom: int) -> float:
    """The standard errors on each side of a 95% interval, with at least one degree of freedom."""
    return float(stdtrit(max(freedom, 1), 0.975))


def auc_interval(value: float, sizes: Sequence[tuple[int, int]], widening: Widening) -> Estimate:
    """A score interval. `sizes` has the cases and controls of each class that is compared with the rest."""
    theta = np.linspace(0, 1, 10_001)
    shape = (1 - theta) / (2 - theta) + theta / (1 + theta)
    variances = [theta * (1 - theta) / (a * b) * (1 + ((a + b) / 2 - 1) * shape) for a, b in sizes]
    # Each pair of classes is compared twice, so K classes carry about K / 2 independent comparisons.
    variance = np.mean(variances, axis=0) * min(1, 2 / len(sizes))
    factor = np.where(theta < value, widening.worse, widening.auc_better)
    inside = np.append(theta[np.abs(value - theta) <= Z * factor * np.sqrt(variance)], value)
    # The variance vanishes towards 1, but what more samples can add to a strong panel does not.
    # Past the 200 samples that were simulated, that gain is taken to fade as 1 / n.
    growth = 1 + (widening.auc_growth - 1) * min(1, 200 / sum(sizes[0]))
    high = max(inside.max(), ndtr(growth * ndtri(inside.max())))
    return Estimate("auc", value, float(inside.min()), float(high))


def class_size_for(auc: float, width: float, classes: int = 2) -> int:
    """The fewest new samples in each class that give this AUC an interval no wider than that."""

    def is_enough(size: int) -> bool:
        sizes = [(size, (classes - 1) * size)] * classes if classes > 2 else [(size, size)]
        interval = auc_interval(auc, sizes, EXTERNAL)
        return interval.high - interval.low <= width

    return bisect_left(range(LARGEST_STUDY), True, lo=1, key=is_enough)


def count_interval(metric: str, table: Floats, units: Ints, widening: Widening) -> Estimate:
    """A metric's interval, from draws of the confusion matrix, with each class as large as its `units`."""
    value = float(metrics.of_counts(metric, table[None])[0])
    sizes = table.sum(axis=1, keepdims=True)
    evidence = table / np.maximum(sizes, 1e-12) * units[:, None]
    rng = np.random.default_rng(0)
    limits = [value]
    for factor, level in ((widening.worse, 0.025), (widening.better, 0.975)):
        draws = rng.gamma(evidence / factor**2 + _prior(len(table)), size=(DRAWS, *table.shape))
        tables = draws / np.maximum(draws.sum(axis=2, keepdims=True), 1e-300) * sizes
        limits.append(float(np.quantile(metrics.of_counts(metric, tables), level)))
    return Estimate(metric, value, min(limits), max(limits))


def _prior(classes: int) -> Floats:
    """One right call and one wrong one, spread over the whole table. For two classes that is Jeffreys' prior.

    An imagined call for every class would add up to so many errors that no draw reached the estimate.
    """
    right = np.eye(classes)
    return right / classes + (1 - right) / max(classes * (classes - 1), 1)


def numeric_intervals(y: Floats, predicted: Floats, unit: Ints, widening: Widening) -> list[Estimate]:
    """R², MAE, RMSE and correlation, from repeats × samples of predictions.

    Each error's logarithm is taken as t-distributed, with a standard error summed over the units.
    """
    count = len(np.unique(unit))
    t = t_quantile(count - 2)
    worse = t * widening.worse
    better = t * widening.better

    def spread(influence: Floats) -> float:
        return float(np.sqrt((np.bincount(unit, influence - influence.mean()) ** 2).sum()) / len(y))

    def relative(losses: Floats) -> Floats:
        return losses / (losses.mean() or 1)

    squared = ((predicted - y) ** 2).mean(axis=0)
    absolute = np.abs(predicted - y).mean(axis=0)
    deviation = (y - y.mean()) ** 2
    unexplained = squared.mean() / deviation.mean()
    mae = absolute.mean()
    rmse = np.sqrt(squared.mean())
    # A model that is no better than the mean has almost no paired error, yet the next one may differ.
    of_r2 = max(spread(relative(squared) - relative(deviation)), 1 / np.sqrt(count))
    of_mae = spread(relative(absolute))
    of_rmse = spread(relative(squared)) / 2
    r = float(metrics.correlation(y, predicted[..., None]).mean())
    z = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12))
    of_z = 1 / np.sqrt(max(count - 3, 1))
    # Each row is the estimate, its lower limit and its upper limit.
    rows = {
        "r2": 1 - unexplained * np.exp([0, worse * of_r2, -better * of_r2]),
        "mae": mae * np.exp([0, -better * of_mae, worse * of_mae]),
        "rmse": rmse * np.exp([0, -better * of_rmse, worse * of_rmse]),
        "correlation": np.tanh([z, z - worse * of_z, z + better * of_z]),
    }
    return [Estimate(name, *row.tolist()) for name, row in rows.items()]


def paired_difference(metric: str, differences: Floats, test_over_train: float) -> Estimate:
    """The mean of fold-by-fold differences, with Nadeau and Bengio's corrected t interval."""
    folds = len(differences)
    mean = float(differences.mean())
    if folds < 2:
        return Estimate(metric, mean, -1.0, 1.0)
    t = t_quantile(folds - 1)
    half = float(t * differences.std(ddof=1) * np.sqrt(1 / folds + test_over_train))
    return Estimate(metric, mean, mean - half, mean + half)


def predictive_values(sensitivity: float, specificity: float, prevalence: float) -> ByCall[float]:
    """The predictive values, by Bayes' rule; NaN for a call that is never made."""
    found = sensitivity * prevalence
    cleared = specificity * (1 - prevalence)
    called_positive = found + (1 - prevalence - cleared)
    return ByCall(_share(found, called_positive), _share(cleared, 1 - called_positive))


def _share(part: float, whole: float) -> float:
    return part / whole if whole > 1e-12 else np.nan


def likelihood_ratios(sensitivity: Estimate, specificity: Estimate) -> ByCall[Estimate]:
    """How much a call changes the odds of being a case.

    The intervals come from those of the two rates, and so share any widening for cross-validation.
    The ratio of a call that was never made is NaN.
    """
    return ByCall(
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
