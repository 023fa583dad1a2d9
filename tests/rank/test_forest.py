"""Permutation importance, and gradual permutation filtering."""

import numpy as np
import pytest

import fslib
from fslib.progress import SILENT
from fslib.rank import forest


def planted(classes=2, rows=60, columns=200):
    X, y = np.random.RandomState(0).normal(size=(rows, columns)), np.arange(rows) % classes
    X[:, :3] += np.array([3, 2.5, 2.5]) * y[:, None]
    return X, y


def gpf(X, y):
    return forest.gradual_permutation_filter(fslib.Dataset.from_arrays(X, y), (), 0, SILENT)


def scripted_gpf(monkeypatch, columns, importance):
    """`importance` takes the round, from 1, and the forest, from 0, and gives values for some features."""
    seen = []

    def measure(self, features, trees, seed):
        seen.append(sorted(features.tolist()))
        given = importance(1 + (len(seen) - 1) // 50, (len(seen) - 1) % 50)
        return np.array([given.get(j, 0.0) for j in features])

    monkeypatch.setattr(forest._Forests, "importance", measure)
    return gpf(*planted(columns=columns)), seen[::50]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("rows", [60, 300])
def test_planted_genes_are_the_most_important(classes, rows):
    assert set(fslib.forest_importance(*planted(classes, rows)).argsort()[-3:]) == {0, 1, 2}


def test_the_only_marker_costs_half_the_accuracy_when_it_is_shuffled():
    y = np.arange(400) % 2
    assert fslib.forest_importance(y[:, None] * 1.0, y) == pytest.approx([0.5], abs=0.01)


def test_noise_has_no_importance_on_average():
    X, y = planted(columns=2000)
    assert abs(fslib.forest_importance(X[:, 3:], y).sum()) < 0.05


def test_the_seed_decides_the_forest():
    first, again, other = (fslib.forest_importance(*planted(), trees=50, seed=seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_constant_and_empty_columns_have_no_importance():
    X, y = planted(columns=8)
    X[:, 3], X[:, 4], X[:5, 0] = 1, np.nan, np.nan
    importance = fslib.forest_importance(X, np.array(["ill", "well"])[y])
    assert importance[0] > 0.05
    assert importance[3] == importance[4] == 0


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"trees": 0}, "trees must be"),
        ({"trees": 2.5}, "trees must be"),
        ({"seed": -1}, "seed must be"),
        ({"seed": None}, "seed must be"),
        ({"y": np.zeros(60)}, "only one class"),
        ({"y": [0, 1]}, "y has the shape"),
        ({"y": np.linspace(0, 1, 60)}, "classes are needed"),
        ({"X": np.zeros(60)}, "X must be a table"),
        ({"X": np.zeros((60, 0))}, "one column"),
        ({"X": np.full((60, 2), np.inf)}, "infinite"),
    ],
)
def test_a_bad_argument_is_refused_for_its_own_fault(change, fault):
    with pytest.raises(fslib.InputError, match=fault):
        fslib.forest_importance(**dict(zip("Xy", planted(), strict=True)) | change)


def test_gpf_keeps_planted_genes_and_drops_most_noise():
    ranking = gpf(*planted())
    assert set(ranking.order[:3]) == {0, 1, 2}
    assert 3 <= ranking.eligible < 100
    assert sorted(ranking.order) == list(range(200))


def test_round_i_needs_a_positive_importance_in_5i_forests_and_on_average(monkeypatch):
    def importance(_, run):
        lasting = {j: float(run < 5 * j) for j in range(1, 10)}
        return lasting | {10: 0.5, 11: float(run < 4), 12: 1.0 if run else -50.0}

    ranking, seen = scripted_gpf(monkeypatch, 100, importance)
    assert seen == [list(range(100)), *(list(range(first, 11)) for first in range(1, 9))]
    assert ranking.eligible == 2
    assert ranking.order[:10].tolist() == [9, 10, 8, 7, 6, 5, 4, 3, 2, 1]


def test_gpf_stops_once_a_later_round_removes_nothing(monkeypatch):
    ranking, seen = scripted_gpf(monkeypatch, 100, lambda *_: {7: 1.0, 3: 2.0})
    assert (len(seen), ranking.order[: ranking.eligible].tolist()) == (2, [3, 7])


def test_a_round_that_would_leave_nothing_keeps_the_previous_list(monkeypatch):
    ranking, _ = scripted_gpf(monkeypatch, 100, lambda number, _: {7: 2.0, 3: 1.0} if number == 1 else {})
    assert ranking.order[: ranking.eligible].tolist() == [7, 3]


def test_a_table_under_100_features_is_ranked_but_not_filtered(monkeypatch):
    ranking, _ = scripted_gpf(monkeypatch, 99, lambda *_: {7: 2.0, 0: -1.0})
    assert (ranking.eligible, ranking.order[0], ranking.order[-1]) == (99, 7, 0)
