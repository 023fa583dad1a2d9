"""MDL discretisation (Fayyad and Irani 1993) and the five uEFS filters, equal to WEKA 3.6.14."""

import math

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import Unsigned, inlined, kernel

LN2 = math.log(2)
ROUNDING = 1e-14
SAFETY = 1e-4  # in bits: more than rounding can take from a gain
NO_CUT = 0
LEFT, RIGHT = range(2)  # the rows of `counts`, which holds each class's size on each side of a cut

FILTERS = 5
INFO_GAIN, GAIN_RATIO, SYMMETRICAL_UNCERTAINTY, CHI_SQUARED, SIGNIFICANCE = range(FILTERS)


@kernel
def sorting_keys(values: Floats, start: int, bits: int, keys: Ints) -> None:
    """Fill a row of `keys` for each column from `start`: a rough value, and the sample in the last `bits`.

    Sorting such 32-bit keys is many times quicker than finding the order of the values. A larger value never
    has a smaller rough value, and NaN has the largest.
    """
    width, n = keys.shape
    origin = np.nan_to_num(values[0, start : start + width])
    rough = np.empty((n, width), np.float32)
    for i in range(n):
        row = values[i, start : start + width]
        for j in range(width):
            distance = row[j] - origin[j]
            rough[i, j] = np.inf if np.isnan(distance) else min(max(distance, -1e38), 1e38) + 0.0
    patterns = rough.view(np.int32)
    for i in range(n):
        for j in range(width):
            pattern = patterns[i, j]
            ascending = pattern ^ ((pattern >> 31) & 0x7FFFFFFF)  # Negative floats count downwards.
            patterns[i, j] = ascending >> bits << bits | i
    for j in range(width):
        for i in range(n):
            keys[j, i] = patterns[i, j]


@kernel
def five_filters(
    values: Floats, start: int, bits: int, keys: Ints, levels: Ints, y: Ints, classes: int
) -> Floats:
    """Information gain, gain ratio, symmetrical uncertainty, chi-squared and significance of each feature.

    The features are the columns from `start`, and each row of `keys` is that of `sorting_keys`, sorted.
    `levels` counts a feature's categories, and is 0 for a numeric one.
    """
    d, n = keys.shape
    scores = np.zeros((d, FILTERS))
    xlogx = _xlogx_table(n)
    sizes = np.bincount(y, minlength=classes)
    prior, present = _entropy(sizes.reshape(1, classes), 0, n, xlogx)
    by_class, by_place, firsts = _gain_tables(sizes, xlogx)
    passed_by_class = np.concatenate((np.zeros(1), np.cumsum(by_class)))
    order = np.empty(n, np.int64)
    is_new = np.empty(n, np.float64)
    passed = np.empty(classes, np.int64)
    x = np.empty(n)
    labels = np.empty(n, np.int64)
    ends = np.empty(n + 1, np.int64)
    stack = np.empty(n + 1, np.int64)
    counts = np.empty((2, classes), np.int64)
    for j in range(d):
        column = values[:, start + j]
        candidates = _put_in_order(column, keys[j], bits, order, is_new)
        if not levels[j] and not np.isnan(column[order[-1]]):
            # Most features of a wide table have no cut, which one quick pass can prove.
            if classes == 2:
                gain = _best_gain_of_two(order, is_new, y, passed_by_class, by_place, sizes[0])
            else:
                gain = _best_gain(order, is_new, y, by_class, by_place, firsts, passed)
            if not candidates or _is_refused(gain / LN2, candidates, n, prior, present):
                continue
        for i in range(n):
            x[i] = column[order[i]]
            labels[i] = y[order[i]]
        seen = n
        while seen and np.isnan(x[seen - 1]):
            seen -= 1
        bins = levels[j] or _discretise(x, labels, seen, xlogx, counts, ends, stack)
        if bins < 2 or x[0] == x[max(seen - 1, 0)] or not seen:
            continue
        table = np.zeros((bins, classes))
        row = 0
        for i in range(seen):
            if levels[j]:
                row = int(x[i])
            elif i == ends[row]:
                row += 1
            table[row, labels[i]] += 1
        if seen < n:
            _spread_missing(table, labels[seen:])
        _score_table(table, scores[j])
    return scores


