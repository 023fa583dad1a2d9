"""Long tables, which have a row for each measurement, and their pivoting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.limits import check_shape
from fslib.errors import InputError, listed
from fslib.findings import note, warning
from fslib.reading.containers.cells import CellGrid
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.platforms.adapter import (
    QUALITY_CHECK,
    Adapter,
    Extract,
    Reason,
    choose_quantity,
    columns_named,
    failed_check,
    find_column,
    flagged,
    run_names,
)
from fslib.reading.table import Column

_SAMPLE_HEADINGS = (words.SAMPLE, words.PATIENT)
_FEATURE_HEADING = (
    f"{words.FEATURE_HEADING}|(assay|analyte|(bio)?marker|cytokine|lipid|taxon|variable)s?([-_. ]*(name|id))?"
    "|target.name|name"
)
_MOST_PLATFORM_COLUMNS = 300
_MOST_COLUMNS = 30  # of a long table that is pivoted unasked
_LEAST_FILLED = 0.6  # of all pairs of a sample and a feature, in such a table


@dataclass(frozen=True)
class LongColumns:
    """The positions of a long table's three columns."""

    sample: int
    feature: int
    value: int


@dataclass(frozen=True)
class _Groups:
    """The rows of a long table, sorted by one column."""

    names: list[str]  # in order of first appearance
    of_row: Ints
    first_rows: Ints

    @classmethod
    def by(cls, cells: Column) -> "_Groups":
        codes, names = pd.factorize(np.array(cells, object))
        return cls(names.tolist(), codes, np.unique(codes, return_index=True)[1])

    def describe(self, grid: CellGrid, j: int) -> Column | None:
        """A column's cell for each group, or None if it varies within one."""
        numbers = grid.numbers[:, j]
        if not np.array_equal(numbers, numbers[self.first_rows][self.of_row], equal_nan=True):
            return None
        cells = np.array(grid.column(j), object)
        firsts = cells[self.first_rows]
        if not (cells == firsts[self.of_row]).all():
            return None
        return firsts.tolist()


