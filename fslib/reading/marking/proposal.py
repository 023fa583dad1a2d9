"""A first marking for the user to mend, from where the numbers lie."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary
from fslib.errors import InputError
from fslib.reading.containers.raw import RawSheet
from fslib.reading.layout_checks.words import has_digit, quantity_words
from fslib.reading.marking.parts import find_parts
from fslib.reading.marking.reader import raw_sheet
from fslib.reading.opening import Layout, ReadOptions


def could_be_marked(path: Path, opening: ReadOptions) -> bool:
    """Whether the file is a sheet with some rows of numbers."""
    try:
        sheet = raw_sheet(path, opening)
    except InputError:
        return False
    return sheet.width > 1 and sheet.separator != " " and sheet.numeric.any(axis=1).sum() > 2


def propose(sheet: RawSheet) -> Layout:
    """The block is the longest run of rows, and then of columns, with more numbers than words."""
    wordy = _wordy_cells(sheet)
    first_row = _first_row(sheet, wordy)
    columns_of_numbers = sheet.numeric[first_row:].sum(axis=0) >= wordy[first_row:].sum(axis=0)
    columns_of_numbers[0] &= not vocabulary.matches(sheet.rows[first_row - 1][:1], vocabulary.IDENTIFIER)[0]
    first_column = _start_of_longest_run(columns_of_numbers)
    last_column = first_column + int(np.argmin([*columns_of_numbers[first_column:], False]))
    above = [row[first_column:] for row in sheet.rows[:first_row]]
    left = [[row[j] for row in sheet.rows[first_row:300]] for j in range(min(first_column, 60))]
    ends_early = 0 < last_column < sheet.width and columns_of_numbers[last_column:].sum() < 3
    return Layout(
        samples_in=_likely_orientation(sheet.numbers[first_row:, first_column:last_column]),
        header_row=_best_names(above),
        name_column=_best_names(left),
        first_row=first_row + 1,
        last_row=_last_row_before_footer(sheet, first_row),
        first_column=first_column + 1,
        last_column=last_column if ends_early else None,
    )


def around_family(sheet: RawSheet, layout: Layout, family: str) -> Layout:
    """The layout with this family, and its block moved to wherever the family's columns start."""
    anywhere = replace(layout, family=family, first_column=1, last_column=None)
    try:
        first_column = min(find_parts(sheet, anywhere).measured) + 1
    except InputError:
        return replace(layout, family=family)
    return replace(anywhere, first_column=min(first_column, layout.first_column or 1))


def families(sheet: RawSheet, first_row: int) -> list[str]:
    """Words that several headings above this row start or end with, those that name a quantity first."""
    counts: Counter[str] = Counter()
    for row in sheet.rows[max(first_row - 4, 0) : first_row - 1]:
        for heading in row[:2000]:
            gaps = list(re.finditer(r"[ _.:/|]+", heading))
            ends = {heading[gap.end() :] for gap in gaps[-4:]} | {heading[: gap.start()] for gap in gaps[:4]}
            counts.update(end for end in {heading, *ends} if len(end) > 1 and not has_digit(end))
    shared = [words for words, count in counts.most_common(300) if count > 1]
    return sorted(shared, key=lambda words: not quantity_words(words))[:100]


def _wordy_cells(sheet: RawSheet) -> Mask:
    cells = [cell for row in sheet.rows[: len(sheet.numeric)] for cell in row]
    return ~sheet.numeric & ~vocabulary.matches(cells, vocabulary.NO_NUMBER).reshape(sheet.numeric.shape)


def _first_row(sheet: RawSheet, wordy: Mask) -> int:
    """A row with a name and no values does not end a run of rows, but a blank one does."""
    lower = slice(len(wordy) * 2 // 3, None)
    columns = sheet.numeric[lower].sum(axis=0) > wordy[lower].sum(axis=0)
    numbers = sheet.numeric[:, columns].sum(axis=1)
    filled = (sheet.numeric | wordy).any(axis=1)
    start = _start_of_longest_run(filled & (numbers >= wordy[:, columns].sum(axis=1)))
    return max(start + int(np.argmax(numbers[start:] > 0)), 1)


def _last_row_before_footer(sheet: RawSheet, first_row: int) -> int | None:
    """A few rows under a blank one are notes or limits."""
    count = len(sheet.rows)
    blank = [i for i in range(max(first_row + 3, count - 8), count - 1) if not any(sheet.rows[i])]
    if blank and sheet.complete:
        return blank[0]
    return None


def _start_of_longest_run(flags: Mask) -> int:
    edges = np.flatnonzero(np.diff([0, *flags.astype(int), 0]))
    if not edges.size:
        return 0
    starts = edges[::2]
    return int(starts[np.argmax(edges[1::2] - starts)])


def _best_names(lines: list[list[str]]) -> int:
    """The line with the most distinct cells, counting from 1. Words beat numbers. 0 if there is none."""

    def merit(k: int) -> float:
        distinct = list(set(lines[k]) - {""})
        return len(distinct) - 0.3 * vocabulary.matches(distinct, r"[-\d.,e]+").sum()

    return 1 + max(range(len(lines)), key=merit, default=-1)


def _likely_orientation(block: Floats) -> str:
    """Features differ in their usual level more than samples do."""
    ranks = pd.DataFrame(pd.Series(block.ravel()).rank().to_numpy().reshape(block.shape))
    if ranks.mean(axis=0).var() > ranks.mean(axis=1).var():
        return "rows"
    return "columns"
