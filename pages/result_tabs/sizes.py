"""Held-out performance against the panel's size. A click takes a smaller panel."""

from typing import Any

import streamlit as st

from fslib.errors import counted
from fslib.report.blocks import Figure, Paragraph
from fslib.report.render.screen import on_screen
from fslib.report.sections.sizes import enough, sizes_section
from fslib.selection.recipe import settings_of
from pages.common import runs
from pages.common.widgets import chart, guarded, literal
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result
    section = sizes_section(result)
    if not section.blocks:
        return
    sentence, figure = section.blocks
    assert isinstance(sentence, Paragraph)
    assert isinstance(figure, Figure)

    def clicked(point: dict[str, Any]) -> None:
        take(view, round(point["x"]))

    st.subheader(section.title, anchor=False)
    st.write(literal(f"{sentence.text} Click a point to take that panel."))
    chart(on_screen(figure), view.key("sizes"), clicked)
    st.caption(literal(figure.legend))
    if size := enough(result):
        label = f"Take the panel of {counted(size, result.noun)}"
        st.button(label, key=view.key("fewer"), on_click=guarded(take), args=(view, size))


def take(view: View, size: int) -> None:
    analysis = view.result.analysis
    candidate = next(one for one in analysis.selection.candidates if len(one.features) == size)
    if size != len(analysis.selection.columns) and (recipe := settings_of(analysis.recipe, candidate)):
        runs.open_on(view.study, view.study.repeat(view.run, recipe))
