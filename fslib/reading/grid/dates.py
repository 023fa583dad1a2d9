"""Dates as people and spreadsheets write them."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words

DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"

# How each month's name starts in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan|jän|ene|gen",
    "f[eé][bv]",
    "m[aä]r|mrz|mrt|maa",
    "a[pvb]r",
    "ma[yig]|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ao[uû]|ago",
    "se[pt]",
    "o[cktu]t",
    "nov",
    "d[eéi][cz]",
)
_CLOCK = r"([ t,]+\d\d?:\d\d.*)?"
_NAME = r"(?P<month>[^\W\d_]{3,10})"
_DAY = r"(?P<day>\d\d?)(st|nd|rd|th|er)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_GAP = r"(?:[-/., ]| de )*"
_EITHER_WAY = re.compile(rf"(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?{_YEAR}{_CLOCK}")
_YEAR_FIRST = re.compile(rf"(?P<year>\d{{4}})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?{_CLOCK}")
_SPELLINGS = (
    _YEAR_FIRST,
    re.compile(r"(?P<year>(19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"),
    re.compile(rf"(?P<year>\d{{4}}){_GAP}{_NAME}{_GAP}{_DAY}{_CLOCK}"),
    re.compile(rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}{_CLOCK}"),
    re.compile(rf"{_NAME}[-/., ]+{_DAY}[-/., ]+{_YEAR}{_CLOCK}"),
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_SERIAL = re.compile(r"[2-5]\d{4}([.]\d+)?")  # Excel's count of days, from 1954 to 2064
_EXCEL_EPOCH = pd.Timestamp(1899, 12, 30)
NAMED_AS_A_DATE = r"(.*[^\pL])?(date|fecha|dt)([^\pL].*)?|.*datum.*|(?-i:.*\p{Ll}Date.*|Date\p{Lu}.*)"
_LAST_SHORT_YEAR = 68  # 68 is 2068 and 69 is 1969, as in POSIX
_GLANCE = 200


class _Parts(NamedTuple):
    year: int
    month: int
    day: int


def holds_dates(name: str, cells: Sequence[str]) -> bool:
    """Whether most filled cells are dates. Bare numbers are, only under a name that says so."""
    first = list(islice(filter(None, cells), _GLANCE))
    filled = words.matching(first, r".*\d.*")  # Those who live may have "alive" for their date of death.
    if 10 * len(filled) <= len(first):
        return False
    if words.matches(filled, r"[-\d]\d*[.]?\d*").mean() > 0.5 and not words.matching([name], NAMED_AS_A_DATE):
        return False
    return sum(_parts(cell, DAY_FIRST) is not None for cell in filled) > len(filled) / 2


def parse_dates(cells: Sequence[str], order: str) -> Floats:
    """Each date as a count of days, or NaN. `order` says how to read one such as 03/04/2020."""
    parts = pd.DataFrame([_parts(cell, order) or _Parts(0, 0, 0) for cell in cells])
    return (pd.to_datetime(parts, errors="coerce") - _EXCEL_EPOCH).dt.days.to_numpy(float, na_value=np.nan)


def evidence_of_order(cells: Sequence[str]) -> dict[str, str]:
    """Each order that some cell can only be in, with such a cell."""
    found: dict[str, str] = {}
    for match in filter(None, map(_EITHER_WAY.fullmatch, map(str.casefold, cells))):
        if int(match["first"]) > 12 >= int(match["second"]):
            found.setdefault(DAY_FIRST, match[0])
        if int(match["second"]) > 12 >= int(match["first"]):
            found.setdefault(MONTH_FIRST, match[0])
    return found


def swappable(cells: Sequence[str]) -> list[str]:
    """The cells that are another date in the other order."""
    matches = filter(None, map(_EITHER_WAY.fullmatch, map(str.casefold, cells)))
    numbers = {match[0]: {int(match["first"]), int(match["second"])} for match in matches}
    return [cell for cell, pair in numbers.items() if len(pair) == 2 and max(pair) <= 12]


def half_converted(cells: Sequence[str]) -> bool:
    """Whether Excel, set to the other order, swapped the dates that it could and left the rest as text."""
    days = [int(match["day"]) for match in map(_YEAR_FIRST.fullmatch, cells) if match]
    return len(days) >= 5 and max(days) <= 12 and bool(evidence_of_order(cells)) and not swappable(cells)


def _parts(cell: str, order: str) -> _Parts | None:
    cell = _WEEKDAY.sub("", cell.casefold())
    if _SERIAL.fullmatch(cell):
        date = _EXCEL_EPOCH + pd.Timedelta(days=float(cell))
        return _Parts(date.year, date.month, date.day)
    if match := _EITHER_WAY.fullmatch(cell):
        day, month = int(match["first"]), int(match["second"])
        if order == MONTH_FIRST:
            day, month = month, day
        return _Parts(_year(match["year"]), month, day)
    for spelling in _SPELLINGS:
        if (match := spelling.fullmatch(cell)) and (month := _month(match["month"])):
            return _Parts(_year(match["year"]), month, int(match["day"]))
    return None


def _year(digits: str) -> int:
    year = int(digits)
    if len(digits) > 2:
        return year
    return year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def _month(text: str) -> int:
    """0 for a word that is no month."""
    if text.isdigit():
        return int(text)
    return next((number for number, start in enumerate(_MONTHS, 1) if re.match(start, text)), 0)
