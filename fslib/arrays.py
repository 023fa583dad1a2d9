"""Array type names, for annotations, and two small functions that many readers need."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]
Key = TypeVar("Key")
Item = TypeVar("Item")


def has_decimals(numbers: Floats) -> Mask:
    """False for a whole number, a missing one, and the infinities that stand for undetected values."""
    return np.abs(np.modf(numbers)[0]) > 0


def grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    """The items of each key, in the order in which they come."""
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return dict(groups)
