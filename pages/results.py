"""Step 5: read the verdict, and take the list away."""

from collections.abc import Callable

import streamlit as st

from fslib.report.result import Result
from fslib.report.sentences.names import capitalised
from fslib.study.remedies import review_key
from pages.common import cached, runs, session
from pages.common.widgets import heading, next_step, problems
from pages.result_tabs import (
    biology,
    cohorts,
    genes,
    headline,
    layers,
    manuscript,
    other_panels,
    performance,
    review,
)
from pages.result_tabs.view import View


def tabs_of(result: Result) -> dict[str, Callable[[View], None]]:
    """Those that apply. A paper's search leads with its table of panels."""
    tabs: dict[str, Callable[[View], None]] = {}
    if other_panels.come_first(result):
        tabs["Panels found"] = other_panels.show
    tabs["Performance"] = performance.show
    if result.data.cohorts:
        tabs["Cohorts"] = cohorts.show
    if result.reported.layers:
        tabs["Layers"] = layers.show
    return tabs | {
        f"{capitalised(result.noun)}s": genes.show,
        "Biology": biology.show,
        "Review": review.show,
        "Manuscript and files": manuscript.show,
    }


title, picker = st.columns([2, 3], vertical_alignment="bottom", gap="medium")
with title:
    heading("Results", "The panel, and how well it should work.")
study = session.required_study()
run = runs.pick_finished(study, "Run", picker)
key = review_key(study, run)
result = cached.result(key, study, run, session.out_of_date(study, run))
view = View(study, run, result, key)
headline.show(view)

shown = tabs_of(result)
tabs = st.tabs(list(shown), key="tab", bind="query-params")
for tab, show in zip(tabs, shown.values(), strict=True):
    if tab.open:
        with tab, problems():
            show(view)
next_step("predict", "Next: predict new samples", primary=False)
