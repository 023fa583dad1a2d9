import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import brier_score_loss, roc_auc_score

from fslib.evaluation.baselines import RIDGE_PENALTIES, validate_baselines
from fslib.evaluation.comparison import compare
from fslib.evaluation.scoring.paired import paired_gain
from fslib.evaluation.validation import outer_folds
from fslib.outcomes import records
from fslib.outcomes.calibration import at_prevalence, calibrate_probabilities, decision_curve
from fslib.progress import SILENT
from fslib.report.files.exports import exports
from fslib.report.result import Result


def test_the_best_single_feature_is_chosen_and_scored_in_each_of_the_panels_folds(table, run):
    data = table(effect=0.8)
    analysis = run(data)
    scores = []
    for outer in outer_folds(analysis.recipe, data):
        train, test = outer.split
        r = np.corrcoef(data.y[train], data.values[train].T)[0, 1:]
        best = np.abs(r).argmax()
        scores.append(roc_auc_score(data.y[test], np.sign(r[best]) * data.values[test, best]))
    single = analysis.baselines[0]
    assert single.estimate.value == pytest.approx(np.mean(scores), abs=0.01)
    assert single.difference.value == pytest.approx(analysis.estimate.value - single.estimate.value)


@pytest.mark.parametrize("genes", [8, 50, 400])
def test_ridge_on_all_features_is_scikit_learns_with_its_own_choice_of_penalty(table, run, genes):
    data = table((20, 20), genes=genes, planted=8, effect=0.8)
    data = replace(data, values=np.tanh(data.values - data.values.mean()))  # so that nothing is clipped
    analysis = run(data)
    split = outer_folds(analysis.recipe, data)[0].split
    ours = validate_baselines(analysis.recipe, data, split, analysis.nested.folds[0], SILENT)["all_features"]
    train = data.values[split.train]
    X = (data.values - train.mean(axis=0)) / train.std(axis=0)
    peer = RidgeCV(RIDGE_PENALTIES * max(train.shape)).fit(X[split.train], np.eye(2)[data.y[split.train]])
    assert ours.predictions == pytest.approx(peer.predict(X[split.test]), abs=1e-3)


def test_no_baseline_finds_a_signal_in_noise(table, run):
    analysis = run(table((30, 30), genes=500, planted=0))
    assert all(baseline.estimate.low < 0.5 for baseline in analysis.baselines)


def test_a_diffuse_signal_favours_ridge_on_all_features(table, run):
    ridge = run(table((40, 40), genes=200, planted=200, effect=0.45)).baselines[2]
    assert ridge.estimate.value > 0.97 and ridge.difference.value < -0.1


def test_the_file_has_each_baseline_and_the_clinical_row_is_the_verdicts(table, run):
    age = np.random.default_rng(1).normal(size=60) + np.repeat([0, 0.5], 30)
    data = table((30, 30), covariates=pd.DataFrame({"age": age}))
    analysis = run(data)
    rows = pd.read_csv(io.BytesIO(exports(Result(analysis, data))["baselines.csv"]()), index_col="baseline")
    assert rows.index.tolist() == ["clinical", "best_single", "lasso", "all_features"]
    assert rows.loc["clinical", "difference_low"] == pytest.approx(analysis.added_by_features.low)
    assert analysis.added_by_features.low > 0
    assert (rows["low"] + rows["difference_high"] <= 1 + 1e-9).all()


def test_the_paired_standard_error_of_one_test_set_is_delongs(table):
    data = table((150, 150), effect=0.7)
    rows = np.arange(300)
    folds = []
    placements = []
    for score in (data.values[:, :2].sum(axis=1), data.values[:, 0]):
        predictions = np.column_stack([1 - expit(score), expit(score)])
        folds.append([records.FoldPredictions(0, "all", rows, predictions, predictions.argmax(axis=1))])
        placements.append(score[150:, None] > score[:150])
    gap = placements[0] * 1.0 - placements[1]
    delong = np.sqrt(gap.mean(axis=0).var() / 150 + gap.mean(axis=1).var() / 150)
    gain = paired_gain(data, *folds)
    assert gain.value == pytest.approx(gap.mean())
    assert gain.value - gain.low == pytest.approx(0.9 * 1.97 * delong, rel=0.15)
    replicated = paired_gain(replace(data, groups=tuple(f"p{i // 30}" for i in rows)), *folds)
    assert replicated.low < gain.low


def test_calibration_is_the_logistic_line_and_the_brier_score():
    rng = np.random.default_rng(0)
    stated = expit(rng.normal(0, 2, 3000))
    happened = rng.random(3000) < expit(0.5 * logit(stated))
    found = calibrate_probabilities(records.Forecasts(stated, happened, np.ones(3000)), 3000)
    line = LogisticRegression(C=1e9).fit(logit(stated)[:, None], happened)
    assert found.slope.value == pytest.approx(line.coef_[0, 0], abs=0.005)
    assert found.slope.low < 0.5 < found.slope.high
    assert found.brier == pytest.approx(brier_score_loss(happened, stated))


def test_net_benefit_is_the_sum_by_hand_at_either_prevalence():
    happened = np.array([True, True, False, False])
    forecasts = records.Forecasts(np.array([0.9, 0.1, 0.8, 0.1]), happened, np.ones(4))
    at_a_fifth = 19
    curve = decision_curve(forecasts)
    assert curve.panel[at_a_fifth] == pytest.approx(1 / 4 - 1 / 4 * 0.25)
    assert curve.everyone[at_a_fifth] == pytest.approx(0.5 - 0.5 * 0.25)
    # At a prevalence of 0.1 the odds fall ninefold, so 0.9 becomes 0.5 and 0.8 becomes 0.31.
    rare = decision_curve(at_prevalence(forecasts, 0.1))
    assert rare.panel[at_a_fifth] == pytest.approx(0.05 - 0.45 * 0.25)
    assert rare.panel[39] == pytest.approx(0.05)


def test_across_unequal_batches_two_methods_differ_by_the_difference_of_their_estimates(table, run):
    data = table((30, 30), effect=0.8, batches=tuple("aaaaaaabbbbbbcc" * 4))
    analyses = {size: run(data, max_features=int(size)) for size in "13"}
    best, other = compare(analyses, data).table.itertuples()
    assert other.difference == pytest.approx(other.estimate - best.estimate)


@pytest.mark.parametrize("lists", [{"never": ("g0000",)}, {"only": tuple(f"g{j:04}" for j in range(1, 30))}])
def test_no_baseline_uses_a_feature_that_the_user_kept_out(table, run, lists):
    data = table((30, 30), planted=1, effect=4)
    assert min(baseline.estimate.value for baseline in run(data).baselines) > 0.9
    assert max(baseline.estimate.value for baseline in run(data, **lists).baselines) < 0.7


def test_one_far_value_does_not_sink_a_baseline(table, run):
    data = table(60, planted=10, effect=1)
    values = data.values.copy()
    values[7, 3] = 500
    clean, spoilt = (run(one).baselines for one in (data, replace(data, values=values)))
    for before, after in zip(clean, spoilt, strict=True):
        assert after.estimate.value == pytest.approx(before.estimate.value, abs=0.1)
