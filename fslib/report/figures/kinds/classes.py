"""The figures for classes."""

import numpy as np
import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.report.figures.style import (
    add_groups,
    bars,
    canvas,
    class_colours,
    text,
    texts,
)

VALUES_ON_AXIS = True


def outcome(data: Dataset) -> go.Figure:
    colours = class_colours(data)
    sizes = [data.class_counts[name] for name in colours]
    return bars("Class balance", "Samples", "Class", colours, sizes, list(colours.values()))


def add_samples(figure: go.Figure, data: Dataset, x: Floats, y: Floats) -> go.Figure:
    return add_groups(figure, x, y, data.samples, np.array(data.classes)[data.y], class_colours(data))


def with_plain_outcome(data: Dataset) -> Dataset:
    return data


def against_outcome(data: Dataset, values: Floats, title: str, axis: str) -> go.Figure:
    figure = canvas(title, data.target, axis)
    samples = np.array(texts(data.samples))
    for name, shade in class_colours(data).items():
        rows = data.y == data.classes.index(name)
        figure.add_box(
            y=values[rows], text=samples[rows], name=text(name), marker_color=shade, hoveron="points"
        )
    figure.update_traces(boxpoints="all", jitter=0.6, pointpos=0, fillcolor="rgba(0,0,0,0)", line_width=1)
    return figure.update_xaxes(type="category").update_layout(showlegend=False)
