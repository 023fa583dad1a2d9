"""The Cohorts tab: the panel in each cohort that was left out, and its features in each."""

import streamlit as st

from fslib.report.sections.cohorts import cohorts_section
from pages.common import sections
from pages.result_tabs.view import View


def show(view: View) -> None:
    sections.show([view.kept("cohorts", lambda: cohorts_section(view.result))], "cohorts")
    with st.container(horizontal=True):
        if view.result.reported.cohorts:
            view.download("Download the cohorts' estimates (CSV)", "cohorts.csv")
        view.download("Download the effects (CSV)", "cohort_effects.csv")
