import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from fslib import Dataset
from fslib.report.files.manuscript import write_draft
from fslib.report.plots import overlaps
from fslib.report.render import word
from fslib.report.render.drawing import draw_plot
from fslib.report.render.printing import draw, print_figure
from fslib.report.result import Result
from tests.report.reading import read_word


def figures_of(analysis, data):
    return {figure.name: figure for figure in word.figures_of(write_draft(Result(analysis, data)))}


def texts_of(printed):
    return list(ElementTree.fromstring(printed.files["svg"]).iterfind(".//{*}text"))


def test_names_stay_text_in_a_figure_and_in_the_word_file(table, run):
    data = table(genes=3, classes=("$no$", "_yes"), positive="_yes")
    data = replace(data, features=(r"$\frac$ <b>&", "bell\x07\nname", "β基因"))
    draft = write_draft(Result(run(data, validate=False, force=data.features), data))
    printed = print_figure(next(figure for figure in word.figures_of(draft) if figure.name == "panel"))
    names = {r"$\frac$ <b>&", "bell  name", "β基因"}
    assert names | {"$no$", "_yes"} <= {text.text for text in texts_of(printed)}
    paper = read_word(word.to_docx(draft, [printed]))
    assert {row[0] for row in paper.table("The full model")[1:-1]} == names


def test_survival_curves_are_a_column_wide_with_legible_numbers_at_risk(run):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 5))
    y = np.c_[rng.exponential(30 * np.exp(-X[:, 0])), rng.random(60) < 0.7]
    data = Dataset.from_arrays(X, y, task="survival").in_order()
    analysis = run(data, folds=2)
    figures = figures_of(analysis, data)
    assert list(figures) == [
        "flow",
        "panel",
        "survival",
        "calibration",
        "decision-curve",
        "sizes",
        "volcano",
        "nomogram",
    ]
    assert len(draw(figures["panel"]).axes[0].get_yticks()) == len(analysis.selection.columns)

    printed = print_figure(figures["survival"])
    high = sum(fold.called.sum() for fold in analysis.nested.folds)
    assert {f"{high}", f"{60 - high}", "Number at risk"} <= {text.text for text in texts_of(printed)}
    assert min(float(re.search(r"([\d.]+)px", text.get("style"))[1]) for text in texts_of(printed)) >= 7
    points = float(ElementTree.fromstring(printed.files["svg"]).get("width").removesuffix("pt"))
    assert points / 72 * 25.4 == pytest.approx(85)
    assert b"/FontFile2" in printed.files["pdf"]


def test_a_number_is_drawn_against_its_held_out_prediction(table, run):
    data = table(30)
    dots = draw(figures_of(run(data, folds=2), data)["predictions"]).axes[0].lines[1]
    assert sorted(dots.get_ydata()) == sorted(data.y)


def test_a_mark_that_only_a_screen_draws_is_not_printed_as_another():
    with pytest.raises(ValueError, match="Only a screen"):
        draw_plot(overlaps("Shared", "Run", ["a", "b"], [[2, 1], [1, 2]]))
