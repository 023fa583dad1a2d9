"""A measure for several cohorts, which favours a feature whose effect is the same in each."""

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.rank.columns import as_numbers, unit_columns

LEAST_SAMPLES = 4  # for a correlation to have a standard error
LARGEST_CORRELATION = 0.999


def agreement(data: Dataset, seed: int) -> Floats:
    """The z statistic of a random-effects summary of the feature's correlation with the outcome.

    Among several classes it is that of the class that stands out most. Without cohorts or batches, all the
    samples are one cohort.
    """
    values = as_numbers(data)
    targets = data.kind.targets(data.truth, data.kind.outputs(data.truth))
    cohort = np.array(data.batches or ("",) * len(data.samples))
    members = [cohort == name for name in np.unique(cohort)]
    scores = np.zeros(len(data.features))
    for target in targets.T:
        telling = [rows for rows in members if rows.sum() >= LEAST_SAMPLES and np.ptp(target[rows]) > 0]
        if not telling:
            continue
        correlations = np.array(
            [unit_columns(target[rows, None])[:, 0] @ unit_columns(values[rows]) for rows in telling]
        )
        effects = np.arctanh(correlations.clip(-LARGEST_CORRELATION, LARGEST_CORRELATION))
        precisions = np.array([rows.sum() - 3.0 for rows in telling])
        scores = np.maximum(scores, np.abs(_pooled_z(effects, precisions)))
    return scores


def _pooled_z(effects: Floats, precisions: Floats) -> Floats:
    """DerSimonian and Laird's, from cohorts × features. Disagreement adds to every cohort's variance."""
    between = np.zeros(effects.shape[1])
    if len(effects) > 1:
        q = precisions @ (effects - np.average(effects, axis=0, weights=precisions)) ** 2
        between = np.maximum(q - (len(effects) - 1), 0) / (
            precisions.sum() - precisions @ precisions / precisions.sum()
        )
    weights = 1 / (1 / precisions[:, None] + between)
    return (weights * effects).sum(axis=0) / np.sqrt(weights.sum(axis=0))
