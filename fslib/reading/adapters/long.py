"""Exports with a row for each measurement."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fslib.arrays import Mask
from fslib.findings import note
from fslib.reading.adapters.adapter import (
    FAILED_CHECK,
    QUALITY_CHECK,
    Extract,
    Tabular,
    choose_quantity,
    find_column,
    run_names,
)
from fslib.reading.adapters.pivoting import Measurements, pivot
from fslib.reading.grid.columns import Columns
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.table import Column

_MOST_COLUMNS = 300


@dataclass(frozen=True, kw_only=True)
class Long(Tabular):
    sample: tuple[str, ...]  # its heading, best first
    quantities: tuple[str, ...]  # their headings, the usual one first
    q_values: Mapping[str, float] = field(default_factory=dict)  # the highest that a row may have, by heading
    prepare: Callable[[Measurements], None] | None = None  # rewrites the program's own codes
    finish: Callable[[Extract, Measurements], Extract] | None = None  # renames or leaves out, once pivoted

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
        measured = Measurements(table, sample, feature, offered[quantity])
        if self.prepare:
            self.prepare(measured)
        dropped = measured.flagged(self.dropped)
        uncertain = np.zeros_like(dropped)
        for heading, highest in self.q_values.items():
            if (j := find_column(header, heading)) is not None:
                uncertain |= (table.numbers(j) > highest) & ~dropped
        extract = pivot(measured, unwanted=dropped | uncertain, are_replicates=True)
        left_out = [
            note("platform.rows_left_out", reason=reason, count=rows.sum())
            for reason, rows in {self.dropped_as: dropped, "q_values": uncertain}.items()
            if rows.any()
        ]
        described = [name for name in extract.annotation if find_column([name], *self.annotation) == 0]
        extract = replace(
            extract,
            quantities=tuple(offered),
            annotation={name: extract.annotation[name] for name in described},
            clinical=_about_samples(table, measured, extract, ~dropped),
            zero_is_missing=self.zero_is_missing,
            findings=(*left_out, *extract.findings),
        )
        if self.paths and extract.samples:
            clinical = {**extract.clinical, "full name": extract.samples}
            extract = replace(extract, samples=run_names(extract.samples), clinical=clinical)
        return self.finish(extract, measured) if self.finish else extract

    def names_columns_of(self, header: Sequence[str]) -> bool:
        """Whether these headings include the program's own for the sample, the feature and a value."""
        roles = (self.sample, self.feature, self.quantities)
        return all(find_column(header, *patterns) is not None for patterns in roles)


def _about_samples(table: Columns, measured: Measurements, extract: Extract, rows: Mask) -> dict[str, Column]:
    """The clinical columns without the program's constants, and with the samples that it flagged anywhere."""
    clinical = {name: cells for name, cells in extract.clinical.items() if not _is_constant_number(cells)}
    check = find_column(table.header, QUALITY_CHECK)
    if check is not None and extract.samples:
        failed = set(measured.samples[measured.flagged(FAILED_CHECK) & rows].unique())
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