@dataclass(frozen=True, kw_only=True)
class Long(Adapter):
    """Patterns match whole headings, in any case. Where there are several, the best comes first."""

    sample: tuple[str, ...]
    feature: tuple[str, ...]
    quantities: tuple[str, ...]
    annotation: tuple[str, ...] = ()
    dropped: Mapping[str, str] = field(default_factory=dict)  # rows to leave out, as in `flagged`
    dropped_as: Reason = "decoys"
    zero_is_missing: bool = False
    paths: bool = False  # the samples are named by the paths of their raw files

    def read(self, grid: CellGrid, quantity: str | None) -> Extract | None:
        """None if the table is not this program's."""
        if len(grid.header) > _MOST_PLATFORM_COLUMNS:
            return None
        sample = find_column(grid.header, *self.sample)
        feature = find_column(grid.header, *self.feature)
        if sample is None or feature is None:
            return None
        places = [find_column(grid.header, pattern) for pattern in self.quantities]
        offered = {grid.header[j]: j for j in places if j is not None}
        if not offered or not _has_several_features(grid, sample, feature):
            return None
        quantity = choose_quantity(grid.name, list(offered), quantity)
        columns = LongColumns(sample, feature, offered[quantity])
        unwanted = flagged(columns_named(grid, self.dropped), self.dropped, len(grid.numbers))
        extract = pivot(self.prepared(grid, columns), columns, unwanted=unwanted, are_replicates=True)
        extract = replace(
            extract,
            quantity=quantity,
            quantities=tuple(offered),
            annotation=self._annotation(extract.annotation),
            clinical=_about_samples(grid, sample, extract),
            zero_is_missing=self.zero_is_missing,
        )
        if unwanted.any():
            left_out = note("platform.rows_left_out", reason=self.dropped_as, count=unwanted.sum())
            extract = replace(extract, findings=(left_out, *extract.findings))
        if self.paths and extract.samples:
            clinical = {**extract.clinical, "full name": extract.samples}
            extract = replace(extract, samples=run_names(extract.samples), clinical=clinical)
        return self.finished(extract)

    def names_columns_of(self, header: Sequence[str]) -> bool:
        """Whether these headings include the program's own for the sample, the feature and a value."""
        roles = (self.sample, self.feature, self.quantities)
        return all(find_column(header, *patterns) is not None for patterns in roles)

    def prepared(self, grid: CellGrid, columns: LongColumns) -> CellGrid:
        """A place to rewrite the program's own codes before the table is pivoted."""
        return grid

    def finished(self, extract: Extract) -> Extract:
        """A place to rename or leave out features and samples after the table is pivoted."""
        return extract

    def _annotation(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        return {name: cells for name, cells in columns.items() if find_column([name], *self.annotation) == 0}


def _about_samples(grid: CellGrid, sample: int, extract: Extract) -> dict[str, Column]:
    """The clinical columns without the program's constants, and with the samples that it flagged anywhere."""
    clinical = {name: cells for name, cells in extract.clinical.items() if not _is_constant_number(cells)}
    checks = columns_named(grid, [QUALITY_CHECK])
    if checks and extract.samples:
        failed = set(compress(grid.column(sample), failed_check(checks, len(grid.numbers)).tolist()))
        clinical[next(iter(checks))] = ["WARN" if name in failed else "PASS" for name in extract.samples]
    return clinical


def _is_constant_number(cells: Column) -> bool:
    return len(cells) > 2 and len(set(cells)) == 1 and not np.isnan(parse_numbers(cells[:1])[0])


def named_columns(grid: CellGrid, names: Sequence[str]) -> LongColumns:
    """The columns of samples, features and values that the user named."""
    places = []
    headings = [heading.casefold() for heading in grid.header]
    for name in names:
        if name in grid.header:
            places.append(grid.header.index(name))
        elif name.strip().casefold() in headings:
            places.append(headings.index(name.strip().casefold()))
        else:
            raise InputError(f'{grid.name} has no column "{name}". Choose from: {listed(grid.header, 20)}.')
    if len(places) != 3 or len(set(places)) != 3:
        raise InputError("A long table needs three different columns: the sample, the feature and the value.")
    if np.isnan(grid.numbers[:, places[2]]).all():
        raise InputError(
            f'The column "{names[2]}" of {grid.name} holds no numbers. '
            "Name the column of samples first, then that of features, then that of values."
        )
    return LongColumns(*places)


def has_long_headings(header: Sequence[str]) -> bool:
    """Whether one heading speaks of samples and another of features."""
    names_samples = find_column(header, *_SAMPLE_HEADINGS) is not None
    return names_samples and find_column(header, _FEATURE_HEADING) is not None


def obvious_columns(grid: CellGrid, known_features: frozenset[str]) -> LongColumns | None:
    """The three columns, if the table is plainly long and can be pivoted in only one way."""
    if len(grid.header) > _MOST_COLUMNS:
        return None
    sample = find_column(grid.header, *_SAMPLE_HEADINGS)
    if sample is None:
        return None
    for feature in np.flatnonzero(words.matches(grid.header, _FEATURE_HEADING)).tolist():
        if feature == sample:
            continue
        samples = _Groups.by(grid.column(sample))
        features = _Groups.by(grid.column(feature))
        # New samples may come one at a time, and then the panel's features show what the table is.
        fewest = 1 if known_features.intersection(features.names) else 3
        if len(samples.names) < fewest or len(features.names) < 3 or not _each_pair_once(samples, features):
            continue
        values = _measured_columns(grid, samples, features)
        if len(values) == 1 and grid.text_columns[feature]:
            return LongColumns(sample, feature, values[0])
    return None


def pivot(
    grid: CellGrid, columns: LongColumns, *, unwanted: Mask | None = None, are_replicates: bool = False
) -> Extract:
    """A row for each sample and a column for each feature.

    unwanted: rows to leave out.
    are_replicates: a sample may well have several values of a feature, so averaging them needs no warning.
    """
    sample_cells = np.array(grid.column(columns.sample), object)
    feature_cells = np.array(grid.column(columns.feature), object)
    wanted = np.ones(len(grid.numbers), bool)
    if unwanted is not None:
        wanted[unwanted] = False
    unnamed = wanted & ((sample_cells == "") | (feature_cells == ""))
    wanted &= ~unnamed
    if not wanted.all():
        grid = grid.keep(wanted, np.ones(len(grid.header), bool))
    samples = _Groups.by(sample_cells[wanted].tolist())
    features = _Groups.by(feature_cells[wanted].tolist())
    check_shape(grid.name, len(samples.names), len(features.names))
    wide, averaged = _spread(grid, columns.value, samples, features)

    others = [j for j in range(len(grid.header)) if j not in (columns.sample, columns.feature, columns.value)]
    clinical = _descriptions(grid, others, samples)
    source = note(
        "platform.pivoted",
        value=grid.header[columns.value],
        sample=grid.header[columns.sample],
        feature=grid.header[columns.feature],
    )
    extract = Extract(
        wide,
        samples.names,
        source=source,
        clinical=clinical,
        annotation=_descriptions(grid, [j for j in others if grid.header[j] not in clinical], features),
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


def _spread(grid: CellGrid, value: int, samples: _Groups, features: _Groups) -> tuple[CellGrid, int]:
    """The wide grid, and the number of its cells that are the mean of differing values."""
    shape = (len(samples.names), len(features.names))
    places = samples.of_row * shape[1] + features.of_row
    numbers, averaged = _means(places, grid.numbers[:, value], shape[0] * shape[1])
    # A word such as "Undetermined" is kept for a cell that no replicate gives a number.
    worded = np.flatnonzero((grid.columns == value) & grid.unparsed)
    worded = worded[np.isnan(numbers[places[grid.rows[worded]]])]
    cells, firsts = np.unique(places[grid.rows[worded]], return_index=True)
    rows, columns = np.divmod(cells, max(shape[1], 1))
    text = grid.text.take(pa.array(worded[firsts]))
    wide = replace(
        grid, header=features.names, numbers=numbers.reshape(shape), rows=rows, columns=columns, text=text
    )
    return wide, averaged


def _means(places: Ints, values: Floats, size: int) -> tuple[Floats, int]:
    measured = ~np.isnan(values)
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


def _descriptions(grid: CellGrid, places: list[int], groups: _Groups) -> dict[str, Column]:
    """Those of the columns that have one value for each group."""
    described = {grid.header[j]: groups.describe(grid, j) for j in places}
    return {name: cells for name, cells in described.items() if name and cells is not None}


def _has_several_features(grid: CellGrid, sample: int, feature: int) -> bool:
    """In a table with a row for each sample, a column called "target" is the outcome."""
    samples = grid.column(sample)
    return len(set(zip(samples, grid.column(feature), strict=True))) >= 1.5 * len(set(samples))


def _each_pair_once(samples: _Groups, features: _Groups) -> bool:
    pairs = samples.of_row * len(features.names) + features.of_row
    possible = len(samples.names) * len(features.names)
    return len(np.unique(pairs)) == len(pairs) >= _LEAST_FILLED * possible


def _measured_columns(grid: CellGrid, samples: _Groups, features: _Groups) -> list[int]:
    """The columns of numbers that describe neither the sample nor the feature, and do not count the rows."""
    numeric = ~np.isnan(grid.numbers).all(axis=0) & ~words.matches(grid.header, words.ROW_NUMBER)
    varying = [j for j in np.flatnonzero(numeric).tolist() if samples.describe(grid, j) is None]
    if len(samples.names) == 1:
        return varying
    return [j for j in varying if features.describe(grid, j) is None]
