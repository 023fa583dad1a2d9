"""The curves of held-out class probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn import metrics

from fslib.arrays import Floats, Ints
from fslib.evaluation.scoring.assessment import Assessment
from fslib.outcomes.metrics import judged_classes
from fslib.outcomes.records import FoldPredictions

STEPS = np.linspace(0, 1, 501)
SAMPLES_PER_GROUP = 15


class Curve(NamedTuple):
    x: Floats
    y: Floats
    low: Floats | None = None  # the 95% interval of y
    high: Floats | None = None


def roc_curve(y: Ints, folds: Sequence[FoldPredictions], only: int | None = None) -> Curve | None:
    """Averaged over classes and folds just as the AUC is, so that its area is the AUC.

    With `only`, it is the curve of that class against the rest.
    """
    curves = []
    weights = []
    for fold in folds:
        truth = y[fold.rows]
        judged = [c for c in judged_classes(truth, fold.predictions.shape[1]) if only in (None, c)]
        for c in judged:
            false_alarms, hits, _ = metrics.roc_curve(truth == c, fold.predictions[:, c])
            curves.append(np.interp(STEPS, false_alarms, hits))
            weights.append(fold.weight / len(judged))
    if not curves:
        return None
    return Curve(np.r_[0, STEPS], np.r_[0, np.average(curves, axis=0, weights=weights)])


def precision_curve(y: Ints, folds: Sequence[FoldPredictions], c: int) -> Curve:
    """Precision against recall for one class, with the folds pooled."""
    case = np.concatenate([y[fold.rows] for fold in folds]) == c
    scores = np.concatenate([fold.predictions[:, c] for fold in folds])
    precision, recall, _ = metrics.precision_recall_curve(case, scores)
    return Curve(STEPS, np.interp(STEPS, recall[::-1], precision[::-1]))


def calibration_groups(assessment: Assessment) -> Curve | None:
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
    imagined = stats.norm.ppf(0.975) ** 2 / sizes
    centre = (observed + imagined / 2) / (1 + imagined)
    half = np.sqrt(imagined * observed * (1 - observed) + imagined**2 / 4) / (1 + imagined)
    return Curve(
        predicted, observed, np.minimum(centre - half, observed), np.maximum(centre + half, observed)
    )
