"""Pointing at the table: the raw sheet, coloured by role, and the controls that mend it."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from fslib.errors import InputError
from fslib.reading.containers.raw import RawSheet
from fslib.reading.marking import parts as roles
from fslib.reading.marking.parts import Parts, column_letters, find_parts, placed, with_landmarks
from fslib.reading.marking.proposal import around_family, families, propose
from fslib.reading.marking.reader import raw_sheet
from fslib.reading.opening import Layout
from fslib.study.study import Study
from pages.common import cached
from pages.common.widgets import bound, download, guarded, literal, titled
from pages.data_page.controls import including, reopen, reopen_button

_LOOKS = {  # of each role's badge, and of its cells
    roles.SAMPLE_NAMES: ("blue", "background-color: #bcd9fb; color: #000"),
    roles.FEATURE_NAMES: ("orange", "background-color: #fdd3a6; color: #000"),
    roles.MEASUREMENTS: ("green", "background-color: #d3f2d9; color: #000"),
    roles.CLINICAL: ("violet", "background-color: #e3d5f8; color: #000"),
    roles.ANNOTATION: ("yellow", "background-color: #fdf6c3; color: #000"),
    roles.IGNORED: ("gray", "color: #888"),
}
_SHAPES = {
    "columns": "Each column is a sample",
    "rows": "Each row is a sample",
    "long": "Each row is one measurement",
}
_CLICKS = ("First value", "Last value", "Sample name", "Feature name")
_FIRST_SHOWN = 70
_LAST_SHOWN = 15


def marking(study: Study) -> None:
    """The draft lives in this tab until the user applies it."""
    source = study.record.source
    path = study.path(source.tables[0])
    try:
        sheet = cached.kept(lambda: raw_sheet(path, source), "raw", path, source.sheet, source.encoding)
    except InputError as error:
        st.info(literal(error))
        return
    draft = _Draft(study, sheet)
    radios = st.container(horizontal=True, gap="medium")
    shape = radios.radio(
        "How the sheet is laid out", horizontal=True, **titled(_SHAPES), **draft.shape_control()
    )
    if shape == "long":
        _show_sheet(draft, None)
        _long_columns(draft)
        return
    radios.radio("Click a cell below to mark it as a", _CLICKS, horizontal=True, key="marking-click")
    parts = None
    try:
        parts = find_parts(sheet, draft.layout)
        outcome = _preview(parts)
    except InputError as error:
        outcome = str(error).removesuffix(" Mark its table anew.")
    _show_sheet(draft, parts)
    _edges(draft)
    st.markdown(literal(outcome))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Read it this way", type="primary", disabled=parts is None, on_click=guarded(draft.apply))
        _saved_layouts(study)


class _Draft:
    def __init__(self, study: Study, sheet: RawSheet) -> None:
        self.study = study
        self.sheet = sheet
        self.source = study.record.source
        self.key = f"marking-{study.id}-{hash(self.source)}"
        if self.key not in st.session_state:
            st.session_state[self.key] = self._first_layout()
        self.layout: Layout = st.session_state[self.key]

    def change(self, **changes: Any) -> None:
        layout = replace(self.layout, **changes)
        if "header_row" in changes and layout.header_row and layout.header_row >= (layout.first_row or 0):
            layout = replace(layout, first_row=layout.header_row + 1)
        st.session_state[self.key] = layout

    def choose_family(self, family: str | None) -> None:
        if family:
            st.session_state[self.key] = around_family(self.sheet, self.layout, family)
        else:
            self.change(family="")

    def control(self, field: str) -> dict[str, Any]:
        return bound(f"marking-{field}", getattr(self.layout, field), lambda new: self.change(**{field: new}))

    def shape_control(self) -> dict[str, Any]:
        def choose(shape: str) -> None:
            st.session_state[f"{self.key}-long"] = shape == "long"
            if shape != "long":
                self.change(samples_in=shape)

        is_long = st.session_state.get(f"{self.key}-long")
        if is_long is None:
            is_long = self.source.long is not None or self._seems_long()
        return bound("marking-shape", "long" if is_long else self.layout.samples_in, choose)

    def click(self, row: int, column: int) -> None:
        marked = st.session_state["marking-click"]
        names_are_across = (marked == "Sample name") == (self.layout.samples_in == "columns")
        if marked == "First value":
            header_row = min(self.layout.header_row or 1, max(row - 1, 1))
            self.change(first_row=row, first_column=column, header_row=header_row)
        elif marked == "Last value":
            self.change(last_row=row, last_column=column)
        elif names_are_across:
            self.change(header_row=row)
        else:
            self.change(name_column=column)

    def apply(self) -> None:
        layout = with_landmarks(self.sheet, self.layout)
        reopen(self.study, layout=layout, samples_in=None, long=None, quantity=None)

    def _first_layout(self) -> Layout:
        saved = self.source.layout
        if saved and saved.is_marked:
            return replace(placed(self.sheet, saved), samples_in=saved.samples_in or "columns")
        proposal = propose(self.sheet)
        return replace(proposal, samples_in=self.source.samples_in or proposal.samples_in)

    def _seems_long(self) -> bool:
        try:
            questions = cached.table(self.study, self.source).questions
        except InputError:
            return False
        return any(question.kind == "long_table" for question in questions)


def _show_sheet(draft: _Draft, parts: Parts | None) -> None:
    sheet = draft.sheet
    rows = _both_ends(len(sheet.rows), sheet.complete)
    columns = _both_ends(sheet.width, True)
    if parts:  # a family may lie far to the right
        columns = sorted({*columns, *list(parts.measured)[:_LAST_SHOWN]})
    letters = {column_letters(j + 1): j + 1 for j in columns}
    cells = [[sheet.rows[i][j][:200] for j in columns] for i in rows]
    frame = pd.DataFrame(cells, [i + 1 for i in rows], list(letters))
    settings: dict[str, Any] = {"height": 250, "row_height": 24}
    settings["column_config"] = {letter: st.column_config.Column(width=95) for letter in letters}
    if parts is None:
        st.dataframe(frame, **settings)
        return

    def clicked() -> None:
        for position, letter in st.session_state["marking-sheet"].selection.cells:
            draft.click(rows[position] + 1, letters[letter])

    styles = [[_LOOKS[parts.role(i, j)][1] for j in columns] for i in rows]
    styled = frame.style.apply(lambda _: pd.DataFrame(styles, frame.index, frame.columns), axis=None)
    st.dataframe(
        styled, key="marking-sheet", on_select=guarded(clicked), selection_mode="single-cell", **settings
    )
    st.markdown(" ".join(f":{colour}-badge[{role}]" for role, (colour, _) in _LOOKS.items()))


def _both_ends(count: int, end_is_known: bool) -> list[int]:
    last = range(max(count - _LAST_SHOWN, _FIRST_SHOWN), count) if end_is_known else ()
    return [*range(min(count, _FIRST_SHOWN)), *last]


def _edges(draft: _Draft) -> None:
    layout = draft.layout
    width = draft.sheet.width
    marked = [number for number in (layout.name_column, layout.first_column, layout.last_column) if number]
    numbers = sorted({*(j + 1 for j in _both_ends(width, True)), *range(1, min(width, 700) + 1), *marked})
    letters: dict[str, Any] = {"format_func": lambda number: column_letters(number) or "None"}
    to_the_end: dict[str, Any] = {"placeholder": "End"}
    places = st.columns([1, 1, 1, 1, 1, 1, 2])
    places[0].number_input("Header row", 1, step=1, **draft.control("header_row"))
    places[1].selectbox("Name column", [0, *numbers], **letters, **draft.control("name_column"))
    places[2].number_input("From row", 1, step=1, **draft.control("first_row"))
    places[3].number_input("To row", 1, value=None, step=1, **to_the_end, **draft.control("last_row"))
    places[4].selectbox("From column", numbers, **letters, **draft.control("first_column"))
    places[5].selectbox("To column", numbers, None, **letters, **to_the_end, **draft.control("last_column"))
    shared = families(draft.sheet, layout.first_row or 2)
    places[6].selectbox(
        "Only columns with the words",
        including(shared, layout.family),
        None,
        placeholder="All columns",
        accept_new_options=True,
        **bound("marking-family", layout.family or None, draft.choose_family),
    )


def _preview(parts: Parts) -> str:
    """The last names are shown too, since that is where totals and limits stand."""
    across = _count_and_ends(list(parts.measured.values()))
    rows = list(filter(any, parts.sheet.rows[parts.first_row : parts.stop_row]))
    if parts.name_column is None:
        down = f"{len(rows):,}, without names"
    else:
        down = _count_and_ends([row[parts.name_column] for row in rows])
    if parts.stop_row is None and not parts.sheet.complete:
        down = f"over {down}"
    if parts.samples_in == "rows":
        return f"Samples: {down}. Features: {across}."
    return f"Samples: {across}. Features: {down}."


def _count_and_ends(names: list[str]) -> str:
    shown = names if len(names) <= 3 else [*names[:2], "…", names[-1]]
    return f"{len(names):,} ({', '.join(shown)})"


def _long_columns(draft: _Draft) -> None:
    header = draft.sheet.rows[min(draft.layout.header_row or 1, len(draft.sheet.rows)) - 1]
    headings = list(dict.fromkeys(filter(None, header)))
    labels = ("The sample is in", "The feature is in", "The value is in")
    chosen = [
        place.selectbox(label, headings, None, key=f"{draft.key}-{label}", accept_new_options=True)
        for place, label in zip(st.columns(3), labels, strict=True)
    ]
    pivot = guarded(lambda: reopen(draft.study, long=chosen, layout=None, samples_in=None))
    st.button("Read it this way", type="primary", disabled=not all(chosen), on_click=pivot)


def _saved_layouts(study: Study) -> None:
    source = study.record.source
    if source.layout and source.layout.is_marked:
        tip = "Drop it together with the next file of this kind."
        download("Save this layout", "layout.json", source.layout.to_json, help=tip)
    if source.layout or source.long:
        reopen_button("Let fslib guess again", study, layout=None, long=None)
