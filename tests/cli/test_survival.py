"""Survival from a file to a prediction."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

import fslib
from fslib.models.estimators.cox import CoxRegression, predict_prefixes
from fslib.models.fast import Fold, refitting

QUICK = ("--repeats", 1, "--folds", 3, "--max-features", 2, "--jobs", 1)


def followed(n=120, seed=0, effect=1.0):
    """G0 raises the hazard and G1 lowers it."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(8, 1, (n, 12)).round(3), columns=[f"G{j}" for j in range(12)])
    failure = rng.exponential(40, n) * np.exp(-effect * (table["G0"] - table["G1"]))
    leaving = rng.uniform(10, 90, n)
    table.insert(0, "sample", [f"S{seed}x{i:03}" for i in range(n)])
    table["OS_MONTHS"] = np.minimum(failure, leaving).round(1)
    table["OS_STATUS"] = np.where(failure < leaving, "1:DECEASED", "0:LIVING")
    return table.assign(_site=np.array(["a", "b", "c"])[np.arange(n) % 3], _age=rng.normal(60, 9, n).round())


def structured(table):
    return np.rec.fromarrays([table["OS_STATUS"] == "1:DECEASED", table["OS_MONTHS"]], names="event,time")


@pytest.fixture
def select(cli, saved, tmp_path):
    def run(table, *options):
        cli("select", saved(table), *QUICK, *options, "--out", tmp_path / "run")
        return json.loads((tmp_path / "run" / "result.json").read_text("utf-8"))

    return run


@pytest.mark.parametrize(
    "options",
    [
        ("--method", "uefs"),
        ("--search", "hts", "--measures", "info_gain,cox_score"),
        ("--search", "forward", "--model", "xgboost", "--keep", 3),
        ("--search", "fssbse", "--covariates", "age"),
        ("--batch", "site", "--force", "G1"),
    ],
    ids=lambda options: str(options[1]),
)
@pytest.mark.slow
def test_each_search_and_design_finds_the_planted_genes(select, options):
    result = select(followed(), *options)
    assert sorted(result["panel"]) == ["G0", "G1"]
    assert result["estimate"]["metric"] == "c_index"
    assert result["estimate"]["low"] > 0.55


@pytest.mark.slow
def test_noise_is_no_signal_by_the_interval_and_by_permutation(select):
    result = select(followed(effect=0), "--permutations", 4)
    assert result["verdict"].startswith("No reliable signal")
    assert "permutation log-rank" in " ".join(result["notes"])


@pytest.mark.slow
def test_a_new_cohort_gets_risks_groups_survival_and_its_c_index(select, cli, saved, tmp_path):
    select(followed(400), "--horizon", 24)
    ratios = pd.read_csv(tmp_path / "run" / "panel.csv", index_col="feature")["hazard_ratio"]
    assert ratios["G0"] > 1.5
    assert ratios["G1"] < 0.7

    new = followed(300, seed=1)
    respelled = new.assign(OS_STATUS=new["OS_STATUS"].map({"1:DECEASED": "Dead", "0:LIVING": "Alive"}))
    cli("predict", tmp_path / "run", saved(respelled, "new.csv"), "--out", tmp_path / "new")
    found = pd.read_csv(tmp_path / "new" / "predictions.csv")
    assert list(found)[:4] == ["sample", "risk", "group", "survival"]
    assert found.groupby("group")["survival"].min()["low"] > found.groupby("group")["survival"].max()["high"]
    true_survival = np.exp(-24 / 40 * np.exp(new["G0"] - new["G1"]))
    assert found["survival"].mean() == pytest.approx(true_survival.mean(), abs=0.06)
    first = pd.read_csv(tmp_path / "new" / "performance.csv").iloc[0]
    assert (first["metric"], first["value"] > 0.75) == ("C-index", True)


@pytest.mark.slow
def test_what_the_follow_up_cannot_show_is_said(select, cli, saved, tmp_path):
    table = followed()
    spared = (table["OS_STATUS"] == "0:LIVING") & (table.index < 30)
    table["grade"] = np.where(spared, "G1", "G2")
    select(table, "--covariates", "grade", "--horizon", 40)

    refusal = cli("predict", tmp_path / "run", saved(followed(seed=1), "bare.csv"), status=2)
    assert "needs each patient's grade" in refusal.err
    brief = followed(seed=1).assign(grade="G2").query("OS_MONTHS < 30")
    cli("predict", tmp_path / "run", saved(brief, "brief.csv"), "--out", tmp_path / "new")
    report = (tmp_path / "new" / "report.html").read_text("utf-8")
    assert "Follow-up ends before the horizon" in report
    assert "Calibration at the horizon" not in report


