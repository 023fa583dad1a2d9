"""Array type names, for annotations, and one test of numbers that many readers need."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]


def has_decimals(numbers: Floats) -> Mask:
    """False for a whole number, a missing one, and the infinities that stand for undetected values."""
    return np.abs(np.modf(numbers)[0]) > 0
