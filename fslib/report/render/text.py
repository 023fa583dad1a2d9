"""Sections as plain text, for a terminal."""

from collections.abc import Iterator, Sequence

from fslib.report.blocks import Paragraph, Section, TextTable
from fslib.report.sentences.prose import on_one_line

MOST_ROWS = 30


def to_lines(sections: Sequence[Section]) -> Iterator[str]:
    """Figures and the notes under tables are left to the report."""
    for section in sections:
        yield from ("", f"{section.title}:")
        for block in section.blocks:
            if isinstance(block, Paragraph) and block.text:
                yield block.text
            elif isinstance(block, TextTable):
                yield from _table(block)


def _table(table: TextTable) -> Iterator[str]:
    rows = [[on_one_line(str(cell)) for cell in row] for row in (table.headings, *table.rows[:MOST_ROWS])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    if len(table.rows) > MOST_ROWS:
        yield f"  ... and {len(table.rows) - MOST_ROWS:,} more"
