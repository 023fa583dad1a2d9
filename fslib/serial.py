"""Typed records to and from JSON. Reading checks every type, and can run no code."""

from typing import Any, TypeVar

import msgspec

FORMAT = 3  # of studies, runs, models and recipes; fslib refuses any that is higher than its own
T = TypeVar("T")


def to_json(record: Any) -> bytes:
    return msgspec.json.encode(record, enc_hook=lambda array: array.tolist())


def from_json(text: bytes, kind: type[T]) -> T:
    """The record that this text holds. Raises ValueError if it is not a `kind`."""
    try:
        return msgspec.json.decode(text, type=kind, dec_hook=_array)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def is_json(text: bytes) -> bool:
    """Whether the text is whole, as it is not after a full disk or an unfinished copy."""
    try:
        from_json(text, msgspec.Raw)
    except ValueError:
        return False
    return True


def plain(record: Any) -> Any:
    """The record as dicts, lists and numbers, with None for NaN."""
    return msgspec.json.decode(to_json(record))


def _array(_kind: type, cells: Any) -> Any:
    import numpy as np  # Not at the top, since ``fslib --help`` loads this module.

    array = np.array(cells)
    return array if array.dtype.kind in "if" else array.astype(float)
