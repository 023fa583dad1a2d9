"""Values as base-2 logarithms of abundance, with nothing taken from any other feature or sample."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fslib.arrays import Floats, has_decimals
from fslib.dataset.dataset import Dataset
from fslib.findings import OpenQuestions, question

UNITS = {"raw": "raw counts or intensities", "log": "base-2 logarithms", "ct": "Ct values"}
LARGEST_LOGARITHM = 50  # or Ct
LOWEST_CT = 10
TOP_CT = (20, 45)  # between which the highest of a patient's Ct values lies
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

    def in_new_samples(self, part: Dataset) -> str:
        """Their units, for a panel that was trained in these. If they are in doubt, it asks."""
        values = part.values[~np.isnan(part.values)]
        top = _top(part.values)
        if part.falls_with_abundance:
            return "ct"
        if top > LARGEST_LOGARITHM:
            return "raw"
        could_be_ct = values.min(initial=np.inf) >= LOWEST_CT and TOP_CT[0] <= top <= TOP_CT[1]
        if self.name == "ct" and (could_be_ct or abs(top - self.top) < 5):
            return "ct"
        if self.name == "ct" or (could_be_ct and not (self.name == "log" and self.top >= top - 5)):
            raise OpenQuestions(
                [question("prediction.units", *({"values": name} for name in ("ct", "log", "raw")))]
            )
        if (values < 0).any():
            return "log"
        if len(values) >= LEAST_COUNTED and not has_decimals(values).any() and self.name == "raw":
            return "raw"
        return "raw" if self.name == "raw" and self.top <= LARGEST_LOGARITHM else "log"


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
