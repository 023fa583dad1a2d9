import csv
import io
import json
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fslib
from fslib.evaluation.analysis import analyse
from fslib.report.candidates import best_trade_offs
from fslib.report.files.exports import exports
from fslib.report.model import formula_of, holds_patient_data, read_panel, rules_of
from fslib.report.result import Result
from fslib.report.tables import to_csv
from fslib.selection.recipe import make_recipe, own_panel
from tests.report.reading import methods

NAMES = ["=1+1", "SEPT2", "@SUM(A1)", "<script>alert(1)</script>", "007", "-2+3"]


def result_of(data, **choices):
    data = data.in_order()
    return Result(analyse(make_recipe(data, **({"repeats": 1, "shuffles": 0} | choices)), data), data)


@pytest.fixture
def files(cohort):
    table = cohort(d=8).rename(columns={f"G{j}": name for j, name in enumerate(NAMES)})
    data = fslib.Dataset.from_arrays(table.iloc[:, 1:-1], table["class"].replace("tumour", "=cmd"))
    return {name: make() for name, make in exports(result_of(data, **own_panel(NAMES))).items()}


def test_no_spreadsheet_runs_a_name(files):
    tables = {name: content.decode() for name, content in files.items() if name.endswith(".csv")}
    cells = {cell for text in tables.values() for row in csv.reader(io.StringIO(text)) for cell in row}
    assert {"'=1+1", "'-2+3", "'=cmd", "SEPT2"} <= cells
    assert not [cell for cell in cells if re.match(r"[=@+]|-(?![\d.e-]+$)", cell)]
    for name in ("panel.txt", "background.txt", "ranking.rnk", "panel.gmt"):
        fields = set(re.split(r"[\t\n]", files[name].decode()))
        assert {"'=1+1", "'@SUM(A1)", "SEPT2"} <= fields
        assert not fields & {"=1+1", "@SUM(A1)", "-2+3"}
    column = openpyxl.load_workbook(io.BytesIO(files["panel.xlsx"]))["panel"]["A"][1:]
    assert {(cell.value, cell.data_type) for cell in column} == {(name, "s") for name in NAMES}


def test_the_report_shows_names_as_text_and_fetches_nothing(files):
    page = files["report.html"].decode()
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    assert "<script>alert(1)" not in page
    assert not re.search(
        r"<(script|link|img)[^>]+(src|href)=", re.sub(r"<script>.*?</script>", "", page, flags=re.S)
    )


def test_the_lists_for_enrichment_tools_name_each_gene_once(saved, cohort):
    table = cohort(d=5).assign(G4=1.0)
    symbols = saved(
        pd.DataFrame({"ID": ["G0", "G1", "G2"], "Gene Symbol": ["TP53", "MYC", "TP53"]}), "platform.csv"
    )
    made = exports(result_of(fslib.read_dataset(saved(table), annotation=symbols), max_features=2))
    assert set(made["panel.txt"]().decode().split()) == {"TP53", "MYC"}
    assert made["background.txt"]().decode().split() == ["TP53", "MYC", "G3"]
    ranked = [line.split("\t") for line in made["ranking.rnk"]().decode().splitlines()]
    assert (ranked[0][0], ranked[-1][0], len(ranked)) == ("TP53", "MYC", 4)
    assert float(ranked[0][1]) > 0 > float(ranked[-1][1])
    assert set(made["panel.gmt"]().decode().split()[2:]) == {"TP53", "MYC"}


def test_the_formula_gives_the_models_probabilities(saved, cohort):
    table = cohort(shift=1)
    table.loc[0, "G0"] = 40
    result = result_of(
        data := fslib.read_dataset(saved(table)), **own_panel(["G0", "G1"]), model="cautious_logistic"
    )
    formula = formula_of(result.model)
    score = formula.intercepts[0]
    for term in formula.terms:
        score = score + term.weights[0] * table[term.name].clip(term.limits.low, term.limits.high)
    assert 1 / (1 + np.exp(-score.to_numpy())) == pytest.approx(
        result.analysis.selection.panel.predict(data)[:, 1], abs=1e-4
    )


@pytest.mark.parametrize("model", ["c45", "ripper"])
def test_a_tree_or_rules_can_be_read_in_the_files_units(saved, cohort, model):
    panel = result_of(
        fslib.read_dataset(saved(cohort(shift=8))), **own_panel(["G0"]), model=model
    ).analysis.selection.panel
    assert 9 < float(re.search(r"G0 \S+ ([\d.]+)", "\n".join(rules_of(panel)))[1]) < 15


@pytest.mark.parametrize(("model", "private"), [("logistic", False), ("xgboost", False), ("forest", True)])
def test_a_saved_model_predicts_as_before(saved, cohort, model, private):
    result = result_of(
        data := fslib.read_dataset(saved(cohort())), search="none", keep=3, model=model, validate=False
    )
    panel = read_panel(exports(result)["model.json"]())
    assert panel.predict(data) == pytest.approx(result.analysis.selection.panel.predict(data))
    assert holds_patient_data(panel) == private


@pytest.mark.parametrize(
    ("text", "said"),
    [(b"\x80\x04pickle", "not a model"), (b"[]", "not a model"), (b'{"format": 99}', "newer")],
)
def test_another_file_is_refused_as_a_model(text, said):
    with pytest.raises(fslib.InputError, match=said):
        read_panel(text)


def test_the_methods_and_notes_say_what_ran(saved, cohort):
    table = cohort().assign(age=np.arange(40) % 7 + 50.5, site=np.arange(40) // 10)
    data = fslib.read_dataset(saved(table), "class", covariates=["age"], batch="site")
    result = result_of(data, search="hts", keep=5, permutations=3)
    paragraph, references = methods(result)
    for said in ("Tribrid search", "XGBoost", "each of 4 batches", "always included age", "3 permutations"):
        assert said in paragraph
    assert set(re.findall(r"\[(\d+)\]", paragraph)) == {str(number + 1) for number in range(len(references))}
    summary = json.loads(exports(result)["result.json"]())
    assert "the panel adds" in summary["verdict"]
    assert "after seeing the curve" in " ".join(summary["notes"])


def test_a_best_trade_off_beats_a_guess_and_everything_as_cheap(table):
    rows = pd.DataFrame({"size": [5, 1, 3, 3, 9, 2], "score": [0.7, -0.2, 0.6, 0.7, 0.9, 0.1]})
    assert best_trade_offs(rows, table(30), "r2").tolist() == [5, 3, 4]
    assert best_trade_offs(rows, table(), "auc").tolist() == [3, 4]


def test_a_csv_file_keeps_every_digit_and_tells_a_gap_from_infinity():
    table = pd.DataFrame({"name": ["a,b", "=1+1", None, "d"], "p": [0.1 + 0.2, 1e-300, np.nan, -np.inf]})
    assert to_csv(table) == b'name,p\n"a,b",0.30000000000000004\n\'=1+1,1e-300\n,\nd,-inf\n'
    assert to_csv(table[:0]) == b"name,p\n"


@pytest.mark.slow
def test_the_exports_wait_for_no_plotting_library(saved, cohort, tmp_path):
    code = "import sys, fslib.cli; assert fslib.cli.main(sys.argv[1:]) == 0; print(*sys.modules)"
    command = ["select", saved(cohort()), "--repeats", "1", "--out", tmp_path / "out"]
    printed = subprocess.check_output([sys.executable, "-c", code, *command], text=True, encoding="utf-8")
    assert not {"plotly", "matplotlib"} & set(printed.split())
    assert "Plotly.newPlot" in (tmp_path / "out" / "report.html").read_text("utf-8")
