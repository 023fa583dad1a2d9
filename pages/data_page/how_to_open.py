"""The Data page's sheet, quantity, orientation and questions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from fslib.findings import Finding
from fslib.reading.opening import GUESS, Layout
from fslib.reading.read import Table
from fslib.study.study import Study
from pages.common import findings
from pages.data_page.controls import apply_answer, read_option, reopen_button


def opening_controls(study: Study, table: Table, can_flip: bool = True) -> None:
    if len(table.sheets) > 1:
        sheet = read_option(
            study, "sheet", table.sheet, samples_in=None, layout=None, long=None, quantity=None
        )
        st.selectbox("Sheet", table.sheets, **sheet)
    if len(table.quantities) > 1:
        quantity = read_option(study, "quantity", table.data.quantity)
        st.selectbox("Quantity", table.quantities, help="Which of the file's values to analyse.", **quantity)
    if table.flippable and can_flip:
        other = "columns" if table.samples_in == "rows" else "rows"
        reopen_button(f"Flip: my samples are in {other}", study, samples_in=other, layout=None)


def ask(study: Study, table: Table, questions: Sequence[Finding]) -> None:
    """Each question with its own answers. To confirm the guess answers them all, and so comes last."""
    own = [
        replace(question, answers=tuple(one for one in question.answers if one.get("layout") != GUESS))
        for question in questions
    ]
    findings.ask(own, partial(apply_answer, study), "layout")
    source = study.record.source
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not (source.layout and source.layout.is_marked):
            shape = f"{len(table.samples):,} samples and {len(table.data.features):,} features"
            reopen_button(f"The guess is right: {shape}", study, layout=Layout())
        can_flip = not any("samples_in" in answer for question in own for answer in question.answers)
        opening_controls(study, table, can_flip)
