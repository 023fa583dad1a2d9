"""Numbers whose spelling has two meanings. The usual one is read, unless the values speak against it."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib.arrays import Floats, Ints
from fslib.dataset.vocabulary import matches
from fslib.findings import Finding, question, warning
from fslib.reading.grid.numerals import BRACKETED

_THOUSANDS_MARK = {".": ",", ",": "."}  # by decimal mark
_ENOUGH_TO_MATTER = 3  # fewer cells do no more harm than mistyped ones


def doubtful_mark(file: str, cell: str, decimal: str) -> Finding:
    """The warning for a cell such as 1,234."""
    return warning("decimal_mark.ambiguous", file=file, cell=cell, as_decimal=decimal in cell)


def doubtful_numbers(file: str, cells: pa.Array, numbers: Floats, decimal: str) -> Iterator[Finding]:
    """Findings about cells that could have been read otherwise. `numbers` is how these cells were read."""

    def doubt(name: str, places: Ints, stand_apart: bool, **facts: str) -> Finding:
        facts = {"file": file, "cell": cells[places[0]].as_py().strip(), **facts}
        if len(places) >= _ENOUGH_TO_MATTER and stand_apart:
            return question(name, {"layout": "guess"}, **facts)
        return warning(name, **facts)

    if (stray := _stray_marks(cells, numbers, decimal)).size:
        # True thousands come with hundreds.
        stand_apart = np.fmax.reduce(np.abs(np.delete(numbers, stray))) < 100
        yield doubt("decimal_mark.mixed", stray, stand_apart, decimal=decimal)
    if (bracketed := _bracketed(cells, numbers)).size:
        # True negative numbers come close to zero.
        yield doubt("brackets", bracketed, numbers[bracketed].max() < np.median(numbers[bracketed]) / 2)


def _stray_marks(cells: pa.Array, numbers: Floats, decimal: str) -> Ints:
    """The places of cells such as 19,265 among ones such as 18.702."""
    thousands = np.flatnonzero(np.abs(numbers) >= 1000)
    whole = thousands[numbers[thousands] == np.floor(numbers[thousands])]
    if not whole.size or not (numbers > np.floor(numbers)).any():
        return np.empty(0, int)
    return whole[matches(cells.take(whole), rf"\s*-?\d{{1,3}}[{_THOUSANDS_MARK[decimal]}]\d{{3}}\s*")]


def _bracketed(cells: pa.Array, numbers: Floats) -> Ints:
    negative = np.flatnonzero(numbers < 0)
    opened = negative[pc.starts_with(cells.take(negative), "(").to_numpy(zero_copy_only=False)]
    if not opened.size:
        return opened
    return opened[matches(cells.take(opened), rf"{BRACKETED}\s*")]
