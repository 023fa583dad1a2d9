import math

import numpy as np
import pytest

import fslib
from fslib.kernels.splits import best_tests
from fslib.models.estimators.c45 import C45Classifier, pessimistic_errors
from fslib.models.estimators.readable import SortedSamples


def leaves(model):
    return model.describe().count(":")


@pytest.mark.parametrize(
    ("name", "size", "right"), [("diabetes", 20, 646), ("sonar", 18, 204), ("vehicle", 98, 820)]
)
def test_the_tree_has_j48s_leaves_and_training_errors(shared, name, size, right):
    data = fslib.read_dataset(shared / "data" / "uci" / f"{name}.arff")
    model = C45Classifier().fit(data.values, data.y)
    assert (leaves(model), (model.predict(data.values) == data.y).sum()) == (size, right)


def test_rows_with_gaps_are_shared_between_the_leaves_as_in_j48(shared):
    data = fslib.read_dataset(shared / "data" / "uci" / "vote.arff")
    lines = C45Classifier().fit(data.values, data.y).describe().splitlines()
    reached = [float(line.split(" of ")[1][:-1]) for line in lines if ":" in line]
    assert reached == pytest.approx([253.41, 145.71, 22.61, 5.04, 2.21, 6.03], abs=0.05)


def test_gain_and_gain_ratio_equal_a_sum_by_hand():
    # Six of eight values are known. They split cleanly, at one of three cuts that leave two on each side.
    samples = SortedSamples(
        np.array([[1, 2, 3, 4, 5, 6, np.nan, np.nan]]).T, np.array([0, 0, 0, 1, 1, 1, 0, 1]), 2
    )
    gain, split = 6 / 8 - math.log2(3) / 8, -2 * 3 / 8 * math.log2(3 / 8) - 2 / 8 * math.log2(2 / 8)
    assert samples.scan(best_tests, np.ones(8), samples.y, 2, 2.0)[0] == pytest.approx(
        [gain, gain / split, 3.5]
    )


@pytest.mark.parametrize("size", [1, 6, 9])
def test_a_faultless_leaf_gets_the_error_rate_that_would_go_unseen_one_time_in_four(size):
    assert (1 - pessimistic_errors(size, 0, 0.25) / size) ** size == pytest.approx(0.25)


def test_the_tree_reads_as_text():
    model = C45Classifier().fit([[1], [2], [3], [10], [11], [12], [13]], [0, 0, 0, 1, 1, 1, 1])
    assert model.describe(["CRP"], ["well", "ill"]) == "CRP <= 3: well (3 of 3)\nCRP > 3: ill (4 of 4)"


def test_a_missing_value_goes_down_both_branches_in_proportion():
    model = C45Classifier().fit([[1], [2], [3], [10], [11], [12], [13]], [0, 0, 0, 1, 1, 1, 1])
    np.testing.assert_allclose(model.predict_proba([[np.nan], [0]]), [[3 / 7, 4 / 7], [1, 0]])


def test_a_lower_confidence_prunes_more():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 10))
    y = X[:, :4].sum(axis=1) + rng.normal(size=500) > 0
    assert leaves(C45Classifier(confidence=0.01).fit(X, y)) < leaves(C45Classifier(confidence=0.5).fit(X, y))


@pytest.mark.parametrize("settings", [{"confidence": 0}, {"confidence": 0.9}, {"min_samples_leaf": 0}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(fslib.InputError, match="needs a confidence"):
        C45Classifier(**settings).fit([[0], [1]], [0, 1])
