"""Neighbours and differences for the Relief family, equal to WEKA 3.6.14.

`columns` has a row for each feature, with numbers scaled from 0 to 1. `levels` counts a feature's
categories, and is 0 for a numeric one.
"""

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import inlined, kernel

BLOCK = 256  # features that are worked on side by side


@inlined
def _difference(a: float, b: float, levels: int) -> float:
    if np.isnan(a) or np.isnan(b):
        if levels:
            return 1 - 1 / levels
        known = b if np.isnan(a) else a
        if np.isnan(known):
            return 1.0
        return max(known, 1 - known)
    if levels:
        return np.float64(a != b)
    return abs(a - b)


@kernel
def distances(columns: Floats, levels: Ints, plain: Mask, rows: Ints, squared: bool) -> Floats:
    """The distances from each of `rows` to every sample. A `plain` feature is numeric and has no gaps.

    Rounding settles ties between neighbours, so each distance is added up in the order of the features.
    """
    d, n = columns.shape
    result = np.zeros((len(rows), n))
    j = 0
    while j < d:
        if not squared and j + 4 <= d and plain[j : j + 4].all():  # Four at a time saves loads and stores.
            a, b, c, e = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
            for i, row in enumerate(rows):
                own_a, own_b, own_c, own_e = a[row], b[row], c[row], e[row]
                for k in range(n):
                    so_far = result[i, k] + abs(own_a - a[k]) + abs(own_b - b[k])
                    result[i, k] = so_far + abs(own_c - c[k]) + abs(own_e - e[k])
            j += 4
            continue
        for i, row in enumerate(rows):
            own = columns[j, row]
            for k in range(n):
                difference = _difference(own, columns[j, k], levels[j])
                result[i, k] += difference * difference if squared else difference
        j += 1
    return result


@kernel
def nearest(distance: Floats, rows: Ints, group: Ints, groups: int, k: int) -> Ints:
    """rows × groups × k: the nearest other samples in each group, and -1 where it has too few.

    The slots fill in row order, and then a strictly closer sample replaces the first of the farthest.
    """
    found = np.full((len(rows), groups, k), -1)
    for i in range(len(rows)):
        held = np.full((groups, k), np.inf)
        farthest = np.zeros(groups, np.int64)
        for other in range(len(group)):
            g = group[other]
            if distance[i, other] < held[g, farthest[g]] and other != rows[i]:
                held[g, farthest[g]] = distance[i, other]
                found[i, g, farthest[g]] = other
                farthest[g] = 0
                for slot in range(1, k):
                    if held[g, slot] > held[g, farthest[g]]:
                        farthest[g] = slot
    return found


@kernel
def weighted_differences(
    columns: Floats, levels: Ints, first: Ints, second: Ints, weights: Floats, squared: bool
) -> Floats:
    """For each feature, the weighted sum of its differences over pairs of samples."""
    result = np.zeros(len(columns))
    for start in range(0, len(columns), BLOCK):
        block = columns[start : start + BLOCK].T.copy()
        own_levels = levels[start : start + BLOCK]
        totals = result[start : start + BLOCK]
        is_plain = not (squared or own_levels.any() or np.isnan(block.sum()))
        for pair, weight in enumerate(weights):
            a = block[first[pair]]
            b = block[second[pair]]
            if is_plain:
                for j in range(len(totals)):
                    totals[j] += weight * abs(a[j] - b[j])
                continue
            for j in range(len(totals)):
                difference = _difference(a[j], b[j], own_levels[j])
                totals[j] += weight * (difference * difference if squared else difference)
    return result
