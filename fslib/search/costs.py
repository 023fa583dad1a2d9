"""What a feature costs to store: its entropy, or its bytes when really compressed."""

import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd
import pywt

from fslib.arrays import Floats, Ints

BINS = 32
QUANTUM = 1 / 256  # to which wavelet coefficients are rounded, as a share of the feature's range


class Compressed(NamedTuple):
    size: int  # in bytes
    error: float  # the root mean square, as a share of the feature's range


def symbols(column: Floats, categorical: bool = False) -> Ints:
    """Each value's bin, of 32 equally wide ones. Few distinct values stay apart, and missing is a symbol."""
    seen = column[~np.isnan(column)]
    if not categorical and len(np.unique(seen)) > BINS:
        column = np.minimum((column - seen.min()) / np.ptp(seen) * BINS // 1, BINS - 1)
    return np.unique(column, return_inverse=True)[1]


def entropy(*columns: Ints) -> float:
    """The joint entropy, in bits."""
    shares = np.bincount(np.ravel_multi_index(columns, [c.max() + 1 for c in columns])) / len(columns[0])
    return float(-(shares[shares > 0] * np.log2(shares[shares > 0])).sum())


def deflate_bytes(column: Floats, categorical: bool = False) -> int:
    """Raw DEFLATE at level 9, of 64-bit floats or of a category's 32-bit codes."""
    if categorical:
        return _deflated(np.nan_to_num(column, nan=-1).astype("<i4"))
    return _deflated(column.astype("<f8"))


def wavelet_bytes(column: Floats) -> Compressed:
    """DEFLATE of the rounded Haar coefficients."""
    signal = pd.Series(column).ffill().bfill().fillna(0).to_numpy()
    signal = (signal - signal.min()) / (np.ptp(signal) or 1)
    power_of_two = 2 ** (len(signal) - 1).bit_length()
    padded = np.pad(signal, (0, power_of_two - len(signal)), mode="edge")
    levels = [np.round(level / QUANTUM) for level in pywt.wavedec(padded, "haar")]
    restored = pywt.waverec([level * QUANTUM for level in levels], "haar")[: len(signal)]
    error = float(np.sqrt(np.mean((restored - signal) ** 2)))
    return Compressed(_deflated(np.concatenate(levels).astype("<i4")), error)


def _deflated(array: np.ndarray) -> int:
    return len(zlib.compress(array.tobytes(), 9, wbits=-15))
