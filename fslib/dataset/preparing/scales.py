"""Whether two sets of samples were measured on one scale, and putting a cohort on a common one.

Nothing here looks at an outcome, except to keep cohorts from standing in for it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.normalisation import numeric_features
from fslib.errors import InputError

ALIGNMENTS = {
    "auto": "Decide from the measurements",
    "cohort": "Standardise within each cohort",
    "none": "Leave the values as they are",
}
LEAST_TO_ALIGN = 12  # samples; with fewer, a cohort's own mean and spread are too uncertain
LEAST_REFERENCE_FEATURES = 15  # features, for their typical shift to say something of the scale
LARGEST_SHIFT = 0.5  # of the typical feature, in standard deviations
LARGEST_STRETCH = 1.5
# Relative abundances share their unit, and populations differ in their microbes by a deviation or so.
LARGEST_SHIFT_IN_ABUNDANCE = 2.0
# Features move together, so the shift that chance gives is allowed for at twice its standard error.
CHANCE_ALLOWANCE = 2.0
MEDIAN_OF_HALF_NORMAL = 0.6745


@dataclass(frozen=True)
class Moments:
    """Each feature's mean and standard deviation in some samples; NaN if it has no values."""

    mean: np.ndarray
    deviation: np.ndarray
    samples: int

    @classmethod
    def of(cls, values: Floats) -> Self:
        seen = ~np.isnan(values)
        with np.errstate(invalid="ignore", divide="ignore"):
            mean = np.sum(values, axis=0, where=seen) / seen.sum(axis=0)
            variance = np.sum((values - mean) ** 2, axis=0, where=seen) / seen.sum(axis=0)
        # Rounding leaves a constant feature with a trace of variance.
        constant = np.fmax.reduce(values, initial=-np.inf) == np.fmin.reduce(values, initial=np.inf)
        return cls(mean, np.where(constant, 0.0, np.sqrt(variance)), len(values))

    def pick(self, columns: np.ndarray) -> Self:
        return replace(self, mean=self.mean[columns], deviation=self.deviation[columns])

    def standardise(self, values: Floats) -> Floats:
        """A feature that did not vary becomes 0."""
        return (values - self.mean) / np.where(self.deviation > 0, self.deviation, np.inf)


def check_alignment(align: str) -> None:
    if align not in ALIGNMENTS:
        raise InputError(f'Unknown alignment "{align}". Choose from: {", ".join(ALIGNMENTS)}.')


def typical_shift(known: Moments, new: Moments) -> float:
    """The root mean square of the features' shifts, in standard deviations, as their median gives it."""
    judged = (known.deviation > 0) & ~np.isnan(new.mean)
    if not judged.any():
        return 0.0
    shifts = np.abs(new.mean - known.mean)[judged] / known.deviation[judged]
    return float(np.median(shifts) / MEDIAN_OF_HALF_NORMAL)


def on_another_scale(known: Moments, new: Moments, relative_abundances: bool = False) -> bool:
    """Whether the typical feature is shifted or stretched by more than other patients would explain."""
    judged = (known.deviation > 0) & ~np.isnan(new.mean)
    if not judged.any():
        return False
    by_chance = CHANCE_ALLOWANCE * np.sqrt(1 / known.samples + 1 / new.samples)
    if relative_abundances:
        return bool(typical_shift(known, new) > np.hypot(LARGEST_SHIFT_IN_ABUNDANCE, by_chance))
    if typical_shift(known, new) > np.hypot(LARGEST_SHIFT, by_chance):
        return True
    if min(known.samples, new.samples) < LEAST_TO_ALIGN:
        return False
    stretch = np.median(new.deviation[judged] / known.deviation[judged])
    most = np.exp(np.hypot(np.log(LARGEST_STRETCH), by_chance / np.sqrt(2)))
    return not 1 / most <= stretch <= most


def standardised(data: Dataset) -> Dataset:
    """Each measurement in standard deviations from its mean in these samples."""
    values = Moments.of(data.values).standardise(data.values)
    categorical = ~numeric_features(data)
    values[:, categorical] = data.values[:, categorical]
    return replace(data, values=values)


def within_cohorts(data: Dataset) -> Dataset:
    """The data less the cohorts' differences, so that no feature is chosen for telling them apart."""
    if data.cohorts is None:
        return data
    cohort = np.unique(data.batches or (), return_inverse=True)[1]
    outcome = data.kind.within_cohorts(data.y, cohort)
    if data.cohorts.aligned:
        return replace(data, outcome=outcome)
    values = data.values.copy()
    numeric = numeric_features(data)
    overall = Moments.of(values).mean
    for number in range(cohort.max() + 1):
        rows = cohort == number
        values[rows] -= np.where(numeric, Moments.of(values[rows]).mean - overall, 0)
    return replace(data, values=values, outcome=outcome)
