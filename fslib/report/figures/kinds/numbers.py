"""The figures for a measurement."""

import numpy as np
import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.evaluation.performance import Cohort
from fslib.report.figures.style import BLUE, MOST_POINTS, canvas, guide, text, texts
from fslib.selection.panel import Panel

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


def evidence(cohort: Cohort, panel: Panel) -> list[go.Figure]:
    folds = [fold for fold in cohort.folds if fold.repeat == 0]
    step = 1 + len(cohort.y) // MOST_POINTS
    rows = np.concatenate([fold.rows for fold in folds])[::step]
    predicted = np.concatenate([fold.predictions[:, 0] for fold in folds])[::step]
    y = cohort.y[rows]
    look = {
        "text": texts(cohort.samples[i] for i in rows),
        "mode": "markers",
        "marker_color": BLUE,
        "name": "samples",
        "opacity": 0.7,
    }
    fit = canvas("Held-out predictions", f"True {panel.target}", f"Predicted {panel.target}")
    fit.add_scatter(x=y, y=predicted, **look)
    guide(fit, [y.min(), y.max()], [y.min(), y.max()], "perfect")
    errors = canvas("Errors", f"Predicted {panel.target}", "True minus predicted")
    errors.add_scatter(x=predicted, y=y - predicted, **look)
    guide(errors, [predicted.min(), predicted.max()], [0, 0], "perfect")
    return [fit, errors]
