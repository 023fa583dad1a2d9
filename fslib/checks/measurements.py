"""Checks of the measurements. The costly ones look at a few hundred evenly spaced features."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from fslib.arrays import Floats
from fslib.checks.mistyped import mistyped_cells
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.outliers import Extremes
from fslib.dataset.preparing.preparation import suggest_preparation
from fslib.findings import Finding, note, warning

_PROBED = 400


def check(data: Dataset) -> Iterator[Finding]:
    """What looks wrong with the measurements and their names. The outcome plays no part."""
    extremes = Extremes.of(data.values)
    suggested = suggest_preparation(data)
    logged = suggested.transform != "none"
    if repeated := [name for name, count in Counter(data.features).items() if count > 1]:
        yield warning("duplicate_features", names=repeated)
    yield from _excel_damage(data)
    yield from _uninformative(data, extremes.lowest, extremes.highest)
    yield from mistyped_cells(data, extremes, logged)
    yield from _missing_cells(data, suggested.max_missing)
    yield from _outliers(data, extremes, logged)
    if logged:
        yield note("needs_log", transform=suggested.transform)


def _excel_damage(data: Dataset) -> Iterator[Finding]:
    names = list(data.features)
    if data.annotation is not None and "symbol" in data.annotation:
        names += data.annotation["symbol"].fillna("").tolist()
    damaged = words.matching(names, words.EXCEL_DATE)
    if words.matches(names[:1000], r"\d+").mean() < 0.05:  # among symbols, 44621 is a date and no Entrez ID
        damaged += words.matching(names, r"(3[67]|4[0-7])\d{3}")
    if damaged:
        yield warning("excel_dates", names=list(dict.fromkeys(damaged)))


def _uninformative(data: Dataset, low: Floats, high: Floats) -> Iterator[Finding]:
    constant = [data.genes.short_label(j) for j in np.flatnonzero(low == high).tolist()]
    empty = [data.genes.short_label(j) for j in np.flatnonzero(np.isnan(low)).tolist()]
    if (constant or empty) and len(data.samples) > 1:
        yield note("constant", constant=constant, empty=empty)


def _missing_cells(data: Dataset, limit: float) -> Iterator[Finding]:
    shares = np.isnan(data.values).mean(axis=0)
    if not shares.size or shares.mean() < 0.01:
        return
    sparse = [data.genes.short_label(j) for j in np.flatnonzero(shares > limit).tolist()]
    yield note("missing_cells", share=shares.mean(), set_aside=sparse, limit=limit)


def _outliers(data: Dataset, extremes: Extremes, logged: bool) -> Iterator[Finding]:
    """Samples whose typical feature lies several times further from the median than other samples' does."""
    varying = np.setdiff1d(np.flatnonzero(extremes.highest > extremes.lowest), list(data.categories))
    probe = data.values[:, varying[:: len(varying) // _PROBED + 1]]
    probe = probe[:, np.isnan(probe).mean(axis=0) < 0.2]
    if probe.shape[1] < 50 or not 8 <= len(probe) <= 5000:
        return
    if logged or np.nanmax(probe) > 1000:
        probe = np.arcsinh(probe)  # a logarithm that takes zero and below
    median = np.nanmedian if np.isnan(probe).any() else np.median
    deviation = np.abs(probe - median(probe, axis=0))
    spread = median(deviation, axis=0)
    if (spread > 0).sum() < 20:
        return
    distance = np.median(np.nan_to_num(deviation[:, spread > 0] / spread[spread > 0], nan=1), axis=1)
    lower, middle, upper = np.quantile(distance, [0.25, 0.5, 0.75])
    far = np.flatnonzero(distance > max(4.5 * middle, upper + 6 * (upper - lower)))
    if 0 < len(far) <= max(1, 0.05 * len(probe)):
        yield warning("outliers", samples=[data.samples[i] for i in far])
