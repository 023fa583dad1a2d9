"""Cells among the measurements that hold no plain number: beyond detection, or missing."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary as words
from fslib.findings import Finding, note, warning
from fslib.reading.grid.bounds import parse_bounds
from fslib.reading.grid.cells import CellGrid


class OddCells:
    """The cells that are no plain numbers, of a grid that has a row for each sample."""

    def __init__(self, grid: CellGrid, features: Mask) -> None:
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
        self.grid = grid
        self.places = places  # in the grid's text
        self.bounds = bounds  # as `parse_bounds` reads each

    def write_into(self, values: Floats, features: Mask) -> None:
        """Put the bounds into the matrix of these features."""
        feature_at = np.cumsum(features) - 1
        values[self.grid.rows[self.places], feature_at[self.grid.columns[self.places]]] = self.bounds

    def findings(self, samples: tuple[str, ...]) -> list[Finding]:
        findings = []
        missing = np.isnan(self.bounds)
        if not missing.all():
            below = self._described(self.bounds == -np.inf, samples)
            above = self._described(self.bounds == np.inf, samples)
            stated = self._described(np.isfinite(self.bounds), samples)
            findings.append(note("detection_limits", below=below, above=above, stated=stated))
        if missing.any():
            findings.append(warning("odd_cells", cells=self._described(missing, samples)))
        return findings

    def _described(self, which: Mask, samples: tuple[str, ...]) -> dict[str, Any]:
        """The count of these cells, and each spelling with the first place where it stands."""
        places = self.places[which]
        encoded = pc.dictionary_encode(self.grid.text.take(places))
        _, firsts, counts = np.unique(encoded.indices.to_numpy(), return_index=True, return_counts=True)
        spellings = [
            {
                "cell": spelling[:40],
                "feature": self.grid.header[self.grid.columns[k]],
                "sample": samples[self.grid.rows[k]],
                "count": count,
            }
            for spelling, k, count in zip(
                encoded.dictionary[:100].to_pylist(), places[firsts], counts, strict=False
            )
        ]
        return {"count": len(places), "spellings": spellings}
