"""The Genes tab: each member of the panel, every feature alone, and the search's other panels."""

import streamlit as st

from fslib.report.figures.panel import heat_map
from fslib.report.sections.features import features_section
from fslib.report.sections.panel import panel_section
from fslib.report.sections.ratios import pairs_table
from pages.common import sections
from pages.common.widgets import charts
from pages.result_tabs import other_panels, sizes
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result
    sizes.show(view)
    above = pairs_table(result)
    sections.show([view.kept("panel", lambda: panel_section(result))], "panel", without=above)
    charts([view.kept("heat map", lambda: heat_map(result))], "heat-map")
    sections.show([view.kept("features", lambda: features_section(result))], "features")
    view.download(f"Download the statistics of every {result.noun} (CSV)", "all_features.csv")
    if not other_panels.come_first(result) and len(result.candidates) > 1:
        st.subheader("Other panels that the search found", anchor=False)
        other_panels.show(view)
