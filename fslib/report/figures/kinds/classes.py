"""The figures for classes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.evaluation.performance import Cohort
from fslib.outcomes.metrics import judged_classes
from fslib.report.figures.style import (
    add_groups,
    bars,
    canvas,
    class_colours,
    colour,
    grid,
    guide,
    text,
    texts,
)
from fslib.selection.panel import Panel

_STEPS = np.linspace(0, 1, 201)


class Line(NamedTuple):
    x: Floats
    y: Floats


class Part(NamedTuple):
    """Samples whose probabilities are drawn as one curve."""

    y: Ints
    probabilities: Floats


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


def evidence(cohort: Cohort, panel: Panel) -> list[go.Figure]:
    if "auc" not in cohort.performance.metrics:
        return [_confusion(cohort)]
    classes = cohort.performance.classes
    folds = [Part(cohort.y[fold.rows], fold.predictions) for fold in cohort.folds]
    pooled = [Part(*map(np.concatenate, zip(*folds, strict=True)))]
    several = len(folds) > 1

    # The mean of the folds' curves, so that its area is the AUC that is reported.
    roc_title = "Held-out ROC curve: mean of the folds" if several else "Held-out ROC curve"
    roc = _add_classes(canvas(roc_title, "1 − specificity", "Sensitivity"), classes, folds, roc_line)
    guide(roc, [0, 1], [0, 1], "guessing")

    precision_title = "Precision and recall, folds pooled" if several else "Precision and recall"
    precision = canvas(precision_title, "Recall (sensitivity)", "Precision")
    _add_classes(precision, classes, pooled, _precision_line)

    calibration = canvas("Calibration", "Predicted probability", "Observed share")
    _add_classes(calibration, classes, pooled, calibration_line).update_traces(mode="lines+markers")
    guide(calibration, [0, 1], [0, 1], "perfect")
    return [roc, _confusion(cohort), precision, calibration]


def roc_line(case: Mask, scores: Floats) -> Line:
    false_rate, true_rate, _ = roc_curve(case, scores)
    return Line(np.r_[0, _STEPS], np.r_[0, np.interp(_STEPS, false_rate, true_rate)])


def calibration_line(case: Mask, scores: Floats) -> Line:
    bins = int(np.clip(len(case) // 30, 3, 10))
    observed, predicted = calibration_curve(case, scores.clip(0, 1), n_bins=bins, strategy="quantile")
    return Line(predicted, observed)


def _precision_line(case: Mask, scores: Floats) -> Line:
    precision, recall, _ = precision_recall_curve(case, scores)
    return Line(_STEPS, np.interp(_STEPS, recall[::-1], precision[::-1]))


def _confusion(cohort: Cohort) -> go.Figure:
    classes = cohort.performance.classes
    title = "Confusion matrix, mean of the repeats" if cohort.folds[-1].repeat else "Confusion matrix"
    return grid(canvas(title, "Called", "True class"), cohort.performance.confusion, classes, classes, 1)


def _add_classes(
    figure: go.Figure, classes: tuple[str, ...], parts: list[Part], line_of: Callable[[Mask, Floats], Line]
) -> go.Figure:
    """For each class that can be judged, the mean of the parts' lines."""
    for c, name in enumerate(classes):
        judged = [part for part in parts if c in judged_classes(part.y, len(classes))]
        if judged:
            x, y = np.mean([line_of(part.y == c, part.probabilities[:, c]) for part in judged], axis=0)
            figure.add_scatter(x=x, y=y, name=text(name), mode="lines", line_color=colour(c))
    figure.update_xaxes(range=[-0.02, 1.02])
    figure.update_yaxes(range=[-0.02, 1.02])
    return figure.update_layout(showlegend=True)
