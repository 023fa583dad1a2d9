"""The Learn page's experiments, computed by the same code as an analysis."""

from functools import cache
from typing import NamedTuple

import plotly.graph_objects as go

from fslib.dataset.dataset import Dataset
from fslib.reading.demos import DEMOS
from fslib.reading.read import read_dataset


class Answer(NamedTuple):
    sentence: str
    figures: list[go.Figure]


@cache
def demo(key: str) -> Dataset:
    entry = DEMOS[key]
    return read_dataset(entry.path, entry.target, positive=entry.positive).in_order()
