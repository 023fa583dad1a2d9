"""Numbers such as -999 that stand for a missing value."""

from dataclasses import replace

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary as words
from fslib.findings import note
from fslib.reading.choices import NONE
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.table import Column, Table

_USUAL_CODES = (-99, -200, -666, -999, -9999, -99999)
_HIGH_CODES = (999, 9999, 99999)
_LEAST_SIZE = 99  # a smaller code, such as 0 or 9, may be a class or a score in a clinical column


def with_gaps_for_codes(table: Table, given: float | str | None) -> Table:
    """The table with a gap in place of the code that the user gave, and of each code that is plain."""
    if given == NONE:
        return table
    if given is not None:
        table = _without(table, float(given))
    while code := _plain_code(table):
        taken = note("missing_code", {"missing_code": NONE}, code=code, names=_columns_with(table, code))
        table = _without(table, code).with_findings(taken)
    return table


def _plain_code(table: Table) -> float | None:
    """A usual code that lies far from every other number: among the measurements, or in another column."""
    values = table.data.values
    highest = np.fmax.reduce(values, axis=None, initial=0)
    if highest in _HIGH_CODES and (values > highest / 10).sum() == (values == highest).sum() > 2:
        return float(highest)
    lowest = np.fmin.reduce(values, axis=None, initial=0)
    low = values[values < 0] if lowest < max(_USUAL_CODES) / 2 else np.empty(0)
    low = low[np.isfinite(low)]  # the others are below detection
    if code := _lone_code(low):
        return code
    for cells in _described(table).values():
        if any(cell.startswith("-") for cell in set(cells)) and (code := _lone_code(parse_numbers(cells))):
            return code if not (low < code / 2).any() else None
    return None


def _lone_code(numbers: Floats) -> float | None:
    code = np.fmin.reduce(numbers, initial=0)
    if code in _USUAL_CODES and not ((numbers > code) & (numbers < code / 2)).any():
        return float(code)
    return None


def _columns_with(table: Table, code: float) -> list[str]:
    features = [table.data.features[j] for j in np.flatnonzero(_coded(table, code).any(axis=0))]
    return features + [name for name, cells in _described(table).items() if code in parse_numbers(cells)]


def _without(table: Table, code: float) -> Table:
    """The table with a gap for each cell that holds the code, in the outcome and clinical columns too."""
    data = replace(table.data, values=np.where(_coded(table, code), np.nan, table.data.values))
    if abs(code) < _LEAST_SIZE:
        return replace(table, data=data)

    def blanked(cells: Column) -> Column:
        return np.where(parse_numbers(cells) == code, "", np.array(cells, object)).tolist()

    return replace(
        table,
        data=data,
        clinical={**table.clinical, **{name: blanked(cells) for name, cells in _described(table).items()}},
        features_as_text={name: blanked(cells) for name, cells in table.features_as_text.items()},
    )


def _described(table: Table) -> dict[str, Column]:
    """The clinical columns, less those in which 999 would be a patient's number."""
    identifiers = words.matching(list(table.clinical), words.IDENTIFIER)
    return {name: cells for name, cells in table.clinical.items() if name not in identifiers}


def _coded(table: Table, code: float) -> Mask:
    coded = table.data.values == code
    coded[:, list(table.data.categories)] = False
    return coded
