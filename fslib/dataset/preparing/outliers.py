"""Outliers: single values that lie very far from the rest of their column, as a mistyped one does.

A value is wild when the gap between it and the others is wider than the others' whole range, which is
Dixon's ratio above one half. The rule needs no units, and two samples that agree are never wild.
"""

from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.preparing.preparation import LEAST_RANGE

LEAST_SAMPLES = 12  # among fewer, wide gaps are common by chance


@dataclass(frozen=True)
class Extremes:
    """The two lowest and the two highest values of each column. Missing values are passed over."""

    lowest: Floats
    second_lowest: Floats
    second_highest: Floats
    highest: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        lowest = np.fmin.reduce(values)
        highest = np.fmax.reduce(values)
        second_lowest = np.min(values, axis=0, where=values > lowest, initial=np.inf)
        second_highest = np.max(values, axis=0, where=values < highest, initial=-np.inf)
        measured = len(values) - np.count_nonzero(np.isnan(values), axis=0)
        unjudged = (measured < LEAST_SAMPLES) | (lowest == highest)
        lowest_is_shared = np.count_nonzero(values == lowest, axis=0) > 1
        highest_is_shared = np.count_nonzero(values == highest, axis=0) > 1
        return cls(
            lowest=lowest,
            second_lowest=np.where(unjudged | lowest_is_shared, lowest, second_lowest),
            second_highest=np.where(unjudged | highest_is_shared, highest, second_highest),
            highest=highest,
        )

    def logged(self) -> Self:
        """The same on a logarithmic scale, for values that are not negative."""
        return type(self)(*np.log1p(astuple(self)))

    @property
    def gap_below(self) -> Floats:
        """How far the lowest value lies from the others, in multiples of their range."""
        return _multiples(self.second_lowest - self.lowest, self.highest - self.second_lowest)

    @property
    def gap_above(self) -> Floats:
        """How far the highest value lies from the others, in multiples of their range."""
        return _multiples(self.highest - self.second_highest, self.second_highest - self.lowest)


def usual_range(values: Floats) -> Floats:
    """The lowest and the highest value of each column that are no outliers, as two rows."""
    extremes = Extremes.of(values)
    low = np.where(extremes.gap_below > 1, extremes.second_lowest, extremes.lowest)
    high = np.where(extremes.gap_above > 1, extremes.second_highest, extremes.highest)
    return np.array([low, high])


def winsorise(values: Floats, usual: Floats) -> None:
    """Move each outlier, in place, to the nearer end of its column's `usual` range."""
    low, high = usual
    width = np.where(high - low > LEAST_RANGE, high - low, np.inf)
    np.copyto(values, low, where=values < low - width)
    np.copyto(values, high, where=values > high + width)


def winsorise_own(values: Floats) -> Floats:
    """Winsorise a table without gaps, in place, by its own usual range. Gives that range."""
    from fslib.kernels.sums import extremes  # Late, so that reading a table needs no numba.

    # An outlier puts one half's extreme far from the other half's, which clears most columns at a glance.
    first, second = extremes(values[: len(values) // 2 or 1]), extremes(values[len(values) // 2 :])
    usual = np.array([np.minimum(first[0], second[0]), np.maximum(first[1], second[1])])
    apart = abs(first - second).max(axis=0)
    doubted = np.flatnonzero(apart > 0.49 * (usual[1] - usual[0]))
    if len(doubted):
        part = values.take(doubted, axis=1)
        usual[:, doubted] = usual_range(part)
        winsorise(part, usual[:, doubted])
        values[:, doubted] = part
    return usual


def _multiples(gap: Floats, width: Floats) -> Floats:
    """0 where the others are all alike: the one sample in which a rare gene was detected is no mistake."""
    with np.errstate(over="ignore"):
        return np.divide(gap, width, out=np.zeros(len(gap)), where=width > LEAST_RANGE)
