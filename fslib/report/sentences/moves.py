"""How a ranking differs from the one before it."""

import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.errors import listed

TOP = 20


def moves(before: pd.Series, after: pd.Series) -> pd.Series:
    """Each feature's change of rank, as ``▲ 3`` or ``▼ 1``. Both are indexed by its position in the data."""
    risen = before.reindex(after.index) - after
    return risen.map(lambda places: f"{'▲' if places > 0 else '▼'} {abs(places):,}" if places else "")


def what_moved(data: Dataset, before: pd.Index, after: pd.Index) -> str:
    """Which features entered and left the top. Each order holds positions in the data, the best first."""
    count = min(TOP, max(1, len(after) // 2))
    was, now = before[:count], after[:count]

    def names(positions: pd.Index) -> str:
        return listed((data.genes.symbols[j] or data.features[j] for j in positions), 5)

    if len(entered := now[~now.isin(was)]):
        return f"Into the top {count}: {names(entered)}. Out of it: {names(was[~was.isin(now)])}."
    if moved := int((was != now).sum()):
        return f"The top {count} are the same, but {moved} of them changed places."
    return f"The top {count} did not move."
