"""Numbers whose spelling has two meanings. The usual one is read, and a warning says so."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib.arrays import Floats
from fslib.dataset.vocabulary import matches
from fslib.findings import Finding, warning
from fslib.reading.containers.numerals import BRACKETED

_THOUSANDS_MARK = {".": ",", ",": "."}  # by decimal mark


def doubtful_mark(file: str, cell: str, decimal: str) -> Finding:
    """For a cell such as 1,234."""
    return warning("decimal_mark.ambiguous", file=file, cell=cell, as_decimal=decimal in cell)


def doubtful_numbers(file: str, cells: pa.Array, numbers: Floats, decimal: str) -> Iterator[Finding]:
    """`numbers` is how these cells were read."""
    if cell := _stray_mark(cells, numbers, decimal):
        yield warning("decimal_mark.mixed", file=file, cell=cell, decimal=decimal)
    if cell := _bracketed(cells, numbers):
        yield warning("brackets", file=file, cell=cell)


def _stray_mark(cells: pa.Array, numbers: Floats, decimal: str) -> str | None:
    """A cell such as 19,265 among ones such as 18.702."""
    thousands = np.flatnonzero(np.abs(numbers) >= 1000)
    whole = thousands[numbers[thousands] == np.floor(numbers[thousands])]
    if not whole.size or not (numbers > np.floor(numbers)).any():
        return None
    return _first(cells.take(whole), rf"\s*-?\d{{1,3}}[{_THOUSANDS_MARK[decimal]}]\d{{3}}\s*")


def _bracketed(cells: pa.Array, numbers: Floats) -> str | None:
    if not (numbers < 0).any():
        return None
    return _first(cells.filter(pc.starts_with(cells, "(")), rf"{BRACKETED}\s*")


def _first(cells: pa.Array, pattern: str) -> str | None:
    found = cells.filter(matches(cells, pattern))
    return next((cell.strip() for cell in found[:1].to_pylist()), None)
