"""Single values that look like slips of the keyboard."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.limits import LARGEST_VALUE
from fslib.dataset.preparing.outliers import Extremes
from fslib.errors import InputError
from fslib.findings import Finding, warning

LEAST_GAP = 2  # in ranges of the other values
SWAMPING_GAP = 20  # times the range of the other outcomes
LEAST_OUTCOME_GAP = 3  # outcomes are often skewed, and one column cannot show what is usual
_LEAST_RANK = 5  # a few cells may be mistyped, so the widest gaps do not show what is natural


def refuse_huge_values(data: Dataset) -> None:
    """Raise InputError for a number so large that arithmetic on it would overflow."""
    _refuse_huge(data.values, data.features, data.samples)
    if data.outcome is not None:
        outcome = data.y.reshape(len(data.samples), -1)[:, :1]
        _refuse_huge(outcome, [data.target], data.samples)
    if data.covariates is not None:
        numbers = data.covariates.select_dtypes("number")
        _refuse_huge(numbers.to_numpy(float), list(numbers.columns), data.samples)


def _refuse_huge(values: Floats, names: Sequence[str], samples: Sequence[str]) -> None:
    highest = np.fmax.reduce(values, axis=None, initial=0)
    lowest = np.fmin.reduce(values, axis=None, initial=0)
    if max(highest, -lowest) > LARGEST_VALUE:
        row, column = np.argwhere(np.abs(values) > LARGEST_VALUE)[0]
        raise InputError(
            f'"{names[column]}" is {values[row, column]:g} in sample {samples[row]}, which is too large '
            "to be a measurement. Correct or empty that cell."
        )


def mistyped_cells(data: Dataset, extremes: Extremes, logged: bool) -> Iterator[Finding]:
    """Cells far from the rest of their column, in a table where that is unusual.

    Args:
        data: The measurements.
        extremes: Those of its columns, as measured.
        logged: Whether the analysis takes logarithms, so that the gaps are judged on that scale.
    """
    if logged:
        extremes = extremes.logged()
    # An undetected feature lies far below the detected ones on a logarithmic scale, and is no mistake.
    below = np.where(logged, 0, extremes.gap_below)
    gaps = np.maximum(extremes.gap_above, below)
    gaps[list(data.categories)] = 0
    stands_out = (gaps > _natural_gap(gaps)) | _beyond_the_table(extremes)
    suspects = np.flatnonzero(stands_out & (gaps > LEAST_GAP))
    cells = []
    for j in sorted(suspects.tolist(), key=lambda j: -gaps[j]):
        column = data.values[:, j]
        row = np.nanargmin(column) if gaps[j] == below[j] else np.nanargmax(column)
        cells.append(_described(data.labels[j], column, int(row), data.samples))
    if cells:
        yield warning("mistyped_cell", cells=cells)


def _natural_gap(gaps: Floats) -> float:
    """The widest gap that the table's tails account for. The formula keeps public tables free of alarms."""
    rank = max(_LEAST_RANK, len(gaps) // 100)
    if rank >= len(gaps):
        return 0.0
    wide = float(np.sort(gaps)[-1 - rank])
    return max(5 * wide, 30 * wide**2)


def _beyond_the_table(extremes: Extremes) -> Mask:
    """The columns whose extreme is also an outlier among all the values of all the features."""
    low = np.fmin.reduce(extremes.second_lowest)
    high = np.fmax.reduce(extremes.second_highest)
    return (extremes.lowest < low - (high - low)) | (extremes.highest > high + (high - low))


def mistyped_outcome(data: Dataset) -> Iterator[Finding]:
    extremes = Extremes.of(data.y[:, None])
    below = extremes.gap_below[0]
    above = extremes.gap_above[0]
    if max(below, above) > LEAST_OUTCOME_GAP:
        row = int(np.abs(data.y - np.median(data.y)).argmax())
        cell = _described(data.target, data.y, row, data.samples)
        yield warning("mistyped_outcome", {"drop_samples": [data.samples[row]]}, **cell)


def swamps_the_outcome(finding: Finding) -> bool:
    """Whether it is of an outcome so far out that any estimate would be about that one sample."""
    if finding.id != "mistyped_outcome":
        return False
    value, low, high = (finding.facts[name] for name in ("value", "low", "high"))
    return max(low - value, value - high) > SWAMPING_GAP * (high - low)


def _described(name: str, column: Floats, row: int, samples: tuple[str, ...]) -> dict[str, Any]:
    """A cell, and the range of the others in its column."""
    others = np.delete(column, row)
    usual = {"low": np.nanmin(others), "high": np.nanmax(others)}
    return {"column": name, "sample": samples[row], "value": column[row], **usual}
