"""A clinical column as people type it: with units, and in any letter case."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.reading.grid.bounds import with_stated_limits
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.table import kept

# One letter straight after the number is a code, as in stage 2B, unless it is a common unit.
_MEASURE = re.compile(
    r"(?P<number>[<>≤≥]? ?-?\d[\d.,]*(?:[eE][-+]?\d+)?+)"
    r"(?P<unit>\s*[^\W\d][^\s\d].{0,14}|\s+[^\W\d].{0,14}|[ydgm岁歳])?"
)
_ORDINAL = ("st", "nd", "rd", "th")
_SAME_UNITS = {
    "years": r"y|yrs?|years?( old)?|y[./]?o|j|jahre?|ans?|a[ñn]os?|anni|jaar",
    "months": r"mos?|mths?|months?|monate?|mois|mes(es|i)?",
    "weeks": r"wks?|weeks?",
    "days": r"d|days?|tage?|jours?|d[ií]as?",
}


def typed(cells: Sequence[str]) -> pd.Series:
    """A column as numbers if it mostly holds numbers, or else as text with one spelling of each value."""
    cells = without_unit(cells)
    numbers = parse_numbers(cells)
    if (np.isnan(numbers) & ~words.matches(cells, words.NO_NUMBER)).sum() <= 0.1 * (~np.isnan(numbers)).sum():
        return pd.Series(with_stated_limits(numbers, cells))
    usual = {spelling: alike[0] for alike in spellings(cells) for spelling in alike}
    return pd.Series([usual.get(cell, cell) or None for cell in cells], dtype="str")


def without_unit(cells: Sequence[str]) -> Sequence[str]:
    """The cells without their unit: ``62`` for ``62 years``, if the column has only one unit."""
    units = units_in(cells)
    if len(units) != 1:
        return cells
    bare = [found["number"] if (found := _MEASURE.fullmatch(cell)) else cell for cell in cells]
    is_rare = np.mean(np.array(bare) != np.array(cells)) < 0.1
    # Among bare numbers, "6 months" is more likely an infant among years.
    return cells if is_rare and units.keys() & {"months", "weeks", "days"} else bare


def units_in(cells: Sequence[str]) -> dict[str, str]:
    """Each unit that the column's numbers carry, with a cell that has it. Empty for other text."""
    filled = kept(cells, ~words.matches(cells, words.NO_NUMBER))
    measures = [found for found in map(_MEASURE.fullmatch, filled) if found]
    if len(measures) < 0.9 * len(filled):
        return {}
    units = {_usual_unit(found["unit"]): found[0] for found in measures if found["unit"]}
    return {} if any(unit in _ORDINAL for unit in units) else units


def carries_time_unit(cells: Sequence[str]) -> bool:
    """Whether the cells are lengths of time, such as ``40.1 months``."""
    units = units_in(cells)
    return bool(units) and units.keys() <= _SAME_UNITS.keys()


def refuse_mixed_units(name: str, cells: Sequence[str]) -> None:
    """Refuse a column of mixed units, which would be taken for categories, one for each value."""
    examples = list(units_in(cells).values())
    if len(examples) > 1 and len(set(cells)) > 6:
        raise InputError(
            f'"{name}" mixes units, as in "{examples[0]}" and "{examples[1]}". Give every value in one unit.'
        )


def spellings(cells: Sequence[str]) -> list[list[str]]:
    """The sets of values that differ only in capitals, spaces or a trailing .0, the commonest first."""
    counts = Counter(filter(None, cells))
    alike = defaultdict(list)
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        plain = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
        alike[re.sub(r"^(-?\d+)[.,]0+$", r"\1", plain)].append(cell)
    is_genotype = any(re.fullmatch(r"([A-Z])\1", cell) and cell.capitalize() in counts for cell in counts)
    if len(alike) == 1 or (is_genotype and len(alike) < 3):  # the capitals are all that tells them apart
        return []
    return [cells for cells in alike.values() if len(cells) > 1]


def _usual_unit(unit: str) -> str:
    unit = unit.strip(" .").casefold()
    return next((name for name, pattern in _SAME_UNITS.items() if re.fullmatch(pattern, unit)), unit)
