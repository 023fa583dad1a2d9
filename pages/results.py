"""Step 5: read the verdict, and take the list away."""

import streamlit as st

from fslib.study.remedies import review_key
from pages.common import cached, runs, session
from pages.common.widgets import heading, next_step, problems
from pages.result_tabs import biology, cohorts, genes, headline, layers, manuscript, performance, review
from pages.result_tabs.view import View

TABS = {
    "Performance": performance.show,
    "Cohorts": cohorts.show,
    "Layers": layers.show,
    "Genes": genes.show,
    "Biology": biology.show,
    "Review": review.show,
    "Manuscript and files": manuscript.show,
}

title, picker = st.columns(2, vertical_alignment="bottom", gap="medium")
with title:
    heading("Results", "What the panel is, and how well it should work in new samples.")
study = session.required_study()
run = runs.pick_finished(study, "Run", picker)
key = review_key(study, run)
result = cached.result(key, study, run, session.out_of_date(study, run))
view = View(study, run, result, key)
headline.show(view)

applies = {"Cohorts": result.data.cohorts, "Layers": result.reported.layers}
shown = {title: show for title, show in TABS.items() if applies.get(title, True)}
tabs = st.tabs(list(shown), key="tab", bind="query-params")
for tab, show in zip(tabs, shown.values(), strict=True):
    if tab.open:
        with tab, problems():
            show(view)
next_step("predict", "Next: predict new samples", primary=False)
