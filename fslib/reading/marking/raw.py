"""The sheet on which a table is marked."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from fslib.errors import InputError
from fslib.reading.containers.cut_short import refuse_cut_short, whole_rows
from fslib.reading.containers.delimited import read_head
from fslib.reading.containers.files import kind_of, open_text
from fslib.reading.containers.parquet import ParquetTable
from fslib.reading.containers.raw import RawSheet, text_sheet
from fslib.reading.containers.separators import find_separator
from fslib.reading.containers.workbooks import Workbook
from fslib.reading.opening import ReadOptions


@contextmanager
def open_raw(path: Path, opening: ReadOptions) -> Iterator[RawSheet]:
    """Open a file's sheet as text. Of `opening`, only the sheet and the encoding matter."""
    kind = kind_of(path)
    if kind == "excel":
        yield Workbook(path).chosen(opening.sheet)
    elif kind == "parquet":
        yield ParquetTable(path).sheet()
    elif kind == "text":
        with open_text(path, opening.encoding) as text:
            head = read_head(text)
            refuse_cut_short(text, head)
            sheet = text_sheet(text, head, find_separator(head))
            yield replace(sheet, stream=lambda: whole_rows(text, sheet.stream()))
    else:
        raise InputError(f"{path.name} is not a sheet of cells, so no layout applies to it. Leave that out.")


def raw_sheet(path: Path, opening: ReadOptions) -> RawSheet:
    """The sheet with its first rows read, to look at."""
    with open_raw(path, opening) as sheet:
        sheet.rows  # noqa: B018  (while the file is open)
        return sheet


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    letters = ""
    while number > 0:
        number, remainder = divmod(number - 1, 26)
        letters = chr(ord("A") + remainder) + letters
    return letters
