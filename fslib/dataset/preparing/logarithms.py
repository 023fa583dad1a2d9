"""Values as base-2 logarithms of abundance, with nothing taken from any other feature or sample."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fslib.arrays import Floats, has_decimals
from fslib.dataset.dataset import Dataset

UNITS = {"raw": "raw counts or intensities", "log": "base-2 logarithms", "ct": "Ct values"}
LARGEST_LOGARITHM = 50  # or Ct
LOWEST_CT = 10
TOP_CT = (20, 45)  # between which the highest of a patient's Ct values lies
ALIKE = 5  # between a new sample's highest value and the training samples'
SLIP = 8  # times the next highest value
LEAST_COUNTED = 4  # whole numbers, to be taken for counts


@dataclass(frozen=True)
class Units:
    name: str  # one of UNITS
    offset: float = 1.0  # added to a raw value before its logarithm
    top: float = 0.0  # the typical training sample's highest value among the panel's features

    @classmethod
    def of(cls, part: Dataset, transform: str) -> Self:
        """Those of training samples, whose preparation has this transform."""
        if part.cohorts and part.cohorts.prepared:
            return cls("ct" if part.falls_with_abundance else "log", top=_top(_unaligned(part)))
        top = _top(part.values)
        if part.falls_with_abundance:
            return cls("ct", top=top)
        if transform == "none" and top <= LARGEST_LOGARITHM:
            return cls("log", top=top)
        return cls("raw", 1.0 if np.nanmax(part.values) > 1 else 1e-6, top)

    def logarithms(self, part: Dataset) -> Floats:
        """A category has none."""
        values = _unaligned(part)
        if self.name == "raw":
            values = np.log2(np.maximum(values, 0) + self.offset)
        values = values * (-1 if self.name == "ct" else 1)
        values[:, list(part.categories)] = np.nan
        return values

    @property
    def may_be_ct(self) -> bool:
        """Whether training values that were taken as logarithms lay where Ct values do."""
        return self.name == "log" and TOP_CT[0] <= self.top <= TOP_CT[1]

    def guess(self, sample: Floats) -> str | None:
        """The units of one new sample's values, for a panel that was trained in these. None if in doubt."""
        values = np.sort(sample[~np.isnan(sample)])
        if len(values) > 2 and values[-2] <= LARGEST_LOGARITHM < values[-1] and self.name != "raw":
            values = (
                values[:-1] if values[-1] > SLIP * values[-2] else values
            )  # One mistyped value decides nothing.
        top = values.max(initial=0)
        if top > LARGEST_LOGARITHM:
            return "raw"
        could_be_ct = values.min(initial=np.inf) >= LOWEST_CT and TOP_CT[0] <= top <= TOP_CT[1]
        if self.name == "ct":
            return "ct" if could_be_ct or abs(top - self.top) < ALIKE else None
        if (values < 0).any():
            return "log"
        if len(values) >= LEAST_COUNTED and not has_decimals(values).any() and not could_be_ct:
            return "raw"
        if self.name == "raw" and self.top <= LARGEST_LOGARITHM:
            return "raw"
        return None if could_be_ct and not (self.name == "log" and self.top >= top - ALIKE) else "log"


def _top(values: Floats) -> float:
    return float(np.median(np.fmax.reduce(values, axis=1, initial=0)))


def _unaligned(part: Dataset) -> Floats:
    """Standardising each feature within its cohort would spoil every ratio, so it is undone."""
    if not (part.cohorts and part.cohorts.aligned):
        return part.values
    place = pd.Series(range(len(part.cohorts.features)), part.cohorts.features).groupby(level=0).first()
    columns = place[list(part.features)].to_numpy()
    values = part.values.copy()
    for scale in part.cohorts.scales:
        rows = np.equal(part.batches or (), scale.name)
        values[rows] = values[rows] * scale.deviation[columns] + scale.mean[columns]
    return values
