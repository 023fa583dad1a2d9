"""Columns that say when each row was recorded."""

from collections.abc import Iterator

import numpy as np

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.errors import listed
from fslib.findings import Finding, worded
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
        message = "The rows are treated as a time series, in the order of the file."
        if left_out:
            names = listed(f'"{name}"' for name in left_out)
            message += f" Left out of the features as a time: {names}. To use one, include it."
        yield worded("ordered", message, warning=False)
    elif times:
        message = (
            f'"{times[0]}" looks like a time. If the rows are readings taken one after another, treat them '
            "as a time series: neighbouring rows are alike, so shuffling them makes validation optimistic."
        )
        yield worded("time_column", message, warning=False)


def _rises(values: Floats) -> bool:
    """A clock may stand still between rows, or start again with each recording."""
    steps = np.diff(values[~np.isnan(values)])
    return bool((steps > 0).sum() >= max(10, 50 * (steps < 0).sum()))
