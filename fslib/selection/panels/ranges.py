"""Where a panel's features lay in training, and which new values lie elsewhere.

`ranges` has a column for each feature, on the prepared scale. Its rows are the lowest value, the two ends of
the usual range, and the highest value. The usual range holds the middle 95% of each class. A category has
NaN.
"""

from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset

USUAL = (0.025, 0.975)
LEAST_IN_COHORT = 5  # samples, for their values of one feature to be judged together
# A value's distance beyond the training values, as a share of their whole range.
OUTSIDE = 0.1
FAR_OUTSIDE = 1.0
PLATFORM_OFFSET = 5.0  # by which another platform may move a log ratio


class Strays(NamedTuple):
    shifted: Mask  # for each feature: most samples lie on one side of its usual range
    unusual: Mask  # samples × features: outside the usual range
    outside: Mask  # likewise, clearly outside all the training values
    untrusted: Mask  # for each sample: one value is far outside, or most are outside


def learn_ranges(inputs: Dataset, features: int, classes: Ints | None) -> Floats:
    """The ranges of the first columns."""
    ranges = np.full((4, features), np.nan)
    groups = np.zeros(len(inputs.samples), int) if classes is None else classes
    for j, values in enumerate(inputs.values.T[:features]):
        seen = ~np.isnan(values)
        if j not in inputs.categories and seen.any():
            usual = [np.quantile(values[seen & (groups == c)], USUAL) for c in np.unique(groups[seen])]
            ranges[:, j] = values[seen].min(), np.min(usual), np.max(usual), values[seen].max()
    return ranges


def strays(ranges: Floats, values: Floats) -> Strays:
    lowest, low, high, highest = ranges
    measured = ~np.isnan(values) & (highest > lowest)
    count = measured.sum(axis=0)
    one_side = np.maximum((values < low).sum(axis=0), (values > high).sum(axis=0))
    beyond = np.fmax(lowest - values, values - highest) / np.where(highest > lowest, highest - lowest, np.nan)
    outside = beyond > OUTSIDE
    are_most_outside = (outside.sum(axis=1) >= 2) & (2 * outside.sum(axis=1) >= measured.sum(axis=1))
    return Strays(
        shifted=(count >= LEAST_IN_COHORT) & (one_side >= LEAST_IN_COHORT) & (2 * one_side > count),
        unusual=(values < low) | (values > high),
        outside=outside,
        untrusted=(beyond > FAR_OUTSIDE).any(axis=1) | are_most_outside,
    )


def believable_halves(ranges: Floats | None) -> Floats:
    """For a panel of ratios, the lowest and the highest value of each input, which is half of a log ratio."""
    assert ranges is not None
    lowest, *_, highest = ranges
    leeway = np.maximum(FAR_OUTSIDE * (highest - lowest), PLATFORM_OFFSET / 2)
    return np.array([lowest - leeway, highest + leeway])
