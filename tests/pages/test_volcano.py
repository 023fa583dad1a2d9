import json

from fslib.dataset.preparation import Preparation
from fslib.evaluation.gene_statistics import gene_statistics
from fslib.report.render.screen import to_plotly
from fslib.report.sections.features import MOST_POINTS, volcano
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare
from pages.common import session


def titles(tab):
    return [json.loads(chart.proto.spec)["layout"]["title"]["text"] for chart in tab.app.get("plotly_chart")]


def test_rank_has_a_volcano_plot_whose_clicked_point_is_shown_by_class(open_page, study):
    tab = open_page("rank", study)
    assert "Volcano plot: 2 of 30 at 5% FDR" in titles(tab)
    assert "Download these statistics (CSV)" in tab.downloads
    data = session.data_of(study)
    tab.app.session_state[f"volcano-point-{study.id}-{data.digest}"] = data.features.index("G17")
    assert any("G17" in title for title in titles(tab.run()))


def test_a_large_volcano_keeps_the_strongest_genes_and_each_point_knows_its_gene(table):
    data = table(genes=10_000)
    figure = to_plotly(volcano(data, gene_statistics(prepare(make_recipe(data), data), Preparation())))
    points = {
        j: label for trace in figure.data for j, label in zip(trace.customdata, trace.hovertext, strict=True)
    }
    assert len(points) <= MOST_POINTS
    assert {0, 1, 2} <= set(figure.data[1].customdata)
    assert all(data.labels[j] == label for j, label in points.items())
