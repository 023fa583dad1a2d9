"""Columns of follow-up as lengths of time, whether they hold numbers or dates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.findings import Finding, note, question
from fslib.reading.choices import StudyDesign
from fslib.reading.grid import dates
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.outcomes.follow_up import START, dates_of, recorded, unit_of
from fslib.reading.table import Column, Table
from fslib.reading.values import refuse_mixed_units, units_in, without_unit

_NO_DATE = rf"{words.MISSING}|[-–—]|missing|alive|living|no(ne)?|0"


@dataclass(frozen=True)
class Durations:
    of: Mapping[str, Floats]  # by column; NaN where there is none
    unit: str
    start: str = ""  # the column of dates from which they were counted
    findings: tuple[Finding, ...] = ()

    def latest(self, names: Sequence[str]) -> Floats:
        return np.fmax.reduce([self.of[name] for name in names])


def read_durations(table: Table, names: Sequence[str], reading: StudyDesign) -> Durations:
    """The first of these columns decides whether they are dates, and gives the unit."""
    if names[0] in table.date_columns:
        return _from_dates(table, names, reading)
    if reading.start:
        raise InputError(
            f'Follow-up starts at "{reading.start}", but "{names[0]}" holds no dates. '
            "Choose the date of the last visit as the time, or give no start."
        )
    unit = unit_of(names[0]) or unit_of(" ".join(units_in(table.column(names[0]))))
    return Durations({name: _lengths(table, name, reading) for name in names}, unit)


def _lengths(table: Table, name: str, reading: StudyDesign) -> Floats:
    refuse_mixed_units(name, table.column(name))
    cells = without_unit(recorded(table.column(name)))
    times = parse_numbers(cells)
    if (i := _first_unread(table, cells, times, words.NO_NUMBER, reading)) is not None:
        raise InputError(
            f'The time "{name}" holds "{cells[i]}" for {table.samples[i]}, which is not a number. '
            "Give each patient's length of follow-up, all in one unit, or else a whole date."
        )
    return np.where(times == reading.missing_code, np.nan, times)


def _from_dates(table: Table, names: Sequence[str], reading: StudyDesign) -> Durations:
    starts = [table.resolve(reading.start)] if reading.start else dates_of(table, START)
    starts = [name for name in starts if name not in names and name in table.date_columns]
    if not starts:
        raise InputError(
            f'"{names[0]}" holds dates, so follow-up needs another column of dates to start from, such as '
            "that of diagnosis (--start). Or give each patient's length of follow-up."
        )
    findings = [note("dates", start=starts[0])]
    if len(starts) > 1:
        findings = [question("dates.start", *({"start": name} for name in starts), columns=starts)]
    days = {}
    for name in (starts[0], *names):
        order, doubts = _order(table, name, reading)
        days[name] = _days(table, name, order, reading)
        if not any(finding.id == "dates.order" for finding in findings):
            findings += doubts
    durations = {name: days[name] - days[starts[0]] for name in names}
    return Durations(durations, "days", starts[0], tuple(findings))


def _order(table: Table, name: str, reading: StudyDesign) -> tuple[str, list[Finding]]:
    """A day above 12 shows the order: one in the column itself, or else in the table's other dates."""
    cells = table.column(name)
    if dates.half_converted(cells):
        raise InputError(
            f'In "{name}", a spreadsheet seems to have swapped the day and month of some dates, and left '
            "the others as text. Take the dates again from their source, written as 2020-03-25."
        )
    if reading.date_order:
        return reading.date_order, []
    shown = dates.evidence_of_order(cells)
    if len(shown) > 1:
        raise InputError(
            f'"{name}" has both "{shown[dates.DAY_FIRST]}" and "{shown[dates.MONTH_FIRST]}", so some dates '
            "have the day first and some the month. Write them all in one way."
        )
    shown = shown or dates.evidence_of_order([c for other in table.date_columns for c in table.column(other)])
    if len(shown) == 1:
        return next(iter(shown)), []
    answers = [{"date_order": dates.DAY_FIRST}, {"date_order": dates.MONTH_FIRST}]
    examples = dates.swappable(cells)[:1]
    return dates.DAY_FIRST, [question("dates.order", *answers, column=name, example=c) for c in examples]


def _days(table: Table, name: str, order: str, reading: StudyDesign) -> Floats:
    cells = recorded(table.column(name))
    days = dates.parse_dates(cells, order)
    if (i := _first_unread(table, cells, days, _NO_DATE, reading)) is not None:
        raise InputError(
            f'"{name}" holds "{cells[i]}" for {table.samples[i]}, which is not a whole date in the order of '
            "the others. Correct it, or empty that cell."
        )
    return days


def _first_unread(table: Table, cells: Column, read: Floats, gaps: str, reading: StudyDesign) -> int | None:
    unread = np.isnan(read) & ~words.matches(cells, gaps) & ~np.isin(table.samples, reading.drop_samples)
    return int(unread.argmax()) if unread.any() else None
