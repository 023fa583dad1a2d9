import zlib

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mutual_info_score, r2_score
from sklearn.model_selection import KFold, cross_val_predict

import fslib
from fslib import Dataset
from fslib.catalogue.tradeoff import CRITERIA
from fslib.evaluation.analysis import analyse
from fslib.models.linear import LeastSquares
from fslib.models.splitter import Split, holdout_split, inner_splits
from fslib.reading.features.prices import read_prices
from fslib.search.costs import entropy, symbols, wavelet_bytes
from fslib.search.greedy import gains_of, greedy, lazy_greedy
from fslib.selection.recipe import make_recipe, settings_of

A_AND_B = Dataset(np.zeros((1, 2)), ("a", "b"), ("s",))


def steps(search, score, count, most):
    gains = gains_of(lambda subsets, above=None: np.array([score(s) for s in subsets], float), 0)
    return list(search(gains, lambda chosen: [j for j in range(count) if j not in chosen], most))


@pytest.mark.parametrize("seed", range(10))
def test_lazy_equals_greedy_on_a_submodular_score_with_fewer_evaluations(seed):
    covers = np.random.default_rng(seed).random((30, 100)) < 0.1
    plain, lazy = (
        steps(s, lambda subset: covers[list(subset)].any(axis=0).sum(), 30, 8)[-1]
        for s in (greedy, lazy_greedy)
    )
    assert lazy.features == plain.features
    assert 30 + 7 <= lazy.evaluations < plain.evaluations == 8 * 30 - 8 * 7 // 2


def test_a_loss_does_not_stop_the_search_and_a_tie_goes_to_the_earlier():
    assert steps(greedy, lambda subset: sum([-1, 2, -3, 2][j] for j in subset), 4, 4)[-1].features == (
        1,
        3,
        0,
        2,
    )


def test_entropy_uses_equal_width_bins_and_a_symbol_for_missing():
    assert entropy(symbols(np.arange(64.0))) == pytest.approx(5)
    assert entropy(symbols(np.array([1, 1, 2, np.nan]))) == pytest.approx(1.5)
    assert entropy(symbols(np.r_[np.arange(63.0), 1e6])) == pytest.approx(6 - 63 / 64 * np.log2(63))


def test_the_wavelet_prefers_smooth_signals_and_keeps_its_error_bound():
    smooth = np.sin(np.arange(1024) / 80)
    (small, error), (large, _) = (
        wavelet_bytes(smooth),
        wavelet_bytes(np.random.default_rng(0).permutation(smooth)),
    )
    assert small < large / 2
    assert 0 < error <= 1 / 512


def test_the_quick_linear_scorers_give_scikit_learns_answers():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 5))
    y = X @ [1, 2, 0, 0, 1] + rng.normal(size=200)
    found = LeastSquares(X, y, [Split(*split) for split in KFold(5).split(X)]).r2(np.array([[0, 3]]))
    assert found[0] == pytest.approx(
        r2_score(y, cross_val_predict(LinearRegression(), X[:, [0, 3]], y, cv=5))
    )
    quick, slow = (
        fslib.score_subsets(X, y > 0, [[0], [1, 2, 4]], m, metric="auprc")
        for m in ("logistic", LogisticRegression(tol=1e-10))
    )
    assert quick == pytest.approx(slow)


@pytest.fixture
def channels():
    """Two channels that err equally: one by rounding, and one by noise."""
    rng = np.random.default_rng(0)
    level = 2 * np.sin(np.arange(1200) / 9)
    table = pd.DataFrame({"coarse": level.round(), "busy": level + rng.normal(0, 0.28, 1200)})
    return table.assign(idle=rng.normal(size=1200), load=level + rng.normal(0, 0.5, 1200))


def chosen(data, **choices):
    data = data.in_order()
    return analyse(make_recipe(data, "compression", **({"validate": False} | choices)), data).selection


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("classes", [False, True])
def test_of_two_equally_predictive_channels_a_weight_on_cost_picks_the_cheap_one(
    saved, channels, criterion, classes
):
    table = channels.assign(load=np.where(channels["load"] > 0, "high", "low")) if classes else channels
    data = fslib.read_dataset(saved(table), "load", ordered=True)
    for search in ("greedy", "lazy_greedy"):
        assert chosen(
            data, search=search, criteria=(criterion,), omegas=(0.4,), max_features=1
        ).panel.features == ("coarse",)


def test_mrmr_follows_the_papers_table(saved):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({f"c{j}": rng.integers(0, 2 + 2 * j, 300) for j in range(6)})
    table["y"] = np.where(table["c0"] + table["c1"] + rng.integers(0, 2, 300) > 2, "a", "b")
    order = []
    for _ in range(4):

        def gain(s, bits=lambda a, b: mutual_info_score(table[a], table[b])):
            return bits(s, "y") - 0.6 * bits(s, s) + np.mean([bits(s, s) - bits(s, x) for x in order] or [0])

        order.append(max((name for name in table.columns[:6] if name not in order), key=gain))
    found = chosen(fslib.read_dataset(saved(table), "y"), criteria=("mrmr",), omegas=(0.6,), max_features=4)
    prefixes = sorted(({f"c{j}" for j in c.features} for c in found.candidates), key=len)
    assert prefixes == [set(order[: size + 1]) for size in range(4)]


