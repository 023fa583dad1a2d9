"""The figures for a measurement."""

import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.report.figures.style import BLUE, canvas, text, texts

VALUES_ON_AXIS = True


def outcome(data: Dataset) -> go.Figure:
    return canvas("The outcome", data.target, "Samples").add_histogram(x=data.y, marker_color=BLUE, name="")


def add_samples(figure: go.Figure, data: Dataset, x: Floats, y: Floats) -> go.Figure:
    shaded = {"color": data.y, "colorscale": "Viridis", "colorbar_title": text(data.target)}
    return figure.add_scatter(x=x, y=y, text=texts(data.samples), mode="markers", marker=shaded, name="")


def with_plain_outcome(data: Dataset) -> Dataset:
    return data


def against_outcome(data: Dataset, values: Floats, title: str, axis: str) -> go.Figure:
    return canvas(title, data.target, axis).add_scatter(
        x=data.y, y=values, text=texts(data.samples), mode="markers", marker_color=BLUE, name=""
    )
