"""Find the header among a file's first rows, and hold the other rows to its width."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from fslib.arrays import has_decimals
from fslib.dataset import vocabulary as words
from fslib.errors import InputError, counted
from fslib.reading.containers.files import empty_file
from fslib.reading.grid.cells import Block
from fslib.reading.grid.numerals import parse_numbers

_GLANCE = 200  # cells of a row that tell what kind of row it is
_OR_MARK_IT = "If the file holds more than one table, mark the right one on the raw sheet (--layout)."


class RowRecord(NamedTuple):
    """A row as the file has it."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Header:
    file: str
    line: int
    names: list[str]
    cells_needed: int  # by every row; the columns past them have no names
    band: list[str]  # classes that stand above the samples' names
    preamble: tuple[list[str], ...]  # the rows above, which are not read

    def leading(self) -> list[Block]:
        """The band as a first row, if there is one."""
        if not self.band:
            return []
        return [self.block([RowRecord(self.line - 1, self.band)])]

    def block(self, records: Iterable[RowRecord]) -> Block:
        cells: list[str] = []
        for record in records:
            cells += self._fitted(record)
        return Block([pa.array(cells, pa.string())], "C")

    def _fitted(self, record: RowRecord) -> list[str]:
        cells = record.cells
        width = len(self.names)
        if len(cells) == width:
            return cells
        if not any(map(_filled, cells)):
            return []
        if is_comment(cells[0]):
            return ["#", *[""] * (width - 1)]
        if len(cells) < self.cells_needed and not _is_note(cells):
            raise self._misfit(record, "The file may be cut short")
        if any(map(_filled, cells[width:])):
            raise self._misfit(record, "A cell may hold a stray separator")
        return cells[:width] + [""] * (width - len(cells))

    def _misfit(self, record: RowRecord, cause: str) -> InputError:
        return InputError(
            f"In {self.file}, line {record.line} has {counted(len(record.cells), 'cell')}, but the header on "
            f"line {self.line} has {len(self.names):,}. {cause}: mend or remove that line, or export the "
            f"file again. {_OR_MARK_IT}"
        )


def is_comment(line: str) -> bool:
    return line.lstrip('" ').startswith(("#", "!", "^"))


def find_header(file: str, records: Sequence[RowRecord], *, ragged: bool) -> Header:
    """Find the row of headings. With `ragged`, rows may stop short of the header."""
    filled = [record for record in records if any(map(_filled, record.cells))]
    if not filled:
        raise empty_file(file)
    at = _position([record.cells[:_GLANCE] for record in filled])
    preamble = tuple(record.cells for record in filled[:at])
    band: list[str] = []
    if _starts_with_band(filled[at : at + 3]):
        band = _band_of_classes(filled[at].cells, filled[at + 1].cells)
        at += 1
    header = filled[at]
    below = [record.cells for record in filled[at + 1 :] if not is_comment(record.cells[0])]
    names = [cell.strip() if _filled(cell) else "" for cell in header.cells]
    if below and _lacks_names(names[:_GLANCE], below[0][:_GLANCE]):
        raise InputError(
            f"{file} has no header: line {header.line} already holds numbers. Add a first row that names "
            "each column, or, if another row does, mark it on the raw sheet (--layout)."
        )
    last_named = next(j for j in range(len(names), 0, -1) if names[j - 1])
    longer = [row for row in below if len(row) == len(names) + 1]
    if 2 * len(longer) > len(below) and any(_filled(cell) for row in longer for cell in row[last_named:]):
        names.insert(0, "")  # R writes no heading over its row names
        last_named += 1
    return Header(file, header.line, names, 1 if ragged else last_named, band, preamble)


def _position(rows: list[list[str]]) -> int:
    """Which of these rows is the header."""
    sizes = [1 + sum(map(_filled, row[1:])) for row in rows]  # the corner counts even when it is blank
    plain = [k for k, row in enumerate(rows) if not is_comment(row[0])] or [0]
    usual_size = median_high(sizes[k] for k in plain[len(plain) // 2 :])
    wide = [k for k in plain if sizes[k] > 0.5 * usual_size] or plain
    while len(wide) > 2 and sizes[wide[0]] < sizes[wide[1]] and _all_names(rows[wide[1]]):
        if not any(_numbers(rows[k]).size for k in wide[2:5]):
            break
        wide.pop(0)  # a title of several cells
    at = wide[0]
    first = rows[at]
    commented = [k for k in range(at) if len(rows[k]) == len(first) <= sizes[k] and _all_names(rows[k])]
    numeric = 2 * _numbers(first).size >= usual_size - 1 > 0
    if not numeric:  # QIIME's header is #SampleID, while cBioPortal's comes after such a line
        named = words.matches(first, f"{words.SAMPLE}|{words.PATIENT}").any()
        commented = [k for k in commented if not named and words.matches(rows[k], words.SAMPLE)[0]]
    if usual_size == 2 and at - 1 in plain and (numeric or any(rows[k][1:] == first[1:] for k in wide[1:])):
        return at - 1  # R's header over a single column
    if commented:
        return commented[0]
    return at


def _starts_with_band(records: list[RowRecord]) -> bool:
    """Whether the first row sorts the names in the second into a few groups, above rows of numbers."""
    if len(records) < 3:
        return False
    band, names, first_row = (record.cells for record in records)
    few_groups = len(band) == len(names) >= 2 * len(set(band[1:])) + 1 > 3
    return few_groups and _all_names(names) and _numbers(first_row[:_GLANCE]).size > 0


def _band_of_classes(band: list[str], names: list[str]) -> list[str]:
    """Nothing if the band stands over features, whose groups are of no use."""
    if words.matches(names[:1], f"{words.SAMPLE}|{words.PATIENT}")[0]:
        return []
    return [band[0].strip() or "group", *band[1:]]


def _lacks_names(first: list[str], second: list[str]) -> bool:
    """Names may be numbers, such as masses or patient numbers, but then the row differs from the next."""
    numbers = _numbers(first)
    known = f"{words.IDENTIFIER}|{words.FEATURE_HEADING}|{words.OUTCOME}|name"
    if 2 * numbers.size < len(first) or words.matches([first[0], first[-1] or "0"], known).any():
        return False
    if numbers.size > 3 and (np.diff(numbers) > 0).all():
        return False
    starts_alike = bool(re.search(r"\d", first[0])) == bool(re.search(r"\d", second[0]))
    return len(first) == len(second) and (starts_alike or bool(has_decimals(numbers).any()))


def _is_note(cells: list[str]) -> bool:
    """A phrase alone on its line, unless it ends like a row that has another separator."""
    return len(cells) == 1 and " " in cells[0].strip() and not re.search(r"[\d.,]+\W[\d.,]+\s*$", cells[0])


def _filled(cell: str) -> bool:
    return bool(cell.strip(" \t\r\n,;\u00a0\x1a").strip())


def _numbers(row: list[str]) -> np.ndarray:
    numbers = parse_numbers(row)
    return numbers[~np.isnan(numbers)]


def _all_names(row: list[str]) -> bool:
    names = list(filter(_filled, row))
    gaps = words.matches(names, words.NO_NUMBER).sum()
    return len(set(names)) > 0.7 * len(names) and gaps < 0.2 * len(names) and not _numbers(row).size
