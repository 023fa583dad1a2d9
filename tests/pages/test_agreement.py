"""Generated studies of every kind give the same numbers on the page, in HTML, in Word and in the terminal."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import fslib
from benchmarks.synthetic.design import KINDS, Design
from benchmarks.synthetic.measurements import simulate
from benchmarks.synthetic.writing import write
from fslib.report.files.exports import exports
from fslib.report.files.manuscript import write_draft
from fslib.report.render.printing import draw
from fslib.report.render.screen import to_plotly
from fslib.report.render.word import figures_of, to_docx
from fslib.study.study import Study
from tests.report.reading import read_html, read_word

TWO, SEVERAL, NUMBER, SURVIVAL = KINDS
STUDIES = [
    *((kind, "strong", (), {}) for kind in KINDS),
    *((kind, "strong", ("identifiers",), {"validate": False}) for kind in KINDS),
    (TWO, "none", ("copies",), {}),
    (TWO, "strong", ("batch",), {}),
    (TWO, "strong", ("cohorts",), {}),
    (TWO, "strong", ("pairs",), {"test_share": 0.3}),
    (TWO, "none", ("dilution",), {"normalise": "none"}),
    (TWO, "none", ("batch_is_class",), {}),
    (SEVERAL, "strong", ("batch",), {}),
    (NUMBER, "strong", ("repeats_by_column",), {"test_share": 0.3, "max_features": 1}),
    (NUMBER, "none", ("prefiltered",), {}),
    (SURVIVAL, "strong", ("age",), {"test_share": 0.3}),
    (SURVIVAL, "strong", ("cohorts",), {}),
]
INTERVAL = re.compile(r"-?[\d.]+ \((?:95% interval )?-?[\d.]+ to -?[\d.]+\)")
SLIPS = re.compile(
    r"\b1 \w+ (were|are|have)\b|\ba (8|11|18)\b|\b[Aa] (?!and |et )[aeio]\w"
    r"|\bnan\b|\bNone\b|\w_\w|\.\.(?!\.)| \.|  "
)


def intervals(*parts):
    return {found.replace("95% interval ", "") for found in INTERVAL.findall(str(parts))}


@pytest.mark.parametrize(("kind", "signal", "flaws", "options"), STUDIES, ids=str)
@pytest.mark.slow
def test_every_form_of_a_result_agrees(kind, signal, flaws, options, tmp_path, cli, open_page, monkeypatch):
    written = write(simulate(Design(len(str(flaws)), kind, signal, flaws)), tmp_path)
    quick = {"repeats": 1, "max_features": 3, "jobs": 1}
    result = fslib.select(written.tables, **written.options | written.truth.options | quick | options)
    files = {name: make() for name, make in exports(result).items()}
    summary = json.loads(files["result.json"])
    sections = write_draft(result)
    document = to_docx(sections, [])
    word = read_word(document)
    report = read_html(files["report.html"].decode())
    notebook = read_html(result._repr_html_())
    monkeypatch.setattr(fslib, "select", lambda *_, **__: result)
    terminal = cli("select", written.tables[0]).out
    page = page_of(result, open_page)

    assert len(summary["verdict"].split()) < 50
    for text in (report.text, notebook.text, terminal, page):
        assert summary["verdict"] in text

    # Whatever one form tabulates, the others tabulate alike. No form has a figure that the paper lacks.
    for caption, rows in word.tables.items():
        if caption.startswith("Table"):
            assert report.tables[caption.partition(". ")[2]] == rows
    assert notebook.tables.items() <= report.tables.items()
    in_paper = intervals(word.text, word.tables)
    assert intervals(terminal) <= in_paper
    assert intervals(page, summary["verdict"]) <= intervals(report.text, report.tables)

    if estimate := summary["estimate"]:
        stated = "{value:z.2f} ({low:z.2f} to {high:z.2f})".format(**estimate)
        assert stated in intervals(word.text) & intervals(report.text) & intervals(terminal) & intervals(page)
    else:
        assert "Performance in held-out samples" not in str([report.tables, word.tables])
        assert not intervals(summary["verdict"], notebook.tables.get("Performance in held-out samples"))

    passing = int((pd.read_csv(io.BytesIO(files["all_features.csv"]))["fdr"] <= 0.05).sum())
    for text in (word.text, report.text, page):
        assert re.search(r"tested, (\w+) w\w+ associated", text)[1] == str(passing or "none")

    for figure in figures_of(sections):
        if figure.name == "roc":
            assert_areas_are_the_aucs(figure)

    prose = word.text
    for name in (*result.data.features, *result.data.classes, *(result.data.batches or ())):
        prose = prose.replace(name, "name") if "_" in name else prose
    assert not SLIPS.search(prose.replace("all_features.csv", ""))

    with zipfile.ZipFile(io.BytesIO(document)) as archive:
        shared = archive.read("word/document.xml").decode()
    shared += str([report, *(files[name].decode() for name in ("result.json", "model.json", "panel.csv"))])
    shared += files["report.html"].decode().partition("<body>")[2]
    names = {name for name in (*result.data.samples, *(result.data.groups or ())) if not name.isdecimal()}
    assert not [name for name in names if re.search(rf"(?<![\w+/]){re.escape(name)}(?![\w+/])", shared)]


def page_of(result, open_page):
    """The text and the tables of the Results page, with each of its tabs opened."""
    study = Study.create("Generated")
    study.select(result.recipe, result.data)
    tab = open_page("results", study)
    seen = []
    for name in ("Performance", f"{result.noun.capitalize()}s", *["Cohorts"] * bool(result.data.cohorts)):
        tab.open_tab(name)
        seen += [tab.text, *(metric.value for metric in tab.app.metric)]
        seen += [str(table.to_numpy().tolist()) for table in tab.tables]
    return " ".join(seen)


def assert_areas_are_the_aucs(figure):
    printed = draw(figure)
    key = [text.get_text() for text in printed.legends[0].get_texts()]
    lines = [line for line in printed.axes[0].lines if len(line.get_xdata()) > 2]
    traces = [trace for trace in to_plotly(figure.plot).data if trace.name]
    assert any("AUC" in name for name in key)
    for line, trace in zip(lines, traces, strict=True):
        if auc := re.search(r"AUC ([\d.]+)", trace.name):
            assert np.trapezoid(trace.y, trace.x) == pytest.approx(float(auc[1]), abs=0.007)
            assert np.trapezoid(line.get_ydata(), line.get_xdata()) == pytest.approx(float(auc[1]), abs=0.007)
