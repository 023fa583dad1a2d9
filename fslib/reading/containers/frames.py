"""A wide DataFrame as the CellGrid that its CSV file would give, without spelling out its numbers."""

import csv
import io

import numpy as np
import pandas as pd
import pyarrow as pa

from fslib.dataset.limits import check_shape
from fslib.reading.grid.cells import NARROW, Block, CellGrid, build_grid, edge_of

_EXACT = (np.dtype(float), np.dtype(np.int64))  # the types whose text reads back as the same number


def wide_grid(name: str, frame: pd.DataFrame, index: bool) -> CellGrid | None:
    """The grid, or None unless the frame is wide and all but its sides hold finite numbers or gaps."""
    lead = frame.index.nlevels if index else 0
    height = len(frame)
    width = lead + frame.shape[1]
    others = lead + np.flatnonzero([dtype not in _EXACT for dtype in frame.dtypes])
    edge = max(edge_of(height, width), lead, np.minimum(others + 1, width - others).max(initial=0))
    if width <= max(NARROW, 2 * edge):
        return None
    check_shape(name, height, width)
    inner = frame.iloc[:, edge - lead : -edge].to_numpy(float)
    if np.isinf(inner).any():
        return None
    sides = frame.iloc[:, np.r_[: edge - lead, -edge:0]]
    header, *rows = csv.reader(io.StringIO(sides.to_csv(index=index)))
    header[edge:edge] = map(str, frame.columns[edge - lead : -edge])
    block = Block([pa.array([cell for row in rows for cell in row], pa.string())], "C", inner)
    names = [heading.strip() for heading in header]
    return build_grid(name, names, [block], height=height, decimal=".", verbatim=False)
