"""A long table's cells, a column at a time. Its few names recur millions of times, so they are coded."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from fslib.arrays import Floats, Ints
from fslib.findings import Finding
from fslib.reading.grid.cells import CellGrid


class Columns(Protocol):
    """A table whose columns are fetched when they are needed."""

    @property
    def name(self) -> str: ...

    @property
    def header(self) -> list[str]: ...

    @property
    def findings(self) -> tuple[Finding, ...]: ...

    @property
    def decimal(self) -> str: ...

    def text(self, j: int) -> pd.Categorical:
        """Every cell, with a blank for none."""

    def numbers(self, j: int) -> Floats:
        """NaN where a cell is not a number."""

    def words(self, j: int) -> tuple[Ints, pa.Array]:
        """The rows whose cells are neither blank nor numbers, and those cells."""


@dataclass(frozen=True)
class GridColumns:
    grid: CellGrid
    _coded: dict[int, pd.Categorical] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.grid.name

    @property
    def header(self) -> list[str]:
        return self.grid.header

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.grid.findings

    @property
    def decimal(self) -> str:
        return self.grid.decimal

    def text(self, j: int) -> pd.Categorical:
        if j not in self._coded:
            self._coded[j] = pd.Categorical(self.grid.column(j))
        return self._coded[j]

    def numbers(self, j: int) -> Floats:
        return self.grid.numbers[:, j]

    def words(self, j: int) -> tuple[Ints, pa.Array]:
        places = np.flatnonzero((self.grid.columns == j) & self.grid.unparsed)
        return self.grid.rows[places], self.grid.text.take(places)
