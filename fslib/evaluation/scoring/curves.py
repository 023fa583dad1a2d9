"""The curves of held-out class probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from fslib.arrays import Floats, Ints, Mask
from fslib.evaluation.scoring.assessment import Assessment
from fslib.outcomes.metrics import judged_classes
from fslib.outcomes.records import Folds, stacked

STEPS = np.linspace(0, 1, 501)
SAMPLES_PER_GROUP = 15


class ThresholdCurve(NamedTuple):
    x: Floats
    y: Floats
    low: Floats | None = None  # the 95% interval of y
    high: Floats | None = None


def roc_curve(y: Ints, folds: Folds, only: int | None = None) -> ThresholdCurve | None:
    """Averaged over classes and folds just as the AUC is, so that its area is the AUC.

    With `only`, it is the curve of that class against the rest.
    """
    curves = []
    weights = []
    for fold in folds:
        truth = y[fold.rows]
        judged = [c for c in judged_classes(truth, fold.predictions.shape[1]) if only in (None, c)]
        for c in judged:
            hits, false_alarms = _counts(truth == c, fold.predictions[:, c])
            curves.append(np.interp(STEPS, false_alarms / false_alarms[-1], hits / hits[-1]))
            weights.append(fold.weight / len(judged))
    if not curves:
        return None
    return ThresholdCurve(np.r_[0, STEPS], np.r_[0, np.average(curves, axis=0, weights=weights)])


def precision_curve(y: Ints, folds: Folds, c: int) -> ThresholdCurve:
    """Precision against recall for one class, with the folds pooled."""
    rows, predictions = stacked(folds)
    hits, false_alarms = _counts(y[rows] == c, predictions[:, c])
    precision = np.r_[1, hits[1:] / (hits + false_alarms)[1:]]
    return ThresholdCurve(STEPS, np.interp(STEPS, hits / max(hits[-1], 1), precision))


def _counts(case: Mask, scores: Floats) -> tuple[Floats, Floats]:
    """The cases and the controls that a falling threshold has passed: none, then at each distinct score."""
    place = np.unique(-scores, return_inverse=True)[1] + 1
    return np.bincount(place, case).cumsum(), np.bincount(place, ~case).cumsum()


def calibration_groups(assessment: Assessment) -> ThresholdCurve | None:
    """The observed share against the mean probability, in equal groups, with Wilson's intervals."""
    cohort = assessment.cohort
    forecasts = cohort.kind.forecasts(cohort.y, assessment.first_repeat)
    if forecasts is None:
        return None
    count = min(len(cohort.y), np.clip(len(cohort.y) // SAMPLES_PER_GROUP, 3, 10))
    groups = np.array_split(forecasts.probability.argsort(kind="stable"), count)
    predicted = np.array([forecasts.probability[rows].mean() for rows in groups])
    observed = np.array([forecasts.happened[rows].mean() for rows in groups])
    # A patient's samples count as one between them, so a group's size need not be whole.
    sizes = np.array([len(rows) for rows in groups]) * assessment.independent / len(cohort.y)
    imagined = ndtri(0.975) ** 2 / sizes
    centre = (observed + imagined / 2) / (1 + imagined)
    half = np.sqrt(imagined * observed * (1 - observed) + imagined**2 / 4) / (1 + imagined)
    return ThresholdCurve(
        predicted, observed, np.minimum(centre - half, observed), np.maximum(centre + half, observed)
    )
