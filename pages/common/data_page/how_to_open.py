"""The Data page's sheet, quantity, orientation and questions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from fslib.findings import Changes, Finding
from fslib.reading.opening import GUESS, Layout
from fslib.reading.read import Table
from fslib.study.study import Study
from pages.common.data_page.source import apply_answer, use_source
from pages.common.findings import buttons
from pages.common.widgets import bound, guarded, literal


def opening_controls(study: Study, table: Table) -> None:
    source = study.record.source

    def choose_sheet(name: str) -> None:
        use_source(study, replace(source, sheet=name, samples_in=None, layout=None, long=None, quantity=None))

    if len(table.sheets) > 1:
        st.selectbox("Sheet", table.sheets, **bound("sheet", table.sheet, choose_sheet))
    if len(table.quantities) > 1:
        quantity = bound(
            "quantity", table.data.quantity, lambda name: use_source(study, replace(source, quantity=name))
        )
        st.selectbox("Quantity", table.quantities, help="Which of the file's values to analyse.", **quantity)
    if table.flippable:
        other = "columns" if table.samples_in == "rows" else "rows"
        flipped = replace(source, samples_in=other, layout=None)
        st.button(f"Flip: my samples are in {other}", on_click=guarded(use_source), args=(study, flipped))


def ask(study: Study, table: Table, questions: Sequence[Finding]) -> None:
    """Nothing else is offered until the user confirms the guess, or marks the table."""
    st.subheader("Is this the right table?", anchor=False)
    st.warning("\n\n".join(literal(question.message) for question in questions[:2]))
    shape = f"{len(table.samples):,} samples and {len(table.data.features):,} features"
    source = study.record.source
    confirmed = replace(source, layout=Layout())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for number, question in enumerate(questions[:2]):
            own = [answer for answer in question.answers if not _has_a_control(answer)]
            buttons(replace(question, answers=tuple(own)), partial(apply_answer, study), f"layout-{number}")
        if not (source.layout and source.layout.is_marked):
            st.button(f"The guess is right: {shape}", on_click=guarded(use_source), args=(study, confirmed))
        opening_controls(study, table)


def _has_a_control(answer: Changes) -> bool:
    return answer.get("layout") == GUESS or "samples_in" in answer or "sheet" in answer
