"""Linear tests of whether two things go together, once others are allowed for."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincc

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset

# Stricter than the usual 5%, since a review makes many tests and one that cries wolf is ignored.
SIGNIFICANT = 0.01


@dataclass(frozen=True)
class Association:
    share: float  # of the variance that the two have in common
    p: float

    @property
    def is_clear(self) -> bool:
        return self.p < SIGNIFICANT


def association(first: Floats, second: Floats, given: Floats, independent: int) -> Association:
    """Pillai's test, which for single columns is that of a partial correlation.

    Each array has a row for each sample. They count as only `independent` ones, such as their patients.
    """
    known = basis(given)
    first = basis(first, known)
    second = basis(second, known)
    fewer = min(first.shape[1], second.shape[1])
    more = max(first.shape[1], second.shape[1])
    # Replicates tell no more than their patient, whatever the design takes out of the samples.
    spare = independent - known.shape[1] * independent / len(given) - more
    if fewer == 0 or spare < 1:
        return Association(0.0, 1.0)
    share = min(float(((first.T @ second) ** 2).sum()) / fewer, 1.0)
    return Association(share, float(betaincc(fewer * more / 2, fewer * spare / 2, share)))


def p_of_each(values: Floats, terms: Floats, given: Floats) -> Floats:
    """The F test of `terms` for each column of `values`, which has no gaps."""
    known = basis(given)
    tested = basis(terms, known)
    spare = len(values) - known.shape[1] - tested.shape[1]
    if spare < 1 or not tested.size:
        return np.ones(values.shape[1])
    rest = residuals(values, given)
    share = ((tested.T @ rest) ** 2).sum(axis=0) / np.maximum((rest**2).sum(axis=0), 1e-12)
    return betaincc(tested.shape[1] / 2, spare / 2, share.clip(0, 1))


def residuals(values: Floats, given: Floats) -> Floats:
    """What is left of each column once the columns `given` have explained what they can."""
    known = basis(given)
    return values - known @ (known.T @ values)


def outcome_terms(data: Dataset) -> Floats:
    """A constant, and then the outcome as a linear model takes it."""
    constant = np.ones((len(data.samples), 1))
    if data.outcome is None:
        return constant
    return np.hstack([constant, data.kind.targets(data.truth, data.kind.outputs(data.truth))])


def indicators(names: np.ndarray | tuple[str, ...]) -> Floats:
    """A column of 0 and 1 for each distinct name."""
    return (np.asarray(names)[:, None] == np.unique(names)).astype(float)


def basis(columns: Floats, known: Floats | None = None) -> Floats:
    """Orthonormal columns that span what these add to the orthonormal columns `known`."""
    lengths = np.linalg.norm(columns, axis=0)
    columns = columns / np.where(lengths > 0, lengths, 1)
    if known is not None:
        columns = columns - known @ (known.T @ columns)
    axes, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return axes[:, sizes > 1e-8]
