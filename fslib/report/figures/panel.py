"""The chosen features."""

import numpy as np
import plotly.graph_objects as go

from fslib.dataset.encoder import Encoder
from fslib.dataset.preparation import Preparation
from fslib.report.figures.samples import thinned
from fslib.report.figures.style import BLUE, DIVERGING, GREY, bars, canvas, class_colours, text, texts, ticks
from fslib.report.names import capitalised
from fslib.report.result import Result
from fslib.report.verdict import noun

MOST_BARS = 16
MOST_ROWS = 40
MOST_SAMPLES = 400


def figures(result: Result) -> list[go.Figure]:
    drawn = []
    if "hazard_ratio_low" in result.panel:
        drawn.append(hazard_ratios(result))
    if result.analysis.frequency:
        drawn.append(frequency(result))
    return [*drawn, heat_map(result)]


def hazard_ratios(result: Result) -> go.Figure:
    """A forest plot."""
    shown = result.panel.head(MOST_BARS)
    ratio = shown["hazard_ratio"]
    whiskers = {"array": shown["hazard_ratio_high"] - ratio, "arrayminus": ratio - shown["hazard_ratio_low"]}
    figure = canvas(
        "Hazard ratios, overstated by the selection",
        "Per standard deviation, each alone (95% interval)",
        capitalised(noun(result.data)),
    )
    labels = ticks(result.data.labels[j] for j in result.columns[:MOST_BARS])
    figure.add_scatter(x=ratio, y=labels, error_x=whiskers, mode="markers", marker_color=BLUE, name="")
    figure.add_vline(1, line_color=GREY, line_dash="dot")
    figure.update_xaxes(type="log", tickvals=[0.1, 0.25, 0.5, 1, 2, 4, 10])
    return figure.update_yaxes(type="category", autorange="reversed", dtick=1)


def frequency(result: Result) -> go.Figure:
    shares = result.analysis.frequency or {}
    panel = result.columns
    shown = [*panel[: MOST_BARS - 2], *(j for j in shares if j not in panel)][:MOST_BARS]
    shown.sort(key=lambda j: -shares.get(j, 0))
    figure = bars(
        "How often each was re-chosen (grey: not in the panel)",
        "Share of the validation's panels",
        capitalised(noun(result.data)),
        [result.data.labels[j] for j in shown],
        [shares.get(j, 0) for j in shown],
        [BLUE if j in panel else GREY for j in shown],
    )
    return figure.update_xaxes(range=[0, 1], tickformat=".0%").update_layout(height=360)


def heat_map(result: Result) -> go.Figure:
    columns = result.columns[:MOST_ROWS]
    data = result.prepared.data.select(np.array(columns, int))
    by_outcome = np.argsort(data.kind.as_number(data.truth), kind="stable")
    data = thinned(data.take(by_outcome), MOST_SAMPLES)
    X = Encoder.learn(data, Preparation(encode="ordinal"))[1]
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
