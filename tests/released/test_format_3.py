"""What format 3 wrote from the made-up tables of format 2, and what format 2 made of two joined tables."""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import fslib
from fslib.report.files.exports import exports
from fslib.study.saving.archive import import_study

SAVED = Path(__file__).with_name("format-3")
EARLIER = SAVED.with_name("format-2")


@pytest.fixture(params=["patients", "survival", "dose", "ratios", "cohorts", "layers", "joined"])
def run(request, tmp_path, monkeypatch):
    shutil.copytree(EARLIER, tmp_path, dirs_exist_ok=True)
    for archive in (SAVED / "runs.zip", EARLIER / "joined.zip"):
        zipfile.ZipFile(archive).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Path(request.param)


def loaded(path):
    return json.loads(Path(path).read_text("utf-8"))


def test_a_saved_folder_keeps_its_own_figures_and_its_model_predicts_the_same(run, cli):
    then = loaded(run / "result.json")
    made = {name: make() for name, make in exports(fslib.load(run)).items()}
    for name in ("panel", "search_score", "estimate", "stability", "threshold"):
        assert json.loads(made["result.json"])[name] == then[name]

    cli(*loaded(run / "command.json")["predict"], "--out", "again")
    predicted = pd.read_csv(run / "predictions.csv").drop(columns="alignment", errors="ignore")
    pd.testing.assert_frame_equal(pd.read_csv("again/predictions.csv")[predicted.columns], predicted)


def test_a_saved_recipe_gives_its_panel(run, cli):
    command = loaded(run / "command.json")["select"]
    cli(*command[: command.index("--target")], "--recipe", run / "recipe.json", "--out", "again")
    then = loaded(run / "result.json")
    now = loaded("again/result.json")
    assert now["panel"] == then["panel"]
    assert now["search_score"] == pytest.approx(then["search_score"])


def test_a_saved_study_opens_whole():
    study = import_study((SAVED / "study.zip").read_bytes())
    assert (study.record.name, study.spec.max_features) == ("A made-up clinic", 3)
    (run,) = study.runs()
    result = study.result(run)
    assert list(result.panel["feature"]) == ["ESR1", "GATA3"]
    assert result.estimate.value == pytest.approx(0.9875)
