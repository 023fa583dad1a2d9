"""Screening saves time, and must never change which columns enter."""

import numpy as np
import pytest

from fslib.search.paths import screening
from fslib.search.paths.damping import Damping
from fslib.search.paths.lasso import Lasso
from fslib.search.paths.least_angle import LeastAngle


def with_factors(rng, samples, genes):
    factors = rng.normal(size=(samples, 4)) @ rng.normal(size=(4, genes))
    return rng.standard_t(4, (samples, genes)) + rng.uniform(0, 2) * factors


@pytest.mark.parametrize("path", [LeastAngle, Lasso])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_a_shortlist_that_is_far_too_short_still_gives_the_whole_tables_order(
    path, classes, seed, monkeypatch
):
    X = with_factors(np.random.default_rng(seed), 24, 1600)
    rows = np.arange(seed, 24)
    Y = np.eye(classes)[rows % classes]
    paths = path(X, np.arange(seed // 2), np.arange(1600))
    monkeypatch.setattr(screening, "SHORTLIST", 1600)
    expected = paths.order(Y, 12, rows)
    monkeypatch.setattr(screening, "SHORTLIST", 1)
    assert paths.order(Y, 12, rows) == expected


@pytest.mark.parametrize("shape", [(20, 100), (100, 20)], ids=["wide", "tall"])
def test_damping_gives_the_mixed_models_inner_products_and_lengths(shape):
    rng = np.random.default_rng(0)
    Z = with_factors(rng, *shape)
    Z /= np.linalg.norm(Z, axis=0)
    Y = rng.normal(size=(len(Z), 2))
    inverse = np.linalg.inv(np.eye(len(Z)) + Z @ Z.T / (0.05 * shape[1]))
    damping = Damping(Z.astype(np.float32), 0.05)
    table, targets = damping.within(np.arange(len(Z)), np.zeros((len(Z), 1)), Y)
    whitened = table.take(np.arange(shape[1]))
    lengths = np.sqrt((Z.T @ inverse @ Z).diagonal())
    np.testing.assert_allclose(
        whitened.T @ whitened, Z.T @ inverse @ Z / np.outer(lengths, lengths), atol=1e-5
    )
    np.testing.assert_allclose(targets.T @ whitened, Y.T @ inverse @ Z / lengths, atol=1e-5)
    assert (table.lengths <= lengths + 1e-6).all()
