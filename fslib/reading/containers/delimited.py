"""Delimited text to a CellGrid.

Libraries do the splitting: Arrow for blocks of regular rows, and the csv module for all others. No reader of
whole files is used, because each makes an object for every column. On 100 rows of 20,000 numbers
pandas.read_csv took 0.6 s and pyarrow.csv 2.3 s, against 0.2 s here, and neither names a faulty line in the
user's terms.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fslib.dataset.limits import MAX_LINE_BYTES, MAX_SIDE, MAX_VALUES, check_shape
from fslib.errors import InputError
from fslib.reading.containers.files import Text
from fslib.reading.containers.header import Header, RowRecord, find_header, is_comment
from fslib.reading.containers.separators import find_separator, is_prose
from fslib.reading.grid.cells import NARROW, Block, CellGrid, build_grid, edge_of
from fslib.reading.grid.doubtful_numbers import doubtful_mark
from fslib.reading.grid.numerals import DecimalMark, decimal_mark, with_thousands_mark

_BLOCK_CHARACTERS = 2**20
_PLAIN_BLOCK_CHARACTERS = 2**23
_LONGEST_CELL = 2**23
_HEAD_ROWS = 40


def read_head(text: Text) -> list[str]:
    """The file's first lines: all of its preamble, and enough of the table to show its form.

    They do not end inside a quoted cell of many lines, such as a document.
    """
    head = []
    rows = 0
    size = 0
    for line in text.stream:
        head.append(line)
        size += len(line)
        if line.strip(" \t\n,;") and not is_comment(line) and not line.startswith("%"):
            rows += 1
        if rows >= _HEAD_ROWS or (rows > 4 and size > 10**6) or size > MAX_LINE_BYTES or len(head) > 50_000:
            break
    completed = _whole_records(text, "".join(head))
    return io.StringIO(completed).readlines()


def read_delimited(
    text: Text,
    head: list[str],
    *,
    skip: int = 0,
    separator: str | None = None,
    sheet: bool = False,
    most_rows: int = MAX_SIDE,
) -> CellGrid:
    """The table that starts after `skip` lines. A `sheet` keeps all its spellings and may have short rows."""
    if not sheet and is_prose(head[skip:]):
        raise InputError(
            f"{text.name} holds sentences, not a table. Choose a table of samples and features. To analyse "
            "documents, put them in one column of a table, or in a zip with a folder for each class."
        )
    separator = separator or find_separator(head[skip:])
    check_shape(text.name, 1, max((line.count(separator) for line in head), default=0))
    content = _whole_records(text, "".join(head[skip:]))
    records = list(_records(text.name, content, skip, separator, strict=False))
    header = find_header(text.name, records, ragged=sheet)
    height = _height(text, head, header, most_rows)
    below = [record for record in records if record.line > header.line]
    lines_done = below[0].line - 1 if below else skip + content.count("\n")
    body = "\n".join(content.split("\n")[lines_done - skip :])
    body = _whole_records(text, body + text.stream.read(_BLOCK_CHARACTERS))
    decimal = _decimal_mark(below, body, separator)
    if sheet and "." in (decimal.doubtful_cell or ""):  # a sheet holds ages and doses, and seldom counts
        decimal = DecimalMark(".")
    width = len(header.names)
    is_plain = decimal.mark == "." and separator != " " and width <= NARROW and not sheet
    blocks = _blocks(text, body, lines_done, header, separator, edge_of(height, width) if is_plain else width)
    findings = text.findings
    if decimal.doubtful_cell and not sheet:
        findings += (doubtful_mark(text.name, decimal.doubtful_cell, decimal.mark),)
    grid = build_grid(
        text.name,
        header.names,
        blocks,
        height=height,
        decimal=decimal.mark,
        verbatim=sheet,
        most_rows=most_rows,
        findings=findings,
    )
    return replace(grid, preamble=header.preamble)


def text_rows(text: Text, head: list[str], separator: str) -> Iterator[list[str]]:
    """The cells of every row from the file's first on, however many each has. They are read as needed."""
    content = "".join(head)
    lines_done = 0
    while content := _whole_records(text, content or text.stream.read(_BLOCK_CHARACTERS)):
        for record in _records(text.name, content, lines_done, separator, strict=False):
            yield record.cells
        lines_done += content.count("\n")
        content = ""


