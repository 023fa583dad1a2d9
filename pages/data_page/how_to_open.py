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
from pages.common.widgets import bound, guarded
from pages.data_page.source import apply_answer, use_source


def opening_controls(study: Study, table: Table, can_flip: bool = True) -> None:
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
    if table.flippable and can_flip:
        other = "columns" if table.samples_in == "rows" else "rows"
        flipped = replace(source, samples_in=other, layout=None)
        st.button(f"Flip: my samples are in {other}", on_click=guarded(use_source), args=(study, flipped))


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
            confirmed = replace(source, layout=Layout())
            st.button(f"The guess is right: {shape}", on_click=guarded(use_source), args=(study, confirmed))
        can_flip = not any("samples_in" in answer for question in own for answer in question.answers)
        opening_controls(study, table, can_flip)
