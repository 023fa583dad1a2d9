"""The expected values are those of R's survival package and prop.test, on the same numbers."""

import numpy as np
import pandas as pd
import pytest

from fslib import Dataset
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.curves import calibration_groups
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.evaluation.scoring.risk_groups import hazard_ratio
from fslib.outcomes import records
from fslib.outcomes.survival.incidence import cumulative_incidence

NUMBERS = np.arange(1, 41)
TIME = NUMBERS * 37 % 53 + 1.0
Y = np.c_[TIME, NUMBERS * 7 % 10 < 7]
RISK = -TIME / 40 + np.sin(NUMBERS**2)
AGE = 50 + 10 * np.cos(NUMBERS) - TIME / 10


def assessed(run, data, predictions, called, **fields):
    fold = records.FoldPredictions(0, "", np.arange(len(called)), predictions, called)
    panel = run(data, validate=False).selection.panel
    return Assessment(HeldOutPredictions(data.samples, data.y, (fold,), None), data, panel, **fields)


def test_the_band_of_a_survival_curve_is_survfits():
    found = 1 - cumulative_incidence(Y).at(np.array([10, 30]))[[0, 2, 1]].ravel()
    assert found == pytest.approx([0.825, 0.45, 0.66765623, 0.29336026, 0.91246508, 0.59456392])


def test_hazard_ratios_in_a_separate_cohort_are_coxphs(run):
    high = np.median(RISK) < RISK
    data = Dataset.from_arrays(RISK[:, None], Y, task="survival")
    assessment = assessed(run, data, np.c_[RISK, RISK], high, clinical=pd.DataFrame({"age": AGE}))
    expected = [
        (RISK, False, [1.78251, 1.16211, 2.73412]),
        (RISK, True, [1.77210, 1.15108, 2.72817]),
        (high, False, [1.993491, 0.911563, 4.359552]),
    ]
    for score, adjusted, figures in expected:
        found = hazard_ratio(assessment, score, adjusted)
        assert [found.value, found.low, found.high] == pytest.approx(figures, rel=1e-3)
    assert hazard_ratio(assessment, -TIME) is None  # It orders the events perfectly.


def test_a_calibration_group_has_wilsons_interval(run):
    chances = np.linspace(0.1, 0.9, 45)
    data = Dataset.from_arrays(chances[:, None], np.arange(45) % 3 == 0)
    groups = calibration_groups(assessed(run, data, np.c_[1 - chances, chances], chances > 0.5))
    assert [groups.y[0], groups.low[0], groups.high[0]] == pytest.approx(
        [5 / 15, 0.151763, 0.582865], rel=1e-5
    )
