import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, lars_path_gram
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from fslib import PanelClassifier, score_subsets
from fslib.models.estimators.ridge_logistic import RidgeLogistic
from fslib.models.fast import Fold
from fslib.models.ridge_logistic import Scale, predict_nested
from fslib.search.paths.least_angle import LeastAngle
from fslib.search.paths.stable import choose_size

NONE = np.array([], int)


def entry_order(X, Y, size, given):
    return LeastAngle(X, given, np.arange(X.shape[1])).order(Y, size, np.arange(len(X)))


def planted(rows, genes, effects, seed=0):
    X, y = np.random.default_rng(seed).normal(size=(rows, genes)), np.arange(rows) % 2
    X[:, : len(effects)] += np.outer(y, effects)
    return X, y


def clipped(X):
    return StandardScaler().fit_transform(StandardScaler().fit_transform(X).clip(-2.5, 2.5))


def whitened_path(Z, y):
    inverse = np.linalg.inv(np.eye(len(Z)) + Z @ Z.T / (0.05 * (Z**2).sum()))
    gram, cross = Z.T @ inverse @ Z, Z.T @ inverse @ (y - y.mean())
    length = np.sqrt(gram.diagonal())
    gram = 0.4 * gram / np.outer(length, length) + 0.6 * np.eye(len(gram))
    return lars_path_gram(cross / length, gram, n_samples=len(Z), max_iter=10, method="lar")[1]


@pytest.mark.parametrize("shape", [(40, 1500), (30, 2500), (200, 30)])
def test_the_order_is_scikit_learns_least_angle_path_on_whitened_data(shape):
    X, y = planted(*shape, [1, 0.8, 0.6])
    X += np.random.default_rng(1).normal(size=(len(X), 1))
    assert entry_order(X, 1.0 * y[:, None], 10, NONE) == whitened_path(clipped(X), y)


def test_units_and_one_wild_value_do_not_change_the_first_genes():
    X, y = planted(80, 200, [2, 2, 2])
    X[0, 50] = 1e6
    assert sorted(entry_order(X * np.logspace(-8, 8, 200) + 3, 1.0 * y[:, None], 3, NONE)) == [0, 1, 2]


def test_constants_and_copies_never_enter():
    X, y = planted(30, 2, [2, 1])
    order = entry_order(np.c_[X, np.full(30, 0.1), -2 * X], 1.0 * y[:, None], 5, NONE)
    assert [column % 3 for column in order] == [0, 1]


def test_a_given_column_displaces_the_gene_that_repeats_it():
    X, y = planted(100, 20, [3, 1.5])
    X[:, 5] = X[:, 0] + 0.05 * X[:, 5]
    assert entry_order(X, 1.0 * y[:, None], 1, np.array([0])) == [1]


def test_a_rare_class_gets_a_gene_before_a_common_one_gets_many():
    y = np.repeat([0, 1, 2], [40, 40, 10])
    X = np.random.default_rng(0).normal(size=(90, 100))
    X[:, :10] += 3 * np.array([1, -1, 0])[y, None]
    X[:, 10] += 2.5 * (y == 2)
    assert 10 in entry_order(X, np.eye(3)[y], 3, NONE)


def test_a_limit_is_kept_unless_a_smaller_panel_is_clearly_better():
    wobble = np.tile([0.5, -0.5], 8)  # a standard error of 0.125
    for gain, capped, size in [(0.1, False, 1), (0.1, True, 2), (0.3, True, 1), (-0.1, False, 2)]:
        assert choose_size(np.array([1 - gain + wobble, np.ones(16)]), capped) == size


def test_without_a_limit_the_panel_is_about_as_large_as_the_signal():
    chosen = PanelClassifier().fit(*planted(200, 300, [1.2] * 4)).get_support(indices=True)
    assert chosen[:4].tolist() == [0, 1, 2, 3]
    assert len(chosen) <= 6


@pytest.mark.parametrize("classes", [2, 3])
def test_the_model_is_scikit_learns_logistic_regression_on_clipped_columns(classes):
    X, y = np.random.default_rng(0).standard_t(3, (60, 4)), np.arange(60) % classes
    X[:, 0] += y
    expected = LogisticRegression(C=1 / 4, tol=1e-10).fit(clipped(X), y).predict_proba(clipped(X))
    assert RidgeLogistic().fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("metric", ["auc", "accuracy"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_fast_scorer_answers_as_the_model_does(classes, metric):
    X, y = np.random.default_rng(0).standard_t(3, (60, 4)), np.arange(60) % classes
    X[:, 3], subsets = 1, [[0], [0, 1, 2], [2, 3]]
    fast, slow = (
        score_subsets(X, y, subsets, m, metric=metric) for m in ("cautious_logistic", RidgeLogistic())
    )
    assert fast == pytest.approx(slow)


def test_the_model_passes_scikit_learns_checks():
    check_estimator(RidgeLogistic(), on_skip=None)


def test_flattered_candidates_get_the_fewest_within_a_standard_error():
    losses = np.array(
        [[3.0, 3, 3, 3], [0.2, 2, 0.2, 2], [1, 1, 1, 1]]
    )  # size 2 is 0.1 worse, give or take 0.45
    assert choose_size(losses, capped=False) == 3
    assert choose_size(losses, capped=False, flattered=True) == 2


@pytest.mark.parametrize("shape", [(40, 1500), (30, 2500), (200, 30)], ids=["wide", "very wide", "tall"])
@pytest.mark.parametrize("seed", range(3))
def test_an_inner_folds_order_is_scikit_learns_path_on_its_rows_of_the_scaled_table(shape, seed):
    X, y = planted(*shape, [1, 0.8], seed)
    X += np.random.default_rng(1).normal(size=(len(X), 1))
    rows = np.arange(len(y))[6:]
    Z = StandardScaler().fit_transform(clipped(X)[rows]) if len(rows) > shape[1] else clipped(X)[rows]
    expected = whitened_path(Z - Z.mean(axis=0), y[rows])
    assert LeastAngle(X, NONE, np.arange(shape[1])).order(1.0 * y[rows, None], 10, rows) == expected


@pytest.mark.parametrize("genes", [20, 100, 2000])
def test_a_gene_that_varies_only_in_the_rows_left_out_never_enters(genes):
    X, y = planted(40, genes, [1, 0.8])
    X[8:, 2:12] = 3
    order = LeastAngle(X, np.array([15]), np.arange(genes)).order(1.0 * y[8:, None], 9, np.arange(8, 40))
    assert len(order) == 9
    assert not set(order) & {15, *range(2, 12)}


@pytest.mark.parametrize("genes", [7, 150, 3001])
def test_of_two_copies_the_earlier_enters(genes):
    X, y = planted(40, genes, [2, 1.5, 1])
    order = entry_order(np.c_[X, 3 * X[:, :3]], 1.0 * y[:, None], 6, NONE)
    assert 0 in order
    assert max(order) < genes


def test_each_size_fitted_from_the_one_before_is_that_size_fitted_alone():
    X, y = planted(300, 6, [9, 1, 0.5])  # the first gene all but separates the classes
    fold = Fold(X[:250], y[:250], X[250:], 2)
    widths = [1, 3, 6, 6]
    alone = [
        LogisticRegression(C=1 / width, tol=1e-12)
        .fit(design(fold.train, width, fold.train), fold.y)
        .predict_proba(design(fold.test, width, fold.train))
        for width in widths
    ]
    assert predict_nested(fold, np.array(widths)) == pytest.approx(np.array(alone), abs=1e-6)


def design(X, width, train):
    return Scale.learn(train).design(X)[:, :width]
