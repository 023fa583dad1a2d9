import numpy as np
import pytest
from sklearn import metrics

from fslib.evaluation.scoring.curves import STEPS, precision_curve, roc_curve
from fslib.outcomes.records import FoldPredictions


def test_curves_with_tied_scores_are_scikit_learns():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=50)
    score = (0.3 * y + 0.7 * rng.random(50)).round(1)
    fold = FoldPredictions(0, "", np.arange(50), np.c_[1 - score, score], None)
    false_alarms, hits, _ = metrics.roc_curve(y, score)
    assert roc_curve(y, [fold]).y[1:] == pytest.approx(np.interp(STEPS, false_alarms, hits))
    precision, recall, _ = metrics.precision_recall_curve(y, score)
    assert precision_curve(y, [fold], 1).y == pytest.approx(np.interp(STEPS, recall[::-1], precision[::-1]))
