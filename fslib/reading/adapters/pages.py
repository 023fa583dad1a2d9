"""Exports that are not plain tables: ways to cut a table from their raw rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from fslib.dataset import vocabulary as words
from fslib.dataset.limits import check_shape
from fslib.errors import InputError
from fslib.findings import Finding
from fslib.reading.adapters.adapter import Adapter, Extract, find_column
from fslib.reading.containers.raw import HEAD_COLUMNS, RawSheet, Row, fitted, has_headings, in_batches
from fslib.reading.grid.cells import CellGrid
from fslib.reading.grid.doubtful_numbers import doubtful_mark, doubtful_numbers
from fslib.reading.grid.numerals import decimal_mark, parse_numbers
from fslib.reading.table import Column


@dataclass(frozen=True, kw_only=True)
class Report(Adapter):
    """An export with a preamble, a stepped header, or several tables."""

    recognises: Callable[[RawSheet], bool]
    # It is given the pages that were recognised, all pages, and the quantity that the user wants.
    read: Callable[[list[RawSheet], list[RawSheet], str | None], Extract]
    samples_in: str | None = None  # where the export has its samples, if in rows or columns at all


@dataclass(frozen=True)
class Stepped:
    """A block of measurements, with rows that describe its columns and columns that describe its rows."""

    grid: CellGrid
    above: dict[str, Column]
    left: dict[str, Column]


def up_to(file: str, rows: Iterator[Row], *headings: str) -> list[Row]:
    """The rows down to the first that has these headings. The rest are left in `rows`."""
    seen = []
    for row in rows:
        seen.append(row)
        if has_headings(row[:HEAD_COLUMNS], *headings):
            return seen
    raise InputError(f"{file} ends before its table of results. Export it again, with the results.")


def until_blank(rows: Iterator[Row]) -> Iterator[Row]:
    """The rows of one table: from the next that is filled to the next that is blank or opens a section."""
    started = False
    for row in rows:
        if any(row) and not (row[0].startswith("[") and not any(row[1:])):
            started = True
            yield row
        elif started:
            return


def grid_of(file: str, header: Sequence[str], rows: Iterable[Row], *, verbatim: bool = False) -> CellGrid:
    """Rows that are as wide as the header, as a grid. With `verbatim`, numbers keep their spelling too."""
    width = len(header)
    if not width:
        raise InputError(f"{file} has no measurements beside its names. Export it again.")
    numbers = []
    places = []
    texts = []
    findings: dict[str, Finding] = {}
    decimal = None
    height = 0
    for cells in in_batches(rows, width):
        check_shape(file, height + len(cells) // width, width)
        if decimal is None:
            decimal, doubtful = decimal_mark(cells[:5000].to_pylist(), "\t")
            if doubtful:
                findings["decimal_mark"] = doubtful_mark(file, doubtful, decimal)
        parsed = parse_numbers(cells, decimal)
        for finding in doubtful_numbers(file, cells, parsed, decimal):
            findings.setdefault(finding.kind, finding)
        kept = pc.not_equal(cells, "").to_numpy(zero_copy_only=False) & (np.isnan(parsed) | verbatim)
        numbers.append(parsed.reshape(-1, width))
        places.append(np.flatnonzero(kept) + height * width)
        texts += cells.filter(kept).to_pylist()
        height += len(cells) // width
    if not height:
        raise InputError(f"{file} has a header but no measured samples under it. Export it again.")
    text_rows, text_columns = np.divmod(np.concatenate(places), width)
    grid = CellGrid(file, list(header), np.concatenate(numbers), text_rows, text_columns, words.arrow(texts))
    if verbatim:
        return grid
    return replace(grid, findings=tuple(findings.values()))


def stepped(
    file: str,
    top: list[Row],
    rows: Iterable[Row],
    measured: Sequence[int],
    labels: int = 0,
    beside: Sequence[int] = (),
) -> Stepped:
    """Cut out a block of measurements.

    top: the rows above the block, the last of which is the header.
    rows: the block's rows, whole.
    measured: the positions of the block's columns.
    labels: the column in which the rows above the header say what they hold.
    beside: the columns that describe the rows. By default, those left of the block that have a heading.
    """
    needed = max(measured, default=0) + 1
    beside = beside or [j for j, heading in enumerate(top[-1]) if heading and j < min(measured, default=0)]
    left: dict[int, list[str]] = {j: [] for j in beside}

    def block() -> Iterator[Row]:
        for row in rows:
            if len(row) < needed:
                raise InputError(
                    f'In {file}, the row that starts with "{row[0][:40]}" is shorter than the header. '
                    "The file may be cut short: export it again."
                )
            for j, cells in left.items():
                cells.append(row[j] if j < len(row) else "")
            yield [row[j] for j in measured]

    *preamble, header = (fitted(row, needed) for row in top)
    grid = grid_of(file, [header[j] for j in measured], block())
    above: dict[str, Column] = {row[labels]: [row[j] for j in measured] for row in preamble if row[labels]}
    return Stepped(grid, above, {top[-1][j]: cells for j, cells in left.items()})


def first_of(columns: Mapping[str, Column], *patterns: str) -> Column | None:
    """The first filled column whose name fits, trying the patterns in turn."""
    filled = [name for name, cells in columns.items() if any(cells)]
    place = find_column(filled, *patterns)
    return None if place is None else columns[filled[place]]
