"""The Cohorts tab: the panel in each cohort that was left out, and its features in each."""

import streamlit as st

from fslib.evaluation.wording import metric_title
from fslib.report.cohorts import cohort_notes, cohorts_table
from fslib.report.figures.cohorts import figures
from pages.common.widgets import charts, literal, table
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result
    across = result.reported.cohorts
    charts(view.kept("cohorts", lambda: figures(result)), "cohorts")
    if result.cohort_effects:
        notes = cohort_notes(result.data, across, result.cohort_effects)
        st.write("\n".join(f"- {literal(note)}" for note in notes))
    if across and across.each:
        titles = {"value": metric_title(across.each[0].estimate), "low": "95% from", "high": "to"}
        table(cohorts_table(across), titles, height="content")
    with st.container(horizontal=True):
        if across:
            view.download("Download the cohorts' estimates (CSV)", "cohorts.csv")
        view.download("Download the effects (CSV)", "cohort_effects.csv")
