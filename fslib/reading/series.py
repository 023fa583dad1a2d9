"""Time series: columns that say when each row was recorded, and rows that follow on from one another."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.checks.associations import outcome_terms, residuals
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.dataset.near_identical import profiles
from fslib.findings import Finding, note, question
from fslib.reading.choices import NONE
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.table import DATE, Table

_LONG = 200  # from this many rows, a rising first column is a clock whatever its name
_LEAST_NEIGHBOURS = 30  # pairs of rows, to judge their likeness by
# Correlations between neighbouring rows. Sensors reach 0.9 and more, and public tables of samples 0.5.
_DRIFTING_FEATURES = 0.6
_LASTING_OUTCOME = 0.3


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


def drift_finding(data: Dataset, times: list[str]) -> Finding | None:
    """A note if the rows must be validated as a time series, or a question if they may be and cannot.

    When neighbouring rows are alike and share their outcome, a shuffled fold is tested on near copies of
    its training rows. Patients and batches that were found account for their own likeness, except the
    periods of a column in `times`, which are a coarser view of the same drift.
    """
    if data.outcome is None or data.ordered or data.text or data.follow_up or data.withheld:
        return None
    if any(name not in times for name in data.settled.values()):
        return None
    groups = np.array(data.groups or data.samples)
    strangers = np.flatnonzero(groups[1:] != groups[:-1])
    outcome = outcome_terms(data)
    if len(strangers) < _LEAST_NEIGHBOURS or _likeness(outcome, strangers) < _LASTING_OUTCOME:
        return None
    likeness = _likeness(residuals(profiles(data), outcome), strangers)
    if likeness < _DRIFTING_FEATURES:
        return None
    answer = {"ordered": False, "batch": NONE}
    if data.classes and np.count_nonzero(np.diff(data.y)) < 2 * len(data.class_counts) - 1:
        return question("ordered.in_blocks", {"ordered": True}, answer, likeness=likeness)
    return note("ordered.found", answer, likeness=likeness)


def _likeness(columns: Floats, rows: Ints) -> float:
    """The correlation of these rows with the next ones, in the typical column that varies."""
    centred = columns - columns.mean(axis=0)
    centred = centred[:, centred.std(axis=0) > 1e-9]
    if not centred.size:
        return 0.0
    return float(np.median((centred[rows] * centred[rows + 1]).mean(axis=0) / centred.var(axis=0)))


def _rises(values: Floats) -> bool:
    """A clock may stand still between rows, or start again with each recording."""
    steps = np.diff(values[~np.isnan(values)])
    return bool((steps > 0).sum() >= max(10, 50 * (steps < 0).sum()))
