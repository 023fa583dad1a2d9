"""Numbers whose spelling has two meanings. The usual one is read, and a warning says so."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib.arrays import Floats
from fslib.dataset.vocabulary import matches
from fslib.findings import Finding, worded
from fslib.reading.containers.numerals import BRACKETED

_THOUSANDS_MARK = {".": ",", ",": "."}  # by decimal mark


def doubtful_mark(file: str, cell: str, decimal: str) -> Finding:
    """For a cell such as 1,234."""
    meaning = "a decimal" if decimal in cell else "a whole number with a thousands separator"
    message = (
        f'In {file}, "{cell}" could be a decimal or a number in the thousands. Cells like it were '
        f"read as {meaning}. If that is wrong, save the file as an Excel workbook and open that."
    )
    return worded("decimal_mark", message)


def doubtful_numbers(file: str, cells: pa.Array, numbers: Floats, decimal: str) -> Iterator[Finding]:
    """`numbers` is how these cells were read."""
    if cell := _stray_mark(cells, numbers, decimal):
        message = (
            f'In {file}, "{cell}" and cells like it were read as numbers in the thousands, because other '
            f'cells have "{decimal}" as their decimal mark. If they are decimals, use one mark throughout.'
        )
        yield worded("decimal_mark", message)
    if cell := _bracketed(cells, numbers):
        message = (
            f'In {file}, "{cell}" and cells like it were read as negative, as in accounts. '
            "If the brackets mean something else, remove them."
        )
        yield worded("brackets", message)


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
