"""Is the sheet that was read the whole table?"""

from collections.abc import Mapping

import numpy as np

from fslib.findings import Finding, question
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.layout_checks.answers import AS_READ
from fslib.reading.table import Table

Corner = list[list[str]]


def continued_on_other_sheets(file: str, table: Table, corners: Mapping[str, Corner]) -> Finding | None:
    """A question if the table goes on, as with a sheet for each plate. `corners` has their first cells."""
    own = corners.get(table.sheet or "", [])
    others = {name: rows for name, rows in corners.items() if name != table.sheet and _holds_numbers(rows)}
    if len(own) < 3:
        return None
    same_header = [name for name, rows in others.items() if rows[0] == own[0]]
    doubted = [name for name in same_header if _names_down(others[name]).isdisjoint(_names_down(own))]
    if table.samples_in == "columns":
        same_features = [name for name, rows in others.items() if _names_down(rows) == _names_down(own)]
        doubted += [name for name in same_features if _more_samples(own[0], others[name][0])]
    if len(same_header) >= 3 and min(table.data.values.shape) <= 3:
        doubted = same_header
    if not doubted:
        return None
    return question(
        "other_sheets", {"sheet": table.sheet}, AS_READ, file=file, sheet=table.sheet, others=doubted
    )


def _holds_numbers(rows: Corner) -> bool:
    cells = [cell for row in rows[1:] for cell in row[1:]]
    return len(rows) > 2 and bool(cells) and bool(np.isnan(parse_numbers(cells)).mean() < 0.5)


def _names_down(rows: Corner) -> set[str]:
    return {row[0] for row in rows[1:]} - {""}


def _more_samples(header: list[str], other: list[str]) -> bool:
    """Other headings, of which most are numbered as samples are and statistics are not."""
    numbered = sum(any(map(str.isdigit, name)) for name in other[1:])
    return set(header[1:]).isdisjoint(other[1:]) and numbered > 0.8 * len(other[1:])
