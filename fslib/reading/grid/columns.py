"""A long table's cells, a column at a time. Its few names recur millions of times, so they are coded."""

from functools import cache
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from fslib.arrays import Floats, Ints
from fslib.findings import Finding
from fslib.reading.grid.cells import CellGrid


class Columns(Protocol):
    """A table whose columns are fetched when they are needed."""

    name: str
    header: list[str]
    findings: tuple[Finding, ...]
    decimal: str

    def text(self, j: int) -> pd.Categorical:
        """Every cell, with a blank for none."""

    def numbers(self, j: int) -> Floats:
        """NaN where a cell is not a number."""

    def words(self, j: int) -> tuple[Ints, pa.Array]:
        """The rows whose cells are neither blank nor numbers, and those cells."""


class GridColumns:
    def __init__(self, grid: CellGrid) -> None:
        self.grid = grid
        self.name = grid.name
        self.header = grid.header
        self.findings = grid.findings
        self.decimal = grid.decimal
        self.text = cache(lambda j: pd.Categorical(grid.column(j)))

    def numbers(self, j: int) -> Floats:
        return self.grid.numbers[:, j]

    def words(self, j: int) -> tuple[Ints, pa.Array]:
        places = np.flatnonzero((self.grid.columns == j) & self.grid.unparsed)
        return self.grid.rows[places], self.grid.text.take(places)
