"""The single-feature measures and their ensemble, beside WEKA, SciPy and sums done by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_selection import f_classif, f_regression

import fslib
from fslib.kernels.filters import cut_points
from fslib.rank.ranking import ensemble, rank

FIVE = ["info_gain", "gain_ratio", "symmetrical_uncertainty", "chi_squared", "significance"]
ALI_FILES = ["arrhythmia", "cylinder-bands", "diabetes", "glass", "letter-binary", "sonar", "vehicle"]
ALI_FILES += ["waveform-5000"]
WEKA_FILES = [*ALI_FILES, "credit-g", "labor", "letter", "soybean", "vote"]


def uci(shared, name):
    data = fslib.read_dataset(shared / "data" / "uci" / f"{name.removesuffix('-binary')}.arff")
    if name == "letter-binary":
        return replace(data, outcome=(data.y != data.classes.index("U")) * 1, classes=("U", "other"))
    return data


def ufs(data, measures=FIVE):
    return rank(data, np.ones(len(data.features), bool), "ufs", measures, seed=0)


def noise(classes, rows=45, columns=8):
    X, y = np.random.default_rng(0).normal(size=(rows, columns)), np.arange(rows) % classes
    X[:, 0] += y
    return X, y


def test_every_weka_reference_is_checked(shared):
    assert {path.stem for path in (shared / "reference" / "weka-filters").iterdir()} == set(WEKA_FILES)


@pytest.mark.parametrize("name", WEKA_FILES)
def test_the_cuts_and_the_five_filters_equal_weka(shared, name):
    data = uci(shared, name)
    weka = pd.read_csv(shared / "reference" / "weka-filters" / f"{name}.csv", dtype={"cut_points": str})
    np.testing.assert_allclose(fslib.score_features(data), weka[FIVE], rtol=0, atol=1e-9)
    for j, cuts in enumerate(weka["cut_points"].fillna("")):
        if j not in data.categories:
            rows = data.values[:, j].argsort()[: np.isfinite(data.values[:, j]).sum()]
            ours = cut_points(data.values[rows, j], data.y[rows].astype(np.int64), len(data.classes))
            assert ours == pytest.approx([float(cut) for cut in cuts.split()], abs=1e-9)


@pytest.mark.parametrize("name", ALI_FILES)
def test_ufs_keeps_the_columns_that_reproduce_table_7_of_ali(shared, name):
    reruns = pd.read_csv(shared / "reference" / "ali-2018-table7-rerun.csv", index_col=[0, 1]).sort_index()
    order = np.argsort(-ufs(uci(shared, name)).score.round(12), kind="stable")  # ties stay in file order
    for row in reruns.loc[name, "uefs"].itertuples():
        kept = order[: len(order) * row.percent_retained // 100] + 1
        assert sorted(kept) == [int(j) for j in row.columns_1_based.split()]


def test_a_perfect_marker_has_one_bit_and_a_chi_squared_of_n():
    y = np.arange(20) // 10
    scores = fslib.score_features(fslib.Dataset.from_arrays(np.arange(20.0)[:, None], y))
    assert scores.iloc[0, :4].tolist() == pytest.approx([1, 1, 1, 20])


def test_constant_and_empty_features_score_zero():
    X, y = noise(2)
    X[:, 1], X[:, 2], X[:, 3] = 0.1, np.nan, np.where(y, np.nan, 7)
    scores = fslib.score_features(fslib.Dataset.from_arrays(X, y), [*FIVE, "f_statistic"])
    assert not scores.iloc[1:4].to_numpy().any()


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_f_equals_scikit_learns_whatever_the_offset(classes, offset):
    X, y = noise(classes)
    ours = fslib.score_features(fslib.Dataset.from_arrays(X + offset, y), "f_statistic")
    np.testing.assert_allclose(ours["f_statistic"], f_classif(X, y)[0], rtol=1e-5 if offset else 1e-9)


def test_f_leaves_out_missing_values_as_scipy_does():
    X, y = noise(3)
    X[np.random.default_rng(1).random(X.shape) < 0.2] = np.nan
    scipy = stats.f_oneway(*(X[y == c] for c in range(3)), nan_policy="omit").statistic
    ours = fslib.score_features(fslib.Dataset.from_arrays(X, y), "f_statistic")
    np.testing.assert_allclose(ours["f_statistic"], scipy)


def test_f_and_correlation_for_a_numeric_outcome_equal_the_libraries():
    X = noise(2)[0]
    y = X[:, 0] - X[:, 1] + np.random.default_rng(1).normal(size=len(X))
    f = f_regression(X, y)[0]
    X[:9, 0] = np.nan
    data = fslib.Dataset.from_arrays(X, y, task="regression")
    ours = fslib.score_features(data, ["f_statistic", "correlation"])
    np.testing.assert_allclose(ours["f_statistic"].iloc[1:], f[1:])
    np.testing.assert_allclose(ours["correlation"], pd.DataFrame(X).corrwith(pd.Series(y)).abs())


def test_the_ensemble_is_the_mean_of_measures_scaled_from_zero_to_one():
    raw = {"a": np.array([2.0, 6, 4, 10]), "b": np.array([1.0, 0, 0.75, 0]), "flat": np.full(4, 3.0)}
    ranking = ensemble(raw | {"f_statistic": np.array([1.0, 9, 3, 2])}, list(raw))
    assert ranking.score == pytest.approx([1 / 3, 0.5 / 3, 1 / 3, 1 / 3])
    assert ranking.order.tolist() == [2, 3, 0, 1]


def test_the_ensemble_orders_diabetes_as_the_authors_program_does(shared):
    data = uci(shared, "diabetes")
    assert " ".join(data.features[j] for j in ufs(data).order) == "plas mass age preg insu skin pedi pres"


def test_features_that_tie_at_zero_are_ordered_by_f():
    X, y = noise(2, columns=60)
    ranking = ufs(fslib.Dataset.from_arrays(X, y))
    tied = ranking.order[ranking.score[ranking.order] == 0]
    assert len(tied) > 40
    assert (np.diff(f_classif(X, y)[0][tied]) < 0).all()


@pytest.mark.parametrize(
    ("measures", "classes", "words"),
    [("infogain", 2, "unknown"), ("correlation", 2, "does not apply"), (None, 1, "only one class")],
)
def test_a_wrong_measure_or_a_single_class_is_refused(measures, classes, words):
    with pytest.raises(fslib.InputError, match=words):
        fslib.score_features(fslib.Dataset.from_arrays(*noise(classes)), measures)


def test_scoring_a_bare_array_points_to_from_arrays():
    with pytest.raises(fslib.InputError, match="from_arrays"):
        fslib.score_features(noise(2)[0])


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("samples", [30, 4100])
def test_the_filters_see_only_the_order_however_close_or_far_the_values_are(classes, samples):
    rng = np.random.default_rng(classes)
    y = np.arange(samples) % classes
    ranks = stats.rankdata(rng.normal(size=(samples, 200)) + y[:, None], axis=0) // 2
    ranks[rng.random(ranks.shape) < 0.001] = np.nan
    close = 1 + ranks * 2.0**-50 + (ranks > samples / 8)  # all but the same in single precision
    far = np.sinh((ranks / samples - 0.25) * 1000)
    scores = [fslib.score_features(fslib.Dataset.from_arrays(X, y), FIVE) for X in (ranks, close, far)]
    assert scores[0].equals(scores[1]) and scores[0].equals(scores[2])
    seen = ~np.isnan(ranks)
    by_rank = [column[rows].argsort() for column, rows in zip(ranks.T, seen.T, strict=True)]
    is_cut = [
        len(cut_points(ranks[rows, j][order], y[rows][order], classes)) > 0
        for j, (rows, order) in enumerate(zip(seen.T, by_rank, strict=True))
    ]
    assert any(is_cut) and (scores[0]["info_gain"] > 0).tolist() == is_cut
