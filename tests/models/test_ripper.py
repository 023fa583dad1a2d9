import itertools
import math

import numpy as np
import pytest

from fslib.kernels.splits import best_conditions
from fslib.models.estimators.readable import SortedSamples
from fslib.models.estimators.ripper import RipperClassifier


def test_foil_gain_equals_a_sum_by_hand():
    # Three of seven rows are positive. "Above 3.5" covers two of them and nothing else, not even the gap.
    samples = SortedSamples(np.array([[1, 2, 2, 3, 4, 5, np.nan]]).T, np.array([0, 0, 0, 0, 1, 1, 1]), 2)
    gain = 2 * (math.log2(3 / 3) - math.log2(4 / 8))
    assert samples.scan(best_conditions, np.ones(7), samples.y)[0] == pytest.approx([gain, 1, 3.5])


def test_a_planted_rule_set_is_recovered_despite_wrong_labels():
    X = np.array(list(itertools.product([0, 1], repeat=9)))
    y = (X[:, 0] & X[:, 1] & X[:, 2]) | (X[:, 3] & (1 - X[:, 4]))
    y[np.random.default_rng(0).choice(len(y), 15, replace=False)] ^= 1
    found = {frozenset((c.feature, c.above) for c in rule) for rule in RipperClassifier().fit(X, y).rules_}
    assert found == {frozenset({(0, True), (1, True), (2, True)}), frozenset({(3, True), (4, False)})}


def test_the_rules_read_as_text_from_the_rarest_class_to_the_commonest():
    X, y = np.repeat([[0], [10], [20]], [15, 30, 9], axis=0), np.repeat([0, 1, 2], [15, 30, 9])
    assert RipperClassifier().fit(X, y).describe(["CRP"], ["low", "usual", "high"]).splitlines() == [
        "If CRP > 15: high (9 of 9)",
        "Else if CRP <= 5: low (15 of 15)",
        "Otherwise usual (30 of 30)",
    ]


def test_a_missing_value_meets_no_rule():
    model = RipperClassifier().fit(
        np.repeat([[0], [10]], [20, 10], axis=0), np.repeat(["well", "ill"], [20, 10])
    )
    assert model.predict([[np.nan], [10]]).tolist() == ["well", "ill"]


def test_noise_earns_hardly_any_rules():
    tables = [np.random.default_rng(seed).normal(size=(400, 10)) for seed in range(6)]
    assert sum(len(RipperClassifier().fit(X, np.arange(400) % 4 == 0).rules_) for X in tables) <= 3


def test_the_seed_decides_the_rules():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 5))
    y = X.sum(axis=1) + rng.normal(size=300) > 0
    first, again, other = (RipperClassifier(random_state=seed).fit(X, y).rules_ for seed in (1, 1, 2))
    assert first == again != other
