"""Text files that show that their end is missing. No layout can make one whole."""

import re
from collections.abc import Iterator

from fslib.errors import InputError
from fslib.reading.containers.files import Text


def refuse_cut_short(text: Text, head: list[str]) -> None:
    """GEO marks the end of a table, and a GCT file says how many rows it has."""
    has_table = any(re.match(r'"?!series_matrix_table_begin', line) for line in head)
    lacks_end = has_table and b"!series_matrix_table_end" not in text.ending.replace(b"\0", b"")
    promised = re.match(r'"?#1\.[23]\b.*\n"?(\d{1,9})', "".join(head[:2]))
    last_line = text.lines - _ends_a_line(text)
    if lacks_end or (promised and last_line < int(promised[1]) + 3):
        raise InputError(f"{text.name} is cut short at line {text.lines - 1:,}. Download it again.")


def whole_rows(text: Text, rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """The rows, unless the file stops in the middle of one of its table."""
    widths = [0, 0, 0]
    row: list[str] = []
    for row in rows:
        widths = [*widths[1:], len(row)]
        yield row
    is_short = widths[0] == widths[1] > widths[2]
    is_data = any(re.fullmatch(r"\S*\d\S*", cell) for cell in row)
    if is_short and is_data and not _ends_a_line(text):
        raise InputError(f"{text.name} is cut short at line {text.lines:,}. Download or export it again.")


def _ends_a_line(text: Text) -> bool:
    return text.ending.rstrip(b"\0").endswith((b"\n", b"\r"))
