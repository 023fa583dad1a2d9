"""All that the search found, any of which can be validated in its turn."""

from dataclasses import replace
from functools import partial
from textwrap import shorten
from typing import Any

import pandas as pd
import streamlit as st

from fslib.report.candidates import appearances_plot, candidates_plot, cost_column, readable_candidates
from fslib.report.result import Result
from fslib.selection.recipe import settings_of
from pages.common.widgets import chart, charts, ticked_row
from pages.result_tabs.view import View

CHART_HEIGHT = 280  # pixels, so that on a laptop's screen it fits beneath the verdict


def come_first(result: Result) -> bool:
    """A paper's search is run for all its panels."""
    return result.recipe.search not in ("stable", "ratios") and len(result.candidates) > 1


def show(view: View) -> None:
    result = view.result
    candidates = result.analysis.selection.candidates
    metric = result.analysis.recipe.metric
    rows = view.kept("candidate rows", lambda: readable_candidates(candidates, result.data, metric))
    left, right = st.columns([2, 1], gap="medium")
    figure = view.kept("candidates", lambda: replace(candidates_plot(result), height=CHART_HEIGHT))
    with left:
        chart(figure, view.key("candidates"), lambda point: select_point(view, rows, point))
    shown = rows if st.session_state.get(view.key("every-column")) else brief(rows)
    ticked = ticked_row(shown, view.key("rows"), height=min(280, 38 + 28 * len(rows)))
    lesser = "smaller" if cost_column(result.candidates) == "size" else "cheaper"
    with right:
        st.caption(
            "Click a point, or tick a row below, to look at another panel. A best trade-off scores better "
            f"than every {lesser} one, and than a guess. These scores are for choosing, not for reporting."
        )
        if ticked is not None:
            offer_to_validate(view, int(rows.index[ticked]))
    with st.container(horizontal=True, vertical_alignment="center"):
        view.download("Download this table (CSV)", f"{result.candidates_name}.csv")
        st.toggle("Show every column", key=view.key("every-column"))
    charts([view.kept("appearances", lambda: appearances_plot(result))], "appearances")


def brief(rows: pd.DataFrame) -> pd.DataFrame:
    """The columns up to the panel's members, which fit the screen, less those alike in every row."""
    same = [name for name in ("model", "criterion") if name in rows and rows[name].nunique() == 1]
    members = rows["panel"].map(partial(shorten, width=55, placeholder=" …"))
    return rows.loc[:, :"panel"].drop(columns=same).assign(panel=members)


def select_point(view: View, rows: pd.DataFrame, point: dict[str, Any]) -> None:
    """Tick the point's row. Several points share a row if they are the same panel."""
    if "customdata" not in point:
        return
    candidates = view.result.analysis.selection.candidates
    clicked = candidates[point["customdata"]]
    for place, position in enumerate(rows.index):
        if candidates[position].features == clicked.features and candidates[position].model == clicked.model:
            st.session_state[view.key("rows")] = {"selection": {"rows": [place]}}


def offer_to_validate(view: View, position: int) -> None:
    analysis = view.result.analysis
    candidate = analysis.selection.candidates[position]
    st.text("Selected: " + ", ".join(view.result.data.labels[j] for j in candidate.features))
    recipe = settings_of(analysis.recipe, candidate)
    if recipe is None:
        st.write("No setting of this search singles out this panel, so it cannot be validated on its own.")
        return
    st.write("Picking a row by its score flatters it, and its results will say so.")
    if st.button("Validate this row's settings", type="primary", key=view.key(f"validate-{position}")):
        view.repeat(recipe)
        st.rerun()
