"""Small pieces of a page."""

import mimetypes
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NoReturn

import pandas as pd
import streamlit as st

from fslib.catalogue.entry import Entry
from fslib.errors import InputError
from fslib.findings import OpenQuestions
from fslib.report.plots import Plot
from fslib.report.render.screen import CONFIG, in_rows, to_plotly
from fslib.report.sentences.names import column_title
from pages.common import internals

PAGES = {
    "data": "1 Data",
    "rank": "2 Rank",
    "cutoff": "3 Cutoff",
    "search": "4 Search",
    "results": "5 Results",
    "compare": "Compare",
    "predict": "Predict",
    "learn": "Learn",
    "studies": "Studies",
}
MOST_LETTERS_SHOWN = 32  # of a name in a table
LETTER_WIDTH = 7  # pixels
CELL_PADDING = 24  # pixels
TEXT_WIDTHS = {"description": 220, "note": 125, "panel": 380}  # pixels, so that no column is pushed out

Dropped = tuple[str, bytes]  # a file's name and content


def literal(text: object) -> str:
    """Text that Streamlit's Markdown shows as it is.

    Emoji codes, arrows and bare addresses are found after backslashes are removed, so an invisible word
    joiner parts them.
    """
    parted = re.sub(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[-<>])(?=[->=])", "\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(parted.split()))


def said(error: InputError) -> str:
    """An error's message. That of a question names Python's keywords, where a page has buttons."""
    if isinstance(error, OpenQuestions):
        return " ".join(question.message for question in error.questions)
    return without_flags(str(error))


def without_flags(message: str) -> str:
    """A message names the command's flag in brackets, after words that also describe the page's control."""
    return re.sub(r" \(--[a-z][^()]*\)", "", message)


def heading(title: str, purpose: str) -> None:
    st.title(title, anchor=False)
    st.write(purpose)


def go_to(page: str) -> NoReturn:
    internals.forget_fragments()
    st.switch_page(Path(__file__).parents[1] / f"{page}.py")


def next_step(page: str, label: str, *, primary: bool = True, disabled: bool = False) -> None:
    if st.button(label, type=_button_type(primary), disabled=disabled):
        go_to(page)


def missing(what: str, page: str) -> NoReturn:
    """Say what is missing and stop, for a page that was reached too early."""
    st.info(literal(what))
    next_step(page, f"Go to {PAGES[page].split()[-1]}")
    st.stop()


@contextmanager
def problems() -> Iterator[None]:
    """Show what the user can mend as a message, that of a callback included."""
    if waiting := st.session_state.pop("problem", None):
        st.error(literal(waiting))
    try:
        yield
    except InputError as error:
        st.error(literal(said(error)))


def guarded(action: Callable[..., Any]) -> Callable[..., None]:
    """The action as a callback, which runs before the page and keeps any refusal for it."""

    def callback(*arguments: Any) -> None:
        try:
            action(*arguments)
        except InputError as error:
            st.session_state["problem"] = said(error)

    return callback


def bound(key: str, value: Any, save: Callable[[Any], Any]) -> dict[str, Any]:
    """Arguments for a widget that shows a saved value and saves a change, so that every tab agrees."""
    st.session_state[key] = value
    return {"key": key, "on_change": guarded(lambda: save(st.session_state[key]))}


def titled(titles: Mapping[Any, str | Entry], names: Iterable[Any] | None = None) -> dict[str, Any]:
    """Arguments for a widget that offers these names, or else all, each under its title."""
    shown = {name: entry if isinstance(entry, str) else entry.title for name, entry in titles.items()}
    return {"options": list(titles if names is None else names), "format_func": shown.__getitem__}


def tabs(key: str, contents: Mapping[str, Callable[..., None]], *arguments: Any) -> None:
    """Only the open tab is drawn, and the address names it."""
    for tab, fill in zip(
        st.tabs(list(contents), key=key, bind="query-params"), contents.values(), strict=True
    ):
        if tab.open:
            with tab, problems():
                fill(*arguments)


