"""Excel workbooks to a CellGrid."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from fslib.dataset.limits import MAX_WORKBOOK_VALUES, check_shape
from fslib.errors import InputError, listed
from fslib.findings import note
from fslib.reading.containers.files import read_by_library
from fslib.reading.containers.header import RowRecord, find_header
from fslib.reading.containers.raw import HEAD_COLUMNS, HEAD_ROWS, RawSheet, Row
from fslib.reading.containers.xlsx import open_trimmed, restore_errors
from fslib.reading.grid.cells import CellGrid, build_grid
from fslib.reading.grid.numerals import decimal_mark


class Workbook:
    """An open workbook. Each sheet is parsed when it is first needed, and only once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with read_by_library(path, "an Excel workbook"):
            file, self._strays = open_trimmed(path)
            with file:
                self._book = CalamineWorkbook.from_filelike(file)
            entries = self._book.sheets_metadata
        self.names = tuple(entry.name for entry in entries)
        self.hidden = [entry.name for entry in entries if entry.visible != SheetVisibleEnum.Visible]
        self.visible = [name for name in self.names if name not in self.hidden] or list(self.names)
        self._parsed: dict[str, CalamineSheet] = {}

    def sheet(self, name: str) -> RawSheet:
        with read_by_library(self.path, "an Excel workbook"):
            page = self._sheet(name)
            top = page.to_python(skip_empty_area=False, nrows=HEAD_ROWS) if page.height else []
        stored_as_text = [cell for row in top for cell in row[:200] if isinstance(cell, str)]
        decimal = decimal_mark(stored_as_text, "\t").mark
        return RawSheet(
            self.path.name,
            head=[[_spelled(cell, ".").strip() for cell in row[:HEAD_COLUMNS]] for row in top],
            stream=partial(self._rows, name, decimal),
            most_rows=page.end[0] + 1 if page.end else 0,
            separator=";" if decimal == "," else "\t",
            title=name,
            titles=self.names,
        )

    def chosen(self, sheet: str | None, *, other: bool = False) -> RawSheet:
        """The sheet to read: by default the largest visible one, or with `other` the next."""
        with read_by_library(self.path, "an Excel workbook"):
            title = max(self.visible if sheet is None else [sheet], key=self._area)
            if other and len(self.names) > 1:
                others = [name for name in self.names if name != title]
                title = max([name for name in others if name in self.visible] or others, key=self._area)
        findings = []
        if self.hidden and sheet is None:
            findings.append(note("hidden_sheet", file=self.path.name, sheets=self.hidden))
        if self._strays:
            findings.append(note("stray_cells", file=self.path.name, cells=self._strays))
        return replace(self.sheet(title), findings=tuple(findings))

    def cells(self, sheet: str | None, *, verbatim: bool = False, other: bool = False) -> CellGrid:
        """The table on the `chosen` sheet."""
        name = self.path.name
        page = self.chosen(sheet, other=other)
        records = [RowRecord(line, cells) for line, cells in enumerate(page.stream(), 1)]
        header = find_header(name, records[:60], ragged=True)
        blocks = [*header.leading(), header.block(records[header.line :])]
        decimal = "," if page.separator == ";" else "."
        grid = build_grid(name, header.names, blocks, height=len(records), decimal=decimal, verbatim=verbatim)
        findings = (*page.findings, *grid.findings)
        return replace(grid, findings=findings, preamble=header.preamble, sheets=self.names, sheet=page.title)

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

    def _area(self, name: str) -> int:
        return self._sheet(name).height * self._sheet(name).width


def _spelled(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
