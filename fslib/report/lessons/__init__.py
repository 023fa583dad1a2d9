"""The Learn page's experiments, computed by the same code as an analysis."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.reading.demos import DEMOS
from fslib.reading.read import read_dataset
from fslib.report.plots import BLUE, GREY, ORANGE, Axis, Plot, Series, guide


class LessonAnswer(NamedTuple):
    sentence: str
    figures: list[Plot]


@cache
def demo(key: str) -> Dataset:
    entry = DEMOS[key]
    return read_dataset(entry.path, entry.target, positive=entry.positive).in_order()


def cohort_dots(title: str, x: str, up: Axis, scores: Mapping[str, Sequence[float]], chance: str) -> Plot:
    """A column of points for each way of working, the wrong one first. `chance` names the line at a half."""
    series = []
    for place, (values, shade) in enumerate(zip(scores.values(), (ORANGE, BLUE, GREY), strict=False)):
        spread = place + np.linspace(-0.15, 0.15, len(values))
        series.append(Series("", spread, values, "dots", shade, size=11))
    series.append(guide(chance, [-0.5, len(scores) - 0.5], [0.5, 0.5]))
    return Plot(title, Axis(x, ticks=dict(enumerate(scores))), up, series, is_wide=True)
