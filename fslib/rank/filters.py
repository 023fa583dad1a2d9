"""Measures that look at one feature at a time."""

from collections.abc import Iterator

import numpy as np

from fslib.arrays import Floats
from fslib.catalogue import DEFAULT_MEASURES
from fslib.dataset.dataset import Dataset
from fslib.kernels.filters import five_filters, sorting_keys
from fslib.kernels.sums import centred_sums

MOST_SAMPLES_IN_KEYS = 4000  # more leave too few bits for the value
LARGEST_F = 1e12  # stands for the infinite F of a feature that does not vary within any class


def discretised(data: Dataset, seed: int) -> dict[str, Floats]:
    """The five uEFS filters, from one MDL discretisation."""
    levels = np.zeros(len(data.features), np.int64)
    levels[list(data.categories)] = [len(names) for names in data.categories.values()]
    scores = np.empty((len(levels), 5))
    y = data.y.astype(np.int64)
    values = np.require(data.values, float, "C")
    for block in _blocks(data):
        if len(y) > MOST_SAMPLES_IN_KEYS:
            keys, bits = values[:, block].T.argsort().astype(np.int32, order="C"), 31
        else:
            keys, bits = np.empty((len(levels[block]), len(y)), np.int32), len(y).bit_length()
            sorting_keys(values, block.start, bits, keys)
            keys.sort()
        scores[block] = five_filters(values, block.start, bits, keys, levels[block], y, len(data.classes))
    return dict(zip(DEFAULT_MEASURES["classification"], scores.T, strict=True))


def f_statistic(data: Dataset, seed: int = 0) -> Floats:
    """One-way ANOVA's F, or a straight line's for a numeric outcome, over the values that are present.

    A constant feature scores 0, and a categorical one takes the best of its categories' indicators.
    """
    scores = _f_without_gaps(data)
    with_gaps = np.flatnonzero(np.isnan(scores))
    width = _block_width(data)
    for start in range(0, len(with_gaps), width):
        columns = with_gaps[start : start + width]
        scores[columns] = _f(data.values.take(columns, axis=1), data)
    for j, names in data.categories.items():
        column = data.values[:, [j]]
        scores[j] = _f(np.where(np.isnan(column), np.nan, column == np.arange(len(names))), data).max(
            initial=0
        )
    return scores


def correlation(data: Dataset, seed: int) -> Floats:
    """Pearson's r with a numeric outcome, without its sign."""
    f = f_statistic(data)
    seen = (~np.isnan(data.values)).sum(axis=0)
    return np.sqrt(f / (f + np.maximum(seen - 2, 1)))


def _f_without_gaps(data: Dataset) -> Floats:
    """NaN for a feature that has one."""
    if data.classes:
        weights = (data.y[:, None] == np.unique(data.y)).astype(float)
        terms = weights.shape[1] - 1
    else:
        weights = (data.y - data.y.mean())[:, None]
        terms = 1
    total, products = centred_sums(np.require(data.values, float, "C"), weights)
    with np.errstate(divide="ignore", invalid="ignore"):
        explained = (products**2 / (weights**2).sum(axis=0)[:, None]).sum(axis=0)
    return np.where(np.isnan(total), np.nan, _ratio(explained, total, terms, len(weights)))


def _f(values: Floats, data: Dataset) -> Floats:
    present = ~np.isnan(values)
    seen = present.astype(float)
    n = seen.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        # Shifting by the minimum first makes a constant feature exactly 0.
        x = np.where(present, values - np.fmin.reduce(values), 0)
        x -= seen * (x.sum(axis=0) / n)
        total = np.einsum("ij,ij->j", x, x)
        if data.classes:
            member = (np.arange(len(data.classes))[:, None] == data.y).astype(float)
            sizes = member @ seen
            explained = ((member @ x) ** 2 / np.maximum(sizes, 1)).sum(axis=0)
            terms = (sizes > 0).sum(axis=0) - 1
        else:
            y = data.y - data.y.mean()
            explained = (y @ x) ** 2 / (y**2 @ seen - (y @ seen) ** 2 / n)
            terms = np.ones_like(n)
    return _ratio(explained, total, terms, n)


def _ratio(explained: Floats, total: Floats, terms: Floats | int, n: Floats | int) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        f = explained / terms / (np.maximum(total - explained, 0) / (n - terms - 1))
    return np.where((terms > 0) & (n > terms + 1) & (f > 0), np.minimum(f, LARGEST_F), 0)


def _blocks(data: Dataset) -> Iterator[slice]:
    width = _block_width(data)
    return (slice(start, start + width) for start in range(0, len(data.features), width))


def _block_width(data: Dataset) -> int:
    """Few enough features to stay in the processor's cache."""
    return max(16, 30_000 // len(data.samples))
