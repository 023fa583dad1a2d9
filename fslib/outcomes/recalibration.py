"""The level and the slopes at which scores fit known outcomes.

A slope is drawn towards 1, since a few samples cannot estimate it. It stays positive, so that the order of
the samples is kept.
"""

from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.outcomes.kind import Kind
from fslib.outcomes.records import FoldPredictions

LEAST_SLOPE = 0.05
FEW_SAMPLES_DEVIATION = 1.0  # of the slope beforehand, when a finished panel is corrected in a new cohort
MOST_STEPS = 100
LONGEST_STEP = 1.0  # of a slope, since Newton's full step can overshoot


class Line(NamedTuple):
    slopes: Floats  # one for each part of the scores
    levels: Floats  # one for each score, or none for an outcome without a level

    def apply(self, parts: Floats) -> Floats:
        return parts @ self.slopes + (self.levels if len(self.levels) else 0)


def recalibrated_scores(kind: Kind, tested: FoldPredictions, rows: Ints, y: np.ndarray) -> Floats:
    """Every sample's `Kind.linear_scores`, corrected by the known outcomes `y` of those in `rows`."""
    scores = kind.linear_scores(tested.predictions)
    parts = (scores - scores[rows].mean(axis=0))[:, :, None]
    return fit_line(kind, y, parts[rows], FEW_SAMPLES_DEVIATION).apply(parts)


def fit_line(kind: Kind, y: np.ndarray, parts: Floats, deviation: float) -> Line:
    """The most probable line, if each slope is 1 beforehand with this standard deviation.

    `parts` is samples × scores × parts, on the scale of `Kind.linear_scores`.
    """
    samples, scores, count = parts.shape
    levels = np.tile(np.eye(scores), (samples, 1, 1))[:, :, : scores * kind.has_level]
    terms = np.concatenate([parts, levels], axis=2)
    is_slope = np.arange(terms.shape[2]) < count
    precision = is_slope / deviation**2
    is_held = np.zeros(len(is_slope), bool)
    while True:
        found = _most_probable(kind, y, terms, is_slope, precision, is_held)
        too_low = is_slope & (found < LEAST_SLOPE)
        if not too_low.any():
            return Line(found[:count], found[count:])
        is_held |= too_low


def _most_probable(
    kind: Kind, y: np.ndarray, terms: Floats, is_slope: Mask, precision: Floats, is_held: Mask
) -> Floats:
    """The most probable weights, by Newton's method, from flat scores."""
    found = np.where(is_held, LEAST_SLOPE, 0.0)
    free = np.flatnonzero(~is_held)
    for _ in range(MOST_STEPS):
        gradient, information = kind.moments(y, terms, terms @ found)
        gradient = (gradient - precision * (found - 1))[free]
        step = np.linalg.solve((information + np.diag(precision))[np.ix_(free, free)], gradient)
        found[free] += step / max(1, np.abs(step[is_slope[free]]).max(initial=0) / LONGEST_STEP)
        if step @ gradient < 1e-10:
            break
    return found
