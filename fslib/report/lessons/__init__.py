"""The Learn page's experiments, computed by the same code as an analysis."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from fslib.dataset.dataset import Dataset
from fslib.reading.demos import DEMOS
from fslib.reading.read import read_dataset
from fslib.report.figures.style import BLUE, GREY, ORANGE, canvas, guide


class Answer(NamedTuple):
    sentence: str
    figures: list[go.Figure]


@cache
def demo(key: str) -> Dataset:
    entry = DEMOS[key]
    return read_dataset(entry.path, entry.target, positive=entry.positive).in_order()


def cohort_dots(title: str, x: str, y: str, scores: Mapping[str, Sequence[float]], chance: str) -> go.Figure:
    """A column of points for each way of working, the wrong one first. `chance` names the line at a half."""
    figure = canvas(title, x, y, wide=True)
    for place, (values, shade) in enumerate(zip(scores.values(), (ORANGE, BLUE, GREY), strict=False)):
        spread = place + np.linspace(-0.15, 0.15, len(values))
        look = {"color": shade, "size": 11}
        figure.add_scatter(x=spread, y=values, mode="markers", marker=look, showlegend=False, hoverinfo="y")
    guide(figure, [-0.5, len(scores) - 0.5], [0.5, 0.5], chance)
    figure.update_xaxes(
        tickvals=list(range(len(scores))), ticktext=list(scores), zeroline=False, showgrid=False
    )
    return figure.update_yaxes(range=[0, 1.05])
