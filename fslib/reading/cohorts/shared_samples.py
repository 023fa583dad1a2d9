"""Samples that are in two cohorts. Equal names mean little, so it is the profiles that are compared."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fslib.arrays import Floats, has_decimals
from fslib.dataset.scales import Moments

LEAST_FEATURES = 30  # with fewer, unrelated samples often correlate closely
LEAST_DISTINCT_VALUES = 4  # for equal rows to be no coincidence
LEAST_CORRELATION = 0.85
LARGEST_DISTANCE_RATIO = 0.35  # to the twin, against the next most similar sample


@dataclass(frozen=True)
class Twins:
    first_cohort: str
    first_row: int
    second_cohort: str
    second_row: int


def find_twins(profiles: Mapping[str, Floats]) -> list[Twins]:
    """`profiles` has each cohort's prepared values of the same features."""
    found = []
    for first, second in combinations(profiles, 2):
        pairs = _equal_rows(profiles[first], profiles[second])
        if profiles[first].shape[1] >= LEAST_FEATURES:
            pairs |= _closest_rows(profiles[first], profiles[second])
        found += [Twins(first, row, second, other) for row, other in sorted(pairs)]
    return found


def _equal_rows(first: Floats, second: Floats) -> set[tuple[int, int]]:
    rows = {
        row.tobytes(): i
        for i, row in enumerate(first)
        if len(np.unique(row[~np.isnan(row)])) >= LEAST_DISTINCT_VALUES and has_decimals(row).any()
    }
    return {(rows[row.tobytes()], k) for k, row in enumerate(second) if row.tobytes() in rows}


def _closest_rows(first: Floats, second: Floats) -> set[tuple[int, int]]:
    """One sample that was processed twice has other values, but the same pattern."""
    distances = 1 - _patterns(first) @ _patterns(second).T
    pairs = set()
    for row, nearest in enumerate(distances.argmin(axis=1).tolist()):
        others = np.r_[np.delete(distances[row], nearest), np.delete(distances[:, nearest], row)]
        distance = distances[row, nearest]
        if distance < min(1 - LEAST_CORRELATION, LARGEST_DISTANCE_RATIO * others.min(initial=1)):
            pairs.add((row, nearest))
    return pairs


def _patterns(values: Floats) -> Floats:
    """Rows whose products are correlations. Clipping keeps one rare feature from making two samples alike."""
    patterns = np.nan_to_num(Moments.of(values).standardise(values)).clip(-2.5, 2.5)
    patterns -= patterns.mean(axis=1, keepdims=True)
    return patterns / np.maximum(np.linalg.norm(patterns, axis=1, keepdims=True), 1e-12)
