from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fslib import InputError
from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.new_samples.prediction import predict
from fslib.search.problem import Candidate
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.training import train_panel
from fslib.selection.recipe import make_recipe
from fslib.serial import from_json, to_json


@pytest.fixture(scope="module")
def panel_of(run):
    return lambda data, **choices: run(data, validate=False, **choices).selection.panel


@pytest.fixture(scope="module")
def panel(table, panel_of):
    return panel_of(table(), model="logistic")


@pytest.fixture(scope="module")
def new(table):
    return table(seed=1)


def test_predictions_and_external_performance_equal_scikit_learns(table, panel, new):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(table().values[:, :3], table().y)
    expected, found = model.predict_proba(new.values[:, :3])[:, 1], predict(panel, new)
    assert found.table.columns.tolist()[:4] == ["sample", "prediction", "p_0", "p_1"]
    assert found.table["p_1"].to_numpy() == pytest.approx(expected, abs=1e-6)
    assert ((found.table["prediction"] == "1") == (expected >= panel.threshold)).all()
    assert found.cohort.performance.metrics["auc"].value == pytest.approx(roc_auc_score(new.y, expected))
    assert not found.warnings


def test_features_are_found_by_name_even_for_one_unlabelled_sample(panel, new):
    one = replace(new, outcome=None, classes=(), positive=None).take(np.array([25]))
    found = predict(panel, one.select(np.array([9, 2, 0, 1])))
    assert found.table["p_1"][0] == pytest.approx(predict(panel, new).table["p_1"][25])
    assert (found.cohort, found.warnings) == (None, ())


def test_missing_features_are_named(panel, new):
    with pytest.raises(InputError, match=r"lack 2 of the panel's 3 features: g000[02] and g000[02]"):
        predict(panel, new.select(np.array([1, 5, 6])))


def test_a_blank_feature_is_named_and_not_taken_for_another_scale(panel, new):
    values = new.values.copy()
    values[:, 0] = np.nan
    warnings = " ".join(predict(panel, replace(new, values=values)).warnings)
    assert "No sample has a value for g0000" in warnings
    assert "scale" not in warnings
    with pytest.raises(InputError, match="no values for the panel"):
        predict(panel, replace(new, values=values * np.nan))


def test_classes_are_matched_whatever_their_capitals(panel, new):
    shouted = replace(new, classes=("WELL", "ill"), positive="ill")
    found = predict(replace(panel, classes=("Well", "Ill")), shouted)
    assert not found.warnings
    assert found.cohort.performance.metrics["auc"] == predict(panel, new).cohort.performance.metrics["auc"]


def test_a_repeated_name_means_the_same_occurrence(table, panel_of):
    data = table(planted=1, effect=5).select(np.array([1, 0, 2]))
    data = replace(data, features=("a", "a", "b"))
    panel = panel_of(data, max_features=1)
    new = replace(data, values=data.values + 0.01).select(np.array([2, 0, 1]))
    assert predict(panel, new).cohort.performance.metrics["auc"].value > 0.95


def test_a_gap_takes_the_training_median_with_a_warning(table, panel, new):
    gapped, filled = new.values.copy(), new.values.copy()
    gapped[0, 1], filled[0, 1] = np.nan, np.median(table().values[:, 1])
    found = predict(panel, replace(new, values=gapped))
    pd.testing.assert_frame_equal(found.table, predict(panel, replace(new, values=filled)).table)
    assert "1 missing value in g0001" in found.warnings[0]


@pytest.mark.parametrize("rescale", [lambda x: x + 10, lambda x: x * 100, lambda x: x / 100])
def test_a_cohort_on_another_scale_gets_a_warning(panel, new, rescale):
    assert "very different scale" in predict(panel, replace(new, values=rescale(new.values))).warnings[0]


def test_a_cohort_of_only_controls_gets_its_specificity_and_no_warning(panel, new):
    found = predict(panel, new.take(np.arange(20)))
    metrics = found.cohort.performance.metrics
    assert "auc" not in metrics and not found.warnings
    assert metrics["specificity"].value == (found.table["prediction"] == "0").mean()


def test_a_class_unknown_to_the_panel_is_predicted_but_not_judged(table, panel):
    found = predict(panel, table((10, 10, 10)))
    assert (len(found.table), len(found.cohort.samples)) == (30, 20)
    assert "knows nothing of the class 2" in found.warnings[0]


def test_numbers_as_outcomes_for_a_panel_of_classes_get_a_warning(table, panel):
    found = predict(panel, table(30, effect=1))
    assert found.cohort is None
    assert "holds numbers" in found.warnings[0]


def test_a_numeric_panel_reports_external_r2(table, panel_of):
    new = table(30, seed=1)
    found = predict(panel_of(table(40)), new)
    assert found.table.columns.tolist()[:3] == ["sample", "prediction", "score"]
    assert found.cohort.performance.metrics["r2"].value == pytest.approx(
        r2_score(new.y, found.table["prediction"])
    )


def test_categories_are_matched_by_name_and_new_ones_are_reported(table, panel_of):
    data = table(
        genes=1, planted=0, values=np.repeat([[0.0], [1]], 20, axis=0), categories={0: ("no", "yes")}
    )
    panel, new = panel_of(data), replace(data, categories={0: ("yes", "maybe")})
    found = predict(panel, new)
    assert found.table["prediction"][0] == "1"
    assert "categories that training lacked" in found.warnings[0]
    with pytest.raises(InputError, match="g0000 held numbers in one file and text in the other"):
        predict(panel, replace(data, categories={}))


def test_covariates_are_required_by_name_and_others_are_ignored(table, panel_of, panel, new):
    covariates = pd.DataFrame({"age": np.arange(40.0) % 7, "sex": ["f", "m"] * 20})
    adjusted, both = panel_of(table(covariates=covariates)), replace(new, covariates=covariates)
    swapped = replace(new, covariates=covariates[["sex", "age"]])
    assert (adjusted.predict(swapped) == adjusted.predict(both)).all()
    assert (panel.predict(both) == panel.predict(new)).all()
    with pytest.raises(InputError, match="also needs age and sex"):
        predict(adjusted, new)


def test_counts_per_million_ignore_depth_but_need_the_whole_library(table, panel_of):
    counts = table(values=np.round(200 * 2 ** table().values))
    panel = panel_of(counts, preparation=Preparation("log_cpm"))
    assert panel.predict(replace(counts, values=7 * counts.values)) == pytest.approx(panel.predict(counts))
    extra = replace(counts, values=np.c_[counts.values, np.full(40, 1e6)], features=(*counts.features, "new"))
    assert panel.predict(extra) == pytest.approx(panel.predict(counts))
    with pytest.raises(InputError, match="need every gene's count"):
        predict(panel, counts.select(np.flatnonzero(np.isin(counts.features, panel.features))))


@pytest.mark.parametrize("model", [None, "svm", "lda", "xgboost", "knn", "forest", "c45"])
@pytest.mark.parametrize("sizes", [(15, 15), (10, 10, 10)])
def test_a_panel_predicts_the_same_after_a_round_trip_through_json(table, model, sizes):
    data, new = table(sizes), table(sizes, seed=1)
    recipe = make_recipe(data, model=model)
    panel = train_panel(recipe, data, [Candidate((2, 0, 1), recipe.model, 0.0)])
    assert from_json(to_json(panel), Panel).predict(new) == pytest.approx(panel.predict(new), abs=1e-12)
