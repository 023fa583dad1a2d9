"""A file for other people names no sample and holds no identifier."""

import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib.findings import Finding
from fslib.report.files.bundle import everything
from fslib.report.files.document import html_report
from fslib.study.saving.datasets import load_dataset, save_dataset

QUICK = {"max_features": 2, "repeats": 1, "folds": 2}
PER_SAMPLE = {"panel_data.csv", "held_out_predictions.csv"}


def unzipped(content):
    """Each file's bytes, with those inside a Word file or a workbook in its place."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    files = {name: archive.read(name) for name in archive.namelist()}
    packed = [name for name in files if name.endswith((".docx", ".xlsx"))]
    return files | {name: b" ".join(unzipped(files[name]).values()) for name in packed}


def naming(files, pattern):
    return {name for name, content in files.items() if re.search(pattern, content)}


@pytest.fixture
def troubled(cohort):
    """Each of its first samples is named by some finding."""
    table = cohort().assign(sample=[f"Zzname{i:02}" for i in range(40)])
    table.loc[0, "G3"] = 900
    table.loc[1, "class"] = None
    table.iloc[3, 1:] = table.iloc[5, 1:]
    return table.astype({"G7": object}).assign(G7=lambda cells: cells["G7"].mask(cells.index == 6, "oops"))


@pytest.mark.slow
def test_everything_has_the_manuscript_the_model_and_a_guide_and_names_no_sample(troubled, saved):
    result = fslib.select(saved(troubled), drop_samples=["Zzname09"], **QUICK)
    files = unzipped(everything(result))
    assert {"README.txt", "manuscript.docx", "model.json", "figures/figure-1-flow.svg"} <= files.keys()
    assert not naming(files, b"Zzname")
    guide = files["README.txt"].decode()
    assert [name for name in files if name.partition("/")[0] not in guide] == ["README.txt"]
    assert b"1 without a known outcome" in files["figures/figure-1-flow.svg"]
    assert b"Available: 40 samples" in files["figures/figure-1-flow.svg"]


def test_rows_for_each_sample_and_a_model_that_holds_them_come_only_when_asked(cohort, saved, monkeypatch):
    monkeypatch.setattr("fslib.report.files.manuscript.manuscript_files", lambda result: {})
    table = cohort()
    assigned = dict(zip(table["sample"], table.pop("class"), strict=True))
    result = fslib.select(saved(table), assigned=assigned, search="none", keep="2", model="knn", **QUICK)
    shared = unzipped(everything(result))
    whole = unzipped(everything(result, with_samples=True))
    assert whole.keys() - shared.keys() == PER_SAMPLE | {"model.json"}
    assert not naming(shared, rb"S0x0\d\d")
    assert naming(whole, rb"S0x0\d\d") == PER_SAMPLE | {"recipe.json"}


def test_a_patient_who_is_left_out_as_a_batch_is_not_named(cohort, saved, tmp_path):
    table = cohort().assign(patient=[f"Zzname{i // 8}" for i in range(40)])
    table.loc[table["patient"] == "Zzname0", "class"] = "normal"
    fslib.select(saved(table), batch="patient", out=tmp_path / "run", **QUICK)
    assert "holds only the class" in (tmp_path / "run" / "result.json").read_text()
    assert not naming(
        {name: (tmp_path / "run" / name).read_bytes() for name in ("report.html", "result.json")}, b"Zzname"
    )


def test_the_report_of_a_prediction_counts_the_samples_and_names_none(troubled, saved, cohort, tmp_path):
    result = fslib.select(saved(troubled), **QUICK)
    new = pd.concat([troubled[:12], cohort(seed=1).assign(sample=[f"Zzname{i}" for i in range(50, 90)])])
    found = fslib.predict(result, saved(new, "new.csv"), out=tmp_path / "new")
    assert "Zzname" in " ".join(found.warnings)
    report = (tmp_path / "new" / "report.html").read_text("utf-8")
    assert "helped to train" in report
    assert "Zzname" not in report


def test_identifiers_are_never_modelled_described_or_copied(shared, cli, tmp_path):
    case = shared / "cases" / "design" / "identifiers"
    run = tmp_path / "run"
    cli("select", case / "t.csv", "--labels", case / "sheet.csv", "--target", "class", "--out", run)
    files = {str(path.relative_to(run)): path.read_bytes() for path in run.rglob("*") if path.is_file()}
    files |= unzipped(everything(fslib.load(run)))
    sheet = pd.read_csv(case / "sheet.csv", dtype=str)
    private = sheet[["date_of_birth", "NHS number", "SSN", "postcode", "full name"]].to_numpy().ravel()
    assert not naming(files, "|".join(map(re.escape, private)).encode())
    assert {name for name in naming(files, b"Zzname") if not name.startswith("work")} == PER_SAMPLE
    assert b"NHS number" not in files["manuscript.docx"]


def test_a_dataset_that_was_saved_with_identifiers_is_opened_without_them(table, tmp_path):
    clinical = pd.DataFrame({"age": np.arange(40.0), "NHS number": 9434765000.0 + 137 * np.arange(40)})
    data = table(clinical=clinical)
    save_dataset(tmp_path, data)
    path = tmp_path / f"{data.digest}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    assert list(load_dataset(tmp_path, data.digest).clinical) == ["age"]


def test_a_stored_sentence_is_repeated_only_if_it_can_name_no_sample():
    stored = Finding("outliers", "warning", {"text": "Far from the other samples: Zzname01."})
    assert "Zzname" not in stored.shared_message
    assert "Zzname" in replace(stored, id="genes").shared_message


def test_a_national_number_among_the_features_and_a_doctors_name_are_identifiers(cohort):
    table = cohort().assign(CHI=1203456007 + 911 * np.arange(40)[::-1], seen_by=["Dr Qqa", "Dr Qqb"] * 20)
    table = table.sample(frac=1, random_state=0).assign(consultant=["Qqa", "Qqb"] * 20)
    result = fslib.select(table, target="class", **QUICK)
    assert "CHI" not in result.data.features
    assert not naming({"report": html_report(result).encode()}, b"Qqa")
