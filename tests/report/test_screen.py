"""What a screen's figures must not hide or exaggerate."""

from dataclasses import replace

import numpy as np

from fslib.dataset.preparing.preparation import Preparation
from fslib.report.figures.samples import totals_figures
from fslib.report.plots import Axis, Plot, overlaps
from fslib.report.render.screen import to_plotly


def test_a_table_of_overlaps_is_shaded_from_zero_and_names_every_column():
    figure = to_plotly(overlaps("Shared", "Filter", ["a", "b"], [[50, 43], [43, 50]]))
    assert (figure.data[0].zmin, figure.data[0].zmax) == (0, 50)
    assert figure.layout.xaxis.ticklabeloverflow == "allow"
    assert figure.layout.yaxis.title.standoff > 10


def test_the_numbers_at_risk_have_a_heading():
    plot = Plot("Survival", Axis(ticks={0: "0", 5: "5"}), Axis(), [], at_risk={"<low>": [20, 7]})
    texts = [note.text for note in to_plotly(plot).layout.annotations]
    assert texts == ["<b>At risk</b>", "&lt;low&gt;", "20", "7"]


def test_means_that_differ_only_by_rounding_are_not_spread_over_the_axis(table):
    data = table(genes=100)
    centred = replace(data, values=(data.values - data.values.mean(axis=1, keepdims=True)).round(5))
    (plot,) = totals_figures(centred, Preparation())
    np.testing.assert_allclose(plot.y.limits, [-0.1, 0.1], atol=1e-4)
