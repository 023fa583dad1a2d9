"""A DataFrame as the CSV file that pandas would write, but several times sooner if it is wide."""

import secrets
from itertools import groupby
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

LEAST_RUN = 500  # neighbouring columns of one type of number


def write_csv(frame: pd.DataFrame, path: Path, index: bool) -> None:
    """The longest run of numbers is spelled by the JSON encoder, and pandas writes what is around it."""
    run = _longest_run(list(frame.dtypes))
    numbers = frame.iloc[:, run].to_numpy()
    if len(run) < LEAST_RUN or np.isinf(numbers).any():  # JSON would take an infinite value for a gap.
        frame.to_csv(path, index=index)
        return
    marker = secrets.token_hex()
    others = frame.iloc[:, np.delete(np.arange(frame.shape[1]), run[1:])].copy()
    others.isetitem(run[0], marker)
    start, *ends = others.to_csv(index=index, header=False).encode().split(marker.encode())
    header = pd.DataFrame(np.empty((0, frame.shape[1])), frame.index[:0], frame.columns).to_csv(index=index)
    with path.open("wb") as file:
        file.write(header.encode() + start)
        for row, end in zip(numbers, ends, strict=True):
            file.write(msgspec.json.encode(row.tolist())[1:-1].replace(b"null", b"") + end)


def _longest_run(types: list[object]) -> list[int]:
    runs = groupby(range(len(types)), lambda j: str(types[j]))
    return max((list(run) for name, run in runs if name in ("float64", "int64")), key=len, default=[])
