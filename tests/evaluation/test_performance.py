from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference

from fslib.evaluation.new_samples.prediction import predict
from fslib.evaluation.scoring import performance as module
from fslib.evaluation.scoring.performance import nogueira_stability, performance
from fslib.outcomes.intervals import (
    EXTERNAL,
    NESTED,
    auc_interval,
    count_interval,
    numeric_intervals,
    paired_difference,
    predictive_values,
)
from fslib.selection.panels.threshold import balanced_threshold, sensitive_threshold


def pooled(cohort, part):
    y = np.concatenate([cohort.y[fold.rows] for fold in cohort.folds])
    return y, np.concatenate([getattr(fold, part) for fold in cohort.folds])


def values(cohort):
    return {name: estimate.value for name, estimate in cohort.performance.metrics.items()}


def test_metrics_of_two_classes_equal_scikit_learns(table, run):
    cohort = run(table((30, 15), effect=1), repeats=2).nested
    y, called = pooled(cohort, "called")
    aucs = [reference.roc_auc_score(cohort.y[fold.rows], fold.predictions[:, 1]) for fold in cohort.folds]
    assert values(cohort) == pytest.approx(
        {
            "auc": np.mean(aucs),
            "accuracy": reference.accuracy_score(y, called),
            "balanced_accuracy": reference.balanced_accuracy_score(y, called),
            "sensitivity": reference.recall_score(y, called),
            "specificity": reference.recall_score(y, called, pos_label=0),
            "precision": reference.precision_score(y, called),
            "recall": reference.recall_score(y, called),
            "f1": reference.f1_score(y, called),
            "mcc": reference.matthews_corrcoef(y, called),
        }
    )
    assert cohort.performance.confusion == pytest.approx(reference.confusion_matrix(y, called) / 2)
    assert all(e.low < e.value < e.high for e in cohort.performance.metrics.values())


def test_metrics_of_several_classes_are_macro_averages(table, run):
    cohort = run(table((25, 15, 10), effect=1.5)).nested
    y, called = pooled(cohort, "called")
    aucs = [reference.roc_auc_score(cohort.y[f.rows], f.predictions, multi_class="ovr") for f in cohort.folds]
    assert values(cohort)["auc"] == pytest.approx(np.mean(aucs))
    assert values(cohort)["f1"] == pytest.approx(reference.f1_score(y, called, average="macro"))
    assert values(cohort)["balanced_accuracy"] == pytest.approx(reference.balanced_accuracy_score(y, called))


def test_metrics_of_a_numeric_outcome_equal_scikit_learns(table, run):
    cohort = run(table(40, effect=1)).nested
    y, predicted = pooled(cohort, "predictions")
    assert values(cohort) == pytest.approx(
        {
            "r2": reference.r2_score(y, predicted),
            "mae": reference.mean_absolute_error(y, predicted),
            "rmse": reference.root_mean_squared_error(y, predicted),
            "correlation": stats.pearsonr(y, predicted[:, 0]).statistic,
        }
    )


def test_sensitivity_is_of_the_class_named_positive(table, run):
    cohort = run(table((30, 15), effect=1, positive="0")).nested
    assert cohort.performance.classes == ("1", "0")
    assert values(cohort)["sensitivity"] == pytest.approx(cohort.performance.confusion[1, 1] / 30)
    assert values(cohort)["auc"] > 0.7


def test_a_perfect_auc_on_forty_samples_has_the_specified_interval():
    found = auc_interval(1.0, [(20, 20)], NESTED)
    assert (found.low, found.high) == pytest.approx((0.83, 1), abs=0.005)


def test_the_upper_limit_allows_for_what_the_final_panel_gains_from_more_samples():
    plain = auc_interval(0.8, [(50, 50)], replace(NESTED, auc_growth=1)).high
    assert auc_interval(0.8, [(50, 50)], NESTED).high == pytest.approx(
        stats.norm.cdf(1.3 * stats.norm.ppf(plain))
    )
    assert auc_interval(0.8, [(10**9, 10**9)], NESTED).high == pytest.approx(0.8, abs=1e-3)


def test_an_unwidened_count_interval_is_jeffreys():
    found = count_interval("sensitivity", np.array([[25.0, 5], [4, 16]]), np.array([30, 20]), EXTERNAL)
    assert [found.low, found.high] == pytest.approx(stats.beta.ppf([0.025, 0.975], 16.5, 4.5), abs=0.01)


