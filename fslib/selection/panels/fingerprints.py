"""Marks by which a saved panel knows its own training samples, without holding their names or values."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset

# One or two values could be found from their hash by trying every number, and would recur by chance.
FEATURES = 6
LEAST_DISTINCT_VALUES = 4
CONSIDERED = 200
HASH_BYTES = 6


@dataclass(frozen=True)
class Fingerprints:
    features: tuple[str, ...]
    hashes: tuple[str, ...]  # sorted, so that their order says nothing of the samples

    def found_in(self, data: Dataset) -> list[int] | None:
        """The rows that were training samples; None if the data lacks the features to tell."""
        place = {name: j for j, name in enumerate(data.features)}
        if data.text or not place.keys() >= set(self.features):
            return None
        known = set(self.hashes)
        values = data.values[:, [place[name] for name in self.features]]
        return [i for i, row in enumerate(values) if _hashed(row) in known]


def take_fingerprints(data: Dataset, panel: Sequence[int]) -> Fingerprints | None:
    """Hash a few finely measured features of each sample: the panel's first, since any new file has those.

    Documents have no such features, and the readings of a time series recur, so neither gets any.
    """
    if data.text or data.ordered:
        return None
    copies = Counter(data.features)
    others = range(0, len(data.features), len(data.features) // CONSIDERED + 1)
    columns = [
        j
        for j in dict.fromkeys([*panel[:CONSIDERED], *others])
        if copies[data.features[j]] == 1 and _is_finely_measured(data.values[:, j])
    ][:FEATURES]
    if len(columns) < LEAST_DISTINCT_VALUES:
        return None
    telling = [row for row in data.values[:, columns] if _distinct_values(row) >= LEAST_DISTINCT_VALUES]
    hashes = sorted({_hashed(row) for row in telling})
    return Fingerprints(tuple(data.features[j] for j in columns), tuple(hashes))


def _is_finely_measured(column: Floats) -> bool:
    return _distinct_values(column) >= min(len(column) / 2, 50)


def _distinct_values(values: Floats) -> int:
    return len(np.unique(values[~np.isnan(values)]))


def _hashed(row: Floats) -> str:
    """Six digits outlast a trip through a spreadsheet. Adding 0 turns -0 into 0."""
    text = " ".join(f"{value + 0:.6g}" for value in row.tolist())
    return hashlib.blake2b(text.encode(), digest_size=HASH_BYTES).hexdigest()
