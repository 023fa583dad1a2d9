"""Five rounds of softmax boosting, with the answers of XGBoost's exact method and default settings.

Equal answers need XGBoost's rounding and tie rules: float32 values, gradients and gains; each feature
scanned from its largest value down; the first strictly best split kept.
"""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import Unsigned, inlined, kernel

ROUNDS = 5

# XGBoost's defaults. Its `lambda` and `min_child_weight` are both 1, and are written as 1 below.
MOST_DEPTH = 6
LEARNING_RATE = 0.3
BASE_SCORE = 0.5
LEAST_GAIN = 1e-6
LEAST_HESSIAN = 1e-16

NO_FEATURE = -1
JUST_UNDER = 1 - 1e-6  # leaves room for float32's rounding

# The columns of `derivatives`, which has a row for each training sample.
GRADIENT, HESSIAN = range(2)
# The columns of `stack`, which has a row for each node that is still to be grown.
START, END, TEST_START, TEST_END, DEPTH = range(5)


@kernel
def boost_subsets(columns: Floats, order: Ints, y: Ints, classes: int, subsets: Ints) -> Floats:
    """Class probabilities of the test rows under each subset: subsets × test rows × classes.

    `columns` is float32, a row for each feature, with the training rows first and the test rows after.
    `order` sorts each feature's training rows from the largest value down.
    """
    n = len(y)
    everyone = columns.shape[1]
    width = subsets.shape[1]
    result = np.empty((len(subsets), everyone - n, classes))
    margin = np.empty((everyone, classes), np.float32)
    chance = np.empty((everyone, classes), np.float32)
    derivatives = np.empty((n, 2))
    step = np.empty(everyone, np.float32)
    x = np.empty((width, everyone), np.float32)
    sorted_rows = np.empty((width, n), np.uint32)
    tested = np.arange(n, everyone).astype(np.uint32)
    spare = np.empty(everyone, np.uint32)
    stack = np.empty((MOST_DEPTH + 2, 5), np.int64)
    first_class = 1 if classes == 2 else 0  # with two classes, one tree mirrors the other
    for s in range(len(subsets)):
        for j in range(width):
            for i in range(everyone):
                x[j, i] = columns[subsets[s, j], i]
        margin[:] = BASE_SCORE
        chance[:] = np.float32(1) / np.float32(classes)
        for done in range(1, ROUNDS + 1):
            for c in range(first_class, classes):
                for i in range(n):
                    p = chance[i, c]
                    derivatives[i, GRADIENT] = p - np.float32(y[i] == c)
                    derivatives[i, HESSIAN] = max(
                        np.float32(2) * p * (np.float32(1) - p), np.float32(LEAST_HESSIAN)
                    )
                for j in range(width):
                    for i in range(n):
                        sorted_rows[j, i] = order[subsets[s, j], i]
                _grow(x, sorted_rows, tested, derivatives, step, spare, stack)
                for i in range(everyone):
                    margin[i, c] += step[i]
                    if classes == 2:
                        margin[i, 0] -= step[i]
            if done < ROUNDS:
                _softmax(margin, chance, 0, n)
        _softmax(margin, chance, n, everyone)
        for i in range(everyone - n):
            for c in range(classes):
                result[s, i, c] = chance[n + i, c]
    return result


@inlined
def _softmax(margin: Floats, chance: Floats, start: int, end: int) -> None:
    for i in range(Unsigned(start), Unsigned(end)):
        top = margin[i, 0]
        total = 0.0
        for c in range(1, margin.shape[1]):
            top = max(top, margin[i, c])
        for c in range(margin.shape[1]):
            chance[i, c] = np.exp(margin[i, c] - top)
            total += chance[i, c]
        for c in range(margin.shape[1]):
            chance[i, c] /= np.float32(total)


