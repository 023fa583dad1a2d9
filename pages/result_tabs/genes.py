"""The Genes tab: each member of the panel, and the other panels that the search found."""

import streamlit as st

from fslib.report.figures import panel
from fslib.report.figures.review import volcano
from fslib.report.review import OVERSTATED
from fslib.report.verdict import noun
from pages.common.glossary import GLOSSARY
from pages.common.widgets import charts, table
from pages.result_tabs import other_panels
from pages.result_tabs.view import View

MOST_ROWS = 1000


def show(view: View) -> None:
    result = view.result
    table(result.panel.head(MOST_ROWS))
    st.write(
        f"**Effect size.** {GLOSSARY['Effect size']} **FDR.** {GLOSSARY['FDR']} "
        f"**Stand-ins** follow a {noun(result.data)} closely, and could replace it."
    )
    st.caption(f"{OVERSTATED} Here the effect size is {result.data.kind.effect_size}.")
    plot = view.kept("volcano", lambda: volcano(result.data, result.genes, result.columns))
    charts([*view.kept("panel", lambda: panel.figures(result)), plot], "panel")
    view.download(f"Download the statistics of every {noun(result.data)} (CSV)", "all_features.csv")
    other_panels.show(view)
