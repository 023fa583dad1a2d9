import numpy as np
import pytest
from sklearn.linear_model import lasso_path

from fslib.evaluation.comparison import contender
from fslib.rank.columns import unit_columns
from fslib.search.paths.lasso import lasso_order

NOTHING_GIVEN = np.empty(0, int)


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
