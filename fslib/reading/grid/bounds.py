"""Cells that give a bound in place of a measurement, such as ``<LOD``, ``OOR >`` or ``<0.5``."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.reading.grid.numerals import parse_numbers

# Bio-Plex writes a star before a value that lies beyond its standard curve.
_SIGN = r"^(?:[<>]=?|[≤≥*])\s*"
_UNIT = r"\s*[a-zA-Zµμ]+/[a-zA-Zµμ]+$"


def parse_bounds(cells: Sequence[str] | pa.Array, decimal: str = ".") -> Floats:
    """The limit that each cell states; -inf or +inf if it says only "too low" or "too high"; else NaN."""
    encoded = pc.dictionary_encode(words.arrow(cells))
    spellings = pc.utf8_trim_whitespace(encoded.dictionary)
    bounds = np.full(len(spellings), np.nan)
    bounds[words.matches(spellings, words.BELOW_DETECTION)] = -np.inf
    bounds[words.matches(spellings, words.ABOVE_DETECTION)] = np.inf

    signed = np.flatnonzero(words.matches(spellings, f"{_SIGN}.*"))
    unsigned = pc.replace_substring_regex(spellings.take(signed), f"{_SIGN}|{_UNIT}", "")
    stated = parse_numbers(unsigned, decimal)
    bounds[signed] = np.where(np.isnan(stated), bounds[signed], stated)
    return bounds[encoded.indices.to_numpy()]


def with_stated_limits(numbers: Floats, cells: Sequence[str]) -> Floats:
    """A clinical column's numbers, with 0.5 for ``<0.5``."""
    if np.isnan(numbers).all():  # then such cells are bands, as of age
        return numbers
    bounds = parse_bounds(cells)
    return np.where(np.isfinite(bounds), bounds, numbers)
