"""Among files that were dropped together, telling sample sheets from tables of measurements."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.reading.containers.raw import Row
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.marking.reader import open_raw
from fslib.reading.opening import ReadOptions
from fslib.reading.sample_sheets.sheets import read_sheet
from fslib.reading.sample_sheets.tcga import is_gdc_sheet

_LARGEST_SHEET_BYTES = 2 * 10**6
_LEAST_PROFILE = 100  # numbers in a row
_WIDEST_SHEET = 150
_WIDEST_GDC_SHEET = 400
_ABOUT_PEOPLE = f"{words.OUTCOME}|{words.LIKELY_OUTCOME}|{words.DEMOGRAPHIC}|{words.BATCH}|age"


def sample_sheets_among(paths: Sequence[Path]) -> list[Path]:
    """Those that describe samples. At least one file is always left as the measurements."""
    if len(paths) < 2:
        return []
    largest = max(paths, key=lambda path: path.stat().st_size)
    sheets = [path for path in paths if _describes_samples(path, largest)]
    return sheets if len(sheets) < len(paths) else []


def head_of(path: Path) -> list[Row]:
    """The filled rows of its top left corner, if it is a sheet of cells."""
    try:
        with open_raw(path, ReadOptions()) as sheet:
            return [row for row in sheet.head if any(row)]
    except InputError:
        return []


def _describes_samples(path: Path, largest: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        headings = file.readline(100_000).decode("ascii", "ignore").split("\t")
    if size > _LARGEST_SHEET_BYTES and not _is_gdc_sheet(headings):  # The GDC's run to many megabytes.
        return False
    rows = head_of(path)[1:]
    if rows and len(rows[0]) >= _LEAST_PROFILE and np.isnan(parse_numbers(rows[0])).mean() < 0.1:
        return False  # This spares reading a wide table as text, which is slow.
    try:
        sheet = read_sheet(path, Path(), None)
    except InputError:
        return False
    if sheet.by_position or _is_gdc_sheet(sheet.columns):
        return True
    if len(sheet.columns) > _WIDEST_SHEET:
        return False
    numbers = [parse_numbers(cells) for cells in sheet.columns.values()]
    has_classes = any(
        np.isnan(parsed).all() and 2 <= len(set(cells)) <= len(cells) / 2
        for cells, parsed in zip(sheet.columns.values(), numbers, strict=True)
    )
    if not has_classes and not words.matching(list(sheet.columns), _ABOUT_PEOPLE):
        return False
    if words.matching(list(sheet.columns)[:1], words.FEATURE_HEADING):
        return False
    measured = sum(len(np.unique(parsed[~np.isnan(parsed)])) > min(10, len(parsed) / 2) for parsed in numbers)
    return measured < len(numbers) / 2 or size < largest.stat().st_size / 10


def _is_gdc_sheet(headings: Collection[str]) -> bool:
    return len(headings) <= _WIDEST_GDC_SHEET and is_gdc_sheet(headings)
