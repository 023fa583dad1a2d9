"""Cells among the measurements that hold no plain number: beyond detection, or missing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow.compute as pc

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset import vocabulary as words
from fslib.errors import counted, listed
from fslib.findings import Finding, worded
from fslib.reading.containers.bounds import parse_bounds
from fslib.reading.containers.cells import CellGrid


@dataclass(frozen=True)
class OddCells:
    """Of a grid that has a row for each sample."""

    grid: CellGrid
    places: Ints  # in the grid's text
    bounds: Floats  # as `parse_bounds` reads each

    @classmethod
    def of(cls, grid: CellGrid, features: Mask) -> Self:
        odd = grid.unparsed & (features & ~grid.text_columns)[grid.columns]
        odd[odd] = ~words.matches(grid.text.filter(odd), "na|nan")
        places = np.flatnonzero(odd)
        bounds = parse_bounds(grid.text.filter(odd), grid.decimal)
        stated = np.isfinite(bounds)
        if stated.any():
            # In a column with no measurement at all, "<50" and ">50" are bands, and both would become 50.
            unmeasured = np.isnan(np.fmax.reduce(grid.numbers))[grid.columns[places]]
            from_above = words.matches(grid.text.filter(odd), "[>≥].*")
            banded = grid.columns[places[stated & unmeasured & from_above]]
            bounds[np.isin(grid.columns[places], banded)] = np.nan
        return cls(grid, places, bounds)

    def write_into(self, values: Floats, features: Mask) -> None:
        """Put the bounds into the matrix of these features."""
        feature_at = np.cumsum(features) - 1
        values[self.grid.rows[self.places], feature_at[self.grid.columns[self.places]]] = self.bounds

    def findings(self, samples: tuple[str, ...]) -> list[Finding]:
        findings = []
        meanings = [
            (self.bounds == -np.inf, "below detection, and counted as lower than any measured value"),
            (self.bounds == np.inf, "above detection, and counted as higher than any measured value"),
            (np.isfinite(self.bounds), "beyond the range of the assay, and counted as the number given"),
        ]
        sentences = [
            f"{counted(int(which.sum()), 'cell')} {'was' if which.sum() == 1 else 'were'} {meaning}: "
            f"{self._quoted(which, samples, 4)}."
            for which, meaning in meanings
            if which.any()
        ]
        if sentences:
            message = " ".join([*sentences, "Such cells are not missing values."])
            findings.append(worded("detection_limits", message, warning=False))
        missing = np.isnan(self.bounds)
        if missing.any():
            message = (
                f"{counted(int(missing.sum()), 'cell')} among the numbers held no number, and will count as "
                f"missing: {self._quoted(missing, samples, 12)}. "
                "If there should be a value, correct the file."
            )
            findings.append(worded("odd_cells", message))
        return findings

    def _quoted(self, which: Mask, samples: tuple[str, ...], most: int) -> str:
        """Each spelling, with the first place where it stands."""
        places = self.places[which]
        encoded = pc.dictionary_encode(self.grid.text.take(places))
        _, firsts, counts = np.unique(encoded.indices.to_numpy(), return_index=True, return_counts=True)
        quoted = []
        for spelling, k, count in zip(
            encoded.dictionary[:100].to_pylist(), places[firsts], counts, strict=False
        ):
            where = f"{self.grid.header[self.grid.columns[k]]} in sample {samples[self.grid.rows[k]]}"
            more = f", and {count - 1:,} more" if count > 1 else ""
            quoted.append(f'"{spelling[:40]}" ({where}{more})')
        return listed(quoted, most)
