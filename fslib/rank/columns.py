"""The forms in which measures take their features, and give an order back as scores."""

from collections.abc import Callable
from functools import wraps

import numpy as np
from scipy.linalg import orth

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.encoder import fill_values

Measure = Callable[[Dataset, int], Floats]


def varying(data: Dataset) -> Mask:
    return np.fmax.reduce(data.values) > np.fmin.reduce(data.values)


def of_varying_features(measure: Measure) -> Measure:
    """Hide constant and empty features from a measure. They score 0."""

    @wraps(measure)
    def scored(data: Dataset, seed: int) -> Floats:
        varies = varying(data)
        scores = np.zeros(len(varies))
        if varies.any():
            scores[varies] = measure(data if varies.all() else data.select(np.flatnonzero(varies)), seed)
        return scores

    return scored


def levels_of(data: Dataset) -> Ints:
    """Each feature's number of categories, or 0 if it is numeric."""
    levels = np.zeros(len(data.features), np.int64)
    levels[list(data.categories)] = [len(names) for names in data.categories.values()]
    return levels


def class_codes(data: Dataset) -> Ints:
    """The classes numbered from 0, without those that are declared but have no samples."""
    return np.unique(data.y, return_inverse=True)[1].astype(np.int64)


def filled(data: Dataset) -> Floats:
    """A copy of the values in which a gap takes the median, or the commonest category."""
    gaps = np.isnan(data.values)
    return np.where(gaps, fill_values(data), data.values) if gaps.any() else data.values.copy()


def as_numbers(data: Dataset) -> Floats:
    """The filled values, a categorical feature becoming the indicator that follows the outcome best."""
    values = filled(data)
    for j in data.categories:
        indicators = (values[:, [j]] == np.unique(values[:, j])).astype(float)
        values[:, j] = indicators[:, explained(unit_columns(indicators), data).round(12).argmax()]
    return values


def unit_columns(values: Floats) -> Floats:
    """Centred and of length 1, so that the product of two columns is their correlation."""
    centred = values - values.mean(axis=0)
    length = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    centred /= np.where(length > 0, length, 1)
    return centred


def explained(unit: Floats, data: Dataset) -> Floats:
    """The share of each column's variance that the outcome explains: r², or η² for several classes."""
    targets = data.kind.targets(data.truth, data.kind.outputs(data.truth))
    basis = orth(targets - targets.mean(axis=0), 1e-9)
    return np.minimum(((basis.T @ unit) ** 2).sum(axis=0), 1)


def scores_from_order(order: Ints) -> Floats:
    """1 for the first feature, falling in equal steps to 1/d for the last."""
    scores = np.empty(len(order))
    scores[order] = np.arange(len(order), 0, -1) / len(order)
    return scores
