"""Evidence from the measurements that samples are not independent: copies, and one patient's."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fslib.arrays import Floats, grouped
from fslib.checks.associations import outcome_terms, residuals
from fslib.dataset.dataset import Dataset
from fslib.dataset.near_identical import LEAST_FEATURES, LEAST_SAMPLES, profiles

_PROBED = 400
_LEAST_TERMS = 8


class Resemblance(NamedTuple):
    """How alike the samples of a group are, beyond what any two samples are."""

    correlation: float
    z: float

    @property
    def evidence(self) -> float:
        """The strength of the case for this grouping.

        It is highest for the patients themselves, since wider groups correlate less.
        """
        return self.correlation * self.z


@dataclass(frozen=True, eq=False)
class Likeness:
    """Tests whether a grouping brings together samples with similar profiles, whatever their outcome."""

    data: Dataset

    def suggests(self, groups: Sequence[str]) -> bool:
        """Whether the profiles allow a grouping that the names point to. A table too small to tell does."""
        return not self._patterns.size or self.of(groups).z > 2.5

    def shows(self, groups: Sequence[str]) -> bool:
        """Whether the profiles prove one of many groupings that were tried.

        One site's samples are less alike.
        """
        found = self.of(groups)
        return found.z > 4.5 and found.correlation > np.clip(1.5 * self._spread, 0.15, 0.3)

    def of(self, groups: Sequence[str]) -> Resemblance:
        patterns = self._patterns
        _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        pairs = (sizes * (sizes - 1)).sum() / 2
        if not patterns.size or not pairs:
            return Resemblance(0.0, 0.0)
        sums = np.zeros((len(sizes), patterns.shape[1]))
        np.add.at(sums, group, patterns)
        within = ((sums**2).sum() - (patterns**2).sum()) / 2 / pairs
        excess = within + 1 / (len(patterns) - 1)  # centred profiles correlate a little negatively
        return Resemblance(float(excess), float(excess * np.sqrt(pairs) / self._spread))

    @cached_property
    def _patterns(self) -> Floats:
        """Rows whose products are correlations."""
        data = self.data
        if data.text or len(data.samples) < LEAST_SAMPLES or len(data.features) < LEAST_FEATURES:
            return np.empty((0, 0))
        values = residuals(profiles(data), outcome_terms(data))
        return values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-12)

    @cached_property
    def _spread(self) -> float:
        """The root mean square of the correlations between different samples."""
        count = len(self._patterns)
        squares = ((self._patterns.T @ self._patterns) ** 2).sum()
        return float(np.sqrt(max(squares - count, 1e-12) / (count * (count - 1))))


def identical_sets(data: Dataset) -> list[list[int]]:
    """The rows of each set of samples with the same measurements."""
    if data.ordered or not data.features:  # sensors repeat their readings
        return []
    if data.text:
        return _identical_documents(data)
    measured = np.setdiff1d(np.arange(len(data.features)), list(data.categories))
    probe = data.values[:, measured[:: len(measured) // _PROBED + 1]]
    alike = _sharing((hash(row.tobytes()), i) for i, row in enumerate(probe))
    suspects = [i for rows in alike if _distinctive(probe[rows[0]]) for i in rows]
    return _sharing((hash(data.values[i].tobytes()), i) for i in suspects)


def _identical_documents(data: Dataset) -> list[list[int]]:
    """Those with the same terms, whatever their headers. Short ones, such as "no change", match by chance."""
    counts = csr_array(data.values)
    documents = enumerate(np.split(counts.indices, counts.indptr[1:-1]))
    return _sharing((np.sort(terms).tobytes(), i) for i, terms in documents if len(terms) >= _LEAST_TERMS)


def _sharing(keyed_rows: Iterable[tuple[Hashable, int]]) -> list[list[int]]:
    return [rows for rows in grouped(keyed_rows).values() if len(rows) > 1]


def _distinctive(row: Floats) -> bool:
    """Whether another sample could hardly match this one by chance, as it could with a few small scores."""
    values = np.unique(row[~np.isnan(row)])
    return len(values) >= 15 or int(np.count_nonzero(values % 1)) >= 3
