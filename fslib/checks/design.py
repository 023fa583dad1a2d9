"""Checks of a study's outcome, and of what goes with it."""

import difflib
from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from fslib.arrays import Floats, Ints
from fslib.checks.associations import SIGNIFICANT, association, indicators
from fslib.checks.mistyped import mistyped_outcome
from fslib.checks.totals import check_totals
from fslib.dataset.dataset import Dataset
from fslib.findings import Finding, warning

SMALL_CLASS = 5
UNEQUAL = 9  # the largest class over the smallest
LEAST_LACKING = 3  # samples without a whole layer, for it to matter that they are of one class
MOST_CLASSES = 100  # whose missing values are compared


def check_design(data: Dataset) -> Iterator[Finding]:
    if data.outcome is None:
        return
    if data.classes:
        yield from _classes(data)
    elif data.task == "regression":  # A survival time counts by its rank, so a mistyped one does little harm.
        yield from mistyped_outcome(data)
    for name, layer in data.each_layer():
        yield from (finding.in_layer(name) for finding in (*_missing_by_class(layer), *check_totals(layer)))


def _classes(data: Dataset) -> Iterator[Finding]:
    counts = data.class_counts
    small = [name for name, count in counts.items() if count < SMALL_CLASS]
    rare = min(counts, key=counts.__getitem__)
    common = max(counts, key=counts.__getitem__)
    if len(counts) == 1:
        yield warning("one_class", label=common)
    elif small:
        yield _tiny_classes(data, small)
    elif counts[common] >= UNEQUAL * counts[rare]:
        yield warning("unequal_classes", common=common, most=counts[common], rare=rare, fewest=counts[rare])


def _tiny_classes(data: Dataset, small: list[str]) -> Finding:
    others = data.class_counts.keys() - small
    misspelt = {
        name: match
        for name in small[:20]
        for match in difflib.get_close_matches(name, others, n=1, cutoff=0.8)
    }
    members = {
        name: np.array(data.samples)[data.y == data.classes.index(name)].tolist() for name in small[:200]
    }
    answers = [{"drop_classes": small}] if len(others) >= 2 else []
    return warning("tiny_class", *answers, members=members, misspelt=misspelt)


def _missing_by_class(data: Dataset) -> Iterator[Finding]:
    if data.text or not 2 <= len(data.class_counts) <= MOST_CLASSES:
        return
    gappy = np.flatnonzero(np.isnan(data.values.sum(axis=0)))
    if not gappy.size:
        return
    _, y, sizes = np.unique(data.y, return_inverse=True, return_counts=True)
    gaps, share_of_sample = _count_gaps(data.values, gappy, y)
    follows = _gaps_follow_class(gaps, sizes)
    lacking = y[share_of_sample == 1]
    if follows.any():
        share_of_class = gaps[:, follows].mean(axis=1) / sizes
    elif len(lacking) >= LEAST_LACKING and np.ptp(lacking) == 0:
        share_of_class = np.bincount(lacking)
    else:
        share_of_class = np.bincount(y, share_of_sample) / sizes
        between = association(share_of_sample[:, None], indicators(y), np.ones((len(y), 1)), len(y))
        chi2 = len(y) * between.share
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
