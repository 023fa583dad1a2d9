import json

import numpy as np

from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.features.gene_statistics import gene_statistics
from fslib.report.render.screen import to_plotly
from fslib.report.sections.features import MOST_POINTS, volcano
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare
from pages.common import session


def titles(tab):
    return [json.loads(chart.proto.spec)["layout"]["title"]["text"] for chart in tab.app.get("plotly_chart")]


def test_rank_has_a_volcano_plot_whose_clicked_point_is_shown_by_class(open_page, study):
    tab = open_page("rank", study, rank="Volcano plot")
    assert "Volcano plot: 2 of 30 at 5% FDR" in titles(tab)
    assert "Download these statistics (CSV)" in tab.downloads
    data = session.data_of(study)
    tab.app.session_state[f"volcano-point-{study.id}-{data.digest}"] = data.features.index("G17")
    assert any("G17" in title for title in titles(tab.run()))
    tab = open_page("rank", study)
    tab.app.session_state[f"volcano-point-{study.id}-{data.digest}"] = data.features.index("G17")
    assert titles(tab.set("Find a", "G23")) == ["G23"]


def test_the_names_on_a_volcano_lie_a_line_apart_and_clear_of_the_points(table):
    data = table(genes=500, planted=20, effect=3.0)
    statistics = gene_statistics(prepare(make_recipe(data), data), Preparation())
    figure = to_plotly(volcano(data, statistics, dict(enumerate(data.features[:20]))))
    layout = figure.layout
    pixels = (layout.height - layout.margin.t - layout.margin.b) / layout.yaxis.range[1]
    assert len(layout.annotations) == 20
    assert np.diff(sorted(label.ay for label in layout.annotations)).min() * pixels >= 14
    assert min(label.ax for label in layout.annotations) > statistics["effect_size"].max()


def test_a_volcano_without_a_panel_names_the_strongest_genes(table):
    data = table(genes=500, planted=3, effect=3.0)
    figure = to_plotly(volcano(data, gene_statistics(prepare(make_recipe(data), data), Preparation())))
    assert set(data.features[:3]) < {label.text for label in figure.layout.annotations}


def test_a_large_volcano_keeps_the_strongest_genes_and_each_point_knows_its_gene(table):
    data = table(genes=10_000)
    figure = to_plotly(volcano(data, gene_statistics(prepare(make_recipe(data), data), Preparation())))
    points = {
        j: label for trace in figure.data for j, label in zip(trace.customdata, trace.hovertext, strict=True)
    }
    assert len(points) <= MOST_POINTS
    assert {0, 1, 2} <= set(figure.data[1].customdata)
    assert all(data.labels[j] == label for j, label in points.items())
