"""A file and its Layout to a Table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from fslib.dataset.limits import MAX_SIDE, MAX_VALUES
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.features.cycles import says_if_cycles
from fslib.reading.formats.general import NO_NAMES, samples_in_columns, table_of_rows
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.cells import Block, CellGrid, build_grid
from fslib.reading.grid.numerals import decimal_mark
from fslib.reading.marking.leftovers import questions_about
from fslib.reading.marking.parts import Parts, find_parts
from fslib.reading.marking.raw import open_raw
from fslib.reading.questions import with_questions_as_warnings
from fslib.reading.table import Column, Table, blank_missing, unique_names

_BLOCK_CELLS = 200_000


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


def _marked_table(parts: Parts, rows: Iterator[list[str]], hints: Hints) -> Table:
    grid = _marked_cells(parts, rows)
    if np.isnan(grid.numbers[:, -len(parts.measured) :]).all():
        raise InputError(f"The block that is marked in {grid.name} holds no numbers. Mark the measurements.")
    if parts.samples_in == "rows":
        return _with_samples_in_rows(grid, parts, hints)
    return _with_samples_in_columns(grid, parts, hints)


def _marked_cells(parts: Parts, rows: Iterator[list[str]]) -> CellGrid:
    """The names if there are any, then the columns beside the block, then the block."""
    sheet = parts.sheet
    headings = {**parts.beside, **parts.measured}
    if parts.name_column is not None:
        headings = {parts.name_column: parts.heading(parts.name_column) or "name", **headings}
    first_rows = sheet.rows[parts.first_row : parts.stop_row][:100]
    glance = [row[j] for row in first_rows for j in list(parts.measured)[:200]]
    grid = build_grid(
        sheet.file,
        list(headings.values()),
        _blocks(parts, rows, list(headings)),
        height=min(sheet.most_rows, MAX_SIDE, MAX_VALUES // len(headings)),
        decimal=decimal_mark(glance, sheet.separator).mark,
        verbatim=False,
    )
    return replace(grid, findings=(*sheet.findings, *grid.findings))


def _blocks(parts: Parts, rows: Iterator[list[str]], columns: list[int]) -> Iterator[Block]:
    padding = [""] * parts.sheet.width
    while batch := list(islice(rows, _BLOCK_CELLS // len(columns) + 1)):
        padded = [row + padding[len(row) :] for row in batch]
        yield Block([pa.array([row[j] for row in padded for j in columns], pa.string())], "C")


def _with_samples_in_rows(grid: CellGrid, parts: Parts, hints: Hints) -> Table:
    described = len(grid.header) - len(parts.measured)
    ids = None if parts.name_column is None else grid.column(0)
    annotation = {label: [""] * described + list(cells) for label, cells in _rows_above(parts).items()}
    rows = np.ones(len(grid.numbers), bool)
    table = table_of_rows(grid, rows, np.arange(len(grid.header)) >= described, ids, annotation, hints)
    headings = unique_names(grid.header[:described], "")
    clinical = {heading: blank_missing(grid.column(j)) for j, heading in enumerate(headings)}
    return replace(table, clinical={**clinical, **table.clinical})


def _with_samples_in_columns(grid: CellGrid, parts: Parts, hints: Hints) -> Table:
    samples = np.arange(len(grid.header)) >= len(grid.header) - len(parts.measured)
    table = samples_in_columns(grid, hints, key=NO_NAMES if parts.name_column is None else 0, samples=samples)
    clinical = {label: blank_missing(cells) for label, cells in _rows_above(parts).items()}
    return replace(table, clinical={**clinical, **table.clinical})


def _rows_above(parts: Parts) -> dict[str, Column]:
    labels = unique_names(list(parts.above.values()), "")
    rows = ([parts.sheet.rows[i][j] for j in parts.measured] for i in parts.above)
    return dict(zip(labels, rows, strict=True))
