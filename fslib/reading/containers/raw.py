"""A text file, a sheet of a workbook or a Parquet table as rows of text, with nothing inferred."""

import csv
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.limits import check_shape
from fslib.errors import InputError
from fslib.findings import Finding
from fslib.reading.containers.delimited import text_rows
from fslib.reading.containers.files import Text, empty_file
from fslib.reading.grid.numerals import parse_numbers

Row = list[str]
HEAD_ROWS = 60
HEAD_COLUMNS = 100
GLANCED_CELLS = 2_000_000
_BATCH_CELLS = 500_000
_GLANCED_ROWS = 30_000
_HEAD_CHARACTERS = 4000
_PREAMBLE_LINES = 300  # a preamble may have no separators, so this many lines are looked at
_FINGERPRINTED_ROWS = 100


@dataclass(frozen=True, eq=False)
class RawSheet:
    """An adapter knows it by its `head` and reads its `stream`. The user marks its `rows`."""

    file: str
    head: list[Row]  # its top left corner
    stream: Callable[[], Iterator[Row]]  # every row; a text file's can be gone through only once, while open
    most_rows: int
    separator: str = "\t"  # or for a workbook, what a text file with its decimal mark would have
    title: str | None = None  # in its workbook
    titles: tuple[str, ...] = ()  # of all in that workbook
    findings: tuple[Finding, ...] = ()

    def has_row(self, *headings: str) -> bool:
        """Whether one row near the top has all these headings."""
        if not re.search(words.loosely(headings[0]), self._head_text, re.IGNORECASE):
            return False
        return any(has_headings(row, *headings) for row in self.head)

    def starts_a_row(self, pattern: str) -> bool:
        """Whether a row near the top has this in its first cell."""
        return bool(words.matches([row[0] for row in self.head if row], pattern).any())

    @cached_property
    def rows(self) -> list[Row]:
        """The first rows, which are all of them in most files, padded to one width."""
        rows = []
        width = 0
        for row in self.rest:
            rows.append(row)
            width = max(width, len(row))
            if _are_enough(len(rows), width):
                break
        check_shape(self.file, len(rows), width)
        if not width:
            raise empty_file(self.file)
        return [fitted(row, width) for row in rows]

    @cached_property
    def rest(self) -> Iterator[Row]:
        """What `rows` has not taken."""
        return self.stream()

    @property
    def complete(self) -> bool:
        """Whether `rows` are all."""
        return not _are_enough(len(self.rows), self.width)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def fingerprint(self) -> str:
        """A hash that tells this sheet from the next export, without holding any of its names."""
        edges = [self.rows[:_FINGERPRINTED_ROWS], [row[0] for row in self.rows]]
        return hashlib.sha256(json.dumps(edges).encode()).hexdigest()[:12]

    @cached_property
    def numbers(self) -> Floats:
        """The numbers of the first 300 rows, with NaN for any other cell."""
        top = self.rows[:300]
        return parse_numbers([cell for row in top for cell in row]).reshape(len(top), self.width)

    @cached_property
    def numeric(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def _head_text(self) -> str:
        return "\n".join(cell for row in self.head for cell in row if not cell[:1].isdigit())


def text_sheet(text: Text, head: list[str], separator: str | None = None) -> RawSheet:
    """The sheet of a file whose first lines have already been read."""

    def stream() -> Iterator[Row]:
        lines = [*head, *islice(text.stream, _PREAMBLE_LINES)]
        for row in text_rows(text, lines, separator or _commonest_separator(lines)):
            yield [cell.strip() for cell in row]

    return RawSheet(text.name, corner_of(head), stream, text.lines, separator or "\t", findings=text.findings)


def corner_of(lines: Sequence[str]) -> list[Row]:
    """The first cells of a text's first lines."""
    cut = [
        line[:_HEAD_CHARACTERS].rstrip("\r\n").replace("\r", " ").replace("\0", "")
        for line in lines[:HEAD_ROWS]
    ]
    separator = _commonest_separator(cut)
    rows = (next(csv.reader([line], delimiter=separator), []) for line in cut)
    return [[cell.strip() for cell in row[:HEAD_COLUMNS]] for row in rows]


def fitted(row: Row, width: int) -> Row:
    return row[:width] + [""] * (width - len(row))


def in_batches(rows: Iterable[Row], width: int) -> Iterator[pa.Array]:
    """The cells of rows of this width, many rows at a time."""
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH_CELLS // width + 1)):
        yield words.arrow([cell for row in batch for cell in row])


def has_headings(row: Row, *headings: str) -> bool:
    patterns = (re.compile(words.loosely(heading), re.IGNORECASE) for heading in headings)
    return all(any(map(pattern.fullmatch, row)) for pattern in patterns)


def _commonest_separator(lines: Sequence[str]) -> str:
    glance = "".join(line[:_HEAD_CHARACTERS] for line in lines)
    # Commas also stand in names and in decimals, so each counts for less than the other marks.
    weights = {"\t": 4, ";": 2, ",": 1}
    return max(weights, key=lambda mark: weights[mark] * glance.count(mark))


def _are_enough(rows: int, width: int) -> bool:
    return rows >= _GLANCED_ROWS or (rows >= 10 and rows * width >= GLANCED_CELLS)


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