@pytest.mark.parametrize("sizes", [(10, 10), 20])
def test_copies_within_a_group_do_not_narrow_an_interval(table, sizes):
    data, rng = table(sizes), np.random.default_rng(0)
    scores = rng.dirichlet([1, 1], 20) if data.classes else data.y[:, None] + rng.normal(size=(20, 1))

    def limits(rows):
        part = replace(data.take(rows), groups=tuple(map(str, rows)))
        called = scores[rows].argmax(axis=1) if data.classes else None
        fold = module.FoldPredictions(0, "", np.arange(len(rows)), scores[rows], called)
        return [
            x
            for e in performance(part, data.classes, [fold], NESTED).metrics.values()
            for x in (e.low, e.high)
        ]

    assert limits(np.arange(20).repeat(3)) == pytest.approx(limits(np.arange(20)))


def test_intervals_of_a_fixed_numeric_model_cover_its_true_errors():
    rng, covered = np.random.default_rng(0), []
    truth = {"r2": 0.75, "mae": 0.5 * np.sqrt(2 / np.pi), "rmse": 0.5, "correlation": 1 / np.sqrt(1.25)}
    for y, noise in rng.normal(size=(200, 2, 60)):
        found = numeric_intervals(y, (y + noise / 2)[None], np.arange(60), EXTERNAL)
        covered.append([e.low <= truth[e.metric] <= e.high for e in found])
    assert np.mean(covered, axis=0).min() >= 0.9


def test_a_paired_difference_has_nadeau_and_bengios_interval():
    found = paired_difference("auc", np.array([0.1, 0.2, 0.3]), 0.5)
    half = 4.303 * 0.1 * np.sqrt(1 / 3 + 0.5)
    assert (found.low, found.high) == pytest.approx((0.2 - half, 0.2 + half), abs=1e-3)


def test_predictive_values_follow_bayes_rule():
    # Of 1,000 people 100 are ill: 90 of them are found, and 180 of the 900 others are called too.
    assert predictive_values(0.9, 0.8, 0.1) == pytest.approx((90 / 270, 720 / 730))
    assert predictive_values(0, 1, 0.1) == pytest.approx((np.nan, 0.9), nan_ok=True)


def test_stability_equals_nogueiras_index_by_hand():
    # Frequencies 1, 2/3, 1/3 give variances 0, 1/3, 1/3, or 2/15 over 5 features. Chance gives 6/25.
    assert nogueira_stability([[0, 1], [0, 1], [0, 2]], 5) == pytest.approx(1 - (2 / 15) / (6 / 25))
    assert nogueira_stability([[3, 1], [1, 3]], 5) == 1
    assert nogueira_stability([[0], [1]], 2) == -1


def test_the_balanced_threshold_reaches_the_best_point_of_the_roc_curve():
    rng, case = np.random.default_rng(0), np.arange(50) < 15
    scores = (rng.random(50) + 0.3 * case).round(1) / 1.3
    called, (false, true, _) = scores >= balanced_threshold(scores, case), reference.roc_curve(case, scores)
    assert called[case].mean() - called[~case].mean() == pytest.approx((true - false).max())


def test_the_sensitive_threshold_is_reached_by_the_required_share_of_new_cases():
    scores, case = np.random.default_rng(0).random((2000, 29)), np.ones(29, bool)
    assert 1 - np.mean([sensitive_threshold(s, case, 0.9) for s in scores]) == pytest.approx(0.9, abs=0.005)


def test_a_required_sensitivity_holds_in_a_new_cohort_at_the_cost_of_specificity(table, run):
    data, new = table((60, 60), effect=0.8), table((500, 500), effect=0.8, seed=1)
    usual, sensitive = (
        values(predict(run(data, validate=False, sensitivity=wanted).selection.panel, new).cohort)
        for wanted in (None, 0.95)
    )
    assert sensitive["sensitivity"] > 0.9 > usual["sensitivity"]
    assert sensitive["specificity"] < usual["specificity"]


@pytest.mark.parametrize("sizes", [(70, 10), (60, 10, 10)])
def test_a_rare_class_is_still_called(table, run, sizes):
    confusion = run(table(sizes, effect=2.5)).nested.performance.confusion
    assert confusion[-1, -1] >= 7
