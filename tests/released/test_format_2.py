"""What format 2 wrote from the made-up tables beside it."""

import json
import shutil
import zipfile
from itertools import takewhile
from pathlib import Path

import pandas as pd
import pytest

import fslib
from fslib.progress import SILENT
from fslib.report.files.exports import exports
from fslib.study.saving.archive import export_study, import_study

SAVED = Path(__file__).with_name("format-2")
RUNS = ["patients", "survival", "normalised", "cohorts", "survival-cohorts"]
CLINIC_RUNS = ["patient-rule", "sites", "dose", "months", "tested", "unvalidated"]
ANY_SIZE = ["any-size", "any-size-lasso"]  # 20 genes each, which was then the most unless one was given
NEW_SAMPLES = dict.fromkeys(RUNS, "west.csv") | dict.fromkeys(CLINIC_RUNS, "later.csv")
NEW_SAMPLES |= dict.fromkeys(ANY_SIZE, "diffuse.csv")
STUDIES = json.loads((SAVED / "studies.json").read_text("utf-8"))


@pytest.fixture
def unpacked(tmp_path, monkeypatch):
    """A working folder that holds the tables and every ``--out`` folder."""
    shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)
    for name in ("runs.zip", "clinic-runs.zip", "interrupted.zip"):
        zipfile.ZipFile(SAVED / name).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=NEW_SAMPLES)
def run(request, unpacked):
    return Path(request.param)


def loaded(path):
    return json.loads(Path(path).read_text("utf-8"))


def test_a_saved_recipe_needs_no_option_to_give_its_panel(run, cli):
    command = loaded(run / "command.json")
    tables = takewhile(lambda word: word.endswith(".csv"), command[1:])
    test = ["--test", "later.csv"] if "--test" in command else []
    cli("select", *tables, *test, "--recipe", run / "recipe.json", "--out", "again")
    then = loaded(run / "result.json")
    now = loaded("again/result.json")
    assert now["panel"] == then["panel"]
    assert now["search_score"] == pytest.approx(then["search_score"])


def test_a_saved_folder_keeps_its_own_figures(run):
    then = loaded(run / "result.json")
    now = json.loads(exports(fslib.load(run))["result.json"]())
    for name in ("panel", "search_score", "estimate", "stability", "threshold"):
        assert now[name] == then[name]


def test_an_interrupted_folder_resumes_to_the_result_that_it_would_have_had(unpacked, cli):
    said = cli("select", "diffuse.csv", "--recipe", "any-size/recipe.json", "--out", "interrupted").err
    assert "Resuming after 4 finished pieces" in said
    then = loaded("any-size/result.json")
    now = loaded("interrupted/result.json")
    assert now["panel"] == then["panel"]
    assert now["estimate"] == pytest.approx(then["estimate"])


def test_a_saved_model_predicts_what_it_predicted(run, cli):
    then = pd.read_csv(run / "predictions.csv")
    done = then.pop("alignment")[0] if "alignment" in then else ""  # That release assumed the mix unasked.
    align = "auto" if not done else "cohort" if done.startswith("aligned") else "none"
    cli("predict", run, NEW_SAMPLES[run.name], "--align", align, "--out", "again")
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


def saved_study(name):
    return import_study((SAVED / f"study-{name}.zip").read_bytes())


@pytest.mark.parametrize("name", STUDIES)
def test_each_run_of_a_study_from_the_app_keeps_its_figures_and_an_interrupted_one_reaches_them(name):
    study = saved_study(name)
    study.update(name="Changed today")
    study = import_study(export_study(study))
    assert {run.folder.name for run in study.runs()} == set(STUDIES[name])
    for run in study.runs():
        # A run that is finished today holds its weights to their directions.
        leeway = 1e-6 if run.done else 0.05
        run.execute(*study.data_of(run), jobs=1, progress=SILENT)
        result = study.result(run)
        then = STUDIES[name][run.folder.name]
        assert all(make() for make in exports(result).values())
        assert list(result.panel["feature"]) == then["panel"]
        assert vars(result.analysis.estimate) == pytest.approx(then["estimate"], abs=leeway)
        assert result.analysis.stability == pytest.approx(then["stability"], abs=leeway)
        # That release let its baselines use the genes that the user had kept out.
        assert result.analysis.not_computed == (("allowed",) if result.recipe.never else ())


def test_a_stored_finding_keeps_its_sentence_and_its_remedy():
    study = saved_study("remedies")
    data, _ = study.data_of(study.runs()[0])
    (finding,) = [finding for finding in data.findings if finding.kind == "repeated_patients"]
    assert finding.message.startswith('Some patients have several samples, according to "_patient"')
    assert (finding.level, finding.answers) == ("warning", ({"group": "_patient"},))
