"""A Plot as a Plotly figure, for the pages and the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fslib.report.blocks import Figure
from fslib.report.figures.style import canvas, text, texts, ticks
from fslib.report.plots import GREY, Axis, Plot, Series, spread
from fslib.report.sentences.text import shortened

CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "zoom2d", "resetScale2d"]],
    "toImageButtonOptions": {"format": "svg", "filename": "figure"},
}
ROW_HEIGHT = 18  # pixels, of a line of the key or of the numbers at risk
BELOW_AXIS = 70
LABELLED = 500  # pixels, of a plot with names in its margins
LETTER_WIDTH = 0.008  # of a wide plot's width

_LOOKS: dict[str, dict[str, Any]] = {
    "line": {"mode": "lines"},
    "dashes": {"mode": "lines", "line_dash": "dash"},
    "steps": {"mode": "lines", "line_shape": "hv"},
    "guide": {"mode": "lines", "line_dash": "dot", "hoverinfo": "skip"},
    "dots": {"mode": "markers"},
    "ticks": {"mode": "markers", "marker_symbol": "line-ns-open"},
    "scale": {"mode": "lines+markers", "marker_symbol": "line-ns-open", "line_width": 1, "hoverinfo": "skip"},
}


def on_screen(block: Figure | go.Figure) -> go.Figure:
    if not isinstance(block, Figure):
        return block
    assert isinstance(block.plot, Plot)
    return to_plotly(block.plot)


def in_rows(figures: Sequence[go.Figure]) -> list[list[int]]:
    """Their positions, row by row. Narrow ones go in pairs, each where the first of them stood."""
    rows: list[list[int]] = []
    unpaired: list[int] = []
    for number, figure in enumerate(figures):
        if figure.layout.meta == "wide":
            rows.append([number])
        elif len(unpaired) == 1:
            unpaired.append(number)
        else:
            rows.append(unpaired := [number])
    return rows


def to_plotly(plot: Plot) -> go.Figure:
    keyed = [series for series in plot.series if series.name]
    row_height = 45 if plot.is_wide else 24
    height = max(260, 130 + row_height * len(plot.y.ticks or ())) if plot.has_rows else 380
    height += ROW_HEIGHT * (len(plot.at_risk) + len(keyed) // 2)
    figure = canvas(plot.title, plot.x.title, plot.y.title, height=height, wide=plot.is_wide)
    for series in plot.series:
        _add_series(figure, series, plot.has_rows)
    figure.update_xaxes(zeroline=False, title_standoff=5, **_axis(plot.x))
    figure.update_yaxes(zeroline=False, showgrid=not plot.has_rows, **_axis(plot.y))
    _add_at_risk(figure, plot)
    for series in plot.series:
        if series.labels and series.mark == "dots":
            _label_in_margins(figure, plot, series)
    key = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"}
    return figure.update_layout(
        showlegend=bool(keyed),
        legend={"traceorder": "normal", **key},
        title={"y": 1, "pad_t": 12, "yanchor": "top"},
        margin_t=60 + ROW_HEIGHT * ((len(keyed) + 1) // 2),
    )


def _axis(axis: Axis) -> dict[str, Any]:
    settings: dict[str, Any] = {"type": "log" if axis.is_log else "linear", "range": axis.limits}
    if axis.ticks is not None:
        settings |= {"tickvals": list(axis.ticks), "ticktext": ticks(axis.ticks.values())}
    return settings


def _add_series(figure: go.Figure, series: Series, has_rows: bool) -> None:
    x, y = np.asarray(series.x), np.asarray(series.y)
    look = _LOOKS[series.mark] | {"line_color": series.colour, "marker_color": series.colour}
    look |= {"marker_size": 8 if len(x) < 200 else 5, "unselected_marker_opacity": 0.5}
    if series.low is not None and series.mark == "steps":
        edge = {"x": x, "mode": "lines", "line": {"width": 0, "shape": "hv"}, "showlegend": False}
        figure.add_scatter(y=series.low, hoverinfo="skip", **edge)
        figure.add_scatter(
            y=series.high, hoverinfo="skip", fill="tonexty", fillcolor=_pale(series.colour), **edge
        )
    elif series.low is not None:
        values = x if has_rows else y
        bars = {"array": series.high - values, "arrayminus": values - series.low, "color": series.colour}
        look["error_x" if has_rows else "error_y"] = bars
    if series.labels and series.mark != "dots":
        look |= {"mode": f"{look['mode']}+text", "text": texts(series.labels), "textposition": "top center"}
    if series.hover:
        look |= {
            "customdata": list(series.hover),
            "hovertext": texts(series.hover.values()),
            "hoverinfo": "text",
        }
    figure.add_scatter(x=x, y=y, name=text(series.name), showlegend=bool(series.name), **look)


def _label_in_margins(figure: go.Figure, plot: Plot, series: Series) -> None:
    """Names stand in a column beyond each end of the axis, with a line to their points."""
    assert plot.x.limits
    left, right = plot.x.limits
    labels = [shortened(label) for label in series.labels]
    share = 0.01 + LETTER_WIDTH * max(map(len, labels))
    margin = (right - left) * share / (1 - 2 * share)
    top = 1.05 * max(np.asarray(other.y).max(initial=1) for other in plot.series)
    figure.update_layout(xaxis_range=(left - margin, right + margin), yaxis_range=(0, top), height=LABELLED)
    x, y = np.asarray(series.x), np.asarray(series.y)
    highest_first = np.argsort(-y)
    for is_left, edge, anchor in ((True, left, "right"), (False, right, "left")):
        points = highest_first[(x[highest_first] < 0) == is_left]
        line = {"axref": "x", "ayref": "y", "arrowwidth": 0.6, "arrowcolor": GREY, "xanchor": anchor}
        for i, height in zip(points, spread(y[points] / top), strict=True):
            figure.add_annotation(
                text=text(labels[i]), x=x[i], y=y[i], ax=edge, ay=height * top, font_size=12, **line
            )


def _pale(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},0.15)"


def _add_at_risk(figure: go.Figure, plot: Plot) -> None:
    for row, (name, counts) in enumerate(plot.at_risk.items()):
        below = {"y": 0, "yref": "paper", "yshift": -BELOW_AXIS - ROW_HEIGHT * row, "showarrow": False}
        figure.add_annotation(text=text(name), x=0, xref="paper", xanchor="right", xshift=-14, **below)
        for tick, count in zip(plot.x.ticks or (), counts, strict=True):
            figure.add_annotation(text=f"{count:,}", x=tick, **below)
    if plot.at_risk:
        figure.update_layout(margin_b=BELOW_AXIS + ROW_HEIGHT * len(plot.at_risk), margin_l=80)
