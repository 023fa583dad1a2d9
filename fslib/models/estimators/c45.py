"""A pruned C4.5 decision tree (Quinlan 1993), with the defaults of WEKA's J48."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.errors import InputError
from fslib.kernels.splits import best_tests
from fslib.models.estimators.readable import ReadableClassifier, SortedSamples, comparison, verdict

# WEKA's tolerances.
NO_WEIGHT = 1e-6
NEGLIGIBLE = 1e-3
SIMPLER_TREE_ALLOWANCE = 0.1  # errors by which a simpler tree may be worse and still be taken


@dataclass(frozen=True)
class Node:
    counts: Floats  # the weight of each class among the training samples that arrive
    feature: int = -1
    threshold: float = 0.0
    branches: tuple["Node", ...] = ()  # up to the threshold, and above it; none at a leaf


class Cases(NamedTuple):
    """Samples at a node. One that lacked a tested value has only a part of its weight here."""

    rows: Ints
    weights: Floats


class C45Classifier(ReadableClassifier):
    """Splits by gain ratio, then prunes by estimated error. A lower `confidence` prunes more."""

    def __init__(self, confidence: float = 0.25, min_samples_leaf: int = 2) -> None:
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf

    def _learn(self, samples: SortedSamples) -> None:
        if not 0 < self.confidence <= 0.5 or self.min_samples_leaf < 1:
            raise InputError("C4.5 needs a confidence above 0 and up to 0.5, and at least one sample a leaf.")
        everyone = Cases(np.arange(len(samples.y)), np.ones(len(samples.y)))
        grown = _grow(samples, everyone, float(self.min_samples_leaf))
        self.tree_ = _prune(samples, grown, everyone, self.confidence)

    def _probabilities(self, X: Floats) -> Floats:
        result = np.zeros((len(X), len(self.tree_.counts)))
        pending = [(self.tree_, Cases(np.arange(len(X)), np.ones(len(X))))]
        while pending:
            node, cases = pending.pop()
            if not node.branches:
                result[cases.rows] += cases.weights[:, None] * (node.counts / node.counts.sum())
            elif len(cases.rows):
                share = node.branches[0].counts.sum() / node.counts.sum()
                pending += zip(node.branches, _divide(X.T, node, cases, share), strict=True)
        return result

    def _lines(self, features: Sequence[str], classes: Sequence[str]) -> list[str]:
        if not self.tree_.branches:
            return [f"Always {verdict(self.tree_.counts, classes)}"]
        return list(_outline(self.tree_, features, classes))


def _grow(samples: SortedSamples, cases: Cases, least: float) -> Node:
    """Split until no test gains. A subtree that corrects no training error collapses to a leaf."""
    leaf = Node(_counts(samples, cases))
    if leaf.counts.sum() < 2 * least - NO_WEIGHT or _errors(leaf) < NO_WEIGHT:
        return leaf
    node = _with_best_test(samples, leaf, cases, least)
    if node is None:
        return leaf
    branches = tuple(_grow(samples, part, least) for part in _divide(samples.columns, node, cases))
    node = replace(node, branches=branches)
    if sum(map(_errors, _leaves(node))) < _errors(leaf) - NEGLIGIBLE:
        return node
    return leaf


def _with_best_test(samples: SortedSamples, leaf: Node, cases: Cases, least: float) -> Node | None:
    """The highest gain ratio among the tests of at least average gain. Its threshold is a value seen."""
    weights = np.asarray(np.bincount(cases.rows, cases.weights, len(samples.y)), float)
    gain, ratio, midpoint = samples.scan(best_tests, weights, samples.y, samples.classes, least).T
    useful = np.flatnonzero(gain)
    if not len(useful):
        return None
    useful = useful[gain[useful] >= gain[useful].mean() - NEGLIGIBLE]
    j = int(useful[ratio[useful].round(9).argmax()])
    last_below = samples.values[j].searchsorted(midpoint[j], "right") - 1
    return Node(leaf.counts, j, float(samples.values[j, last_below]))


def _prune(samples: SortedSamples, node: Node, cases: Cases, confidence: float) -> Node:
    """From the leaves up, replace a subtree by a leaf or by its larger branch if that should err no more."""
    leaf = Node(_counts(samples, cases))
    if not node.branches:
        return leaf
    parts = zip(node.branches, _divide(samples.columns, node, cases), strict=True)
    branches = tuple(_prune(samples, branch, part, confidence) for branch, part in parts)
    node = replace(node, counts=leaf.counts, branches=branches)
    raised = _refilled(samples, max(node.branches, key=lambda branch: branch.counts.sum()), cases)
    as_leaf = _estimated_errors(leaf, confidence)
    as_raised = _estimated_errors(raised, confidence)
    as_it_is = _estimated_errors(node, confidence)
    if as_leaf <= min(as_raised, as_it_is) + SIMPLER_TREE_ALLOWANCE:
        return leaf
    if as_raised <= as_it_is + SIMPLER_TREE_ALLOWANCE:
        return _prune(samples, raised, cases, confidence)
    return node


def _estimated_errors(tree: Node, confidence: float) -> float:
    return sum(pessimistic_errors(leaf.counts.sum(), _errors(leaf), confidence) for leaf in _leaves(tree))


def pessimistic_errors(size: float, errors: float, confidence: float) -> float:
    """The upper confidence limit of a leaf's errors: exact for none, and a normal approximation from one."""
    if errors < 1:
        faultless = size * (1 - confidence ** (1 / size))
        if not errors:
            return faultless
        return faultless + errors * (pessimistic_errors(size, 1, confidence) - faultless)
    if errors + 0.5 >= size:
        return max(size, errors)
    z = NormalDist().inv_cdf(1 - confidence)
    rate = (errors + 0.5) / size
    margin = z * math.sqrt(rate * (1 - rate) / size + (z / size) ** 2 / 4)
    return size * (rate + z**2 / (2 * size) + margin) / (1 + z**2 / size)