def test_the_sweep_has_a_row_for_each_prefix_with_its_real_bytes(cli, saved, channels, tmp_path):
    cli(
        "select",
        saved(channels),
        "--target",
        "load",
        "--method",
        "compression",
        "--ordered",
        "--out",
        out := tmp_path / "out",
    )
    table = pd.read_csv(out / "tradeoff.csv")
    assert {
        "criterion",
        "omega",
        "size",
        "features",
        "score",
        "mae",
        "dwt_bytes",
        "dwt_error",
        "evaluations",
    } <= set(table)
    assert len(table) == 4 * 6 * 3
    real = (
        len(zlib.compress(channels["coarse"].to_numpy().tobytes(), 9)) - 6
    )  # less zlib's header and checksum
    assert table.loc[table["features"] == "coarse", "deflate_bytes"].unique() == pytest.approx(
        [real], rel=0.15
    )
    for _, fold in pd.read_csv(out / "held_out_predictions.csv").groupby("fold"):
        assert np.ptp(fold.index) + 1 == len(fold) == 240


def test_a_budget_buys_the_best_panel_that_it_can(cli, saved, channels, tmp_path):
    command = ("select", saved(channels), "--target", "load", "--no-validate", "--cost")
    prices = pd.DataFrame({"feature": ["coarse", "busy", "idle"], "cost": [150, 90, 5]})
    done = cli(*command, saved(prices, "prices.csv"), "--budget", 100, "--out", tmp_path / "out")
    assert "The panel costs 90." in done.out
    assert pd.read_csv(tmp_path / "out" / "tradeoff.csv")["cost"].max() <= 100
    assert "busy" in pd.read_csv(tmp_path / "out" / "panel.csv")["feature"].tolist()
    assert '"idle", at 5' in cli(*command, saved(prices, "prices.csv"), "--budget", 4, status=2).err
    forced = cli(*command, saved(prices, "prices.csv"), "--budget", 100, "--force", "coarse", status=2)
    assert "forced in cost 150" in forced.err
    assert "no cost for idle" in cli(*command, saved(prices[:2], "prices.csv"), status=2).err


@pytest.mark.parametrize(
    "text",
    [
        "feature,cost\na,1.5\nb,20\n",
        "Preis;Gen\r\n1,5;a\r\n20;b\r\n",
        "kit\tgene\tprice\nx\ta\t1.5\ny\tb\t20\n",
    ],
)
def test_a_cost_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "costs.csv").write_text(text, newline="")
    assert read_prices(tmp_path / "costs.csv", A_AND_B) == {"a": 1.5, "b": 20}


@pytest.mark.parametrize(
    ("costs", "read"),
    [
        ("1.200 40,50", None),
        ("1,200 40", None),
        ("1.200 40", None),
        ("1.125 0.5", 1.125),
        ("1,125 0,5", 1.125),
    ],
)
def test_a_cost_that_may_be_a_thousand_is_refused_unless_another_settles_it(tmp_path, costs, read):
    (path := tmp_path / "costs.csv").write_text("gene;cost\na;{}\nb;{}\n".format(*costs.split()))
    if read:
        assert read_prices(path, A_AND_B)["a"] == read
    else:
        with pytest.raises(fslib.InputError, match="Write 1200 or"):
            read_prices(path, A_AND_B)


def test_a_picked_row_is_validated_by_its_settings(saved, channels):
    data = fslib.read_dataset(saved(channels), "load", ordered=True).in_order()
    row = next(c for c in chosen(data).candidates if c.details["omega"] == 1 and len(c.features) == 1)
    analysis = analyse(settings_of(make_recipe(data, "compression"), row), data)
    assert analysis.selection.columns == row.features
    assert not analysis.recipe.force
    assert analysis.estimate.low > 0.5


def test_a_time_series_is_split_into_stretches_so_that_drift_is_not_taken_for_signal(saved):
    walks = pd.DataFrame(
        np.random.default_rng(0).normal(size=(600, 7)).cumsum(axis=0), columns=[*"abcdef", "y"]
    )
    scores = {}
    for ordered in (True, False):
        data = fslib.read_dataset(saved(walks), "y", ordered=ordered, batch="none").in_order()
        scores[ordered] = analyse(
            make_recipe(data, search="none", keep="all", model="knn"), data
        ).estimate.value
        splits = [*inner_splits(data, 10, 0), *(holdout_split(data, 0.3, 0, draw) for draw in range(60))]
        assert all(np.ptp(test) + 1 == len(test) for _, test in splits) == ordered
    assert scores[True] < 0.3 < 0.8 < scores[False]
