from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fslib.dataset.dataset import Dataset
from fslib.models.splitter import inner_splits
from fslib.selection.curve import Curve, compute_curve, curve_sizes
from fslib.selection.recipe import make_recipe


def curve_of(data, overlays=False, **choices):
    return compute_curve(make_recipe(data, ranker="f_statistic", **choices), data, overlays=overlays)


def test_sizes_fall_in_steps_of_five_percent_and_never_reach_zero():
    sizes, percents = curve_sizes(8)
    assert percents.tolist() == list(range(100, 0, -5))
    assert sizes.tolist() == [8, 7, 7, 6, 6, 6, 5, 5, 4, 4, 4, 3, 3, 2, 2, 2, 1, 1, 1, 1]


def test_on_wide_data_sizes_go_on_down_to_one_gene():
    assert curve_sizes(2000)[0][18:].tolist() == [200, 100, 70, 50, 30, 20, 15, 10, 7, 5, 3, 2, 1]


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "auc"])
def test_the_curve_equals_a_scikit_learn_loop(table, metric):
    data = table((24, 16), 6, effect=0.8)
    models = {
        "naive_bayes": GaussianNB(),
        "knn": KNeighborsClassifier(),
        "logistic": LogisticRegression(tol=1e-9),
    }
    curve = curve_of(data, curve_metric=metric, curve_models=tuple(models), curve_folds=4)
    folds, scoring = inner_splits(data, 4, 0), metric.replace("auc", "roc_auc")
    for m, model in enumerate(models.values()):
        for place in (0, 10, 19):
            steps = make_pipeline(SelectKBest(f_classif, k=curve.sizes[place]), StandardScaler(), model)
            expected = cross_val_score(steps, data.values, data.y, cv=folds, scoring=scoring)
            assert curve.scores[:, m, place] == pytest.approx(expected)


def test_the_curve_of_a_numeric_outcome_equals_a_scikit_learn_loop(table):
    data = table(40, 20, effect=0.5)
    curve, folds = curve_of(data, curve_models=("ridge",), curve_folds=4), inner_splits(data, 4, 0)
    steps = make_pipeline(SelectKBest(f_regression, k=5), StandardScaler(), Ridge())
    losses = cross_val_score(steps, data.values, data.y, cv=folds, scoring="neg_mean_squared_error")
    assert curve.scores[:, 0, 15] == pytest.approx(1 + losses / data.y.var())


def test_noise_is_at_chance_when_ranked_inside_the_folds_but_not_when_ranked_once(table):
    curve = curve_of(table((30, 30), 2000, planted=0), overlays=True, curve_models=("naive_bayes",))
    assert curve.average.mean() == pytest.approx(0.5, abs=0.12)
    assert curve.ranked_once.max() > 0.95
    assert curve.training.max() == 1


@pytest.mark.parametrize(("sizes", "expected"), [([100, 50, 20, 5], 5), ([1000, 50, 20, 5], 20)])
def test_the_suggestion_is_within_a_point_of_all_features_or_on_wide_data_an_error_of_the_best(
    sizes, expected
):
    scores = np.array([[[0.7, 0.85, 0.86, 0.695]], [[0.7, 0.95, 0.86, 0.695]]])  # the best is 0.90 ± 0.05
    assert Curve("accuracy", ("knn",), np.array(sizes), np.array(sizes), scores, 0.5).suggested == expected


def test_the_table_has_each_model_and_their_average_despite_constants_categories_and_gaps(table):
    values = table(genes=10).values.copy()
    values[:, 7], values[:, 8], values[::7, 0] = 1, np.arange(40) % 3, np.nan
    data = replace(table(genes=10), values=values, categories={8: ("a", "b", "c")})
    scores = curve_of(data).table().pivot(index="percent", columns="model", values="score")
    assert scores.shape == (20, 6)
    assert scores.pop("average").to_numpy() == pytest.approx(scores.mean(axis=1).to_numpy())
    assert scores.min(axis=None) > 0.6


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("decimals", [0, 6])
def test_a_plain_table_sorted_once_has_the_curve_of_one_encoded_in_each_fold(monkeypatch, classes, decimals):
    rng = np.random.default_rng(classes)
    y = np.arange(45) % classes if classes else rng.normal(size=45)
    X = (rng.normal(size=(45, 150)) + y[:, None] / 4).round(decimals)
    data = Dataset.from_arrays(X, y, task="classification" if classes else "regression").in_order()
    plain = curve_of(data, overlays=True)
    monkeypatch.setattr("fslib.selection.curve._is_plain", lambda data: False)
    encoded = curve_of(data, overlays=True)
    for name in ("scores", "ranked_once", "training"):
        np.testing.assert_allclose(getattr(plain, name), getattr(encoded, name), atol=1e-9)
