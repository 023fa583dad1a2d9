"""Neighbours and differences for the Relief family, equal to WEKA 3.6.14.

`columns` has a row for each feature, with numbers scaled from 0 to 1. `levels` counts a feature's
categories, and is 0 for a numeric one.
"""

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import Unsigned, inlined, kernel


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
    """From each of `rows` to every sample. A `plain` feature is numeric and has no gaps.

    Rounding settles ties between neighbours, so each distance is added up in the order of the features.
    """
    d, n = columns.shape
    result = np.zeros((len(rows), n))
    for j in range(d):
        for i in range(len(rows)):
            own = columns[j, rows[i]]
            if plain[j] and not squared:
                for other in range(n):
                    result[i, other] += abs(own - columns[j, other])
            else:
                for other in range(n):
                    difference = _difference(own, columns[j, other], levels[j])
                    if squared:
                        difference *= difference
                    result[i, other] += difference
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
    result = np.empty(len(columns))
    for j in range(len(columns)):
        total = 0.0
        for pair in range(len(weights)):
            a = columns[j, Unsigned(first[pair])]
            b = columns[j, Unsigned(second[pair])]
            difference = _difference(a, b, levels[j])
            if squared:
                difference *= difference
            total += weights[pair] * difference
        result[j] = total
    return result
