"""Columns that say when each row was recorded."""

from collections.abc import Iterator

import numpy as np

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.findings import Finding, note
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.table import DATE, Table

_LONG = 200  # from this many rows, a rising first column is a clock whatever its name


def time_columns(table: Table) -> list[str]:
    """Dates and times, and the columns of numbers that are named like a clock and rise like one."""
    data = table.data
    found = [name for name, why in table.reason_left_out.items() if why == DATE]
    named = words.matching(list(table.clinical), words.TIME)
    found += [name for name in named if _rises(parse_numbers(table.clinical[name]))]
    clocks = words.matches(data.features, words.TIME)
    clocks[:1] |= len(data.samples) >= _LONG
    places = np.flatnonzero(clocks).tolist()
    found += [data.features[j] for j in places if j not in data.categories and _rises(data.values[:, j])]
    return list(dict.fromkeys(found))


def series_finding(times: list[str], left_out: list[str], ordered: bool) -> Iterator[Finding]:
    if ordered:
        yield note("ordered", left_out=left_out)
    elif times:
        yield note("time_column", column=times[0])


def _rises(values: Floats) -> bool:
    """A clock may stand still between rows, or start again with each recording."""
    steps = np.diff(values[~np.isnan(values)])
    return bool((steps > 0).sum() >= max(10, 50 * (steps < 0).sum()))
