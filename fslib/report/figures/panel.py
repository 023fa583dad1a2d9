"""The panel in every sample. It names them, so it is for the user's own screen."""

import numpy as np
import plotly.graph_objects as go

from fslib.dataset.feature_kinds import noun
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.preparation import Preparation
from fslib.report.figures.samples import thinned
from fslib.report.figures.style import DIVERGING, canvas, class_colours, text, texts, ticks
from fslib.report.result import Result
from fslib.report.sentences.names import capitalised

MOST_ROWS = 40
MOST_SAMPLES = 400


def heat_map(result: Result) -> go.Figure:
    columns = result.columns[:MOST_ROWS]
    data = result.prepared.data.select(np.array(columns, int))
    by_outcome = np.argsort(data.kind.as_number(data.truth), kind="stable")
    data = thinned(data.take(by_outcome), MOST_SAMPLES)
    X = Encoder.learn(data, Preparation(encode="ordinal"))[1] * data.abundance_signs
    labels = ticks(result.data.labels[j] for j in columns)
    samples = texts(data.samples)
    figure = canvas(
        "The panel in every sample",
        "Samples, in order of outcome",
        capitalised(noun(result.data)),
        height=190 + 20 * len(columns),
        wide=True,
    )
    bar = {"title": "SD from<br>the mean", "thickness": 12}
    figure.add_heatmap(
        z=X.T.round(2),
        y=labels,
        text=[samples] * len(labels),
        colorscale=DIVERGING,
        zmin=-2.5,
        zmax=2.5,
        colorbar=bar,
    )
    figure.update_traces(hovertemplate="%{y} in %{text}: %{z}<extra></extra>")
    for name, shade in class_colours(result.data).items():
        if len(rows := np.flatnonzero(data.y == data.classes.index(name))):
            span = {
                "x0": rows[0] - 0.5,
                "x1": rows[-1] + 0.5,
                "y0": 1,
                "y1": 7,
                "yanchor": 1,
                "ysizemode": "pixel",
            }
            figure.add_shape(type="rect", yref="paper", fillcolor=shade, line_width=0, **span)
            figure.add_annotation(
                x=rows.mean(), y=1, yref="paper", yshift=6, yanchor="bottom", text=text(name), showarrow=False
            )
    figure.update_xaxes(showticklabels=False, zeroline=False).update_layout(margin_t=75)
    return figure.update_yaxes(type="category", autorange="reversed", dtick=1)
