"""Excel workbooks to a CellGrid."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from fslib.dataset.limits import MAX_WORKBOOK_VALUES, check_shape
from fslib.errors import InputError, listed
from fslib.findings import Finding, note
from fslib.reading.containers.files import read_by_library
from fslib.reading.containers.header import RowRecord, find_header
from fslib.reading.containers.raw import HEAD_COLUMNS, HEAD_ROWS, RawSheet, Row
from fslib.reading.containers.xlsx import open_trimmed, restore_errors
from fslib.reading.grid.cells import CellGrid, build_grid
from fslib.reading.grid.numerals import decimal_mark


class ExcelCells(NamedTuple):
    grid: CellGrid
    sheets: tuple[str, ...]
    sheet: str


class Workbook:
    """An open workbook. Each sheet is parsed when it is first needed, and only once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with read_by_library(path, "an Excel workbook"):
            trimmed = open_trimmed(path)
            with trimmed.file:
                self._book = CalamineWorkbook.from_filelike(trimmed.file)
            entries = self._book.sheets_metadata
        self.names = tuple(entry.name for entry in entries)
        self.hidden = [entry.name for entry in entries if entry.visible != SheetVisibleEnum.Visible]
        self.visible = [name for name in self.names if name not in self.hidden] or list(self.names)
        self._strays = trimmed.strays
        self._parsed: dict[str, CalamineSheet] = {}

    def corner(self, name: str, height: int, width: int) -> list[list[str]]:
        """A sheet's first cells."""
        with read_by_library(self.path, "an Excel workbook"):
            page = self._sheet(name)
            if not page.height:
                return []
            rows = page.to_python(skip_empty_area=False, nrows=height)
        return [[_spelled(cell, ".").strip() for cell in row[:width]] for row in rows]

    def sheet(self, name: str) -> RawSheet:
        with read_by_library(self.path, "an Excel workbook"):
            page = self._sheet(name)
            top = page.to_python(skip_empty_area=False, nrows=HEAD_ROWS) if page.height else []
        stored_as_text = [cell for row in top for cell in row[:200] if isinstance(cell, str)]
        decimal = decimal_mark(stored_as_text, "\t").mark
        return RawSheet(
            self.path.name,
            corner=partial(self.corner, name, HEAD_ROWS, HEAD_COLUMNS),
            stream=partial(self._rows, name, decimal),
            most_rows=page.end[0] + 1 if page.end else 0,
            separator=";" if decimal == "," else "\t",
            title=name,
            titles=self.names,
        )

    def chosen(self, sheet: str | None, *, other: bool = False) -> RawSheet:
        """The sheet to read: by default the largest visible one, or with `other` the next."""
        with read_by_library(self.path, "an Excel workbook"):
            page = self._largest(self.visible if sheet is None else [sheet])
            if other and len(self.names) > 1:
                page = self._largest(_without(self.visible, page.name) or _without(self.names, page.name))
        return replace(self.sheet(page.name), findings=self._findings(sheet))

    def cells(self, sheet: str | None, *, verbatim: bool = False, other: bool = False) -> ExcelCells:
        """The table on the `chosen` sheet."""
        name = self.path.name
        page = self.chosen(sheet, other=other)
        records = [RowRecord(line, cells) for line, cells in enumerate(page.stream(), 1)]
        header = find_header(name, records[:60], ragged=True)
        blocks = [*header.leading(), header.block(records[header.line :])]
        decimal = "," if page.separator == ";" else "."
        grid = build_grid(name, header.names, blocks, height=len(records), decimal=decimal, verbatim=verbatim)
        grid = replace(grid, findings=(*page.findings, *grid.findings), preamble=header.preamble)
        return ExcelCells(grid, self.names, str(page.title))

    def _rows(self, name: str, decimal: str) -> Iterator[Row]:
        with read_by_library(self.path, "an Excel workbook"):
            page = self._sheet(name)
            check_shape(self.path.name, page.height, page.width, MAX_WORKBOOK_VALUES)
            rows = page.to_python(skip_empty_area=False)
            restore_errors(self.path, name, rows)
        del self._parsed[name], page  # Its cells are about to be held as text.
        for row in rows:
            yield [_spelled(cell, decimal).strip() for cell in row]

    def _sheet(self, name: str) -> CalamineSheet:
        if name not in self.names:
            raise InputError(
                f'{self.path.name} has no sheet "{name}". Choose from: {listed(self.names, 20)}.'
            )
        if name not in self._parsed:
            self._parsed[name] = self._book.get_sheet_by_name(name)
        return self._parsed[name]

    def _largest(self, names: Iterable[str]) -> CalamineSheet:
        return max(map(self._sheet, names), key=lambda page: page.height * page.width)

    def _findings(self, chosen: str | None) -> tuple[Finding, ...]:
        name = self.path.name
        findings = []
        if self.hidden and chosen is None:
            findings.append(note("hidden_sheet", file=name, sheets=self.hidden))
        if self._strays:
            findings.append(note("stray_cells", file=name, cells=self._strays))
        return tuple(findings)


def read_excel(path: Path, sheet: str | None, *, verbatim: bool = False, other: bool = False) -> ExcelCells:
    return Workbook(path).cells(sheet, verbatim=verbatim, other=other)


def _without(names: Iterable[str], unwanted: str) -> list[str]:
    return [name for name in names if name != unwanted]


def _spelled(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
