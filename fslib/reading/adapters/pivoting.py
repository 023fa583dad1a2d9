"""Long tables, which have a row for each measurement: finding their three columns, and pivoting them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.limits import check_shape
from fslib.errors import InputError, listed
from fslib.findings import note, warning
from fslib.reading.adapters.adapter import Extract, find_column
from fslib.reading.grid.cells import CellGrid
from fslib.reading.grid.columns import Columns
from fslib.reading.table import Column

_SAMPLE_HEADINGS = (words.SAMPLE, words.PATIENT)
_FEATURE_HEADING = (
    f"{words.FEATURE_HEADING}|(assay|analyte|(bio)?marker|cytokine|lipid|taxon|variable)s?([-_. ]*(name|id))?"
    "|target.name|name"
)
_MOST_COLUMNS = 30  # of a long table that is pivoted unasked
_LEAST_FILLED = 0.6  # of all pairs of a sample and a feature, in such a table


class Measurements:
    """What each row of a long table says, given the positions of its three columns."""

    def __init__(self, table: Columns, sample: int, feature: int, value: int) -> None:
        self.table = table
        self.columns = {"sample": sample, "feature": feature, "value": value}
        self.samples = table.text(sample)
        self.features = table.text(feature)
        self.values = table.numbers(value)
        # The rows that have a word, such as "Undetermined", in place of a value, and those words.
        self.worded, self.words = table.words(value)

    def flagged(self, rules: Mapping[str, str]) -> Mask:
        """The rows that a rule picks out. A rule gives a heading's pattern and its cells' pattern."""
        found = np.zeros(len(self.values), bool)
        for heading, cell in rules.items():
            for j in np.flatnonzero(words.matches(self.table.header, words.loosely(heading))).tolist():
                cells = self.table.text(j)
                found |= words.matches(cells.categories.tolist(), cell)[cells.codes]
        return found


@dataclass(frozen=True)
class _Groups:
    """Some rows of a long table, sorted by one column."""

    names: list[str]  # in order of first appearance
    rows: Mask | slice
    of_row: Ints
    first_rows: Ints

    @classmethod
    def by(cls, cells: pd.Categorical, rows: Mask | slice = slice(None)) -> Self:
        codes, seen = pd.factorize(cells.codes[rows])
        first_rows = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
        return cls(cells.categories[seen].tolist(), rows, codes.astype(np.int32), first_rows)

    def describe(self, table: Columns, j: int) -> Column | None:
        """A column's cell for each group, or None if it varies within one."""
        if self._varies(table.numbers(j)) or self._varies(table.text(j).codes):
            return None
        return list(table.text(j)[self.rows][self.first_rows])

    def _varies(self, cells: np.ndarray) -> bool:
        cells = cells[self.rows]
        return not np.array_equal(cells, cells[self.first_rows][self.of_row], equal_nan=True)


def named_columns(table: Columns, names: Sequence[str]) -> Measurements:
    """The columns of samples, features and values that the user named."""
    places = []
    headings = [heading.casefold() for heading in table.header]
    for name in names:
        if name in table.header:
            places.append(table.header.index(name))
        elif name.strip().casefold() in headings:
            places.append(headings.index(name.strip().casefold()))
        else:
            raise InputError(f'{table.name} has no column "{name}". Choose from: {listed(table.header, 20)}.')
    if len(set(places)) != 3:
        raise InputError("A long table needs three different columns: the sample, the feature and the value.")
    if np.isnan(table.numbers(places[2])).all():
        raise InputError(
            f'The column "{names[2]}" of {table.name} holds no numbers. '
            "Name the column of samples first, then that of features, then that of values."
        )
    return Measurements(table, *places)


def has_long_headings(header: Sequence[str]) -> bool:
    """Whether one heading speaks of samples and another of features."""
    names_samples = find_column(header, *_SAMPLE_HEADINGS) is not None
    return names_samples and find_column(header, _FEATURE_HEADING) is not None


def obvious_columns(table: Columns, known_features: frozenset[str]) -> Measurements | None:
    """The three columns, if the table is plainly long and can be pivoted in only one way."""
    if len(table.header) > _MOST_COLUMNS:
        return None
    sample = find_column(table.header, *_SAMPLE_HEADINGS)
    if sample is None:
        return None
    for feature in np.flatnonzero(words.matches(table.header, _FEATURE_HEADING)).tolist():
        if feature == sample:
            continue
        samples = _Groups.by(table.text(sample))
        features = _Groups.by(table.text(feature))
        # New samples may come one at a time, and then the panel's features show what the table is.
        fewest = 1 if known_features.intersection(features.names) else 3
        if len(samples.names) < fewest or len(features.names) < 3 or not _each_pair_once(samples, features):
            continue
        values = _measured_columns(table, samples, features)
        if len(values) == 1 and np.isnan(table.numbers(feature)).mean() > 0.5:
            return Measurements(table, sample, feature, values[0])
    return None


