"""What format 2 wrote from north.csv and south.csv, with its predictions for west.csv. All are made up."""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from fslib.report.exports import exports
from fslib.study.archive import import_study

SAVED = Path(__file__).with_name("format-2")
RUNS = ["patients", "survival", "normalised", "cohorts", "survival-cohorts"]


@pytest.fixture(params=RUNS)
def run(request, tmp_path, monkeypatch):
    """One ``--out`` folder, in a working folder that holds the tables."""
    shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)
    zipfile.ZipFile(SAVED / "runs.zip").extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Path(request.param)


def loaded(path):
    return json.loads(Path(path).read_text("utf-8"))


def test_a_saved_recipe_needs_no_option_to_give_its_panel(run, cli):
    tables = [word for word in loaded(run / "command.json") if word.endswith(".csv")]
    cli("select", *tables, "--recipe", run / "recipe.json", "--out", "again")
    then = loaded(run / "result.json")
    now = loaded("again/result.json")
    assert now["panel"] == then["panel"]
    assert now["estimate"]["value"] == pytest.approx(then["estimate"]["value"])


def test_a_saved_model_predicts_what_it_predicted(run, cli):
    cli("predict", run, "west.csv", "--out", "again")
    then = pd.read_csv(run / "predictions.csv")
    pd.testing.assert_frame_equal(pd.read_csv("again/predictions.csv")[then.columns], then, rtol=1e-6)


def test_a_saved_study_opens_whole():
    study = import_study((SAVED / "study.zip").read_bytes())
    assert study.record.name == "Two made-up cohorts"
    assert study.cohort_names == ["north", "south"]
    (run,) = study.runs()
    result = study.result(run)
    assert all(make() for make in exports(result).values())
    assert list(result.panel["feature"]) == ["ESR1", "GATA3"]
    assert result.analysis.estimate.value == pytest.approx(0.92375, abs=1e-4)
