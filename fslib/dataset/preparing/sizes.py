"""Ways to measure how much of each sample was loaded. Every matrix here is samples × features."""

import numpy as np

from fslib.arrays import Floats, Mask

# edgeR's defaults: the share trimmed from each end of the log ratios, and of the mean abundances.
_RATIO_TRIM = 0.3
_ABUNDANCE_TRIM = 0.05


def totals(values: Floats, columns: Mask | bool = True) -> Floats:
    """The sum of each row's positive values, in these columns or all."""
    if np.all(columns) and values.min(initial=0) >= 0:  # A plain sum is several times quicker.
        return values.sum(axis=1)
    return np.sum(values, axis=1, where=(values > 0) & columns)


def row_medians(values: Floats) -> Floats:
    """The median of each row's known values, or NaN. NumPy's nanmedian is many times slower."""
    ordered = np.sort(values, axis=1)
    last = np.maximum((~np.isnan(ordered)).sum(axis=1) - 1, 0)
    rows = np.arange(len(ordered))
    return (ordered[rows, last // 2] + ordered[rows, (last + 1) // 2]) / 2


def row_means(values: Floats, columns: Mask | bool = True) -> Floats:
    """The mean of each row's known values in these columns, or NaN."""
    known = ~np.isnan(values) & columns
    with np.errstate(invalid="ignore"):
        return np.sum(values, axis=1, where=known) / known.sum(axis=1)


def positive(values: Floats) -> Floats:
    """The values with NaN for zero and below, which say nothing of how much was loaded."""
    return np.where(values > 0, values, np.nan)


def tmm_reference(counts: Floats) -> Floats:
    """The sample that edgeR compares all others with: the one whose upper quartile is most typical."""
    counts = np.fmax(counts, 0)
    expressed = counts.any(axis=0)
    depths = counts.sum(axis=1)
    quartiles = np.array([np.quantile(sample[expressed], 0.75) for sample in counts])
    quartiles /= np.where(depths > 0, depths, 1)
    if np.median(quartiles) < 1e-20:
        return counts[np.sqrt(counts).sum(axis=1).argmax()].copy()
    return counts[np.abs(quartiles - quartiles.mean()).argmin()].copy()


def tmm_factor(sample: Floats, reference: Floats) -> float:
    """One sample's trimmed mean of M-values (Robinson and Oshlack 2010), before the factors are centred."""
    depth = sample[sample > 0].sum()
    reference_depth = reference.sum()
    shared = (sample > 0) & (reference > 0)
    if not shared.any():
        return 1.0
    sample = sample[shared]
    reference = reference[shared]
    share = sample / depth
    reference_share = reference / reference_depth
    ratio = np.log2(share / reference_share)
    if np.abs(ratio).max() < 1e-6:
        return 1.0
    abundance = (np.log2(share) + np.log2(reference_share)) / 2
    kept = _untrimmed(ratio, _RATIO_TRIM) & _untrimmed(abundance, _ABUNDANCE_TRIM)
    if not kept.any():
        return 1.0
    variance = (1 - share) / sample + (1 - reference_share) / reference
    return float(2 ** np.average(ratio[kept], weights=1 / variance[kept]))


def _untrimmed(values: Floats, trim: float) -> Mask:
    """Which values have a rank between the two trimmed ends. Tied values share their mean rank."""
    ordered = np.sort(values)
    first_rank = int(len(values) * trim) + 1
    last_rank = len(values) + 1 - first_rank
    low = ordered[first_rank - 1]
    high = ordered[last_rank - 1]
    high_enough = values >= low if _mean_rank(ordered, low) >= first_rank else values > low
    low_enough = values <= high if _mean_rank(ordered, high) <= last_rank else values < high
    return high_enough & low_enough


def _mean_rank(ordered: Floats, value: float) -> float:
    return float(ordered.searchsorted(value, "left") + 1 + ordered.searchsorted(value, "right")) / 2
