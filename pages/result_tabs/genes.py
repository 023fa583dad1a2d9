"""The Genes tab: each member of the panel, every feature alone, and the search's other panels."""

import streamlit as st

from fslib.errors import counted
from fslib.report.blocks import Figure, Paragraph
from fslib.report.figures.panel import heat_map
from fslib.report.sections.features import features_section
from fslib.report.sections.panel import panel_section
from fslib.report.sections.ratios import pairs_table
from fslib.report.sections.sizes import enough, sizes_section
from fslib.selection.recipe import settings_of
from pages.common.widgets import chart, charts, guarded, literal
from pages.result_tabs import other_panels
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result
    show_sizes(view)
    view.show(panel_section, without=pairs_table(result))
    charts([view.kept("heat map", lambda: heat_map(result))], "heat-map")
    view.show(features_section)
    view.download(f"Download the statistics of every {result.noun} (CSV)", "all_features.csv")
    if not other_panels.come_first(result) and len(result.candidates) > 1:
        st.subheader("Other panels that the search found", anchor=False)
        other_panels.show(view)


def show_sizes(view: View) -> None:
    """Held-out performance against the panel's size. A click takes a smaller panel."""
    result = view.result
    section = sizes_section(result)
    if not section.blocks:
        return
    sentence, figure = section.blocks
    assert isinstance(sentence, Paragraph)
    assert isinstance(figure, Figure)
    st.subheader(section.title, anchor=False)
    st.write(literal(f"{sentence.text} Click a point to take that panel."))
    chart(figure.single, view.key("sizes"), lambda point: take(view, round(point["x"])))
    st.caption(literal(figure.legend))
    if size := enough(result):
        label = f"Take the panel of {counted(size, result.noun)}"
        st.button(label, key=view.key("fewer"), on_click=guarded(take), args=(view, size))


def take(view: View, size: int) -> None:
    analysis = view.result.analysis
    candidate = next(one for one in analysis.selection.candidates if len(one.features) == size)
    if size != len(analysis.selection.columns) and (recipe := settings_of(analysis.recipe, candidate)):
        view.repeat(recipe)