def _refilled(samples: SortedSamples, node: Node, cases: Cases) -> Node:
    """The same tests, with the counts of these cases."""
    node = replace(node, counts=_counts(samples, cases))
    if not node.branches:
        return node
    parts = zip(node.branches, _divide(samples.columns, node, cases), strict=True)
    return replace(node, branches=tuple(_refilled(samples, branch, part) for branch, part in parts))


def _divide(columns: Floats, node: Node, cases: Cases, share: float | None = None) -> tuple[Cases, Cases]:
    """A case without the tested value goes both ways: `share` of it below, by default as known ones do."""
    values = columns[node.feature, cases.rows]
    low = values <= node.threshold
    high = values > node.threshold
    below = above = cases.weights
    if (gaps := np.isnan(values)).any():
        if share is None:
            share = cases.weights[low].sum() / cases.weights[~gaps].sum()
        below = cases.weights * np.where(gaps, share, 1)
        above = cases.weights * np.where(gaps, 1 - share, 1)
    return Cases(cases.rows[~high], below[~high]), Cases(cases.rows[~low], above[~low])


def _counts(samples: SortedSamples, cases: Cases) -> Floats:
    return np.asarray(np.bincount(samples.y[cases.rows], cases.weights, samples.classes), float)


def _errors(leaf: Node) -> float:
    return float(leaf.counts.sum() - leaf.counts.max())


def _leaves(node: Node) -> list[Node]:
    return [leaf for branch in node.branches for leaf in _leaves(branch)] or [node]


def _outline(node: Node, features: Sequence[str], classes: Sequence[str]) -> Iterator[str]:
    for above, branch in enumerate(node.branches):
        test = comparison(features[node.feature], bool(above), node.threshold)
        if branch.branches:
            yield test
            yield from (f"|   {line}" for line in _outline(branch, features, classes))
        else:
            yield f"{test}: {verdict(branch.counts, classes)}"
