"""Exports with a row for each measurement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fslib.arrays import Mask
from fslib.dataset import vocabulary as words
from fslib.findings import note
from fslib.reading.adapters.adapter import (
    FAILED_CHECK,
    QUALITY_CHECK,
    Adapter,
    Extract,
    Reason,
    choose_quantity,
    find_column,
    run_names,
)
from fslib.reading.adapters.pivoting import LongColumns, Measurements, pivot
from fslib.reading.grid.columns import Columns
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.table import Column

_MOST_COLUMNS = 300


@dataclass(frozen=True, kw_only=True)
class Long(Adapter):
    """Patterns match whole headings, in any case. Where there are several, the best comes first."""

    sample: tuple[str, ...]
    feature: tuple[str, ...]
    quantities: tuple[str, ...]
    annotation: tuple[str, ...] = ()
    dropped: Mapping[str, str] = field(default_factory=dict)  # rows to leave out, as in `flagged`
    dropped_as: Reason = "decoys"
    q_values: Mapping[str, float] = field(default_factory=dict)  # the highest that a row may have, by heading
    warned: Mapping[str, str] = field(default_factory=dict)  # rows whose whole feature is left out
    zero_is_missing: bool = False
    paths: bool = False  # the samples are named by the paths of their raw files

    def read(self, table: Columns, quantity: str | None) -> Extract | None:
        """The measurements, or None if the table is not this program's."""
        header = table.header
        if len(header) > _MOST_COLUMNS:
            return None
        sample = find_column(header, *self.sample)
        feature = find_column(header, *self.feature)
        if sample is None or feature is None:
            return None
        places = [find_column(header, pattern) for pattern in self.quantities]
        offered = {header[j]: j for j in places if j is not None}
        if not offered or not _has_several_features(table.text(sample), table.text(feature)):
            return None
        quantity = choose_quantity(table.name, list(offered), quantity)
        measured = self.prepared(
            table, Measurements.of(table, LongColumns(sample, feature, offered[quantity]))
        )
        dropped = _flagged_rows(table, self.dropped, len(measured.values))
        uncertain = self._uncertain(table, len(dropped)) & ~dropped
        extract = pivot(table, measured, unwanted=dropped | uncertain, are_replicates=True)
        left_out = [
            note("platform.rows_left_out", reason=reason, count=rows.sum())
            for reason, rows in {self.dropped_as: dropped, "q_values": uncertain}.items()
            if rows.any()
        ]
        extract = replace(
            extract,
            quantity=quantity,
            quantities=tuple(offered),
            annotation=self._annotation(extract.annotation),
            clinical=_about_samples(table, measured, extract, ~dropped),
            zero_is_missing=self.zero_is_missing,
            findings=(*left_out, *extract.findings),
        )
        if self.paths and extract.samples:
            clinical = {**extract.clinical, "full name": extract.samples}
            extract = replace(extract, samples=run_names(extract.samples), clinical=clinical)
        warned = measured.features[_flagged_rows(table, self.warned, len(dropped))].unique().tolist()
        return self.finished(extract, np.isin(extract.grid.header, warned))

    def names_columns_of(self, header: Sequence[str]) -> bool:
        """Whether these headings include the program's own for the sample, the feature and a value."""
        roles = (self.sample, self.feature, self.quantities)
        return all(find_column(header, *patterns) is not None for patterns in roles)

    def prepared(self, table: Columns, measured: Measurements) -> Measurements:
        """A place to rewrite the program's own codes before the table is pivoted."""
        return measured

    def finished(self, extract: Extract, warned: Mask) -> Extract:
        """A place to rename or leave out features and samples after the table is pivoted."""
        return extract.without_features(warned, "assay_warnings")

    def _uncertain(self, table: Columns, height: int) -> Mask:
        found = np.zeros(height, bool)
        for heading, highest in self.q_values.items():
            if (j := find_column(table.header, heading)) is not None:
                found |= table.numbers(j) > highest
        return found

    def _annotation(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        return {name: cells for name, cells in columns.items() if find_column([name], *self.annotation) == 0}


def _flagged_rows(table: Columns, rules: Mapping[str, str], height: int) -> Mask:
    found = np.zeros(height, bool)
    for heading, cell in rules.items():
        for j in np.flatnonzero(words.matches(table.header, words.loosely(heading))).tolist():
            cells = table.text(j)
            found |= words.matches(cells.categories.tolist(), cell)[cells.codes]
    return found


def _about_samples(table: Columns, measured: Measurements, extract: Extract, rows: Mask) -> dict[str, Column]:
    """The clinical columns without the program's constants, and with the samples that it flagged anywhere."""
    clinical = {name: cells for name, cells in extract.clinical.items() if not _is_constant_number(cells)}
    check = find_column(table.header, QUALITY_CHECK)
    if check is not None and extract.samples:
        failed = set(measured.samples[_flagged_rows(table, FAILED_CHECK, len(rows)) & rows].unique())
        clinical[table.header[check]] = ["WARN" if name in failed else "PASS" for name in extract.samples]
    return clinical


def _is_constant_number(cells: Column) -> bool:
    return len(cells) > 2 and len(set(cells)) == 1 and not np.isnan(parse_numbers(cells[:1])[0])


def _has_several_features(samples: pd.Categorical, features: pd.Categorical) -> bool:
    """Whether each sample has several features.

    In a table with a row for each sample, a column called "target" is the outcome.
    """
    kinds = pd.Series(features.codes).groupby(samples.codes).nunique()
    return bool(kinds.mean() >= 1.5)
