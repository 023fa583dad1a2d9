import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_selection import f_classif
from sklearn.metrics import roc_auc_score

from fslib.cli import main

QUICK = ("--repeats", 1, "--jobs", 1)


def result_in(folder):
    return json.loads((folder / "result.json").read_text())


@pytest.mark.slow
def test_a_name_that_the_terminal_cannot_spell_is_escaped(saved, cohort, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    table = saved(cohort().rename(columns={"G0": "TNF-\u03b1"}))
    command = [sys.executable, "-m", "fslib", "rank", table, "--out", tmp_path]
    assert rb"TNF-\u03b1" in subprocess.run(command, capture_output=True, check=True).stdout
    assert "TNF-\u03b1" in set(pd.read_csv(tmp_path / "ranking.csv")["feature"])


def test_help_loads_no_numerical_library():
    code = "import sys, fslib.cli; fslib.cli.parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "fslib.cli" in loaded
    assert not {"numpy", "pandas", "sklearn", "numba", "streamlit"} & set(loaded)


def test_inspect_says_how_the_file_was_read(cli, saved, cohort):
    table = cohort()
    table.loc[3, "G5"] = np.nan
    found = json.loads(cli("inspect", saved(table), "--json").out)
    assert (found["samples"], found["features"], found["missing"]) == (40, 30, 1)
    assert found["classes"] == {"normal": 20, "tumour": 20}
    assert found["feature_names"] == [f"G{j}" for j in range(30)]
    assert json.loads(cli("inspect", saved(table.drop(columns="class")), "--json").out)["classes"] is None


def test_rank_writes_each_measures_raw_value(cli, saved, cohort, tmp_path):
    table = cohort()
    cli("rank", saved(table), "--measures", "f_statistic,info_gain", "--out", tmp_path)
    ranking = pd.read_csv(tmp_path / "ranking.csv")
    assert list(ranking) == ["rank", "feature", "score", "f_statistic", "info_gain"]
    assert set(ranking["feature"][:2]) == {"G0", "G1"}
    assert ranking["f_statistic"].to_numpy() == pytest.approx(
        f_classif(table[ranking["feature"]], table["class"])[0]
    )


def test_the_curve_over_several_files_is_their_mean(cli, saved, cohort, tmp_path):
    cli("curve", saved(cohort(), "a.csv"), saved(cohort(d=8, shift=0.5), "b.csv"), "--out", tmp_path)
    curve = pd.read_csv(tmp_path / "curve.csv")
    assert list(curve)[:4] == ["features", "percent", "model", "score"]
    scores = curve.pivot(index=["model", "percent"], columns="dataset", values="score")
    assert len(scores) == 6 * 20
    assert scores["average"].to_numpy() == pytest.approx(scores[["a", "b"]].mean(axis=1))


def test_select_finds_planted_genes_and_its_estimate_follows_from_its_predictions(
    cli, saved, cohort, tmp_path
):
    printed = cli(
        "select", saved(cohort(shift=1.6, n=60)), "--max-features", 2, "--out", out := tmp_path / "out"
    )
    panel, result = pd.read_csv(out / "panel.csv"), result_in(out)
    assert dict(zip(panel["feature"], panel["direction"], strict=True)) == {
        "G0": "higher in tumour",
        "G1": "lower in tumour",
    }
    assert list(panel)[:5] == ["feature", "rank", "direction", "effect_size", "selection_frequency"]
    assert result["panel"] == panel["feature"].tolist()
    folds = pd.read_csv(out / "held_out_predictions.csv").groupby("fold")
    aucs = [roc_auc_score(fold["outcome"] == "tumour", fold["p_tumour"]) for _, fold in folds]
    assert len(aucs) == 15
    assert result["estimate"]["value"] == pytest.approx(np.mean(aucs))
    assert printed.out.startswith("These 2 features tell tumour from normal. Both are firm. Expect an AUC of")


def test_without_validation_there_is_no_estimate(cli, saved, cohort, tmp_path):
    assert "not validated" in cli("select", saved(cohort()), "--no-validate", "--out", tmp_path / "out").out
    assert [result_in(tmp_path / "out")[name] for name in ("estimate", "stability")] == [None, None]


def test_noise_is_called_noise_first(cli, saved, cohort):
    assert cli("select", saved(cohort(shift=0)), "--search", "hts", *QUICK).out.startswith(
        "No reliable signal was found."
    )


@pytest.mark.slow
def test_a_recipe_reproduces_the_result(cli, saved, cohort, tmp_path):
    data, first, second = saved(cohort(shift=0.7)), tmp_path / "first", tmp_path / "second"
    cli("select", data, "--search", "forward", "--keep", "45%", "--seed", 7, *QUICK, "--out", first)
    cli("select", data, "--recipe", first / "recipe.json", "--out", second)
    assert result_in(first) == result_in(second)
    assert (
        "already settles model"
        in cli("select", data, "--recipe", first / "recipe.json", "--model", "knn", status=2).err
    )


def test_a_folder_is_resumed_by_the_same_run_and_refused_to_another(cli, saved, cohort, tmp_path):
    command, out = ("select", saved(cohort()), "--no-validate"), tmp_path / "out"
    cli(*command, "--out", out)
    before = (out / "result.json").read_bytes()
    assert "already finished" in cli(*command, "--out", out).err
    assert "other settings" in cli(*command, "--seed", 1, "--out", out, status=2).err
    assert "other data" in cli("select", saved(cohort(seed=1)), "--no-validate", "--out", out, status=2).err
    assert (out / "result.json").read_bytes() == before


@pytest.mark.parametrize(
    ("change", "options", "named"),
    [
        (lambda table: table.iloc[:0, :0], (), "empty"),
        (lambda table: table.assign(**{"class": "tumour"}), ("--target", "class"), "only one class"),
        (lambda table: table, ("--target", "diagnosis"), '"diagnosis"'),
        (lambda table: table.assign(**{"class": ["relapse", *table["class"][1:]]}), (), '"relapse"'),
        (lambda table: table, ("--method", "magic"), '"magic"'),
        (lambda table: table, ("--keep", "0"), '"0"'),
        (lambda table: table, ("--max-features", "0"), "max features"),
        (lambda table: table, ("--force", "TP53"), "TP53"),
        (lambda table: table, ("--measures", "borda,info_gain"), '"borda"'),
        (lambda table: table, ("--method", "compression", "--omega", "-0.5"), "-0.5"),
        (lambda table: table, ("--method", "compression", "--budget", "3"), "budget"),
        (lambda table: table, ("--method", "auto", "--omega", "1"), "omega"),
        (lambda table: table, ("--recipe", "absent.json"), "absent.json"),
    ],
)
def test_bad_input_gets_one_message_and_no_folder(cli, saved, cohort, tmp_path, change, options, named):
    printed = cli("select", saved(change(cohort())), *options, "--out", tmp_path / "out", status=2)
    assert named in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert not (tmp_path / "out").exists()


def test_predict_matches_by_name_and_predicts_samples_without_an_outcome(cli, saved, cohort, tmp_path):
    cli("select", saved(cohort()), "--no-validate", "--max-features", 2, "--out", run := tmp_path / "run")
    new = cohort(seed=1)
    truth = new["class"].copy()
    new.loc[:4, "class"] = None
    printed = cli(
        "predict", run, saved(new[["sample", "class", "G1", "G7", "G0"]], "new.csv"), "--out", tmp_path
    )
    found = pd.read_csv(tmp_path / "predictions.csv")
    assert list(found)[:6] == ["sample", "prediction", "p_normal", "p_tumour", "prevalence", "score"]
    assert found["sample"].tolist() == new["sample"].tolist()
    assert (found["prediction"] == truth).mean() > 0.85
    assert "35 samples with a known outcome" in printed.out
    cli("predict", run, saved(new.drop(columns="class")[7:8], "one.csv"), "--out", tmp_path)
    assert pd.read_csv(tmp_path / "predictions.csv")["p_tumour"][0] == pytest.approx(found["p_tumour"][7])
    assert "G1" in cli("predict", run, saved(new.drop(columns="G1"), "new.csv"), status=2).err
    assert (
        "different scale"
        in cli("predict", run, saved(new.assign(G0=2 ** new["G0"], G1=2 ** new["G1"]), "new.csv")).err
    )


@pytest.mark.slow
def test_a_test_file_gives_the_headline_and_changes_no_choice(cli, saved, cohort, tmp_path):
    data, test = saved(cohort()), cohort(seed=1)
    swapped = test.assign(**{"class": test["class"].map({"tumour": "normal", "normal": "tumour"})})
    for name, table in {"true": test, "swapped": swapped}.items():
        grid = ("--method", "biodiscml", "--models", "naive_bayes,lda", "--no-validate")
        cli("select", data, *grid, "--test", saved(table, "test.csv"), "--out", tmp_path / name)
    true, other = (pd.read_csv(tmp_path / name / "models.csv") for name in ("true", "swapped"))
    assert {"model", "criterion", "search", "size", "features", "error_632plus", "test_auc"} <= set(true)
    assert true.filter(regex="^(?!test_)").equals(other.filter(regex="^(?!test_)"))
    assert result_in(tmp_path / "true")["estimate"]["value"] == pytest.approx(
        1 - result_in(tmp_path / "swapped")["estimate"]["value"]
    )


def test_a_numeric_outcome_runs_from_selection_to_prediction(cli, saved, cohort, tmp_path):
    train, new = (
        t.drop(columns="class").assign(dose=3 * t["G0"] - t["G4"] + 100) for t in (cohort(), cohort(seed=1))
    )
    cli("select", saved(train), "--target", "dose", *QUICK, "--out", run := tmp_path / "run")
    assert result_in(run)["estimate"]["metric"] == "r2"
    assert {"G0", "G4"} <= set(result_in(run)["panel"])
    cli("predict", run, saved(new, "new.csv"), "--out", tmp_path)
    errors = pd.read_csv(tmp_path / "predictions.csv")["prediction"] - new["dose"]
    assert (errors**2).mean() < 0.02 * new["dose"].var()


@pytest.mark.slow
def test_compare_over_datasets_gives_the_papers_t_tests(cli, saved, cohort, tmp_path):
    files = [saved(cohort(seed=seed, shift=0.8), f"{seed}.csv") for seed in range(3)]
    printed = cli("compare", *files, "--methods", "auto,mrmr,fss", "--keep", 3, *QUICK, "--out", tmp_path)
    table, tests = (
        pd.read_csv(tmp_path / name, dtype={"dataset": str}) for name in ("comparison.csv", "tests.csv")
    )
    assert {
        "size",
        "accuracy",
        "precision",
        "recall",
        "f1",
        "auc",
        "lcm",
        "rank",
        "seconds",
        "corrected",
    } <= set(table)
    auc = table[table["dataset"] != "average"].pivot(index="dataset", columns="method", values="auc")
    p = tests[tests["measure"] == "estimate"].set_index(["dataset", "method", "against"])["p"]
    assert p["all", "auto", "fss"] == pytest.approx(stats.ttest_rel(auc["auto"], auc["fss"]).pvalue)
    for (dataset, method), own in auc.stack().items():
        rivals = auc.loc[dataset].drop(method)
        tied = rivals.max() - rivals.min() < 1e-12  # without a spread there is no test
        expected = float("nan") if tied else stats.ttest_1samp(rivals, own).pvalue
        assert p[dataset, method, "the others"] == pytest.approx(expected, nan_ok=True)
    assert p.xs("the others", level="against").notna().any()
    assert "corrected for that" in printed.out


@pytest.mark.parametrize("method", ["auto", "uefs", "gpf-hts", "biodiscml", "compression"])
@pytest.mark.slow
def test_every_method_runs_on_awkward_names(cli, cases, tmp_path, method):
    cli(
        "select",
        cases / "awkward-names.csv",
        "--method",
        method,
        "--folds",
        2,
        *QUICK,
        "--out",
        tmp_path / "out",
    )
    assert "=1+1" in result_in(tmp_path / "out")["panel"]


@pytest.mark.parametrize("command", [["inspect"], ["predict", "linear.json"]], ids=lambda words: words[0])
@pytest.mark.slow
def test_a_small_command_loads_no_library_that_it_does_not_use(cases, command):
    code = "import sys, fslib.cli; assert fslib.cli.main(sys.argv[1:]) == 0; print(*sys.modules)"
    folder = cases.parent / "released" / "format-1"
    printed = subprocess.check_output(
        [sys.executable, "-c", code, *command, "new.csv"], cwd=folder, text=True
    )
    assert not {"sklearn", "numba", "plotly", "xgboost"} & set(printed.split())


def test_the_help_of_select_starts_with_the_few_options_that_most_people_need(capsys):
    with pytest.raises(SystemExit):
        main(["select", "--help"])
    first = capsys.readouterr().out.partition("\noptions:")[0]
    assert all(f"  {flag} " in first for flag in ("--target", "--group", "--max-features", "--out"))
    assert first.count("\n  --") <= 12


def test_with_a_question_open_only_inspect_succeeds(cli, shared):
    table = shared / "cases" / "design" / "stage-or-survival" / "table.csv"
    first = json.loads(cli("inspect", table, "--json").out)["findings"][0]
    assert (first["level"], bool(first["id"]), "stage" in first["message"]) == ("question", True, True)
    for command in (["select"], ["rank"], ["curve"], ["compare", "--methods", "auto,lasso"]):
        assert "--target stage" in cli(*command, table, status=2).err


def test_inspect_gives_the_role_of_each_column_that_is_no_feature(cli, saved, cohort):
    table = cohort().assign(age=np.arange(40) + 30, patient=[f"P{i // 2}" for i in range(40)])
    roles = json.loads(cli("inspect", saved(table), "--covariates", "age", "--json").out)["roles"]
    assert roles == {"sample": "identifier", "class": "outcome", "age": "covariate", "patient": "patient"}


def test_a_withheld_estimate_is_not_printed(cli, saved, cohort, tmp_path):
    files = [saved(cohort(seed=seed), f"{seed}.csv") for seed in range(2)]
    for tables in (files[:1], files):
        out = tmp_path / str(len(tables))
        printed = cli("select", *tables, "--prefiltered", "yes", *QUICK, "--out", out).out
        assert result_in(out)["estimate"] is None
        assert "AUC" not in printed
        assert "G0" in printed
