"""GRACES (Chen, Weiss and Liu 2023): add the feature that a graph network's loss is most sensitive to."""

import math
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.rank.columns import (
    as_numbers,
    class_codes,
    explained,
    of_varying_features,
    scores_from_order,
    unit_columns,
)

GREEDY_STEPS = 20
MOST_SAMPLES = 1000  # the graph of samples is dense, and the method is meant for few of them
FIRST_UNITS = 64
SECOND_UNITS = 32
EPOCHS = 50
BATCH = 16
LEARNING_RATE = 0.001
DROPOUT_COPIES = 10
DROPOUT = 0.5
LINKED_FROM = 0.95  # a quantile of the similarities


class Gradients(NamedTuple):
    by_weights: Floats
    by_first_layer: Floats  # by its sums, for each sample


@of_varying_features
def graces(data: Dataset, seed: int) -> Floats:
    """Choose 20 features one by one. The rest follow by how much of their variance the classes explain."""
    rng = np.random.default_rng(seed)
    y = class_codes(data)
    unit = unit_columns(as_numbers(data))
    rows = np.sort(rng.permutation(len(y))[:MOST_SAMPLES])
    X = unit[rows] * math.sqrt(len(y))
    targets = np.eye(y.max() + 1)[y[rows]]
    steps = min(GREEDY_STEPS, X.shape[1])
    graph = links(similarities(X))
    network = Network(steps, targets.shape[1], rng)
    inputs = np.zeros((len(X), steps))
    inputs[:, 0] = 1  # the other inputs stay 0, and so silent, until a feature is chosen for them
    chosen: list[int] = []
    for step in range(steps):
        if step:
            inputs[:, step] = X[:, chosen[-1]]
            xavier_spread = 2 / math.sqrt(FIRST_UNITS + step + 1)
            network.layers[0][step] = rng.normal(0, xavier_spread, FIRST_UNITS)
        _train(network, inputs, targets, rng)
        sensitivity = _sensitivity(network, inputs, X, graph, targets, rng)
        sensitivity[chosen] = -np.inf
        chosen.append(int(sensitivity.argmax()))
    rest = np.argsort(-explained(unit, data).round(12), kind="stable")
    return scores_from_order(np.concatenate([chosen, rest[~np.isin(rest, chosen)]]))


def similarities(X: Floats) -> Floats:
    """The absolute cosine between each two samples, rounded so that parallel ones tie."""
    products = X @ X.T
    length = np.sqrt(np.maximum(products.diagonal(), 1e-300))
    return np.abs(products / length / length[:, None]).round(12)


def links(similarity: Floats) -> Floats:
    """The matrix that averages over each sample's neighbours."""
    place = round(LINKED_FROM * (similarity.size - 1))
    linked = similarity >= np.partition(similarity, place, axis=None)[place]
    return linked / np.maximum(linked.sum(axis=1, keepdims=True), 1)


class Network:
    """Linear, ReLU, GraphSAGE, ReLU, linear, softmax. The layers are views of one vector of weights."""

    def __init__(self, inputs: int, classes: int, rng: np.random.Generator) -> None:
        shapes = [
            (inputs, FIRST_UNITS),
            (FIRST_UNITS, SECOND_UNITS),
            (FIRST_UNITS, SECOND_UNITS),
            (1, SECOND_UNITS),
            (SECOND_UNITS, classes),
            (1, classes),
        ]
        fan_in = [1, FIRST_UNITS, FIRST_UNITS, FIRST_UNITS, SECOND_UNITS, SECOND_UNITS]
        sizes = [math.prod(shape) for shape in shapes]
        self.weights = rng.uniform(-1, 1, sum(sizes)) / np.sqrt(np.repeat(fan_in, sizes))
        parts = np.split(self.weights, np.cumsum(sizes)[:-1])
        self.layers = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def gradients(
        self, X: Floats, graph: Floats, targets: Floats, kept: tuple[Floats | int, Floats | int] = (1, 1)
    ) -> Gradients:
        """The gradients of the mean cross-entropy.

        `kept` is 0 for each dropped unit of the two hidden layers.
        """
        entry, own, neighbours, bias, leaving, offset = self.layers
        first = np.maximum(X @ entry, 0) * kept[0]
        around = graph @ first
        second = np.maximum(first @ own + around @ neighbours + bias, 0) * kept[1]
        logits = second @ leaving + offset
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))

        by_logits = (odds / odds.sum(axis=1, keepdims=True) - targets) / len(X)
        by_second = (by_logits @ leaving.T) * (second > 0)
        by_first = (by_second @ own.T + graph.T @ by_second @ neighbours.T) * (first > 0)
        by_layer = [
            X.T @ by_first,
            first.T @ by_second,
            around.T @ by_second,
            by_second.sum(axis=0),
            second.T @ by_logits,
            by_logits.sum(axis=0),
        ]
        return Gradients(np.concatenate(by_layer, axis=None), by_first)


def _train(network: Network, X: Floats, targets: Floats, rng: np.random.Generator) -> None:
    """Adam, with its usual decay rates of 0.9 and 0.999, starting from the network's present weights."""
    similarity = similarities(X)
    mean = np.zeros_like(network.weights)
    square = np.zeros_like(network.weights)
    batches: list[Ints] = []
    for _ in range(EPOCHS):
        batches += np.split(rng.permutation(len(X)), range(BATCH, len(X), BATCH))
    for t, rows in enumerate(batches, 1):
        graph = links(similarity[rows[:, None], rows])
        gradient = network.gradients(X[rows], graph, targets[rows]).by_weights
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient * gradient - square)
        correction = math.sqrt(1 - 0.999**t)
        rate = LEARNING_RATE * correction / (1 - 0.9**t)
        network.weights -= rate * mean / (np.sqrt(square) + 1e-8 * correction)


def _sensitivity(
    network: Network, inputs: Floats, X: Floats, graph: Floats, targets: Floats, rng: np.random.Generator
) -> Floats:
    """The length of the loss's gradient by the weights that each feature of X would enter with.

    Those weights are 0, so the network need not be widened, and the copies are averaged before X is touched.
    """
    by_first = np.zeros((len(X), FIRST_UNITS))
    for _ in range(DROPOUT_COPIES):
        kept = (_kept_units(FIRST_UNITS, rng), _kept_units(SECOND_UNITS, rng))
        by_first += network.gradients(inputs, graph, targets, kept).by_first_layer / DROPOUT_COPIES
    return np.linalg.norm(by_first.T @ X, axis=0)


def _kept_units(units: int, rng: np.random.Generator) -> Floats:
    return (rng.permutation(units) >= DROPOUT * units).astype(float)
