"""The ``--out`` folders that format 1 wrote from cohort.csv, for every method and kind of outcome."""

import json
import zipfile
from pathlib import Path

import docx
import pandas as pd
import pytest

SAVED = Path(__file__).with_name("format-1")
COHORT = SAVED / "cohort.csv"
RUNS = sorted({name.partition("/")[0] for name in zipfile.ZipFile(SAVED / "runs.zip").namelist()})
DESIGNS = {"patients": ["--group", "patient"], "sites": ["--batch", "site"]}
AS_THEN = ["--group", "none"]  # The table has each patient twice.


@pytest.fixture
def run(name, tmp_path):
    with zipfile.ZipFile(SAVED / "runs.zip") as archive:
        archive.extractall(tmp_path, [path for path in archive.namelist() if path.startswith(f"{name}/")])
    return tmp_path / name


def result_in(folder):
    return json.loads((folder / "result.json").read_text("utf-8"))


@pytest.mark.parametrize("name", RUNS)
def test_a_saved_recipe_gives_the_panel_that_it_gave(name, run, cli, tmp_path):
    then = result_in(run)
    reading = ["--target", then["data"]["target"], *DESIGNS.get(name, [])]
    if then["data"]["covariates"]:
        reading += ["--covariates", "age"]
    if then["data"]["positive"]:
        reading += ["--positive", then["data"]["positive"]]
    if name != "patients":
        reading += AS_THEN
    cli("select", COHORT, *reading, "--recipe", run / "recipe.json", "--out", tmp_path / "again")
    now = result_in(tmp_path / "again")
    assert now["panel"] == then["panel"]
    assert now["search_score"] == pytest.approx(then["search_score"])
    # The recommended method now holds its weights to their directions, and rescales its score.
    leeway = 0.02 if then["recipe"]["search"] == "stable" else 1e-6
    assert now["estimate"]["value"] == pytest.approx(then["estimate"]["value"], abs=leeway)
    assert now["stability"] == pytest.approx(then["stability"], abs=leeway)


@pytest.mark.parametrize("name", ["uefs-status", "biodiscml-dose", "auto-tissue"])
def test_a_recipe_that_overlooked_the_patients_gives_its_panel_and_no_estimate(run, cli, tmp_path):
    source = run
    for out in (tmp_path / "again", tmp_path / "once more"):
        assert "overlooked" in cli("select", COHORT, "--recipe", source / "recipe.json", "--out", out).out
        now = result_in(source := out)
        assert now["panel"] == result_in(run)["panel"]
        assert (now["estimate"], now["conclusion"]) == (None, "not_validated")


@pytest.mark.parametrize("name", RUNS)
def test_a_saved_model_predicts_what_it_predicted(name, run, cli, tmp_path):
    cli("predict", run, COHORT, "--out", tmp_path / "again")
    then = pd.read_csv(run / "predictions.csv")
    now = pd.read_csv(tmp_path / "again" / "predictions.csv")
    pd.testing.assert_frame_equal(now[then.columns], then, rtol=1e-6)


@pytest.mark.parametrize("name", ["auto-status"])
def test_an_interrupted_folder_resumes_under_its_recipe_to_the_same_result(run, cli, tmp_path):
    zipfile.ZipFile(SAVED / "interrupted.zip").extractall(out := tmp_path / "out")
    command = ["select", COHORT, *AS_THEN, "--recipe", run / "recipe.json", "--out", out]
    assert "other settings" in cli(*command, "--seed", 1, status=2).err
    cli(*command)
    then = result_in(run)
    now = result_in(out)
    assert now["panel"] == then["panel"]
    assert now["estimate"]["value"] == pytest.approx(then["estimate"]["value"])


def test_a_folder_that_kept_no_data_gives_a_manuscript_once_its_table_is_given_again(cli, tmp_path):
    zipfile.ZipFile(SAVED / "runs.zip").extractall(tmp_path)
    run = tmp_path / "sites"
    then = result_in(run)["estimate"]
    assert "no copy of its data" in cli("manuscript", run, "--out", tmp_path / "paper", status=2).err
    cli("select", COHORT, *AS_THEN, "--batch", "site", "--recipe", run / "recipe.json", "--out", run)
    said = cli("manuscript", run, "--out", tmp_path / "paper").err
    assert "Not computed in this run: the baselines and the allowance for unequal batches" in said
    text = " ".join(
        paragraph.text for paragraph in docx.Document(tmp_path / "paper/manuscript.docx").paragraphs
    )
    assert f"was {then['value']:.2f} (95% interval {then['low']:.2f} to {then['high']:.2f})" in text
    assert "fslib 0.1.0" in text
    assert "jackknife" not in text
