import json

import numpy as np
import pandas as pd
import pytest

from fslib.reading.demos import ASSETS

QUICK = (
    "--ranker",
    "f_statistic",
    "--keep",
    "2",
    "--search",
    "none",
    "--model",
    "logistic",
    "--repeats",
    "1",
)


def rescaled(table, seed):
    """As another platform would measure the same samples."""
    genes = table.filter(regex=r"^G\d").columns
    rng = np.random.default_rng(seed)
    return table.assign(**(table[genes] * rng.uniform(0.5, 2, len(genes)) + rng.normal(0, 4, len(genes))))


@pytest.fixture
def files(cohort, saved):
    return [saved(rescaled(cohort(seed=seed), seed), f"{name}.v1.csv") for seed, name in enumerate("abc")]


@pytest.mark.slow
def test_each_cohort_is_left_out_and_the_recipe_repeats_the_run(cli, files, tmp_path):
    out = cli("select", *files, *QUICK, "--out", tmp_path / "run").out
    table = pd.read_csv(tmp_path / "run" / "cohorts.csv")
    assert list(table.columns) == ["cohort", "samples", "value", "low", "high"]
    assert list(table["cohort"]) == ["a", "b", "c"]
    assert (table["value"] > 0.95).all()
    assert "In cohorts left out in turn" in out
    assert "prediction interval" in out
    result = json.loads((tmp_path / "run" / "result.json").read_text())
    assert result["estimate"] == result["cohorts"]["summary"]["average"]
    effects = pd.read_csv(tmp_path / "run" / "cohort_effects.csv", index_col="feature")
    assert (effects.filter(like="effect in").loc["G0"] > 1.5).all()

    cli("select", *files[::-1], "--recipe", tmp_path / "run" / "recipe.json", "--out", tmp_path / "again")
    assert pd.read_csv(tmp_path / "again" / "cohorts.csv").equals(table)


@pytest.mark.slow
def test_each_sheet_finds_its_cohort_though_the_samples_are_named_alike(cli, cohort, saved, tmp_path):
    arguments = []
    for seed, (name, spelling) in enumerate({"north": "Tumour", "south": "cancer"}.items()):
        table = (
            cohort(seed=seed).sample(frac=1, random_state=seed).assign(sample=[f"S{i}" for i in range(40)])
        )
        sheet = table[["sample", "class"]].replace({"tumour": spelling})
        arguments += [saved(table.drop(columns="class"), f"{name}.csv")]
        arguments = ["--labels", saved(sheet, f"{name}_sheet.csv"), *arguments]
    assert "--merge-classes" in cli("select", *arguments, *QUICK, status=2).err
    out = cli("select", *arguments, *QUICK, "--merge-classes", "cancer=tumour", "--out", tmp_path / "run").out
    assert (pd.read_csv(tmp_path / "run" / "cohorts.csv")["value"] > 0.95).all()
    assert 'in "north" and' in out
    assert "average cohort" not in out


def test_a_level_that_differs_between_cohorts_chooses_no_feature(cli, cohort, saved, tmp_path):
    paths = []
    for seed in range(3):
        table = cohort(seed=seed).drop(columns="class")
        table["level"] = table["G0"] + 20 * seed + np.random.default_rng(seed).normal(0, 0.3, 40)
        table["G5"] += 10 * seed
        paths.append(saved(table, f"c{seed}.csv"))
    options = ("--target", "level", "--align", "none", "--max-features", "1", "--no-validate")
    cli("select", *paths, *options, "--out", tmp_path / "run")
    assert list(pd.read_csv(tmp_path / "run" / "panel.csv")["feature"]) == ["G0"]


def test_survival_is_compared_within_cohorts_in_one_unit(cli, cohort, saved, tmp_path):
    paths = []
    for seed, (column, factor) in enumerate({"os_months": 12, "os_years": 1, "months": 12}.items()):
        table = cohort(seed=seed).drop(columns="class")
        rng = np.random.default_rng(seed)
        table[column] = (rng.exponential(3, 40) * np.exp(-0.7 * (table["G0"] - 9)) * factor).round(3)
        table["event"] = (rng.random(40) < 0.8).astype(int)
        paths.append(saved(rescaled(table, seed), f"c{seed}.csv"))
    done = cli("select", *paths, *QUICK[:6], "--repeats", "1", "--out", tmp_path / "run")
    assert "converted from years to months" in done.err
    assert "baseline survival" in done.out
    methods = (tmp_path / "run" / "report.html").read_text("utf-8").partition("<h2>Methods</h2>")[2]
    assert "converted from years to months" in methods
    assert "stratified by cohort" in methods
    assert (pd.read_csv(tmp_path / "run" / "cohorts.csv")["value"] > 0.65).all()


def test_predict_reports_on_a_new_cohort_and_spares_the_report_of_the_selection(cli, files, tmp_path):
    run = tmp_path / "run"
    cli("select", *files[:2], *QUICK, "--no-validate", "--test", files[2], "--out", run)
    assert json.loads((run / "result.json").read_text())["estimate"]["value"] > 0.95
    own_report = (run / "report.html").read_bytes()
    assert "They were aligned" in cli("predict", run, files[2], "--align", "cohort", "--out", run).err
    assert (run / "report.html").read_bytes() == own_report
    cli("predict", run, files[2], "--align", "cohort", "--out", tmp_path / "new")
    report = (tmp_path / "new" / "report.html").read_text("utf-8")
    assert report == (run / "prediction_report.html").read_text("utf-8")
    for words in (
        "In 40 samples with a known outcome",
        "95% interval",
        "calibration slope",
        "research use only",
    ):
        assert words in report


@pytest.mark.slow
def test_an_average_that_includes_chance_is_not_said_to_be_clear_of_it(cli, tmp_path):
    files = sorted((ASSETS / "demo").glob("breast_er_*.gz"))
    cli("select", *files, "--max-features", 10, "--repeats", 1, "--out", tmp_path / "run")
    result = json.loads((tmp_path / "run" / "result.json").read_text())
    (signal,) = (item["message"] for item in result["review"] if item["id"] == "signal")
    assert result["estimate"]["low"] < 0.5
    assert "for the average cohort. In each cohort on its own, it is clear of chance" in signal
    assert f"{result['estimate']['low']:.2f}" not in result["verdict"]
    for one in result["cohorts"]["each"]:
        assert f"{one['estimate']['value']:.2f} ({one['estimate']['low']:.2f} to" in result["verdict"]


def test_cohorts_whose_times_may_be_in_different_units_stop_until_they_are_named(cli, cohort, saved):
    def selected(names, status):
        paths = []
        for seed, (name, days) in enumerate(zip(names, [30.4, 1], strict=True)):
            table = cohort(seed=seed).drop(columns="class").assign(event=np.arange(40) % 4 > 0)
            table[name] = np.random.default_rng(seed).exponential(900 / days, 40).round(1)
            paths.append(saved(table, f"c{seed}.csv"))
        return cli("select", *paths, "--no-validate", "--out", paths[0].parent / "run", status=status).err

    assert "may count time in different units" in selected(["time", "time"], status=2)
    assert "converted from days to months" in selected(["time_months", "time_days"], status=0)