def pivot(measured: Measurements, *, unwanted: Mask | None = None, are_replicates: bool = False) -> Extract:
    """A row for each sample and a column for each feature.

    unwanted: rows to leave out.
    are_replicates: a sample may well have several values of a feature, so averaging them needs no warning.
    """
    table = measured.table
    wanted = np.ones(len(measured.values), bool) if unwanted is None else ~unwanted
    unnamed = wanted & ((measured.samples == "") | (measured.features == ""))
    wanted &= ~unnamed
    samples = _Groups.by(measured.samples, wanted)
    features = _Groups.by(measured.features, wanted)
    check_shape(table.name, len(samples.names), len(features.names))
    wide, averaged = _spread(measured, samples, features)

    others = [j for j in range(len(table.header)) if j not in measured.columns.values()]
    clinical = _descriptions(table, others, samples)
    headings = {role: table.header[j] for role, j in measured.columns.items()}
    extract = Extract(
        wide,
        samples.names,
        source=note("platform.pivoted", **headings),
        quantity=headings["value"],
        clinical=clinical,
        annotation=_descriptions(table, [j for j in others if table.header[j] not in clinical], features),
    )
    if unnamed.any():
        extract = extract.with_findings(note("platform.unnamed_rows", count=unnamed.sum()))
    if averaged and are_replicates:
        extract = extract.with_findings(note("platform.replicates", count=averaged))
    elif averaged:
        extract = extract.with_findings(warning("platform.averaged", count=averaged))
    empty = np.isfinite(wide.numbers).sum(axis=1) == 0
    empty[wide.rows] = False
    return extract.without_samples(empty, "empty")


def _spread(measured: Measurements, samples: _Groups, features: _Groups) -> tuple[CellGrid, int]:
    """The wide grid, and the number of its cells that are the mean of differing values."""
    shape = (len(samples.names), len(features.names))
    places = np.full(len(measured.values), -1)
    places[samples.rows] = samples.of_row * shape[1] + features.of_row
    numbers, averaged = _means(places, measured.values, shape[0] * shape[1])
    # A word is kept for a cell that no replicate gives a number.
    worded = np.flatnonzero(places[measured.worded] >= 0)
    worded = worded[np.isnan(numbers[places[measured.worded[worded]]])]
    cells, firsts = np.unique(places[measured.worded[worded]], return_index=True)
    rows, columns = np.divmod(cells, max(shape[1], 1))
    text = measured.words.take(pa.array(worded[firsts]))
    table = measured.table
    wide = CellGrid(table.name, features.names, numbers.reshape(shape), rows, columns, text, table.findings)
    return replace(wide, decimal=table.decimal), averaged


def _means(places: Ints, values: Floats, size: int) -> tuple[Floats, int]:
    measured = ~np.isnan(values) & (places >= 0)
    places = places[measured]
    values = values[measured]
    numbers = np.full(size, np.nan)
    numbers[places] = values
    # A value that merely repeats, as a protein's does for each of its peptides, stays exactly as it is.
    differing = np.unique(places[values != numbers[places]])
    among = np.isin(places, differing)
    positions = np.searchsorted(differing, places[among])
    numbers[differing] = np.bincount(positions, values[among]) / np.bincount(positions)
    return numbers, len(differing)


def _descriptions(table: Columns, places: list[int], groups: _Groups) -> dict[str, Column]:
    """Those of the columns that have one value for each group."""
    described = {table.header[j]: groups.describe(table, j) for j in places}
    return {name: cells for name, cells in described.items() if name and cells is not None}


def _each_pair_once(samples: _Groups, features: _Groups) -> bool:
    pairs = samples.of_row.astype(int) * len(features.names) + features.of_row
    possible = len(samples.names) * len(features.names)
    return len(np.unique(pairs)) == len(pairs) >= _LEAST_FILLED * possible


def _measured_columns(table: Columns, samples: _Groups, features: _Groups) -> list[int]:
    """The columns of numbers that describe neither the sample nor the feature, and do not count the rows."""
    named = np.flatnonzero(~words.matches(table.header, words.ROW_NUMBER)).tolist()
    numeric = [j for j in named if not np.isnan(table.numbers(j)).all()]
    varying = [j for j in numeric if samples.describe(table, j) is None]
    if len(samples.names) == 1:
        return varying
    return [j for j in varying if features.describe(table, j) is None]
