"""False discovery rates, and the chance of an overlap between two lists."""

import numpy as np
from scipy.special import gammaln, softmax

from fslib.arrays import Floats, Ints


def discovery_rates(ascending: Floats, tested: int) -> Floats:
    """Benjamini and Hochberg's rate for each of the smallest p-values among this many tests."""
    rates = ascending * tested / np.arange(1, len(ascending) + 1)
    return np.minimum.accumulate(rates[::-1])[::-1]


def benjamini_hochberg(p_values: Floats) -> Floats:
    """The false discovery rate of each p-value, in their own order. A NaN is no test, and stays NaN."""
    tested = int(np.count_nonzero(~np.isnan(p_values)))
    order = p_values.argsort()[:tested]
    rates = np.full(len(p_values), np.nan)
    rates[order] = discovery_rates(p_values[order], tested)
    return rates


def hypergeometric_tails(marked: Ints, drawn: int, total: int) -> Floats:
    """For each count of marked items among `total`, the chance of drawing at least 0, 1, ... `drawn` of them.

    `scipy.stats` has this too, but takes most of a second to import.
    """
    hits = np.arange(drawn + 1)
    ways = _log_choose(marked[:, None], hits) + _log_choose(total - marked[:, None], drawn - hits)
    tails = softmax(ways, axis=1)[:, ::-1].cumsum(axis=1)[:, ::-1]
    return tails / tails[:, :1]


def _log_choose(n: Ints, k: Ints) -> Floats:
    """It is minus infinity where k exceeds n."""
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(np.maximum(n - k + 1, 0))
