"""What a dropped file is taken for, at a glance."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.reading.containers.raw import Row
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.sample_sheets.sheet_or_table import head_of, sample_sheets_among

_WIDEST_SHORT_SHEET = 4  # columns
_NAMES_OF_FEATURES = f"{words.FEATURE_HEADING}|{words.SYMBOL}|{words.DESCRIPTION}"
_ABOUT_SAMPLES = f"{words.PATIENT}|{words.OUTCOME}|{words.LIKELY_OUTCOME}|.*sample.*"


class FileRole(StrEnum):
    TABLE = "Measurements"
    SHEET = "Sample sheet"
    COHORT = "Another cohort"
    LAYER = "Another layer"
    ANNOTATION = "Annotation"
    LAYOUT = "Layout"


def likely_roles(paths: Sequence[Path], tables: Sequence[Path] = ()) -> dict[Path, FileRole]:
    """Each file as a layout, an annotation, a sample sheet or a table, the largest first.

    `tables` are those that are in use already. Without any, one of the files is always taken for a table.
    """
    paths = sorted(paths, key=lambda path: (-path.stat().st_size, path.name))
    layouts = [path for path in paths if _is_layout(path)]
    others = [path for path in paths if path not in layouts]
    annotations = [path for path in others if _describes_features(head_of(path))]
    candidates = [*tables, *(path for path in others if path not in annotations)]
    largest = max(candidates, key=lambda path: path.stat().st_size, default=Path())
    sheets = [
        *sample_sheets_among(candidates),
        *(path for path in candidates if _is_short_sheet(path, largest)),
    ]
    roles = dict.fromkeys(paths, FileRole.TABLE)
    for role, found in {
        FileRole.SHEET: sheets,
        FileRole.ANNOTATION: annotations,
        FileRole.LAYOUT: layouts,
    }.items():
        roles |= {path: role for path in found if path in roles}
    if others and not tables and FileRole.TABLE not in roles.values():
        roles[others[0]] = FileRole.TABLE
    return roles


def _is_layout(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"fslib_layout"' in file.read(200)


def _is_short_sheet(path: Path, table: Path) -> bool:
    """Whether it gives a few numbers for each of a much larger table's samples, as a list of outcomes."""
    if path.stat().st_size > table.stat().st_size / 10:
        return False
    rows = head_of(path)
    if not rows or max(map(len, rows)) > _WIDEST_SHORT_SHEET:
        return False
    names = {cell for row in head_of(table) for cell in row}
    has_samples = not words.matching(rows[0][:1], words.FEATURE_HEADING)
    return has_samples and any(row[0] in names for row in rows[1:])


def _describes_features(rows: list[Row]) -> bool:
    """Whether this is the top of a GEO platform, or of a sheet of words with a row for each gene or probe."""
    if rows and rows[0][0].upper().startswith(("^PLATFORM", "^ANNOTATION", "#ID =")):
        return True
    if len(rows) < 2 or words.matching(rows[0], _ABOUT_SAMPLES):
        return False
    headings, *rows = rows
    # A table of few samples may have more columns of words than of numbers, but their headings are its own.
    values = [
        cell
        for heading, *cells in zip_longest(headings, *rows, fillvalue="")
        if not words.matching([heading], f"{words.ANNOTATION}|{words.IDENTIFIER}")
        for cell in filter(None, cells)
    ]
    is_wordy = not values or np.isnan(parse_numbers(values)).mean() > 0.5
    has_own_rows = len({row[0] for row in rows}) == len(rows)
    return bool(is_wordy) and has_own_rows and bool(words.matching(headings, _NAMES_OF_FEATURES))
