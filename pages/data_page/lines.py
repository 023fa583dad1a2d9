"""The study in five lines. Each has a Change button, which opens its controls beneath it."""

from collections.abc import Sequence

import streamlit as st

from fslib.report.sentences.study_lines import TOPICS, study_lines
from pages.common import session
from pages.common.widgets import bound, literal
from pages.data_page import cohorts, design, leave_out, measured, outcome
from pages.data_page.state import State

_CONTROLS = {
    "Samples": design.patients,
    "Outcome": outcome.show,
    "Measured": measured.show,
    "Allowed for": design.allowed_for,
    "Set aside": leave_out.show,
}


def show(whole: State, parts: Sequence[State]) -> None:
    """Show the five lines. `parts` has each cohort, or the study itself if it has only one."""
    study, data = whole.study, whole.data
    lines = dict.fromkeys(TOPICS, "…")
    if data:
        lines = study_lines(data, session.preparation_of(study, data))
    key = f"changing-{study.id}"
    if key not in st.session_state and _needs_outcome(whole, parts):
        st.session_state[key] = "Outcome"
    with st.container(border=True, gap="xxsmall", key="lines"):
        for topic, line in lines.items():
            is_open = st.session_state.get(key) == topic
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f"**{topic}:** {literal(line)}", width="stretch")
                st.button(
                    ":primary[Done]" if is_open else ":primary[Change]",
                    key=f"change-{topic}",
                    type="tertiary",
                    on_click=st.session_state.update,
                    args=({key: None if is_open else topic},),
                )
            with st.container():
                if is_open:
                    with st.container(border=True):
                        _controls(topic, whole, parts)


def _needs_outcome(whole: State, parts: Sequence[State]) -> bool:
    """Whether the outcome is unclear in a way that no button settles, or the cohorts' classes differ."""
    questions = [question for part in parts for question in part.questions]
    about_outcome = any(
        question.kind == "event" or (question.kind == "no_outcome" and not question.answers)
        for question in questions
    )
    unknown = any(part.data is None for part in parts)
    return about_outcome or unknown or (whole.data is None and cohorts.classes_differ(parts))


def _controls(topic: str, whole: State, parts: Sequence[State]) -> None:
    part = parts[0]
    if len(parts) > 1:
        cohorts.shared_controls(topic, whole, parts)
        part = parts[_chosen_cohort(whole)]
    assert part.table is not None
    _CONTROLS[topic](part.study, part.table, part.data)


def _chosen_cohort(whole: State) -> int:
    names = whole.study.cohort_names
    key = f"cohort-{whole.study.id}"
    chosen = st.session_state.get(f"{key}-name")
    control = bound(
        key,
        chosen if chosen in names else names[0],
        lambda new: st.session_state.update({f"{key}-name": new}),
    )
    return names.index(st.radio("In the cohort", names, format_func=literal, horizontal=True, **control))
