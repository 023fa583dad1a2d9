"""The samples, before any selection."""

from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from sklearn.decomposition import PCA

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import layer_of
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.learnt import prepared_alone
from fslib.dataset.preparing.preparation import Preparation
from fslib.report.figures.kinds import drawing_for
from fslib.report.figures.style import BLUE, MOST_POINTS, add_groups, canvas, colour, texts

MOST_FEATURES = 2000


class Components(NamedTuple):
    points: Floats  # samples × 2
    shares: Floats  # of the variance


def thinned(data: Dataset, most: int = MOST_POINTS) -> Dataset:
    count = len(data.samples)
    if count <= most:
        return data
    return data.take(np.linspace(0, count - 1, most).astype(int))


def balance(data: Dataset) -> go.Figure:
    return drawing_for(data.task).outcome(data)


def principal_components(data: Dataset, preparation: Preparation, by_batch: bool = False) -> go.Figure:
    data = thinned(data)
    components = _components(data, preparation)
    axes = [f"Component {k} ({share:.0%} of the variance)" for k, share in enumerate(components.shares, 1)]
    figure = canvas("Similar samples lie close together (PCA)", *axes)
    x, y = components.points.T
    if by_batch and data.batches:
        colours = {name: colour(number) for number, name in enumerate(sorted(set(data.batches)))}
        return add_groups(figure, x, y, data.samples, np.array(data.batches), colours)
    if data.outcome is None:
        return figure.add_scatter(
            x=x, y=y, text=texts(data.samples), mode="markers", marker_color=BLUE, name=""
        )
    return drawing_for(data.task).add_samples(figure, data, x, y)


def _components(data: Dataset, preparation: Preparation) -> Components:
    """The principal components of the most variable features, standardised."""
    step = 1 + len(data.samples) * len(data.features) // 10_000_000
    data = prepared_alone(data, preparation, np.arange(0, len(data.features), step))
    variances = np.ma.masked_invalid(data.values).var(axis=0).filled(0)
    data = data.select(np.argsort(-variances)[:MOST_FEATURES])
    scale = "none" if preparation.transform == "tf_idf" else "standard"
    _, encoded = Encoder.learn(data, Preparation(encode="ordinal", scale=scale))
    # Rows and a column of zeros give even one sample or one feature two components.
    padded = np.pad(encoded, ((0, 2), (0, 1)))
    pca = PCA(2, random_state=0)
    with np.errstate(invalid="ignore"):
        points = pca.fit_transform(padded)[:-2]
    return Components(points, np.nan_to_num(pca.explained_variance_ratio_))


def one_feature(data: Dataset, column: int, preparation: Preparation) -> go.Figure:
    name = data.labels[column]
    data = thinned(prepared_alone(data, preparation, np.array([column])))
    drawing = drawing_for(data.task)
    sign = data.abundance_signs[0]
    title = _value_title(preparation.of(layer_of(data.features[0]))) if sign > 0 else "−Ct"
    figure = drawing.against_outcome(data, data.values[:, 0] * sign, name, title)
    if (categories := data.categories.get(0)) and drawing.VALUES_ON_AXIS:
        figure.update_yaxes(
            title="Category", tickvals=list(range(len(categories))), ticktext=texts(categories)
        )
    return figure


def _value_title(preparation: Preparation) -> str:
    if preparation.transform == "tf_idf":
        return "TF-IDF"
    title = "Value" if preparation.normalise == "none" else "Normalised value"
    if preparation.gives_logarithms:
        title += " (log2)"
    return title
