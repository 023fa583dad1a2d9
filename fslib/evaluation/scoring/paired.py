"""The difference between two models that were tested on the same folds, with its interval."""

from dataclasses import replace

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.evaluation.scoring.performance import performance
from fslib.models.splitter import units
from fslib.outcomes.intervals import NESTED, t_quantile
from fslib.outcomes.records import Estimate, Folds

RESAMPLES = 200
# The folds train on fewer samples than the final panel, which may therefore gain more than they show.
UPWARD_WIDENING = 1.6
# One repeat's standard error overstates that of the mean of several.
DOWNWARD_WIDENING = 0.9
# In a larger study the repeats agree so closely that one of them gives the standard error.
MOST_SAMPLES_FOR_REPEATS = 2000


def validated_estimate(data: Dataset, folds: Folds) -> Estimate:
    """The default metric of these held-out predictions."""
    bare = [replace(fold, called=None, horizon=None) for fold in folds]  # which spares the other metrics
    return performance(data, data.model_classes, bare, NESTED).metrics[data.kind.metric]


def paired_gain(data: Dataset, first: Folds, second: Folds) -> Estimate:
    """How much better the first model is. The standard error is from a bootstrap of the patients."""
    ours = validated_estimate(data, first)
    theirs = validated_estimate(data, second)
    gain = ours.value - theirs.value
    unit = units(data)
    count = int(unit.max()) + 1
    # No resample shows that the models could have been fitted differently, or that two perfect ones differ.
    unseen = data.kind.refitting_error / count
    error = np.hypot(_bootstrap_error(data, first, second, unit), unseen)
    if data.batches:
        batch = np.unique(data.batches, return_inverse=True)[1]
        error = max(error, _bootstrap_error(data, first, second, batch) * _few_batches(int(batch.max()) + 1))
    half = t_quantile(count - 1) * error
    low = max(gain - DOWNWARD_WIDENING * half, ours.low - theirs.high)
    high = min(gain + UPWARD_WIDENING * half, ours.high - theirs.low)
    return Estimate(ours.metric, gain, float(low), float(high))


def resampled_weights(unit: Ints, resamples: int = RESAMPLES) -> Floats:
    """resamples × samples, by Rubin's Bayesian bootstrap, in which no class or event can go missing."""
    return np.random.default_rng(0).exponential(size=(resamples, unit.max() + 1))[:, unit]


def _bootstrap_error(data: Dataset, first: Folds, second: Folds, unit: Ints) -> float:
    """That of one repeat. The repeats share their samples, so averaging them hardly lessens it."""
    weights = resampled_weights(unit)
    repeats = {fold.repeat for fold in first} if len(unit) <= MOST_SAMPLES_FOR_REPEATS else {0}
    variances = []
    for repeat in sorted(repeats):
        ours, theirs = (
            data.kind.weighted_scores(data.truth, [fold for fold in folds if fold.repeat == repeat], weights)
            for folds in (first, second)
        )
        variances.append(np.var(ours - theirs))
    return float(np.sqrt(np.nanmean(variances)))


def _few_batches(count: int) -> float:
    """What the Bayesian bootstrap's standard error lacks of the usual one for this many batches."""
    return float(np.sqrt((count + 1) / max(count - 1, 1)))
