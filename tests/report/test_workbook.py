"""The laboratory's calculator, recalculated by LibreOffice, against Predict."""

import io
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest

import fslib
from fslib.report.workbook import workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def cells(book, name):
    sheet, place = next(book.defined_names[name].destinations)
    found = book[sheet][place.replace("$", "")]
    return [row[0] for row in found] if isinstance(found, tuple) else found


def studies(cohort):
    """Each has its table, its options, and the column of predictions.csv that is its answer."""
    table = cohort(n=90, shift=1.5).rename(columns={"G1": "=1+1"})
    rng = np.random.default_rng(0)
    bare = table.drop(columns="class")
    raw = table.assign(**2 ** table.filter(regex="^[G=]"))
    followed = bare.assign(
        time=rng.exponential(np.exp(8 - table["G0"])) * 20 + 0.1, status=rng.choice([0, 1, 1, 2], 90)
    )
    survival = {"target": "status", "time": "time"}
    return {
        "classes": (table.assign(sex=rng.choice(["f", 'm "x"'], 90)), {"covariates": ["sex"]}, "p_tumour"),
        "logged": (raw, {"transform": "log2"}, "p_tumour"),
        "ratios": (raw, {"method": "ratios"}, "p_tumour"),
        "number": (bare.assign(dose=table["G0"] + rng.normal(size=90)), {"target": "dose"}, "prediction"),
        "survival": (followed, survival | {"positive": "1,2"}, "event_chance"),
        "competing": (followed, survival | {"competing": "2"}, "event_chance"),
        "several": (
            table.assign(**{"class": np.where(table["G2"] > 8.5, "other", table["class"])}),
            {},
            None,
        ),
    }


@pytest.mark.slow
def test_the_calculator_gives_predicts_answer_or_a_flag(cohort, need, tmp_path):
    need(shutil.which("soffice"), "LibreOffice Calc is not installed")
    expected = {}
    for name, (table, options, column) in studies(cohort).items():
        result = fslib.select(table[:80], **{"target": "class"} | options, max_features=4, validate=False)
        patient = table[83:84]
        found = result.predict(patient).iloc[0]
        expected[name] = found[column or f"p_{found['prediction']}"]
        book = openpyxl.load_workbook(io.BytesIO(workbook(result)))
        book.save(tmp_path / "empty.xlsx")
        inputs = cells(book, "inputs")
        for cell, feature in zip(inputs, result.panel["feature"], strict=True):
            cell.value = float(patient[feature].iloc[0])
        if "covariates" in options:
            inputs[-1].offset(1).value = patient["sex"].iloc[0]
        book.save(tmp_path / f"{name}.xlsx")
        if name == "classes":
            inputs[0].value *= 100
            book.save(tmp_path / "slip.xlsx")
    expected |= {"empty": "Type every value", "slip": "Out of range: no answer"}

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "done"]
    subprocess.run([*command, *tmp_path.glob("*.xlsx")], check=True, capture_output=True)
    books = {
        name: openpyxl.load_workbook(tmp_path / "done" / f"{name}.xlsx", data_only=True) for name in expected
    }
    assert {name: cells(book, "answer").value for name, book in books.items()} == pytest.approx(
        expected, abs=1e-9
    )
    assert "=1+1" in [cell.value for cell in books["classes"]["calculator"]["A"]]


def test_a_panel_that_needs_the_whole_profile_says_so_and_points_to_the_ratios(cohort):
    table = cohort()
    counts = table.assign(**(2 ** table.filter(regex="^G")).round())
    result = fslib.select(counts, target="class", transform="log_cpm", max_features=2, validate=False)
    book = openpyxl.load_workbook(io.BytesIO(workbook(result)))
    assert "every gene's count" in book["calculator"]["A1"].value
    assert "ratios" in book["calculator"]["A1"].value
    assert "answer" not in book.defined_names
    low, high = np.quantile(counts.query("`class` == 'tumour'")[book["markers"]["A2"].value], [0.025, 0.975])
    column = [cell.value for cell in book["markers"][1]].index("Usual range in tumour")
    shown = book["markers"][2][column].value.replace(",", "").split(" to ")
    assert list(map(float, shown)) == pytest.approx([low, high], rel=0.01)
