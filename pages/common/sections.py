"""Sections, drawn on a page."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

import streamlit as st

from fslib.report.blocks import Block, Figure, Paragraph, Section, TextTable
from fslib.report.sentences.prose import printable
from pages.common.widgets import charts, literal

LONGEST_UNBROKEN = 22  # letters, so that a number or an interval stays on one line
TALLEST_TABLE = 900  # pixels


def show(sections: Sequence[Section], key: str, without: TextTable | None = None) -> None:
    """Show these sections. `without` is a table that the page shows already."""
    for number, section in enumerate(sections):
        if section.title:
            st.subheader(literal(section.title), anchor=False)
        blocks = [
            block for block in section.on_screen if not (isinstance(block, TextTable) and block == without)
        ]
        # The figures stand together after the first paragraph, so that two fit in a row.
        figures = [block for block in blocks if isinstance(block, Figure)]
        others = [block for block in blocks if not isinstance(block, Figure)]
        _show_text(others[:1])
        charts([one.single for one in figures], f"{key}-{number}", [one.legend for one in figures])
        _show_text(others[1:])


def show_table(table: TextTable, height: int = TALLEST_TABLE) -> None:
    """Show a table as plain HTML, which wraps a long cell where a grid would cut it off.

    Beyond `height` it scrolls.
    """

    def cell(tag: str, content: object) -> str:
        text = printable(str(content))
        kind = "short" if tag == "td" and len(text) <= LONGEST_UNBROKEN else "long"
        return f'<{tag} class="{kind}">{escape(text)}</{tag}>'

    def row(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(cell(tag, content) for content in cells)}</tr>"

    rows = row("th", table.headings) + "".join(row("td", cells) for cells in table.rows)
    st.html(f'<div class="cells" style="max-height: {height}px"><table>{rows}</table></div>')


def _show_text(blocks: Sequence[Block]) -> None:
    for style, alike in groupby(blocks, lambda block: getattr(block, "style", "")):
        run = list(alike)
        lines = [block.text for block in run if isinstance(block, Paragraph)]
        if style == "code":
            st.code("\n".join(lines), language=None, wrap_lines=True)
        elif style in ("help", "step"):
            (st.caption if style == "help" else st.write)("  \n".join(map(literal, lines)))
        elif lines:
            st.write("\n\n".join(f"{'- ' if style == 'bullet' else ''}{literal(line)}" for line in lines))
        for table in run:
            if isinstance(table, TextTable):
                st.caption(f"**{literal(table.caption)}**")
                show_table(table)
                if table.note:
                    st.caption(literal(table.note))
