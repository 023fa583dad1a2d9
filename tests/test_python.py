"""The whole job from Python. Its oracle is the command, on the same table saved as CSV."""

import json
import subprocess
import sys

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import fslib

QUICK = {"max_features": 2, "folds": 3, "repeats": 1}
FLAGS = ("--max-features", 2, "--folds", 3, "--repeats", 1)


@pytest.fixture
def study(cohort):
    return cohort(d=12, shift=1.5)


def as_anndata(table, convert=np.asarray):
    table = table.set_index("sample")
    genes = table.filter(like="G")
    return anndata.AnnData(convert(genes.to_numpy()), table[["class"]], pd.DataFrame(index=genes.columns))


def test_each_kind_of_input_gives_what_the_command_gives(cli, saved, study, tmp_path):
    cli("select", path := saved(study), *FLAGS, "--out", tmp_path / "out")
    panel = pd.read_csv(tmp_path / "out" / "panel.csv")
    written = json.loads((tmp_path / "out" / "result.json").read_text("utf-8"))
    inputs = [
        fslib.Spec(str(path)),
        study,
        study.set_index("sample").astype({"class": "category"}),
        as_anndata(study),
        as_anndata(study, sparse.csr_matrix),
    ]
    results = [fslib.select(data, **QUICK) for data in inputs]
    measured = study.set_index("sample").drop(columns="class").T
    results.append(fslib.select(measured, labels=study[["sample", "class"]], **QUICK))
    for result in results:
        assert list(result.panel) == list(panel)
        assert list(result.panel["feature"]) == list(panel["feature"])
        assert result.panel["effect_size"].to_numpy() == pytest.approx(panel["effect_size"])
        assert result.conclusion == written["conclusion"] == "signal"
        for name in ("metric", "value", "low", "high"):
            assert getattr(result.estimate, name) == written["estimate"][name]


def test_a_frames_odd_cells_are_read_as_a_files_are(study, saved):
    table = study.astype({"G2": object}).assign(G3=study["G3"].where(study.index > 2), flag=study["G4"] > 8)
    table.loc[5, "G2"] = "<LOD"
    table = table[table.index != 7]
    assert fslib.read_dataset(table, "class").digest == fslib.read_dataset(saved(table), "class").digest


@pytest.mark.slow
def test_a_list_of_frames_is_cohorts_and_a_dict_names_them(cohort, saved):
    tables = {"north": cohort(d=12), "south": cohort(d=12, seed=1)}
    from_files = fslib.select([saved(table, f"{name}.csv") for name, table in tables.items()], **QUICK)
    named = fslib.select(tables, **QUICK)
    assert set(named.data.batches) == {"north", "south"}
    assert named.estimate == from_files.estimate == fslib.select(list(tables.values()), **QUICK).estimate


def test_a_saved_result_is_the_commands_folder_and_loads_whole(cli, saved, study, cohort, tmp_path):
    path = saved(study)
    result = fslib.select(path, **QUICK)
    result.save(python := tmp_path / "python")
    cli("select", path, *FLAGS, "--out", command := tmp_path / "command")
    assert {file.name for file in python.iterdir()} == {file.name for file in command.iterdir()}
    for name in ("panel.csv", "result.json", "model.json", "recipe.json", "held_out_predictions.csv"):
        assert (python / name).read_bytes() == (command / name).read_bytes()
    assert "already finished" in cli("select", path, *FLAGS, "--out", python).err

    loaded = fslib.load(command)
    pd.testing.assert_frame_equal(loaded.panel, result.panel)
    assert (loaded.estimate, loaded.review) == (result.estimate, result.review)
    new = cohort(d=12, seed=1, shift=1.5)
    cli("predict", command, saved(new, "new.csv"), "--out", tmp_path / "new")
    expected = pd.read_csv(tmp_path / "new" / "predictions.csv")
    for found in (loaded.predict(new), result.predict(as_anndata(new))):
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_a_result_does_not_replace_another_run_or_a_file_of_the_users(study, write, tmp_path):
    result = fslib.select(study, validate=False, out=tmp_path / "first")
    with pytest.raises(fslib.InputError, match="other settings"):
        fslib.select(study, validate=False, never="G0").save(tmp_path / "first")
    mine = write("my notes", "panel.csv")
    with pytest.raises(fslib.InputError, match="did not write"):
        result.save(tmp_path)
    assert mine.read_text() == "my notes"


def test_a_notebook_shows_the_verdict_and_the_panel_with_names_as_text(study):
    result = fslib.select(study.rename(columns={"G0": "<script>G0"}), **QUICK)
    html = result._repr_html_()
    assert f"AUC of {result.estimate.value:.2f}" in html
    assert "&lt;script&gt;G0" in html
    assert "<script" not in html
    assert any("ROC" in figure.layout.title.text for figure in result.figures)


def test_a_feature_that_is_never_to_be_included_is_not(cli, saved, study):
    best = fslib.select(study, validate=False).panel["feature"][0]
    assert f" {best} " in cli("select", saved(study), "--no-validate").out
    assert f" {best} " not in cli("select", saved(study), "--never", best, "--no-validate").out
    assert "TP53" in cli("select", saved(study), "--never", "TP53", status=2).err


def test_an_option_of_another_job_is_refused(study):
    with pytest.raises(fslib.InputError, match='no option "recalibrate"'):
        fslib.select(study, recalibrate=True)


def test_a_question_is_raised_with_its_keyword_and_its_answer_settles_it(study):
    two_outcomes = study.assign(OS=[0, 1, 1, 1] * 10, **{"OS.time": np.arange(40.0) + 5})
    spec = fslib.Spec(two_outcomes.rename(columns={"class": "stage"}), validate=False)
    with pytest.raises(fslib.InputError, match="target='stage'") as raised:
        fslib.select(spec)
    (answer,) = [answer for answer in raised.value.questions[0].answers if answer["target"] == "stage"]
    assert fslib.select(spec.answered(answer)).conclusion == "not_validated"


@pytest.mark.slow
def test_a_plain_script_runs_once_on_several_cores(saved, study, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"import fslib\nprint('once')\nfslib.select({str(saved(study))!r}, jobs=2)\n")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("once\n", "")
