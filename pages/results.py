"""Step 5: read the verdict, and take the list away."""

from collections.abc import Callable

import streamlit as st

from fslib.report.result import Result
from fslib.report.sentences.prose import capitalised
from fslib.study.remedies import review_key
from pages.common import cached, runs, session
from pages.common.widgets import heading, next_step, tabs
from pages.result_tabs import biology, genes, headline, manuscript, other_panels, performance, review
from pages.result_tabs.view import View


def tabs_of(result: Result) -> dict[str, Callable[[View], None]]:
    """Those that apply. A paper's search leads with all the panels that it found."""
    shown: dict[str, Callable[[View], None]] = {}
    if other_panels.come_first(result):
        shown["Panels found"] = other_panels.show
    shown["Performance"] = performance.show
    if result.data.cohorts:
        shown["Cohorts"] = performance.show_cohorts
    if result.reported.layers:
        shown["Layers"] = performance.show_layers
    return shown | {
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
tabs("tab", tabs_of(result), view)
next_step("predict", "Next: predict new samples", primary=False)