@inlined
def _put_in_order(column: Floats, keys: Ints, bits: int, order: Ints, is_new: Floats) -> int:
    """Fill `order`, and `is_new` with 1 where a value exceeds the one before it. Gives the number of 1s."""
    n = len(keys)
    ties = 0
    for i in range(n):
        order[i] = keys[i] & ((1 << bits) - 1)
        is_new[i] = 1
    for i in range(n - 1):
        ties += keys[i] >> bits == keys[i + 1] >> bits
    candidates = n - 1
    i = 0
    while ties:
        first = i
        i += 1
        while i < n and keys[i] >> bits == keys[first] >> bits:
            own = order[i]
            place = i
            while place > first and column[Unsigned(order[place - 1])] > column[Unsigned(own)]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = own
            ties -= 1
            i += 1
        for place in range(first + 1, i):
            if column[Unsigned(order[place - 1])] == column[Unsigned(order[place])]:
                is_new[place] = 0
                candidates -= 1
    return candidates


@kernel
def _gain_tables(sizes: Ints, xlogx: Floats) -> tuple[Floats, Floats, Ints]:
    """What `_best_gain` adds up, for classes of these sizes.

    When its k-th sample passes to the left of a cut, class c adds `by_class[firsts[c] + k]`. A cut after i
    samples takes away `by_place[i]`.
    """
    n = sizes.sum()
    firsts = np.cumsum(sizes) - sizes
    by_class = np.empty(n)
    for c, size in enumerate(sizes):
        for k in range(size):
            by_class[firsts[c] + k] = xlogx[k + 1] + xlogx[size - k - 1] - xlogx[k] - xlogx[size - k]
    return by_class, xlogx + xlogx[::-1] - xlogx[n], firsts


@inlined
def _is_refused(gain: float, candidates: int, n: int, prior: float, present: int) -> bool:
    """Whether the MDL rule refuses a cut with this gain, in bits for all samples, wherever that cut lies."""
    # One side has at least the mean entropy that is left, and so at least 2 to that power of classes.
    after = prior - gain / n
    delta = math.log2(3.0**present - 2) - present * prior + max(2, 2**after) * after
    return gain + SAFETY < math.log2(candidates) + delta


@inlined
def _best_gain(
    order: Ints, is_new: Floats, y: Ints, by_class: Floats, by_place: Floats, firsts: Ints, passed: Ints
) -> float:
    """The greatest information gain of any one cut, in nats for all the samples together."""
    for c in range(len(firsts)):
        passed[c] = firsts[c]
    total = 0.0
    best = 0.0
    for i in range(1, len(order)):
        label = Unsigned(y[Unsigned(order[i - 1])])
        total += by_class[Unsigned(passed[label])]
        passed[label] += 1
        gain = (total - by_place[i]) * is_new[i]
        best = gain if gain > best else best
    return best


@inlined
def _best_gain_of_two(
    order: Ints, is_new: Floats, y: Ints, passed_by_class: Floats, by_place: Floats, first_size: int
) -> float:
    """The same for two classes, where one count tells all and no step waits for the one before.

    A whole class adds nothing, so the running sum of `by_class` starts afresh with the second.
    """
    seconds = 0
    best = 0.0
    for i in range(1, len(order)):
        seconds += y[Unsigned(order[i - 1])]
        total = passed_by_class[Unsigned(i - seconds)] + passed_by_class[Unsigned(first_size + seconds)]
        gain = (total - by_place[i]) * is_new[i]
        best = gain if gain > best else best
    return best


@kernel
def cut_points(x: Floats, labels: Ints, classes: int) -> Floats:
    """The MDL cuts of sorted values without NaN."""
    n = len(x)
    counts = np.empty((2, classes), np.int64)
    ends = np.empty(n + 1, np.int64)
    stack = np.empty(n + 1, np.int64)
    bins = _discretise(x, labels, n, _xlogx_table(n), counts, ends, stack)
    cuts = ends[: bins - 1]
    return (x[cuts - 1] + x[cuts]) / 2


@kernel
def _xlogx_table(n: int) -> Floats:
    table = np.zeros(n + 1)
    for count in range(1, n + 1):
        table[count] = count * math.log(count)
    return table


@kernel
def _discretise(x: Floats, labels: Ints, n: int, xlogx: Floats, counts: Ints, ends: Ints, stack: Ints) -> int:
    """Write where each bin ends into `ends`, left to right, and return their number."""
    start = 0
    bins = 0
    stack[0] = n
    depth = 1
    while depth:
        end = stack[depth - 1]
        cut = NO_CUT
        if end - start > 1:
            cut = _accepted_cut(x, labels, start, end, xlogx, counts)
        if cut != NO_CUT:
            stack[depth] = cut
            depth += 1
        else:
            ends[bins] = start = end
            bins += 1
            depth -= 1
    return bins


