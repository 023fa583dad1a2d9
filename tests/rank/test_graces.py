import numpy as np
import pytest
from scipy.special import log_softmax

import fslib
from fslib.rank import graces


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    X, targets = rng.normal(size=(12, 3)), np.eye(3)[np.arange(12) % 3]
    linked = (rng.random((12, 12)) < 0.3) | np.eye(12, dtype=bool)
    network = graces.Network(3, 3, rng)
    network.layers[0][:] = rng.normal(size=(3, graces.FIRST_UNITS))
    return network, X, linked / linked.sum(axis=1, keepdims=True), targets


def loss(network, X, graph, targets, kept=(1, 1), more=0):
    """The forward pass, written apart from the code under test. `more` is added to the first layer's sums."""
    entry, own, neighbours, bias, leaving, offset = network.layers
    first = (X @ entry + more).clip(0) * kept[0]
    second = (first @ own + graph @ first @ neighbours + bias).clip(0) * kept[1]
    return -(targets * log_softmax(second @ leaving + offset, axis=1)).sum() / len(X)


def finite_differences(function, weights):
    slopes = np.empty(weights.shape)
    for place in np.ndindex(weights.shape):
        original, ends = weights[place], []
        for step in (1e-6, -1e-6, 0):
            weights[place] = original + step
            ends.append(function() if step else None)
        slopes[place] = (ends[0] - ends[1]) / 2e-6
    return slopes


@pytest.mark.parametrize(
    "kept", [(1, 1), (np.arange(graces.FIRST_UNITS) % 2, np.arange(graces.SECOND_UNITS) % 2)]
)
def test_gradients_equal_finite_differences(problem, kept):
    network, *batch = problem
    expected = finite_differences(lambda: loss(network, *batch, kept), network.weights)
    assert np.abs(expected).max() > 0.01
    np.testing.assert_allclose(network.gradients(*batch, kept)[0], expected, atol=1e-7)


def test_sensitivity_is_the_gradient_of_a_widened_first_layer(problem, monkeypatch):
    monkeypatch.setattr(graces, "DROPOUT", 0)
    network, X, graph, targets = problem
    rng, added = np.random.default_rng(1), np.zeros((4, graces.FIRST_UNITS))
    others = rng.normal(size=(12, 4))
    slopes = finite_differences(lambda: loss(network, X, graph, targets, more=others @ added), added)
    found = graces._sensitivity(network, X, others, graph, targets, rng)
    np.testing.assert_allclose(found, np.linalg.norm(slopes, axis=1), rtol=1e-5)


def test_training_lowers_the_loss(problem):
    network, X, _, targets = problem
    graph = graces.links(graces.similarities(X))
    before = loss(network, X, graph, targets)
    graces._train(network, X, targets, np.random.default_rng(0))
    assert loss(network, X, graph, targets) < 0.8 * before


def test_the_most_similar_twentieth_of_the_pairs_are_linked():
    X = np.random.default_rng(0).normal(size=(100, 5))
    X[1] = -3 * X[0]
    graph = graces.links(graces.similarities(X))
    assert (graph > 0).mean() == pytest.approx(0.05, abs=0.001)
    assert graph[0, 1] > 0
    np.testing.assert_allclose(graph.sum(axis=1), 1)


def test_a_gene_that_adds_something_is_chosen_before_a_copy():
    X = np.random.default_rng(0).normal(size=(120, 8))
    X[:, 1] = X[:, 0]
    data = fslib.Dataset.from_arrays(X, 2 * X[:, 0] + X[:, 5] > 0)
    assert np.argsort(-fslib.score_features(data, "graces")["graces"].to_numpy())[:2].tolist() == [0, 5]
