"""Parquet files. A few bytes of one can stand for gigabytes, so text is measured before it is spelled out."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from fslib.arrays import Floats, Ints
from fslib.dataset.limits import MAX_PARQUET_ROWS, MAX_PARSED_BYTES, check_shape, check_size
from fslib.errors import InputError
from fslib.findings import Finding
from fslib.reading.containers.files import read_by_library
from fslib.reading.containers.raw import GLANCED_CELLS, RawSheet, Row
from fslib.reading.grid.cells import Block, CellGrid, build_grid
from fslib.reading.grid.numerals import parse_numbers

_BATCH_CELLS = 10**7


class ParquetTable:
    """Read whole as a grid, or as the `Columns` of a long table."""

    decimal = "."
    findings: tuple[Finding, ...] = ()

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name
        with read_by_library(path, "a Parquet file"), pyarrow.parquet.ParquetFile(path) as file:
            self._schema = file.schema_arrow
            self.height: int = file.metadata.num_rows
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_size(path.name, sum(group.total_byte_size for group in groups))
            index = (self._schema.pandas_metadata or {}).get("index_columns", [])
        if nested := [column.name for column in self._schema if pa.types.is_nested(column.type)]:
            raise InputError(f'In {self.name}, the cells of "{nested[0]}" hold lists. Save it without that.')
        names = self._schema.names
        self._order = sorted(range(len(names)), key=lambda j: names[j] not in index)
        self.header = [re.sub(r"^__index_level_\d+__$", "", names[j]) for j in self._order]
        self._coded: dict[int, pd.Categorical] = {}

    def grid(self, *, verbatim: bool = False) -> CellGrid:
        blocks = (Block(columns, "F") for columns in self._batches(_BATCH_CELLS))
        check_shape(self.name, self.height, len(self.header))
        return build_grid(self.name, self.header, blocks, height=self.height, decimal=".", verbatim=verbatim)

    def sheet(self) -> RawSheet:
        def stream() -> Iterator[Row]:
            yield self.header
            for columns in self._batches(GLANCED_CELLS):
                yield from map(list, zip(*(column.to_pylist() for column in columns), strict=True))

        check_shape(self.name, self.height, len(self.header))
        return RawSheet(self.name, [self.header], stream, self.height + 1)

    def _batches(self, cells: int) -> Iterator[list[pa.Array]]:
        """Every column as text, about this many cells at a time."""
        size = 0
        with read_by_library(self.path, "a Parquet file"), self._open() as file:
            for batch in file.iter_batches(max(cells // len(self.header), 1), use_threads=False):
                size += sum(map(_spelled_size, batch.columns))
                check_size(self.name, size, MAX_PARSED_BYTES)
                yield [batch.column(j).cast(pa.string()).fill_null("") for j in self._order]

    def text(self, j: int) -> pd.Categorical:
        if j not in self._coded:
            with read_by_library(self.path, "a Parquet file"):
                coded = pc.dictionary_encode(self._column(j))
                spellings = pc.utf8_trim_whitespace(coded.dictionary.cast(pa.string())).to_pylist()
            codes, levels = pd.factorize(np.array([*spellings, ""], object))
            places = coded.indices.cast(pa.int32()).fill_null(len(spellings)).to_numpy()
            self._coded[j] = pd.Categorical.from_codes(codes.astype(np.int32)[places], pd.Index(levels))
        return self._coded[j]

    def numbers(self, j: int) -> Floats:
        if not self._is_numeric(j):
            cells = self.text(j)
            return parse_numbers(cells.categories.tolist())[cells.codes]
        numbers = self._column(j).cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return np.where(np.isinf(numbers), np.nan, numbers)

    def words(self, j: int) -> tuple[Ints, pa.Array]:
        if self._is_numeric(j):
            column = self._column(j)
            rows = np.flatnonzero(pc.is_inf(column).fill_null(False).to_numpy(zero_copy_only=False))
            return rows, column.take(rows).cast(pa.string())
        rows = np.flatnonzero(np.isnan(self.numbers(j)) & (self.text(j) != ""))
        return rows, pa.array(self.text(j)[rows].tolist(), pa.string())

    def _is_numeric(self, j: int) -> bool:
        kind = self._schema.field(self._order[j]).type
        return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))

    def _column(self, j: int) -> pa.Array:
        check_shape(self.name, self.height, 1, most_rows=MAX_PARQUET_ROWS)
        with read_by_library(self.path, "a Parquet file"), self._open() as file:
            table = file.read([self._schema.names[self._order[j]]], use_threads=False)
            column = table.column(0).combine_chunks()
            check_size(self.name, _spelled_size(column), MAX_PARSED_BYTES)
        return column

    def _open(self) -> pyarrow.parquet.ParquetFile:
        """Text stays as a dictionary and its places, which is how the file keeps it."""
        return pyarrow.parquet.ParquetFile(self.path, read_dictionary=self._schema.names)


def _spelled_size(column: pa.Array) -> int:
    """The bytes that a column of text takes once each cell has its own copy."""
    if not pa.types.is_dictionary(column.type):
        return 0
    lengths = pc.binary_length(column.dictionary.cast(pa.large_binary()))
    return pc.sum(lengths.take(column.indices)).as_py() or 0
