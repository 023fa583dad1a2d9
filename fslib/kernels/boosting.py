"""Five rounds of softmax boosting, with the answers of XGBoost's exact method and default settings.

Equal answers need XGBoost's rounding and tie rules: float32 values, gradients and gains; each feature
scanned from its largest value down; the first strictly best split kept.

Most nodes hold few rows, and a short loop costs more to leave than to run. So a node keeps the sorted rows
of all its features end to end, and each step is one loop over them all.
"""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import Unsigned, borrowing, inlined, kernel

ROUNDS = 5

# XGBoost's defaults. Its `lambda` and `min_child_weight` are both 1, and are written as 1 below.
MOST_DEPTH = 6
LEARNING_RATE = 0.3
BASE_SCORE = 0.5
LEAST_GAIN = 1e-6
LEAST_HESSIAN = 1e-16

NO_FEATURE = -1
HALF_BITS = 32  # A key has a float32 in its upper half, and a row or a place in its lower.
STRIDE = 32  # A loop of a multiple of this length runs wholly in vector instructions.

# The rows of `derivatives` and of `sums`.
GRADIENT, HESSIAN = range(2)
# The columns of `stack`, which has a row for each node that is still to be grown.
START, END, TEST_START, TEST_END, DEPTH = range(5)


@kernel
def boost_subsets(columns: Floats, keys: Ints, y: Ints, classes: int, subsets: Ints) -> Floats:
    """Class probabilities of the test rows under each subset: subsets × test rows × classes.

    `columns` is float32, a row for each feature, with the training rows first and the test rows after.
    `keys` has each feature's training rows from the largest value down, each joined to its value's bits.
    """
    n = len(y)
    everyone = columns.shape[1]
    width = subsets.shape[1]
    result = np.empty((len(subsets), everyone - n, classes))
    margin = np.empty((classes, everyone), np.float32)
    chance = np.empty((classes, everyone), np.float32)
    derivatives = np.empty((2, n))
    step = np.empty(everyone, np.float32)
    lists = np.zeros((2, width * n + STRIDE), np.int64)
    sums = np.zeros((2, width * n + STRIDE))
    tested = np.arange(n, everyone).astype(np.uint32)
    is_low = np.empty(n, np.uint64)
    stack = np.empty((MOST_DEPTH + 2, 5), np.int64)
    first_class = 1 if classes == 2 else 0  # with two classes, one tree mirrors the other
    for s, subset in enumerate(subsets):
        margin[:] = BASE_SCORE
        chance[:] = np.float32(1) / np.float32(classes)
        for done in range(1, ROUNDS + 1):
            for c in range(first_class, classes):
                for i in range(n):
                    p = chance[c, i]
                    derivatives[GRADIENT, i] = p - np.float32(y[i] == c)
                    derivatives[HESSIAN, i] = max(
                        np.float32(2) * p * (np.float32(1) - p), np.float32(LEAST_HESSIAN)
                    )
                for j, feature in enumerate(subset):
                    for i in range(n):
                        lists[0, Unsigned(j * n + i)] = keys[Unsigned(feature), i]
                _grow(columns, subset, lists, tested, derivatives, step, sums, is_low, stack)
                for i in range(everyone):
                    margin[c, i] += step[i]
                    if classes == 2:
                        margin[0, i] -= step[i]
            if done < ROUNDS:
                _softmax(margin, chance, 0, n)
        _softmax(margin, chance, n, everyone)
        for i in range(everyone - n):
            for c in range(classes):
                result[s, i, c] = chance[c, n + i]
    return result


@inlined
def _softmax(margin: Floats, chance: Floats, start: int, end: int) -> None:
    for i in range(Unsigned(start), Unsigned(end)):
        if len(margin) == 2:  # The likelier class's odds are 1, which saves an exponential and a branch.
            lead = margin[1, i] - margin[0, i]
            odds = np.exp(-abs(lead))
            chance[1, i] = (odds if lead < 0 else np.float32(1)) / (odds + np.float32(1))
            chance[0, i] = (np.float32(1) if lead < 0 else odds) / (odds + np.float32(1))
            continue
        top = margin[0, i]
        total = 0.0
        for c in range(1, len(margin)):
            top = max(top, margin[c, i])
        for c in range(len(margin)):
            chance[c, i] = np.exp(margin[c, i] - top)
            total += chance[c, i]
        for c in range(len(margin)):
            chance[c, i] /= np.float32(total)


