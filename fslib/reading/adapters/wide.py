"""Exports with a row for each feature and, for each sample, a column of each quantity."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.findings import note
from fslib.reading.adapters.adapter import Extract, Tabular, choose_quantity, find_column, flagged, run_names
from fslib.reading.grid.cells import CellGrid
from fslib.reading.table import Column

Family = dict[int, str]  # the sample's name, for each column of one quantity
_GLANCE = 100  # headings at either end, by which an export is recognised


@dataclass(frozen=True, kw_only=True)
class Wide(Tabular):
    signature: tuple[str, ...] = ()  # headings that must all be there
    # Each quantity, the usual one first, and the pattern of its headings. The groups make the sample's name.
    quantities: Mapping[str, str]
    not_samples: str = ""  # further headings that a quantity's pattern would take for samples
    controls: str = ""  # the names of samples that are blanks or quality controls
    narrow: Callable[[CellGrid, str, Family], Family] | None = None  # for what patterns cannot say

    def read(self, grid: CellGrid, quantity: str | None) -> Extract | None:
        """The measurements, or None if the table is not this program's."""
        key = find_column(grid.header[:_GLANCE], *self.feature)
        ends = grid.header[:_GLANCE] + grid.header[-_GLANCE:]
        if key is None or any(find_column(ends, heading) is None for heading in self.signature):
            return None
        families = self._families(grid, key)
        if not families:
            return None
        quantity = choose_quantity(grid.name, list(families), quantity)
        family = families[quantity]
        names = list(family.values())
        if self.paths:
            names = run_names(names)
        headings = [grid.header[j] for j in family]
        annotation = _columns_named(grid, self.annotation)
        annotation.pop(grid.header[key], None)
        measured = grid.keep(columns=np.isin(np.arange(len(grid.header)), list(family)))
        extract = Extract(
            measured.flipped(grid.column(key)),
            names,
            source=note("platform.columns", example=headings[0]),
            quantity=quantity,
            quantities=tuple(families),
            annotation=annotation,
            clinical={} if headings == names else {"full name": headings},
            zero_is_missing=self.zero_is_missing and "count" not in quantity.lower(),
            headings=dict.fromkeys(grid.header, "") | dict(zip(headings, names, strict=True)),
        )
        unwanted = flagged(_columns_named(grid, self.dropped), self.dropped, len(grid.numbers))
        extract = extract.without_features(unwanted, self.dropped_as)
        if self.controls:
            extract = extract.without_samples(words.matches(names, self.controls), "blanks")
        return extract

    def _families(self, grid: CellGrid, key: int) -> dict[str, Family]:
        others = "|".join(["", *self.feature, *self.annotation, *self.dropped, self.not_samples])
        candidates = ~words.matches(grid.header, words.loosely(others))
        candidates[key] = False
        found: dict[str, Family] = defaultdict(dict)
        for j in np.flatnonzero(candidates).tolist():
            if names := self._sample_names(grid.header[j]):
                # "A MaxLFQ Intensity" is the MaxLFQ intensity of A, not the intensity of "A MaxLFQ".
                quantity = min(names, key=lambda quantity: len(names[quantity]))
                found[quantity][j] = names[quantity]
        families = {}
        for quantity in self.quantities:
            family = found[quantity]
            if self.narrow:
                family = self.narrow(grid, quantity, family)
            if family:
                families[quantity] = family
        return families

    def _sample_names(self, heading: str) -> dict[str, str]:
        """The sample that this heading would name under each quantity that it fits."""
        names = {}
        for quantity, pattern in self.quantities.items():
            if match := re.fullmatch(words.loosely(pattern), heading, re.IGNORECASE):
                names[quantity] = " ".join(filter(None, match.groups()))
        return names


def without_text_columns(grid: CellGrid, quantity: str, family: Family) -> Family:
    """The family less its columns of text, for exports whose samples are simply all the other columns."""
    return {j: name for j, name in family.items() if not grid.text_columns[j]}


def _columns_named(grid: CellGrid, patterns: Iterable[str]) -> dict[str, Column]:
    """The columns whose headings fit any of these patterns, as text."""
    if not (pattern := "|".join(map(words.loosely, patterns))):
        return {}
    places = np.flatnonzero(words.matches(grid.header, pattern)).tolist()
    return {grid.header[j]: grid.column(j) for j in places}
