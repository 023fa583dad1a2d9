"""What a dropped file is taken for, at a glance."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.marking.raw import open_raw
from fslib.reading.opening import Opening
from fslib.reading.sheet_or_table import sample_sheets_among

_NAMES_OF_FEATURES = f"{words.FEATURE_HEADING}|{words.SYMBOL}|{words.DESCRIPTION}"
_ABOUT_SAMPLES = f"{words.PATIENT}|{words.OUTCOME}|{words.LIKELY_OUTCOME}|.*sample.*"


class Role(StrEnum):
    TABLE = "Measurements"
    SHEET = "Sample sheet"
    COHORT = "Another cohort"
    LAYER = "Another layer"
    ANNOTATION = "Annotation"
    LAYOUT = "Layout"


def likely_roles(paths: Sequence[Path], tables: Sequence[Path] = ()) -> dict[Path, Role]:
    """Each file as a layout, an annotation, a sample sheet or a table, the largest first.

    `tables` are those that are in use already. Without any, one of the files is always taken for a table.
    """
    paths = sorted(paths, key=lambda path: (-path.stat().st_size, path.name))
    layouts = [path for path in paths if _is_layout(path)]
    others = [path for path in paths if path not in layouts]
    annotations = [path for path in others if _describes_features(path)]
    sheets = sample_sheets_among([*tables, *(path for path in others if path not in annotations)])
    roles = dict.fromkeys(paths, Role.TABLE)
    for role, found in {Role.SHEET: sheets, Role.ANNOTATION: annotations, Role.LAYOUT: layouts}.items():
        roles |= {path: role for path in found if path in roles}
    if others and not tables and Role.TABLE not in roles.values():
        roles[others[0]] = Role.TABLE
    return roles


def _is_layout(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"fslib_layout"' in file.read(200)


def _describes_features(path: Path) -> bool:
    """Whether it is a GEO platform, or a sheet that is mostly words and has a row for each gene or probe."""
    try:
        with open_raw(path, Opening()) as sheet:
            rows = [row for row in sheet.head if any(row)]
    except InputError:
        return False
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
