"""Whether the missing values follow the class."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from fslib.arrays import Floats, Ints
from fslib.checks.associations import SIGNIFICANT
from fslib.dataset.dataset import Dataset
from fslib.findings import Finding, warning

MOST_CLASSES = 100


def missing_by_class(data: Dataset) -> Iterator[Finding]:
    if data.text or not 2 <= len(data.class_counts) <= MOST_CLASSES:
        return
    gappy = np.flatnonzero(np.isnan(data.values.sum(axis=0)))
    if not gappy.size:
        return
    _, y, sizes = np.unique(data.y, return_inverse=True, return_counts=True)
    gaps, share_of_sample = _count_gaps(data.values, gappy, y)
    follows = _gaps_follow_class(gaps, sizes)
    if follows.any():
        share_of_class = gaps[:, follows].mean(axis=1) / sizes
    else:
        share_of_class = np.bincount(y, share_of_sample) / sizes
        chi2 = len(y) * _share_between(share_of_sample, y)
        if np.ptp(share_of_class) <= 0.05 or chdtrc(len(sizes) - 1, chi2) >= SIGNIFICANT / 10:
            return
    worst = list(data.class_counts)[share_of_class.argmax()]
    yield warning("missing_by_class", features=[data.labels[j] for j in gappy[follows].tolist()], worst=worst)


def _count_gaps(values: Floats, columns: Ints, y: Ints) -> tuple[Floats, Floats]:
    """The missing values of these columns by class, and the share of each sample that is missing."""
    gaps = np.zeros((y.max() + 1, values.shape[1]), np.int32)
    shares = np.empty(len(y))
    for i, row in enumerate(values):
        missing = np.isnan(row)
        gaps[y[i]] += missing
        shares[i] = np.count_nonzero(missing) / len(row)
    return gaps[:, columns].astype(float), shares


def _gaps_follow_class(gaps: Floats, sizes: Ints) -> np.ndarray:
    """For each column of `gaps`, whether the classes differ in it."""
    overall = gaps.sum(axis=0) / sizes.sum()
    by_class = gaps / sizes[:, None]
    chi2 = sizes @ (by_class - overall) ** 2 / np.maximum(overall * (1 - overall), 1e-12)
    # One gap in a tiny class is significant by the chi-squared approximation, and means nothing.
    large = (np.ptp(by_class, axis=0) >= 0.3) & (gaps.max(axis=0) >= 4)
    return large & (chdtrc(len(sizes) - 1, chi2) < SIGNIFICANT / gaps.shape[1])


def _share_between(values: Floats, group: Ints) -> float:
    """The share of the values' variance that lies between the groups' means."""
    means = np.bincount(group, values) / np.bincount(group)
    return float(means[group].var() / max(values.var(), 1e-12))
