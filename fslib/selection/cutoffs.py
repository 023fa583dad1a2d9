"""The cutoffs that follow from a table's shape alone."""

from fractions import Fraction

PAPER_PERCENT = 45  # of the ranking, as Ali et al. (2018) retain
FEWEST_RETAINED = 500  # by the default cutoff, so that a small table keeps all its features


def default_cutoff(total: int, samples: int) -> int:
    """How many of `total` ranked features the cutoff "auto" retains."""
    return min(total, max(share_of(total, PAPER_PERCENT), FEWEST_RETAINED), most_searched(samples))


def most_searched(samples: int) -> int:
    """The most features that the recommended search takes, which is ten million values."""
    return max(1000, 10_000_000 // samples)


def fixed_cutoff(keep: str, total: int) -> int:
    """How many features a count or a percentage retains."""
    if keep.endswith("%"):
        return share_of(total, keep.removesuffix("%"))
    return min(total, int(keep))


def share_of(total: int, percent: float | str) -> int:
    return max(1, int(total * Fraction(percent) // 100))
