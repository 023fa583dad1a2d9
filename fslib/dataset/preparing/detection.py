"""Values beyond what the instrument could detect: low or high, and not unknown.

A reader marks such a cell as -inf or +inf. A Dataset holds a number there, just outside the feature's
measured values, and its `limits` say which number that is. So the cells can always be found again, and given
the limits that were learnt from other samples.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset, Limits

_USUAL_CYCLES = 40.0
_LEAST_CT = 5
_MOST_CT = 50
_BLOCK_CELLS = 1_000_000
_UNKNOWN = Limits(np.nan, np.nan)


@dataclass(frozen=True)
class _Block:
    """A copy of some features' values, and which of them are below and above detection."""

    columns: list[int]
    names: list[str]
    values: Floats
    below: Mask
    above: Mask


def settle_marks(data: Dataset) -> Dataset:
    """Replace each -inf and +inf with the limit that these samples' measured values give."""
    lowest = np.fmin.reduce(data.values)
    highest = np.fmax.reduce(data.values)
    marked = np.flatnonzero(np.isinf(lowest) | np.isinf(highest))
    if not len(marked):
        return data
    names = [data.features[j] for j in marked]
    return _filled(data, names, learn_limits(data, names))


def learn_limits(data: Dataset, names: Iterable[str]) -> dict[str, Limits]:
    """The limits of these features, from their measured values alone. Features of one name share them."""
    lowest: dict[str, float] = {}
    highest: dict[str, float] = {}
    for block in _blocks(data, names):
        measured = np.where(block.below | block.above, np.nan, block.values)
        for name, low, high in zip(
            block.names, np.fmin.reduce(measured), np.fmax.reduce(measured), strict=True
        ):
            lowest[name] = float(np.fmin(low, lowest.get(name, low)))
            highest[name] = float(np.fmax(high, highest.get(name, high)))
    return {name: Limits(_lower_limit(lowest[name]), _upper_limit(highest[name])) for name in lowest}


def with_limits(data: Dataset, limits: Mapping[str, Limits]) -> Dataset:
    """The data with these limits in its undetected cells. Those of a feature that has none become missing."""
    if all(limits.get(name) == own for name, own in data.limits.items()):
        return data
    return _filled(data, data.limits, limits)


def undetected(data: Dataset) -> Mask:
    """samples × features: the cells that hold a limit in place of a measurement."""
    cells = np.zeros(data.values.shape, bool)
    for block in _blocks(data, data.limits):
        cells[:, block.columns] = block.below | block.above
    return cells


def _filled(data: Dataset, names: Iterable[str], limits: Mapping[str, Limits]) -> Dataset:
    values = data.values.copy()
    for block in _blocks(data, names):
        np.copyto(block.values, _lower_ends(limits, block.names), where=block.below)
        np.copyto(block.values, _upper_ends(limits, block.names), where=block.above)
        values[:, block.columns] = block.values
    return replace(data, values=values, limits={name: limits[name] for name in names if name in limits})


def _blocks(data: Dataset, names: Iterable[str]) -> Iterator[_Block]:
    """The numeric features of these names, a few at a time, so that a large table is not copied whole."""
    wanted = set(names)
    if not wanted:
        return
    columns = [j for j, name in enumerate(data.features) if name in wanted and j not in data.categories]
    step = max(1, _BLOCK_CELLS // len(data.samples))
    for start in range(0, len(columns), step):
        some = columns[start : start + step]
        their_names = [data.features[j] for j in some]
        values = data.values.take(some, axis=1)
        lower = _lower_ends(data.limits, their_names)
        # The sign tells a limit of -0 from a measured 0.
        at_lower = (values == lower) & (np.signbit(values) == np.signbit(lower))
        at_upper = values == _upper_ends(data.limits, their_names)
        yield _Block(some, their_names, values, at_lower | (values == -np.inf), at_upper | (values == np.inf))


def _lower_ends(limits: Mapping[str, Limits], names: list[str]) -> Floats:
    return np.array([limits.get(name, _UNKNOWN).lower for name in names])


def _upper_ends(limits: Mapping[str, Limits], names: list[str]) -> Floats:
    return np.array([limits.get(name, _UNKNOWN).upper for name in names])


def _lower_limit(lowest: float) -> float:
    """Half the lowest measured value. Under 0 there is only -0, since a negative value has no logarithm."""
    if np.isnan(lowest) or lowest == 0:
        return -0.0
    return lowest - abs(lowest) / 2


def _upper_limit(highest: float) -> float:
    """The last cycle if the values could be Ct, and otherwise a tenth more than the highest."""
    if np.isnan(highest):
        return _USUAL_CYCLES
    if _LEAST_CT <= highest <= _MOST_CT:
        return max(_USUAL_CYCLES, highest + 1)
    return highest + (abs(highest) / 10 or 1)
