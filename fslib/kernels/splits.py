"""Each feature's best cut through a set of rows, for C4.5 and for RIPPER.

`values` has a row for each feature, sorted with NaN last, and `order` says which sample each value is from.
A result has a row for each feature, and that row's gain is 0 if the feature has no useful cut.
"""

import math

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import Unsigned, inlined, kernel

LN2 = math.log(2)
SLACK = 1e-9  # differences below this are rounding

# Each side of a C4.5 cut needs this share of an average class's weight, but never more than the cap.
LEAST_SIDE_SHARE = 0.1
LEAST_SIDE_CAP = 25.0


@kernel
def best_tests(values: Floats, order: Ints, weights: Floats, y: Ints, classes: int, least: float) -> Floats:
    """C4.5's gain in bits, gain ratio and threshold. A row outside the node has no weight.

    The gain is over the known values, and pays for the choice among thresholds (Quinlan 1996).
    """
    d, n = values.shape
    result = np.zeros((d, 3))
    places = np.empty(n + 1, np.uint64)
    left = np.empty(classes)
    right = np.empty(classes)
    everyone = np.zeros(classes)
    for i in range(n):
        everyone[y[i]] += weights[i]
    total = everyone.sum()
    table = np.zeros(n + 1)  # x log x of whole numbers
    for count in range(1, min(n, int(total) + 1) + 1):
        table[count] = count * math.log(count)
    for j in range(d):
        size = _members(values, order, j, weights, places)
        for c in range(classes):
            left[c] = 0.0
            right[c] = everyone[c]
        known = total
        for i in range(n - 1, -1, -1):
            if not np.isnan(values[j, i]):
                break
            right[y[order[j, i]]] -= weights[order[j, i]]
            known -= weights[order[j, i]]
        impurity = 0.0
        for c in range(classes):
            impurity -= _xlogx(right[c], table)
        before = impurity + _xlogx(known, table)
        least_side = min(max(LEAST_SIDE_SHARE * known / classes, least), LEAST_SIDE_CAP) - SLACK
        best = before
        best_cut = 0
        best_below = 0.0
        cuts = 0
        below = 0.0
        for i in range(1, size):
            row = order[j, places[i - 1]]
            label = Unsigned(y[row])
            weight = weights[row]
            impurity += _xlogx(left[label], table) + _xlogx(right[label], table)
            left[label] += weight
            right[label] -= weight
            below += weight
            impurity -= _xlogx(left[label], table) + _xlogx(right[label], table)
            if least_side <= below <= known - least_side and values[j, places[i - 1]] < values[j, places[i]]:
                cuts += 1
                after = impurity + _xlogx(below, table) + _xlogx(known - below, table)
                if after < best - SLACK:
                    best = after
                    best_cut = i
                    best_below = below
        gain = before - best - math.log(max(cuts, 1))
        if best_cut and gain > SLACK:
            sides = _xlogx(best_below, table) + _xlogx(known - best_below, table)
            split_information = _xlogx(total, table) - (sides + _xlogx(total - known, table))
            result[j, 0] = gain / (total * LN2)
            result[j, 1] = gain / split_information
            # Just past halfway, so that rounding cannot decide the side of a value at the midpoint.
            result[j, 2] = _between(values[j, places[best_cut - 1]], values[j, places[best_cut]], 0.5 + SLACK)
    return result


@kernel
def best_conditions(values: Floats, order: Ints, member: Floats, positive: Ints) -> Floats:
    """FOIL's gain, whether the condition is "above", and its threshold. A gap meets no condition."""
    d, n = values.shape
    result = np.zeros((d, 3))
    places = np.empty(n + 1, np.uint64)
    rows = positives = 0
    for i in range(n):
        if member[i]:
            rows += 1
            positives += positive[i]
    logs = np.empty(n + 1)
    for count in range(rows + 1):
        logs[count] = math.log2(count + 1)
    purity = logs[positives] - logs[rows]
    for j in range(d):
        size = _members(values, order, j, member, places)
        known_positives = positives
        if size < rows:
            known_positives = 0
            for i in range(size):
                known_positives += positive[order[j, places[i]]]
        best = SLACK
        best_cut = 0
        above = False
        hits_below = 0
        for i in range(1, size):
            hits_below += positive[order[j, places[i - 1]]]
            hits_above = known_positives - hits_below
            gain_below = hits_below * (logs[Unsigned(hits_below)] - logs[Unsigned(i)] - purity)
            gain_above = hits_above * (logs[Unsigned(hits_above)] - logs[Unsigned(size - i)] - purity)
            gain = max(gain_below, gain_above)
            if gain > best and values[j, places[i - 1]] < values[j, places[i]]:
                best = gain
                best_cut = i
                above = gain_above > gain_below
        if best_cut:
            result[j, 0] = best
            result[j, 1] = above
            result[j, 2] = _between(values[j, places[best_cut - 1]], values[j, places[best_cut]], 0.5)
    return result


@inlined
def _members(values: Floats, order: Ints, j: int, weights: Floats, places: Ints) -> int:
    """Write the places of feature j's known values that have weight, and return their number."""
    size = Unsigned(0)
    for i in range(values.shape[1]):
        places[size] = i
        size += Unsigned(weights[order[j, i]] > 0)
    while size and np.isnan(values[j, places[size - Unsigned(1)]]):
        size -= Unsigned(1)
    return np.int64(size)  # type: ignore[return-value]


@inlined
def _between(low: float, high: float, share: float) -> float:
    point = low * (1 - share) + high * share
    return point if low < point < high else low


@kernel
def _xlogx(weight: float, table: Floats) -> float:
    """Weights are whole numbers unless a row with a gap has been shared between branches."""
    whole = int(weight)
    if whole == weight:
        return table[Unsigned(whole)]
    return weight * math.log(max(weight, 1e-300))
