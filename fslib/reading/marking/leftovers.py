"""A layout was marked on one sheet. On another it may leave data out, or take controls in."""

import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import compress

from fslib.dataset import vocabulary
from fslib.findings import Changes, Finding, question
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.numerals import are_numbers, are_words
from fslib.reading.layout_checks import words
from fslib.reading.marking.parts import Parts, find_parts, placed
from fslib.reading.opening import Layout
from fslib.reading.table import Table

_GLANCE = 50  # cells of a row or column, that show whether it holds numbers
_MOST_CONTROLS = 0.4  # of the samples; beyond it the word names an arm of the study


def questions_about(
    parts: Parts, layout: Layout, below: Iterable[list[str]], table: Table, hints: Hints
) -> list[Finding]:
    """Questions about what a layout leaves out, unless it was made on this sheet. `below` is the rest."""
    sheet = parts.sheet
    if layout.seen_on == sheet.fingerprint:
        return []
    own = placed(sheet, layout)
    as_marked = _answer(replace(layout, seen_on=sheet.fingerprint))
    found = []
    columns = _columns_left_out(parts, own)
    rows = _rows_left_out(parts, below, table)
    if columns or rows:
        wider = replace(
            own,
            first_column=min([parts.first_column, *columns]) + 1,
            last_column=max([parts.stop_column - 1, *columns]) + 1,
            last_row=max(rows) + 1 if rows else own.last_row,
        )
        names = [*columns.values(), *rows.values()]
        found.append(question("layout.leaves_out", _answer(wider), as_marked, file=sheet.file, names=names))
    is_control = vocabulary.matches(table.samples, words.LABORATORY_CONTROL)
    controls = [name for name in compress(table.samples, is_control) if name not in hints.samples]
    if controls and is_control.mean() <= _MOST_CONTROLS:
        answers = [{"drop_samples": controls}, as_marked]
        found.append(question("layout.takes_controls", *answers, file=sheet.file, samples=controls))
    return found


def _answer(layout: Layout) -> Changes:
    return {"layout": {name: value for name, value in asdict(layout).items() if value is not None}}


def _columns_left_out(parts: Parts, layout: Layout) -> dict[int, str]:
    """Columns of numbers that are of the family, or else named as the measured ones are."""
    sheet = parts.sheet
    whole = find_parts(sheet, replace(layout, first_column=1, last_column=None))
    outlines = {words.outline_of(name) for name in parts.measured.values()}
    rows = sheet.rows[parts.first_row : parts.stop_row][:_GLANCE]
    found = {}
    for j, name in whole.measured.items():
        is_outside = j >= parts.stop_column or (j < parts.first_column and words.has_digit(name))
        is_alike = bool(parts.family) or words.outline_of(name) in outlines
        if is_outside and is_alike and _could_be_data(name) and _hold_numbers([row[j] for row in rows]):
            found[j] = name
    return found


def _rows_left_out(parts: Parts, below: Iterable[list[str]], table: Table) -> dict[int, str]:
    """Rows of numbers with new names. A table of another quantity repeats the names that were read."""
    if parts.stop_row is None:
        return {}
    known = {*table.samples, *table.data.features, *table.clinical}
    places = list(parts.measured)[:_GLANCE]
    found = {}
    for i, row in enumerate(below, parts.stop_row):
        cells = [row[j].strip() for j in places if j < len(row)]
        name = f"row {i + 1}" if parts.name_column is None else "".join(row[parts.name_column :][:1]).strip()
        if name and name not in known and _could_be_data(name) and _hold_numbers(cells):
            found[i] = name
    return found


def _could_be_data(name: str) -> bool:
    is_added = vocabulary.matching([name], f"{words.LABORATORY_CONTROL}|{vocabulary.SUMMARY}")
    return not is_added and not words.is_only_quantity(re.sub(r"(?i)\b(data|of)\b", "", name))


def _hold_numbers(cells: list[str]) -> bool:
    return bool(are_numbers(cells).sum() > are_words(cells).sum())
