"""False discovery rates among more tests than there are p-values at hand."""

import numpy as np

from fslib.arrays import Floats


def discovery_rates(ascending: Floats, tested: int) -> Floats:
    """Benjamini and Hochberg's rate for each of the smallest p-values among this many tests."""
    rates = ascending * tested / np.arange(1, len(ascending) + 1)
    return np.minimum.accumulate(rates[::-1])[::-1]