@inlined
def _grow(
    x: Floats, sorted_rows: Ints, tested: Ints, derivatives: Floats, step: Floats, spare: Ints, stack: Ints
) -> None:
    """Grow one tree and write each row's leaf value into `step`.

    A node is one stretch of each feature's sorted rows, and one stretch of `tested`.
    """
    top = 0
    _set_node(stack, top, 0, sorted_rows.shape[1], 0, len(tested), 0)
    while top >= 0:
        start = stack[top, START]
        end = stack[top, END]
        test_start = stack[top, TEST_START]
        test_end = stack[top, TEST_END]
        depth = stack[top, DEPTH]
        g = h = 0.0  # the sums of gradients and of Hessians
        lowest = np.inf
        highest = -np.inf
        for i in range(Unsigned(start), Unsigned(end)):
            row = sorted_rows[0, i]
            g += derivatives[row, GRADIENT]
            h += derivatives[row, HESSIAN]
            lowest = min(lowest, derivatives[row, GRADIENT])
            highest = max(highest, derivatives[row, GRADIENT])
        feature = NO_FEATURE
        threshold = np.float32(0)
        if depth < MOST_DEPTH and h >= 2 and lowest < highest:
            feature, threshold = _best_split(x, sorted_rows, derivatives, start, end, g, h)
        if feature == NO_FEATURE:
            value = np.float32(-g / (h + 1)) * np.float32(LEARNING_RATE) if h >= 1 else np.float32(0)
            for i in range(Unsigned(start), Unsigned(end)):
                step[sorted_rows[0, i]] = value
            for i in range(Unsigned(test_start), Unsigned(test_end)):
                step[tested[i]] = value
            top -= 1
            continue
        middle = start
        for j in range(len(sorted_rows)):
            middle = _partition(sorted_rows[j], start, end, x, feature, threshold, spare)
        test_middle = _partition(tested, test_start, test_end, x, feature, threshold, spare)
        _set_node(stack, top, start, middle, test_start, test_middle, depth + 1)
        top += 1
        _set_node(stack, top, middle, end, test_middle, test_end, depth + 1)


@inlined
def _set_node(stack: Ints, at: int, start: int, end: int, test_start: int, test_end: int, depth: int) -> None:
    stack[at, START] = start
    stack[at, END] = end
    stack[at, TEST_START] = test_start
    stack[at, TEST_END] = test_end
    stack[at, DEPTH] = depth


@inlined
def _best_split(
    x: Floats, sorted_rows: Ints, derivatives: Floats, start: int, end: int, g: float, h: float
) -> tuple[int, np.float32]:
    """The feature, or NO_FEATURE, and its threshold."""
    parent = _gain(g, h)
    best = np.float32(LEAST_GAIN)
    to_beat = float(parent) * JUST_UNDER
    feature = NO_FEATURE
    threshold = np.float32(0)
    for j in range(len(sorted_rows)):
        g_high = h_high = 0.0
        above = np.float32(0)
        for i in range(Unsigned(start), Unsigned(end)):
            row = sorted_rows[j, i]
            value = x[j, row]
            g_low = g - g_high
            h_low = h - h_high
            # Cross-multiplied, so that only a split that may win pays for the divisions.
            numerator = g_low * g_low * (h_high + 1) + g_high * g_high * (h_low + 1)
            if numerator > to_beat * (h_low + 1) * (h_high + 1):
                gain = _gain(g_low, h_low) + _gain(g_high, h_high) - parent
                if (gain > best) & (value != above) & (h_low >= 1) & (h_high >= 1):
                    best = gain
                    feature = j
                    threshold = (value + above) * np.float32(0.5)
                    if threshold == value:
                        threshold = above
                    to_beat = (float(parent) + float(best)) * JUST_UNDER
            g_high += derivatives[row, GRADIENT]
            h_high += derivatives[row, HESSIAN]
            above = value
    return feature, threshold


@inlined
def _gain(g: float, h: float) -> np.float32:
    return np.float32(g * g) / np.float32(h + 1)


@inlined
def _partition(
    rows: Ints, start: int, end: int, x: Floats, feature: int, threshold: np.float32, spare: Ints
) -> int:
    """Move the rows below the threshold to the front, keeping their order; return where the rest start."""
    low = Unsigned(start)
    high = Unsigned(0)
    for i in range(Unsigned(start), Unsigned(end)):
        row = rows[i]
        below = x[Unsigned(feature), row] < threshold
        rows[low] = spare[high] = row
        low += Unsigned(below)
        high += Unsigned(not below)
    for i in range(high):
        rows[low + Unsigned(i)] = spare[i]
    return np.int64(low)  # type: ignore[return-value]
