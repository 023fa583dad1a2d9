"""Findings on a page, with their answers as buttons."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from fslib.findings import Changes, Finding
from fslib.report.findings import answer_label
from pages.common.widgets import guarded, literal

Apply = Callable[[Changes, Finding], Any]  # It is given the answer, and the finding that it answers.


def ask(questions: Sequence[Finding], apply: Apply, key: str, cohort: str = "") -> None:
    """No answer stands out, since only the user knows which is true."""
    if cohort:
        questions = [replace(question, facts=question.facts | {"cohort": cohort}) for question in questions]
    warn(questions, apply, f"{key}-question")


def warn(findings: Sequence[Finding], apply: Apply, key: str) -> None:
    for number, finding in enumerate(findings):
        st.warning(literal(finding.message))
        if finding.answers:
            with st.container(horizontal=True):
                buttons(finding, apply, f"{key}-{number}")


def tell(notes: Sequence[Finding], apply: Apply, key: str) -> None:
    """What was done unasked, each with the way to undo it."""
    for number, finding in enumerate(notes):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(literal(finding.message), width="stretch")
            buttons(finding, apply, f"{key}-note-{number}")


def buttons(finding: Finding, apply: Apply, key: str) -> None:
    for place, answer in enumerate(finding.answers):
        label = literal(answer_label(answer))
        st.button(label, key=f"{key}-{finding.id}-{place}", on_click=guarded(apply), args=(answer, finding))
