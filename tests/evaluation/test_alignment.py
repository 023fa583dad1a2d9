from dataclasses import replace

import numpy as np
import pytest

from fslib import Dataset, InputError
from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.analysis import analyse
from fslib.evaluation.new_samples.prediction import Adaptation, predict
from fslib.reading.cohorts.pooling import OwnCohort, pool_cohorts
from fslib.report.model import read_panel, write_panel
from fslib.selection.recipe import make_recipe, own_panel

PANEL = ["x0", "x1", "x2", "x3"]


def patients(seed, controls=40, cases=40, task="classification"):
    rng = np.random.default_rng(seed)
    sick = np.repeat([0, 1], [controls, cases])
    X = rng.normal(8, 1, (len(sick), 60))
    X[:, :4] += 2 * sick[:, None]
    score = X[:, :4].sum(axis=1) - 36
    outcomes = {
        "classification": sick,
        "regression": score + rng.normal(size=len(sick)),
        "survival": np.c_[rng.exponential(np.exp(-score / 4)), np.ones(len(sick))],
    }
    return Dataset.from_arrays(X, outcomes[task], task=task)


def elsewhere(data, seed=9):
    rng = np.random.default_rng(seed)
    return replace(data, values=data.values * rng.uniform(0.5, 1.5, 60) + rng.normal(0, 3, 60))


def trained(data):
    data = data.in_order()
    recipe = make_recipe(data, validate=False, **own_panel(PANEL))
    return read_panel(write_panel(analyse(recipe, data).selection.panel))


AS_COHORT = Adaptation("cohort")


def accuracy(found):
    return found.cohort.performance.metrics["accuracy"].value


@pytest.fixture(scope="module")
def panel():
    return trained(patients(0))


@pytest.fixture(scope="module")
def pooled_panel():
    cohorts = [OwnCohort(f"c{seed}", elsewhere(patients(seed), seed), Preparation()) for seed in (1, 2)]
    return trained(pool_cohorts(cohorts))


def test_a_cohort_on_another_scale_is_aligned_without_its_outcomes(panel):
    new = elsewhere(patients(1))
    found = predict(panel, new, AS_COHORT)
    assert accuracy(found) > 0.9
    assert "assumes a mix of patients like the training one" in " ".join(found.warnings)
    assert "helped to train" not in " ".join(found.warnings)
    assert found.table.equals(
        predict(panel, replace(new, outcome=None, classes=(), positive=None), AS_COHORT).table
    )
    assert predict(panel, new, AS_COHORT, labelled=new.take(np.arange(50))).table.equals(found.table)


@pytest.mark.parametrize(("controls", "cases"), [(40, 40), (0, 40), (0, 1)])
def test_samples_on_the_training_scale_are_left_alone_whatever_their_mix(panel, controls, cases):
    new = patients(1, controls, cases)
    found = predict(panel, new)
    assert not found.warnings
    assert found.table.equals(predict(replace(panel, scale=None), new).table)


def test_a_model_without_a_saved_scale_is_checked_by_its_ranges(panel):
    old = replace(panel, scale=None)
    new = elsewhere(patients(1))
    assert predict(old, new).is_withheld
    assert predict(old, new, Adaptation("cohort")).table.equals(predict(panel, new, AS_COHORT).table)


def test_one_patient_on_another_scale_is_marked_and_never_aligned(panel):
    one = elsewhere(patients(1, 0, 1))
    found = predict(panel, one)
    assert found.table["alignment"][0] == "scores only: scale in doubt"
    assert found.table["prediction"].isna().all()
    with pytest.raises(InputError, match="--reference-samples"):
        predict(panel, one, Adaptation("cohort"))


@pytest.mark.parametrize("which", ["panel", "pooled_panel"])
def test_known_controls_rescue_a_cohort_of_cases(which, request):
    panel = request.getfixturevalue(which)
    new = elsewhere(patients(3, 8, 60))
    assert "the alignment assumed" in " ".join(predict(panel, new, AS_COHORT).warnings)
    assert accuracy(predict(panel, new, AS_COHORT)) < 0.8
    found = predict(panel, new, Adaptation(reference_samples=new.samples[:8]))
    assert len(found.cohort.samples) == 60
    assert accuracy(found) > 0.85


def test_a_panel_of_aligned_cohorts_knows_each_of_their_scales_and_samples(pooled_panel):
    cases = elsewhere(patients(7, 0, 30), 2)
    found = predict(pooled_panel, cases)
    assert '"c2"' in found.scale
    assert accuracy(found) > 0.9
    assert predict(pooled_panel, cases.take(np.array([4]))).table["p_1"][0] == pytest.approx(
        found.table["p_1"][4]
    )
    assert "80 of the 80 samples helped" in predict(pooled_panel, elsewhere(patients(1), 1)).warnings[0]
    assert "could not be checked" in predict(pooled_panel, cases.select(np.arange(4))).warnings[-1]


def test_recalibration_gives_the_new_share_of_cases_and_keeps_the_external_estimate(panel):
    new = elsewhere(patients(3, 15, 60))
    found = predict(panel, new, Adaptation(recalibrate=True))
    assert found.table["p_1"].mean() == pytest.approx(0.8, abs=1e-3)
    assert np.mean(found.table["prediction"].astype(int) == new.y) > 0.9
    assert found.cohort.performance.metrics == predict(panel, new).cohort.performance.metrics  # only the AUC


def test_recalibration_moves_numbers_to_the_new_level():
    new = patients(1, task="regression")
    new = replace(new, outcome=new.y + 10)
    found = predict(trained(patients(0, task="regression")), new, Adaptation(recalibrate=True))
    assert np.abs(found.table["prediction"] - new.y).mean() < 1.2


def test_recalibration_gives_a_cohort_its_own_baseline_survival():
    panel = trained(patients(0, task="survival"))
    new = patients(1, 150, 150, task="survival")
    new = replace(new, outcome=new.y * [4, 1])
    survived = np.mean(new.y[:, 0] > panel.prognosis.horizon)
    assert predict(panel, new).table["survival"].mean() < survived - 0.15
    found = predict(panel, new, Adaptation(recalibrate=True))
    assert found.table["survival"].mean() == pytest.approx(survived, abs=0.03)
