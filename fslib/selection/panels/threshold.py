"""The probability from which a sample is called positive."""

import numpy as np

from fslib.arrays import Floats, Mask


def balanced_threshold(scores: Floats, case: Mask) -> float:
    """The cut with the best sensitivity plus specificity; of equal ones, the nearest to the cases' share."""
    levels = np.unique(scores)
    cuts = np.append((levels[:-1] + levels[1:]) / 2, case.mean())
    youden = _share_below(cuts, scores[~case]) - _share_below(cuts, scores[case])
    best = cuts[youden >= youden.max() - 1e-12]
    return float(best[np.abs(best - case.mean()).argmin()])


def _share_below(cuts: Floats, scores: Floats) -> Floats:
    return np.searchsorted(np.sort(scores), cuts) / len(scores)


def sensitive_threshold(scores: Floats, case: Mask, sensitivity: float) -> float:
    """The highest case's score that a new case reaches with the required probability, or else the lowest.

    A new case falls below the k-th lowest of n with probability k / (n + 1).
    """
    k = int((1 - sensitivity) * (case.sum() + 1) + 1e-9)
    return float(np.sort(scores[case])[np.clip(k, 1, case.sum()) - 1])
