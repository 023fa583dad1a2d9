"""Rankers that hold a feature's likeness to better ones against it."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.rank.columns import as_numbers, explained, of_varying_features, scores_from_order, unit_columns

GREEDY_STEPS = 100
RELEVANT = 0.1  # DRB-FS keeps a feature from this correlation with the outcome
REDUNDANT = 0.8  # and drops one from this correlation with a stronger feature
BLOCK = 256


@of_varying_features
def mrmr(data: Dataset, seed: int) -> Floats:
    """Greedily maximise I(x; y) less the mean of I(x; s) over the chosen s (Peng, Long and Ding 2005).

    After 100 steps, the rest follow by the same criterion against those 100.
    """
    unit = unit_columns(as_numbers(data))
    merit = relevance = _information(explained(unit, data))
    redundancy = np.zeros(len(relevance))
    chosen: list[int] = []
    for _ in range(min(GREEDY_STEPS, len(relevance))):
        chosen.append(int(merit.round(12).argmax()))
        redundancy += _information((unit[:, chosen[-1]].copy() @ unit) ** 2)
        merit = relevance - redundancy / len(chosen)
        merit[chosen] = -np.inf
    rest = np.argsort(-merit.round(12), kind="stable")[: len(merit) - len(chosen)]
    return scores_from_order(np.concatenate([chosen, rest]))


def _information(squared_correlation: Floats) -> Floats:
    """The mutual information of two Gaussian variables, kept finite for identical ones."""
    return -np.log1p(-np.minimum(squared_correlation, 1 - 1e-12)) / 2


@of_varying_features
def drb_fs(data: Dataset, seed: int) -> Floats:
    """The correlation with the outcome, plus 1 for a feature that is relevant and repeats no stronger one."""
    unit = unit_columns(as_numbers(data))
    strength = np.sqrt(explained(unit, data))
    relevant = np.argsort(-strength.round(12), kind="stable")[: (strength >= RELEVANT).sum()]
    strength[relevant[_unrepeated(unit.T[relevant])]] += 1
    return strength


def _unrepeated(rows: Floats) -> Ints:
    """Go through unit-length rows in order, keeping each that is unlike all those already kept."""
    kept = np.empty(0, int)
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        alive = np.abs(block @ rows[kept].T).max(axis=1, initial=0) < REDUNDANT
        unlike = np.abs(block @ block.T) < REDUNDANT
        for i in range(len(block)):
            if alive[i]:
                alive[i + 1 :] &= unlike[i, i + 1 :]
        kept = np.concatenate([kept, start + np.flatnonzero(alive)])
    return kept
