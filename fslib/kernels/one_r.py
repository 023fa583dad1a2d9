"""Holte's one-feature rule, equal to WEKA 3.6.14."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels import inlined, kernel

BUCKET = 6  # a bucket of numbers stays open until one class has this many rows in it


@kernel
def correct_rows(columns: Floats, order: Ints, levels: Ints, y: Ints, classes: int) -> Ints:
    """How many rows each feature's rule gets right. `order` sorts each row of `columns`, NaN last."""
    d, n = columns.shape
    correct = np.zeros(d, np.int64)
    bucket = np.zeros(classes, np.int64)
    equal_values = np.zeros(classes, np.int64)
    for j in range(d):
        for i in range(n):
            equal_values[y[order[j, i]]] += 1
            value = columns[j, order[j, i]]
            if i + 1 < n and (np.isnan(value) or value == columns[j, order[j, i + 1]]):
                continue
            leader = _majority(bucket)
            needs_own_bucket = levels[j] > 0 or np.isnan(value)
            if needs_own_bucket or (bucket[leader] >= BUCKET and leader != _majority(equal_values)):
                correct[j] += bucket[leader]
                bucket[:] = 0
            for c in range(classes):
                bucket[c] += equal_values[c]
                equal_values[c] = 0
        correct[j] += bucket[_majority(bucket)]
        bucket[:] = 0
    return correct


@inlined
def _majority(counts: Ints) -> int:
    best = 0
    for c in range(1, len(counts)):
        if counts[c] > counts[best]:
            best = c
    return best
