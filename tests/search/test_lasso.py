import numpy as np
import pytest
from sklearn.linear_model import lars_path, lasso_path

from fslib.evaluation.comparison import contender
from fslib.rank.columns import unit_columns
from fslib.search.paths.lasso import Lasso, follow_lasso

NOTHING_GIVEN = np.empty(0, int)


def lasso_order(X, Y, size, given):
    return Lasso(X, given, np.arange(X.shape[1])).order(Y, size, np.arange(len(X)))


def test_every_step_is_scikit_learns_even_where_a_column_leaves():
    leavings = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        Z = unit_columns(rng.normal(size=(30, 60)) + rng.normal(size=(30, 3)) @ rng.normal(size=(3, 60)))
        y = unit_columns(Z[:, :5].sum(axis=1, keepdims=True) + rng.normal(size=(30, 1)))[:, 0]
        penalties, _, weights = lars_path(Z, y, method="lasso", max_iter=19)
        walk = follow_lasso(Z, y, 20)
        np.testing.assert_allclose(walk.levels, 30 * penalties, atol=1e-9)
        np.testing.assert_allclose(walk.residuals, y - (Z @ weights).T, atol=1e-8)
        leavings += 20 - len(set(walk.columns))
    assert leavings > 10


def test_copies_constants_and_too_few_samples_only_shorten_the_order():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6, 20)).astype(np.float32)
    order = lasso_order(np.c_[X, -3 * X, np.ones(6, np.float32)], rng.normal(size=(6, 1)), 10, NOTHING_GIVEN)
    assert len({column % 20 for column in order}) == len(order) == 5
    assert 40 not in order
    assert lasso_order(X, np.ones((6, 1)), 3, NOTHING_GIVEN) == []


@pytest.mark.parametrize("seed", range(4))
def test_the_order_holds_what_coordinate_descent_holds_at_that_size(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(50, 80)) + rng.normal(size=(50, 1))
    y = X[:, :4].sum(axis=1) + rng.normal(size=50)
    weights = lasso_path(unit_columns(X), y - y.mean(), alphas=2000, eps=0.05, tol=1e-9)[1]
    first_of_six = np.flatnonzero(np.count_nonzero(weights, axis=0) == 6)[0]
    assert set(lasso_order(X, y[:, None], 6, NOTHING_GIVEN)) == set(np.flatnonzero(weights[:, first_of_six]))


def test_a_proxy_of_a_given_column_is_passed_over():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 10))
    X[:, 1] = X[:, 0] + 0.1 * X[:, 1]
    y = 3 * X[:, 0] + X[:, 2] + 0.3 * rng.normal(size=100)
    assert lasso_order(X, y[:, None], 1, np.array([0])) == [2]


@pytest.mark.parametrize("sizes", [(20, 20), (15, 15, 15), 40])
def test_compare_runs_the_lasso_on_all_genes_and_it_finds_the_planted_ones(table, run, sizes):
    data = table(sizes, effect=2.5)
    analysis = run(data, **contender("lasso", data.task))
    assert analysis.selection.retained == 30
    assert set(analysis.selection.columns) <= {0, 1, 2}
    assert analysis.estimate.low > data.kind.chance
