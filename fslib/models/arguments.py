"""Checks on what callers hand to the public functions. The kernels behind them check no bounds."""

from numbers import Integral
from typing import Any

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.models.splitter import require_outcome


def checked_dataset(X: Any, y: Any, task: str = "classification") -> Dataset:
    data = Dataset.from_arrays(X, y, task=task)
    if not data.values.size:
        raise InputError("X needs at least one row and one column.")
    require_outcome(data, least=1)
    if len(data.classes) == len(data.samples) > 2:
        raise InputError("Every value of y is different, but classes are needed here, not measurements.")
    return data


def require_whole(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or not least <= int(value) < 2**32:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")