def in_days(table):
    return table.assign(OS_MONTHS=table["OS_MONTHS"] * 365.25 / 12).rename(columns={"OS_MONTHS": "OS_DAYS"})


def with_two_deaths(table):
    deaths = np.resize(["Dead", "Deceased"], len(table))
    return table.assign(OS_STATUS=np.where(table["OS_STATUS"] == "0:LIVING", "Alive", deaths))


@pytest.mark.slow
def test_neither_the_unit_nor_the_spelling_of_new_outcomes_changes_a_result(select, cli, saved, tmp_path):
    def predicted(table, name):
        cli(
            "predict",
            tmp_path / "run",
            saved(table, f"{name}.csv"),
            "--recalibrate",
            "--out",
            tmp_path / name,
        )
        return [pd.read_csv(tmp_path / name / file) for file in ("predictions.csv", "performance.csv")]

    select(with_two_deaths(followed()))
    assert "= Dead or Deceased" in (tmp_path / "run" / "report.html").read_text("utf-8")
    new = followed(seed=1)
    for plain, other in zip(predicted(new, "a"), predicted(in_days(with_two_deaths(new)), "b"), strict=True):
        pd.testing.assert_frame_equal(plain, other)

    unnamed = saved(in_days(new).rename(columns={"OS_DAYS": "time"}), "unnamed.csv")
    done = cli("predict", tmp_path / "run", unnamed, "--out", tmp_path / "c")
    assert "may be in different units" in done.out + done.err


@pytest.mark.slow
def test_a_test_set_in_days_is_scored_in_months(select, saved, tmp_path):
    new = followed(seed=1)
    plain = select(followed(), "--no-validate", "--test", saved(new, "months.csv"))
    shutil.rmtree(tmp_path / "run")
    other = select(followed(), "--no-validate", "--test", saved(in_days(new), "days.csv"))
    assert "converted from days to months" in " ".join(other["notes"])
    assert other["review"] == plain["review"]


@pytest.mark.parametrize(
    ("events", "options", "message"),
    [
        (0, (), "seen in 0 samples"),
        (60, ("--horizon", 500), "outside the follow-up"),
        (60, ("--method", "biodiscml"), "does not apply to survival"),
        (60, ("--covariates", "OS_MONTHS"), "is the outcome"),
    ],
)
def test_what_cannot_run_is_refused_with_its_reason(cli, saved, events, options, message):
    table = followed().assign(OS_STATUS=(np.arange(120) < events).astype(int))
    assert message in cli("select", saved(table), *options, status=2).err


def test_the_estimator_cross_validates_in_scikit_learn():
    table = followed()
    scores = cross_val_score(fslib.PanelSurvival(max_features=2), table.filter(regex="^G"), structured(table))
    assert scores.mean() > 0.75


def test_the_fast_scorers_give_the_estimators_answers():
    table = followed(40)
    X = np.random.default_rng(0).normal(size=(40, 80))
    subsets = [[0, 1], [2, 3, 4]]
    slow = fslib.score_subsets(X, structured(table), subsets, CoxRegression())
    assert fslib.score_subsets(X, structured(table), subsets, "cox") == pytest.approx(slow)

    fold = Fold(X[:30], fslib.Dataset.from_arrays(X, structured(table), task="survival").y[:30], X[30:], 1)
    widths = np.array([3, 31, 80])
    refitted = [refitting(fold, CoxRegression())(np.arange(width)[None])[0] for width in widths]
    assert predict_prefixes(fold, widths, CoxRegression()) == pytest.approx(np.array(refitted), abs=1e-6)


def test_a_released_recipe_that_saved_only_the_status_runs_as_survival(select, cli, tmp_path):
    then = select(followed(), "--no-validate")
    recipe = json.loads((tmp_path / "run" / "recipe.json").read_text("utf-8"))
    recipe |= {"format": 2, "reading": {"target": "OS_STATUS"}}
    (tmp_path / "old.json").write_text(json.dumps(recipe), "utf-8")
    assert then["panel"][0] in cli("select", tmp_path / "data.csv", "--recipe", tmp_path / "old.json").out