def drop_box(label: str, key: str, take: Callable[[list[Dropped]], Any], **settings: Any) -> None:
    """A box for files that empties itself, once `take` has saved them or refused them."""
    uses = f"drops-{key}"
    own_key = f"drop-{key}-{st.session_state.get(uses, 0)}"

    def dropped() -> None:
        if files := st.session_state[own_key]:
            st.session_state[uses] = st.session_state.get(uses, 0) + 1
            take([(file.name, file.getvalue()) for file in files])

    st.file_uploader(label, accept_multiple_files=True, key=own_key, on_change=guarded(dropped), **settings)


def chart(plot: Plot, key: str, on_click: Callable[[dict[str, Any]], Any] | None = None) -> None:
    """Show a figure. `on_click` is given the point that was clicked."""
    figure = to_plotly(plot)
    if on_click is None:
        st.plotly_chart(figure, key=key, config=CONFIG)
        return

    def clicked() -> None:
        if points := st.session_state[key].selection.points:
            on_click(points[0])

    figure.update_layout(hoverdistance=40, dragmode=False)
    st.plotly_chart(figure, key=key, config=CONFIG, on_select=guarded(clicked), selection_mode="points")


def charts(figures: Sequence[Plot], key: str, legends: Sequence[str] = ()) -> None:
    """Two to a row. A wide one has a row to itself, and so has one that would stand beside nothing."""
    for row in in_rows(figures):
        for number, column in zip(row, st.columns(len(row)), strict=True):
            with column:
                chart(figures[number], f"{key}-{number}")
                if legends and legends[number]:
                    st.caption(literal(legends[number]))


def table(frame: pd.DataFrame, titles: dict[str, str] | None = None, **settings: Any) -> Any:
    """Show a table with plain headings, or with these `titles`. The index shows if it has a name.

    Other keywords go to ``st.dataframe``, whose selection is returned.
    """
    frame = without_repeated_symbols(frame)
    columns = {}
    widths = TEXT_WIDTHS | {"feature": _width_of_names(frame.get("feature", ()))}
    for name, dtype in frame.dtypes.items():
        title = (titles or {}).get(name) or column_title(str(name))
        if dtype.kind == "f":
            columns[name] = st.column_config.NumberColumn(title, format=_number_format(str(name)))
        else:
            columns[name] = st.column_config.Column(title, width=widths.get(name))
    hide_index = frame.index.name is None
    return st.dataframe(frame, column_config=columns, placeholder="", hide_index=hide_index, **settings)


def ticked_row(frame: pd.DataFrame, key: str, **settings: Any) -> int | None:
    """Show a table in which one row can be ticked, and give that row's place."""
    event = table(frame, key=key, row_height=28, on_select="rerun", selection_mode="single-row", **settings)
    return next(iter(event.selection.rows), None)


def _width_of_names(names: Iterable[object]) -> int:
    """The width of a column of names, in pixels.

    Left to itself, the grid cuts off a name that is much longer than the rest.
    """
    longest = max((len(str(name)) for name in names), default=0)
    letters = min(max(longest, len("Feature")), MOST_LETTERS_SHOWN)
    return CELL_PADDING + LETTER_WIDTH * letters


def without_repeated_symbols(frame: pd.DataFrame) -> pd.DataFrame:
    """The symbols are worth a column only if many features go by other names."""
    if "symbol" not in frame or "feature" not in frame:
        return frame
    known = frame[frame["symbol"] != ""]
    is_worth_it = (known["symbol"] != known["feature"]).mean() >= 0.5
    return frame if is_worth_it else frame.drop(columns="symbol")


def download(
    label: str, name: str, make: Callable[[], bytes], *, primary: bool = False, **settings: Any
) -> None:
    """A button that makes its file when it is clicked. Other keywords go to ``st.download_button``."""
    mime = mimetypes.guess_type(name)[0] or "application/octet-stream"

    def make_and_hold() -> bytes:
        content = make()
        internals.hold_download(content, mime, name)
        return content

    kind = _button_type(primary)
    st.download_button(label, make_and_hold, name, mime, on_click="ignore", type=kind, **settings)


def _button_type(primary: bool) -> Literal["primary", "secondary"]:
    return "primary" if primary else "secondary"


def _number_format(column: str) -> str:
    if column.endswith(("p_value", "fdr")):
        return "%.1e"
    if column in ("cost", "omega"):
        return "%g"
    return "%.3f"
