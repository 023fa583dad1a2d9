"""A file's raw sheet, and from that and a Layout, a Table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from fslib.dataset.limits import MAX_SIDE, MAX_VALUES
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.containers.delimited import read_head
from fslib.reading.containers.files import kind_of, open_text
from fslib.reading.containers.parquet import ParquetTable
from fslib.reading.containers.raw import (
    RawSheet,
    Row,
    fitted,
    in_batches,
    refuse_cut_short,
    text_sheet,
    whole_rows,
)
from fslib.reading.containers.separators import find_separator
from fslib.reading.containers.workbooks import Workbook
from fslib.reading.features.cycles import says_if_cycles
from fslib.reading.formats.general import NO_NAMES, samples_in_columns, table_of_rows
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.cells import Block, CellGrid, build_grid
from fslib.reading.grid.numerals import decimal_mark
from fslib.reading.marking.leftovers import questions_about
from fslib.reading.marking.parts import Parts, find_parts
from fslib.reading.opening import ReadOptions
from fslib.reading.questions import with_questions_as_warnings
from fslib.reading.table import Table, blank_missing, unique_names


def read_marked(path: Path, hints: Hints) -> Table:
    """No adapter has a say."""
    layout = hints.opening.layout
    assert layout is not None
    if hints.opening.long or (hints.opening.quantity and not says_if_cycles(hints.opening.quantity)):
        raise InputError("A layout already says which columns to read, so leave out --long and --quantity.")
    with open_raw(path, hints.opening) as sheet:
        parts = find_parts(sheet, replace(layout, samples_in=layout.samples_in or hints.samples_in))
        rows = chain(sheet.rows, sheet.rest)
        table = _marked_table(parts, islice(rows, parts.first_row, parts.stop_row), hints)
        questions = questions_about(parts, layout, rows, table, hints)
    marked = note(
        "layout",
        file=path.name,
        count=len(table.samples),
        samples_in=parts.samples_in,
        first_row=parts.first_row + 1,
    )
    table = with_questions_as_warnings(table)
    table = replace(table, sheets=sheet.titles, sheet=sheet.title, questions=tuple(questions))
    return table.with_findings(marked)


def _marked_table(parts: Parts, rows: Iterator[Row], hints: Hints) -> Table:
    grid = _marked_cells(parts, rows)
    described = len(grid.header) - len(parts.measured)
    if np.isnan(grid.numbers[:, described:]).all():
        raise InputError(f"The block that is marked in {grid.name} holds no numbers. Mark the measurements.")
    measured = np.arange(len(grid.header)) >= described
    labels = unique_names(list(parts.above.values()), "")
    above = {
        label: [parts.sheet.rows[i][j] for j in parts.measured]
        for label, i in zip(labels, parts.above, strict=True)
    }
    if parts.samples_in == "rows":
        ids = None if parts.name_column is None else grid.column(0)
        annotation = {label: [""] * described + cells for label, cells in above.items()}
        table = table_of_rows(grid, ids, annotation, hints, columns=measured)
        clinical = {name: grid.column(j) for j, name in enumerate(unique_names(grid.header[:described], ""))}
    else:
        key = NO_NAMES if parts.name_column is None else 0
        table = samples_in_columns(grid, hints, key=key, samples=measured)
        clinical = above
    return table.with_clinical_first({name: blank_missing(cells) for name, cells in clinical.items()})


def _marked_cells(parts: Parts, rows: Iterator[Row]) -> CellGrid:
    """The names if there are any, then the columns beside the block, then the block."""
    sheet = parts.sheet
    headings = {**parts.beside, **parts.measured}
    if parts.name_column is not None:
        headings = {parts.name_column: parts.heading(parts.name_column) or "name", **headings}
    first_rows = sheet.rows[parts.first_row : parts.stop_row][:100]
    glance = [row[j] for row in first_rows for j in list(parts.measured)[:200]]
    padded = (fitted(row, sheet.width) for row in rows)
    batches = in_batches(([row[j] for j in headings] for row in padded), len(headings))
    return build_grid(
        sheet.file,
        list(headings.values()),
        (Block([cells], "C") for cells in batches),
        height=min(sheet.most_rows, MAX_SIDE, MAX_VALUES // len(headings)),
        decimal=decimal_mark(glance, sheet.separator).mark,
        verbatim=False,
        findings=sheet.findings,
    )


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