def _height(text: Text, head: list[str], header: Header, most_rows: int) -> int:
    """No fewer than the rows under the header."""
    width = len(header.names)
    height = text.lines - header.line + 1
    cells_span_lines = any(line.count('"') % 2 for line in head)
    if not cells_span_lines:
        check_shape(text.name, height - 2, width, most_rows=most_rows)
    return max(min(height, most_rows, MAX_VALUES // width), 0)


def _decimal_mark(first_rows: list[RowRecord], body: str, separator: str) -> DecimalMark:
    glance = [cell for row in first_rows for cell in row.cells[:: len(row.cells) // 200 + 1]]
    decimal = decimal_mark(glance, separator)
    if decimal.doubtful_cell and decimal.mark not in decimal.doubtful_cell:
        return decimal  # it is read as thousands already
    mark = decimal.mark if decimal.doubtful_cell else "."
    if not re.search(rf"[{mark}]\d{{3}}\b", body):
        return decimal
    rows = (line.replace('"', "").split(separator, 200)[1:200] for line in islice(body.split("\n"), 5000))
    if example := with_thousands_mark(rows, mark):
        return DecimalMark("," if mark == "." else ".", example)
    return decimal


def _blocks(
    text: Text, content: str, lines_done: int, header: Header, separator: str, edge: int
) -> Iterator[Block]:
    """The first block is always text. In later ones, the columns between the `edge`s may be plain numbers."""
    yield from header.leading()
    width = len(header.names)
    may_be_plain = False
    size = _BLOCK_CHARACTERS
    while content := content or _whole_records(text, text.stream.read(size)):
        if "\0" in content:
            line = lines_done + content.count("\n", 0, content.index("\0")) + 1
            raise InputError(f"{text.name} has binary data on line {line}. Download or save it again.")
        foot = ""
        if may_be_plain and len(content) < size:
            content, foot = _without_foot(content)
        parsed = _parsed_block(content, width, separator, edge) if may_be_plain else None
        block = parsed or _regular_block(content, width, separator)
        yield block or header.block(_records(text.name, content, lines_done, separator, strict=True))
        if foot or (may_be_plain and parsed is None):  # Words among the numbers would recur.
            edge = width
        may_be_plain = 2 * edge < width
        size = _PLAIN_BLOCK_CHARACTERS if may_be_plain else _BLOCK_CHARACTERS
        lines_done += content.count("\n")
        content = foot


def _without_foot(content: str) -> tuple[str, str]:
    """The last rows may hold labels such as 01, which must keep their spelling."""
    body, *_ = content.rstrip("\n").rsplit("\n", 2)
    if body.count('"') % 2:
        return content, ""
    return content[: len(body) + 1], content[len(body) + 1 :]


def _parsed_block(content: str, width: int, separator: str, edge: int) -> Block | None:
    """Arrow turns plain numbers into floats without making text of them, in half the time."""
    names = [str(j) for j in range(width)]
    inner = range(edge, width - edge)
    types = {name: pa.float64() if j in inner else pa.string() for j, name in enumerate(names)}
    encoded = content.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(encoded),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(encoded) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=["", "NA"]),
        )
    except pa.ArrowInvalid:
        return None
    numbers = np.stack([table.column(j).to_numpy() for j in inner]).T
    if np.isinf(numbers).any():
        return None
    return Block([table.column(j).combine_chunks() for j in range(width) if j not in inner], "F", numbers)


def _regular_block(content: str, width: int, separator: str) -> Block | None:
    """Full rows with no separator inside quotes, which Arrow splits three times as fast as csv does."""
    if separator == " " and "  " in content:
        return None
    lines = pa.array(content.removesuffix("\n").split("\n"), pa.string())
    rows = pc.split_pattern(lines, separator)
    if (pc.list_value_length(rows).to_numpy() != width).any():
        return None
    cells = rows.flatten()
    if '"' in content:
        quoted = pc.and_(pc.starts_with(cells, '"'), pc.ends_with(cells, '"'))
        if 2 * pc.and_(quoted, pc.not_equal(cells, '"')).true_count != content.count('"'):
            return None
        cells = pc.ascii_trim(cells, '"')
    return Block([cells], "C")


def _whole_records(text: Text, content: str) -> str:
    """This text, and what more is needed to end its last line and close a quoted cell."""
    parts = [content]
    if not content.endswith("\n"):
        parts.append(text.stream.readline())
    quotes = sum(part.count('"') for part in parts if '"' in part)
    size = 0
    while quotes % 2 and size < _LONGEST_CELL and (line := text.stream.readline()):
        parts.append(line)
        quotes += line.count('"')
        size += len(line)
    return "".join(parts)


def _records(
    name: str, content: str, lines_done: int, separator: str, *, strict: bool
) -> Iterator[RowRecord]:
    csv.field_size_limit(MAX_LINE_BYTES)
    lines = (line.rstrip(" \n") + "\n" for line in content.removesuffix("\n").split("\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = lines_done + 1
    try:
        for cells in reader:
            yield RowRecord(line, cells)
            line = lines_done + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"In {name}, line {line} has a quotation mark that is misplaced or never closed. "
            "The file may be cut short: mend that line, or export the file again."
        ) from error