@borrowing
def _grow(
    columns: Floats,
    subset: Ints,
    lists: Ints,
    tested: Ints,
    derivatives: Floats,
    step: Floats,
    sums: Floats,
    is_low: Ints,
    stack: Ints,
) -> None:
    """Grow one tree and write each row's leaf value into `step`.

    A node is one stretch of keys and one stretch of `tested`. Its children's keys go in the other of `lists`.
    """
    width = len(subset)
    top = 0
    _set_node(stack, top, 0, derivatives.shape[1], 0, len(tested), 0)
    while top >= 0:
        start = stack[top, START]
        end = stack[top, END]
        test_start = stack[top, TEST_START]
        test_end = stack[top, TEST_END]
        depth = stack[top, DEPTH]
        size = end - start
        keys = lists[depth % 2, start * width :]
        g = h = 0.0  # the sums of gradients and of Hessians
        differs = False
        for i in range(size):
            g += derivatives[GRADIENT, _place(keys[i])]
            h += derivatives[HESSIAN, _place(keys[i])]
            differs |= derivatives[GRADIENT, _place(keys[i])] != derivatives[GRADIENT, _place(keys[0])]
        cut = 0
        if depth < MOST_DEPTH and h >= 2 and differs:
            cut = _best_cut(keys, size, width, derivatives, g, h, sums)
        if not cut:
            value = np.float32(-g / (h + 1)) * np.float32(LEARNING_RATE) if h >= 1 else np.float32(0)
            for i in range(size):
                step[_place(keys[i])] = value
            for i in range(Unsigned(test_start), Unsigned(test_end)):
                step[tested[i]] = value
            top -= 1
            continue
        x = columns[subset[cut // size]]
        threshold = _between(x[_place(keys[cut])], x[_place(keys[cut - 1])])
        highs = cut % size
        lows = size - highs
        for i in range(size):
            is_low[_place(keys[Unsigned(cut - highs + i)])] = i >= highs
        needed = width if depth + 1 < MOST_DEPTH else 1  # A leaf needs its rows in no particular order.
        _partition(keys, size * needed, is_low, lows * width, lists[1 - depth % 2, start * width :])
        test_middle = Unsigned(test_start)
        for i in range(Unsigned(test_start), Unsigned(test_end)):
            tested[i], tested[test_middle] = tested[test_middle], tested[i]
            test_middle += Unsigned(x[tested[test_middle]] < threshold)
        _set_node(stack, top, start, start + lows, test_start, test_middle, depth + 1)
        top += 1
        _set_node(stack, top, start + lows, end, test_middle, test_end, depth + 1)


@inlined
def _set_node(stack: Ints, at: int, start: int, end: int, test_start: int, test_end: int, depth: int) -> None:
    stack[at, START] = start
    stack[at, END] = end
    stack[at, TEST_START] = test_start
    stack[at, TEST_END] = test_end
    stack[at, DEPTH] = depth


@inlined
def _best_cut(
    keys: Ints, size: int, width: int, derivatives: Floats, g: float, h: float, sums: Floats
) -> int:
    """The place in `keys` of the first row below the best threshold, or 0 if no split gains."""
    count = size * width
    g_high = h_high = 0.0
    for k in range(count):
        g_high += derivatives[GRADIENT, _place(keys[k])]
        h_high += derivatives[HESSIAN, _place(keys[k])]
        sums[GRADIENT, k] = g_high
        sums[HESSIAN, k] = h_high
    parent = _gain(g, h)
    share = 1 / size
    least = best = _key(np.float32(LEAST_GAIN), 2**HALF_BITS - 1)
    for k in range(-(-count // STRIDE) * STRIDE):
        earlier = np.floor((k + 0.5) * share)  # The sums ran on through this many whole features.
        g_high = sums[GRADIENT, k] - earlier * g
        h_high = sums[HESSIAN, k] - earlier * h
        gain = _gain(g - g_high, h - h_high) + _gain(g_high, h_high) - parent
        is_new = keys[k] >> HALF_BITS != keys[k + 1] >> HALF_BITS
        is_allowed = (k < count) & is_new & (h - h_high >= 1) & (h_high >= 1)
        best = max(best, _key(gain, count - k) if is_allowed else 0)  # so the first wins a tie
    return count - best % 2**HALF_BITS + 1 if best > least else 0


@inlined
def _gain(g: float, h: float) -> np.float32:
    return np.float32(g * g) / np.float32(h + 1)


@inlined
def _key(gain: np.float32, place: int) -> int:
    """A whole number that is greater for a greater positive gain, or else for a greater place."""
    return np.int64(np.float32(gain).view(np.int32)) << HALF_BITS | place  # type: ignore[return-value]


@inlined
def _place(key: int) -> np.uint32:
    return np.uint32(key)


@inlined
def _between(low: np.float32, high: np.float32) -> np.float32:
    middle = (low + high) * np.float32(0.5)
    return high if middle == low else middle


@inlined
def _partition(keys: Ints, count: int, is_low: Ints, lows: int, children: Ints) -> None:
    """Copy the keys to `children`, the low rows' first, keeping their order."""
    low = Unsigned(0)
    for k in range(count):
        key = keys[k]
        goes_low = is_low[_place(key)]
        children[low if goes_low else Unsigned(lows + k) - low] = key
        low += goes_low
