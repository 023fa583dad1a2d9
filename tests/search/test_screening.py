"""Screening saves time, and must never change which columns enter."""

import numpy as np
import pytest

from fslib.search.paths import screening
from fslib.search.paths.damping import damped
from fslib.search.paths.lasso import lasso_order
from fslib.search.paths.least_angle import entry_order

NONE = np.array([], int)


def with_factors(rng, samples, genes):
    factors = rng.normal(size=(samples, 4)) @ rng.normal(size=(4, genes))
    return rng.standard_t(4, (samples, genes)) + rng.uniform(0, 2) * factors


@pytest.mark.parametrize("order", [entry_order, lasso_order])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_a_shortlist_that_is_far_too_short_still_gives_the_whole_tables_order(
    order, classes, seed, monkeypatch
):
    X = with_factors(np.random.default_rng(seed), 24, 1600)
    Y = np.eye(classes)[np.arange(24) % classes]
    monkeypatch.setattr(screening, "SHORTLIST", 1600)
    expected = order(X, Y, 12, NONE)
    monkeypatch.setattr(screening, "SHORTLIST", 1)
    assert order(X, Y, 12, NONE) == expected


@pytest.mark.parametrize("shape", [(20, 100), (100, 20)], ids=["wide", "tall"])
def test_damping_gives_the_mixed_models_inner_products_and_lengths(shape):
    rng = np.random.default_rng(0)
    Z = with_factors(rng, *shape)
    Z /= np.linalg.norm(Z, axis=0)
    Y = rng.normal(size=(len(Z), 2))
    inverse = np.linalg.inv(np.eye(len(Z)) + Z @ Z.T / (0.05 * shape[1]))
    table, targets = damped(Z.astype(np.float32), Y.astype(np.float32), 0.05)
    whitened = table.values
    np.testing.assert_allclose(whitened.T @ whitened, Z.T @ inverse @ Z, atol=1e-5)
    np.testing.assert_allclose(targets.T @ whitened, Y.T @ inverse @ Z, atol=1e-5)
    np.testing.assert_allclose(table.lengths, np.linalg.norm(whitened, axis=0), atol=1e-5)
