"""A file's cells as a spreadsheet would show them, with nothing inferred."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset.limits import check_shape
from fslib.errors import InputError
from fslib.findings import Finding
from fslib.reading.containers.delimited import read_head, text_rows
from fslib.reading.containers.files import kind_of, open_text
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.containers.parquet import ParquetTable
from fslib.reading.containers.separators import find_separator
from fslib.reading.containers.workbooks import read_worksheet
from fslib.reading.formats.cut_short import refuse_cut_short, whole_rows
from fslib.reading.opening import Opening

_GLANCED_CELLS = 2_000_000
_GLANCED_ROWS = 30_000
_FINGERPRINTED_ROWS = 100


@dataclass(frozen=True, eq=False)
class RawSheet:
    """The first rows, which are all of them in most files, and a way to the rest."""

    file: str
    rows: list[list[str]]  # all of one width
    complete: bool
    rest: Iterator[list[str]]  # usable only while the file is open
    most_rows: int
    separator: str = "\t"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def fingerprint(self) -> str:
        """It tells this sheet from the next export, without holding any of its names."""
        edges = [self.rows[:_FINGERPRINTED_ROWS], [row[0] for row in self.rows]]
        return hashlib.sha256(json.dumps(edges).encode()).hexdigest()[:12]

    @cached_property
    def numbers(self) -> Floats:
        """Of the first 300 rows, with NaN for any other cell."""
        top = self.rows[:300]
        return parse_numbers([cell for row in top for cell in row]).reshape(len(top), self.width)

    @cached_property
    def numeric(self) -> Mask:
        return ~np.isnan(self.numbers)


@contextmanager
def open_raw(path: Path, opening: Opening) -> Iterator[RawSheet]:
    """Of `opening`, only the sheet and the encoding matter."""
    kind = kind_of(path)
    if kind == "excel":
        page = read_worksheet(path, opening.sheet)
        rest = iter(page.rows)
        rows, complete = _glance(path.name, rest)
        separator = ";" if page.decimal == "," else "\t"  # as a text file with that decimal mark would have
        yield RawSheet(
            path.name, rows, complete, rest, len(page.rows), separator, page.sheets, page.name, page.findings
        )
    elif kind == "parquet":
        stored = ParquetTable(path)
        check_shape(path.name, stored.height, len(stored.header))
        rest = _parquet_rows(stored)
        rows, complete = _glance(path.name, rest)
        yield RawSheet(path.name, rows, complete, rest, stored.height + 1)
    elif kind == "text":
        with open_text(path, opening.encoding) as text:
            head = read_head(text)
            refuse_cut_short(text, head)
            separator = find_separator(head)
            rest = whole_rows(text, text_rows(text, head, separator))
            rows, complete = _glance(path.name, rest)
            yield RawSheet(path.name, rows, complete, rest, text.lines, separator, findings=text.findings)
    else:
        raise InputError(f"{path.name} is not a sheet of cells, so no layout applies to it. Leave that out.")


def raw_sheet(path: Path, opening: Opening) -> RawSheet:
    """The first rows, to look at."""
    with open_raw(path, opening) as sheet:
        return sheet


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    letters = ""
    while number > 0:
        number, remainder = divmod(number - 1, 26)
        letters = chr(ord("A") + remainder) + letters
    return letters


def _glance(name: str, source: Iterator[list[str]]) -> tuple[list[list[str]], bool]:
    """The first rows, padded to one width, and whether that was all."""
    rows = []
    width = 0
    complete = True
    for row in source:
        rows.append([cell.strip() for cell in row])
        width = max(width, len(row))
        if len(rows) >= _GLANCED_ROWS or (len(rows) >= 10 and len(rows) * width >= _GLANCED_CELLS):
            complete = False
            break
    check_shape(name, len(rows), width)
    if not width:
        raise InputError(f"{name} is empty. Choose a file with a table of samples and features.")
    return [row + [""] * (width - len(row)) for row in rows], complete


def _parquet_rows(stored: ParquetTable) -> Iterator[list[str]]:
    yield stored.header
    for columns in stored.batches(_GLANCED_CELLS):
        yield from map(list, zip(*(column.to_pylist() for column in columns), strict=True))