@inlined
def _accepted_cut(x: Floats, labels: Ints, start: int, end: int, xlogx: Floats, counts: Ints) -> int:
    """Where the right side of the best cut starts, or NO_CUT if the MDL rule refuses it."""
    n = end - start
    classes = counts.shape[1]
    counts[:] = 0
    for i in range(start, end):
        counts[RIGHT, labels[i]] += 1
    prior, present = _entropy(counts, RIGHT, n, xlogx)
    best = prior
    cut = NO_CUT
    candidates = 0
    scale = n * LN2
    for i in range(start + 1, end):
        counts[LEFT, labels[i - 1]] += 1
        counts[RIGHT, labels[i - 1]] -= 1
        # Rounding settles mathematical ties, so the terms are added in WEKA's order.
        total = 0.0
        for c in range(classes):
            total += xlogx[Unsigned(counts[LEFT, c])]
        total -= xlogx[Unsigned(i - start)]
        for c in range(classes):
            total += xlogx[Unsigned(counts[RIGHT, c])]
        entropy = -(total - xlogx[Unsigned(end - i)]) / scale
        distinct = x[i - 1] < x[i]
        candidates += distinct
        if distinct & (entropy < best):
            best = entropy
            cut = i
    if cut == NO_CUT:
        return NO_CUT
    counts[:] = 0
    for i in range(start, cut):
        counts[LEFT, labels[i]] += 1
    for i in range(cut, end):
        counts[RIGHT, labels[i]] += 1
    left, present_left = _entropy(counts, LEFT, cut - start, xlogx)
    right, present_right = _entropy(counts, RIGHT, end - cut, xlogx)
    delta = math.log2(3.0**present - 2) - (present * prior - present_left * left - present_right * right)
    cost = max(0.0, (math.log2(candidates) + delta) / n)
    return cut if prior - best > cost else NO_CUT


@inlined
def _entropy(counts: Ints, side: int, n: int, xlogx: Floats) -> tuple[float, int]:
    """One side's class entropy in bits, and its number of classes."""
    total = 0.0
    present = 0
    for c in range(counts.shape[1]):
        total -= xlogx[counts[side, c]]
        present += counts[side, c] > 0
    return (total + xlogx[n]) / (n * LN2), present


@kernel
def _spread_missing(table: Floats, labels: Ints) -> None:
    """Share the samples that have no value among the bins, in proportion to the bins' sizes."""
    rows, columns = _margins(table)
    missing = np.zeros(len(columns))
    for label in labels:
        missing[label] += 1
    seen = rows.sum()
    for v in range(len(rows)):
        for c in range(len(columns)):
            table[v, c] += rows[v] / seen * missing[c]


@kernel
def _margins(table: Floats) -> tuple[Floats, Floats]:
    rows = np.zeros(table.shape[0])
    columns = np.zeros(table.shape[1])
    for v in range(len(rows)):
        for c in range(len(columns)):
            rows[v] += table[v, c]
            columns[c] += table[v, c]
    return rows, columns


@kernel
def _score_table(table: Floats, scores: Floats) -> None:
    rows, columns = _margins(table)
    n = rows.sum()
    of_feature = _bits(rows, n)
    of_class = _bits(columns, n)
    gain = max(0.0, of_feature + of_class - _bits(table.ravel(), n))
    scores[INFO_GAIN] = gain
    scores[GAIN_RATIO] = gain / of_feature
    scores[SYMMETRICAL_UNCERTAINTY] = 2 * gain / (of_feature + of_class)
    for v in range(len(rows)):
        for c in range(len(columns)):
            expected = rows[v] * columns[c] / n
            if expected > 0:
                scores[CHI_SQUARED] += (table[v, c] - expected) ** 2 / expected
    scores[SIGNIFICANCE] = _association(table) + _association(table.T.copy()) / 2
    for m in range(FILTERS):
        if abs(scores[m]) < ROUNDING:
            scores[m] = 0


@kernel
def _bits(counts: Floats, n: float) -> float:
    total = 0.0
    for count in counts:
        if count > 0:
            total -= count / n * math.log2(count / n)
    return total


@kernel
def _association(table: Floats) -> float:
    """Ahmad and Dey's association as WEKA's add-on has it: with one empty row, and a truncated total."""
    rows, columns = _margins(table)
    n = 0.0
    for cell in table.ravel():
        n = np.floor(n + cell)
    total = _share(columns.sum(), n)
    for v in range(len(rows)):
        for c in range(len(columns)):
            given = _share(table[v, c], rows[v])
            otherwise = _share(columns[c] - table[v, c], n - rows[v])
            total += max(given, otherwise)
    return total / (len(rows) + 1) - 1


@inlined
def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
