"""A Plot in Plotly's JSON schema, for the pages and the report.

The report needs only that JSON, and so does not wait for the Python package to load and to validate it.
"""

import html
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fslib.report.plots import BLACK, BLUE, GREY, ORANGE, Axis, Plot, Series, in_margins
from fslib.report.sentences.prose import printable, shortened

if TYPE_CHECKING:
    import plotly.graph_objects as go

Json = dict[str, Any]

CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "zoom2d", "resetScale2d"]],
    "toImageButtonOptions": {"format": "svg", "filename": "figure"},
}
ROW_HEIGHT = 18  # pixels, of a line of the key or of the numbers at risk
BELOW_AXIS = 70
LABELLED = 500  # pixels, of a plot with names in its margins
LETTER_WIDTH = 0.008  # of a wide plot's width
MOST_ABOVE = 5  # rows of the key. A longer one stands beside the plot, where it can scroll.
PALE = "#F4F4F4"

_LOOKS: dict[str, Json] = {
    "line": {"mode": "lines"},
    "path": {"mode": "lines+markers"},
    "dashes": {"mode": "lines", "line": {"dash": "dash"}},
    "dash-dots": {"mode": "lines", "line": {"dash": "dashdot"}},
    "steps": {"mode": "lines", "line": {"shape": "hv"}},
    "guide": {"mode": "lines", "line": {"dash": "dot"}, "hoverinfo": "skip"},
    "dots": {"mode": "markers"},
    "rings": {"mode": "markers", "marker": {"symbol": "circle-open", "line": {"width": 2}}},
    "ticks": {"mode": "markers", "marker": {"symbol": "line-ns-open"}},
    "scale": {"mode": "lines+markers", "marker": {"symbol": "line-ns-open"}, "line": {"width": 1}},
    "box": {"type": "box", "boxpoints": "all", "pointpos": 0, "jitter": 0.6, "fillcolor": "rgba(0,0,0,0)"},
    "bars": {"type": "bar", "orientation": "h"},
    "histogram": {"type": "histogram", "orientation": "v"},
    "counts": {"colorscale": [[0, PALE], [1, "#8CC4E8"]], "zmin": 0, "texttemplate": "%{z}"},
    "heat": {"colorscale": [[0, BLUE], [0.5, PALE], [1, ORANGE]], "zmin": -2.5, "zmax": 2.5},
}


def to_plotly(plot: Plot) -> "go.Figure":
    import plotly.graph_objects as go

    figure = to_json(plot)
    return go.Figure(figure["data"], figure["layout"] | {"template": "none"})


def in_rows(plots: Sequence[Plot]) -> list[list[int]]:
    """Their positions, row by row. Narrow ones go in pairs, each where the first of them stood."""
    rows: list[list[int]] = []
    unpaired: list[int] = []
    for number, plot in enumerate(plots):
        if plot.is_wide:
            rows.append([number])
        elif len(unpaired) == 1:
            unpaired.append(number)
        else:
            rows.append(unpaired := [number])
    return rows


def to_json(plot: Plot) -> Json:
    traces = [trace for series in plot.series for trace in _traces(series, plot.has_rows)]
    if any(series.keys for series in plot.series):  # Nothing else may catch a click.
        traces = [trace if "customdata" in trace else trace | {"hoverinfo": "skip"} for trace in traces]
    key: Json = {"itemsizing": "constant", "traceorder": "normal"}
    key_rows, _ = plot.key
    key_height = 0
    if key_rows <= MOST_ABOVE:
        key |= {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
        key_height = ROW_HEIGHT * key_rows
    row_height = 45 if plot.is_wide else 24
    height = max(260, 130 + row_height * len(plot.y.ticks or ())) if plot.has_rows else 380
    table_rows = len(plot.at_risk) + bool(plot.at_risk)
    layout: Json = {
        "title": {
            "text": _text(plot.title),
            "font": {"size": 15},
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 12},
        },
        "height": plot.height or height + key_height + ROW_HEIGHT * table_rows,
        "margin": {"t": 60 + key_height, "r": 10, "b": 50, "l": 60},
        "xaxis": _axis(plot.x, standoff=5),
        "yaxis": _axis(plot.y, standoff=14) | {"showgrid": not plot.has_rows},
        "showlegend": bool(key_rows),
        "legend": key,
        "barmode": "stack",
        "annotations": list(_numbers_at_risk(plot)),
    }
    if plot.at_risk:
        layout["margin"] |= {"b": BELOW_AXIS + ROW_HEIGHT * table_rows, "l": 80}
    for series in plot.series:
        if series.labels and series.mark == "dots":
            _label_in_margins(layout, plot, series)
    return {"data": traces, "layout": layout}


def _text(name: str) -> str:
    """Plotly reads tags and entities in every label."""
    return html.escape(printable(name), quote=False)


def _numbers(values: ArrayLike | None) -> Any:
    return np.asarray(values, float).tolist()


def _axis(axis: Axis, standoff: int) -> Json:
    settings: Json = {"title": {"text": _text(axis.title), "standoff": standoff}, "automargin": True}
    settings |= {"type": "log" if axis.is_log else "linear", "zeroline": False}
    if axis.limits:
        settings["range"] = _numbers(np.log10(axis.limits) if axis.is_log else axis.limits)
    if axis.ticks is not None:
        names = [_text(shortened(name, 70)) for name in axis.ticks.values()]
        settings |= {"tickvals": _numbers(list(axis.ticks)), "ticktext": names}
        settings["ticklabeloverflow"] = "allow"  # or a slanted last name is hidden, and gets no room
    elif axis.is_log:
        settings |= {"dtick": "D2", "tickformat": ",~g"}
    return settings


def _traces(series: Series, has_rows: bool) -> Iterator[Json]:
    trace = {"type": "scatter", "x": _numbers(series.x), "y": _numbers(series.y), **_LOOKS[series.mark]}
    trace |= {"name": _text(series.name), "showlegend": bool(series.name) and series.shades is None}
    if series.hover:
        trace["hovertext"] = [_text(name).replace("\n", "<br>") for name in series.hover]
    if series.keys:
        trace["customdata"] = list(series.keys)
    bar = {"title": {"text": trace["name"], "side": "right"}, "thickness": 12}
    if series.mark in ("counts", "heat"):
        trace |= {"type": "heatmap", "z": _numbers(series.shades), "textfont": {"color": BLACK}}
        trace.setdefault("zmax", float(np.max(trace["z"])))  # Plotly heeds neither limit without the other.
        trace["hovertext"] = [trace.get("hovertext", [])] * len(trace["y"])
        yield trace | {"showscale": bool(series.name), "colorbar": bar}
        return

    marker = trace["marker"] = trace.get("marker", {}) | {"color": series.colour}
    if series.mark not in ("bars", "histogram"):
        line = trace["line"] = trace.get("line", {}) | {"color": series.colour}
        marker["size"] = 8 if len(trace["x"]) < 200 else 5
        trace["unselected"] = {"marker": {"opacity": 0.5}}
    if series.size is not None and trace["mode"] == "markers":
        marker["size"] = _numbers(series.size)
    elif series.size is not None:
        line["width"] = series.size
        marker["size"] = 3 * line["width"]
    if series.shades is not None:
        marker |= {"color": _numbers(series.shades), "colorscale": "Viridis", "colorbar": bar}
    if series.labels and series.mark != "dots":
        trace |= {"text": list(map(_text, series.labels)), "textposition": "top center"}
        trace["mode"] += "+text"
    if series.low is not None and series.mark == "dots":
        values = np.asarray(series.x if has_rows else series.y)
        ends = {"array": _numbers(series.high - values), "arrayminus": _numbers(values - series.low)}
        trace["error_x" if has_rows else "error_y"] = ends | {"color": series.colour}
    elif series.low is not None:
        yield from _band(series)
    yield trace


def _band(series: Series) -> Iterator[Json]:
    line = _LOOKS[series.mark].get("line", {}) | {"width": 0}
    edge = {"x": _numbers(series.x), "mode": "lines", "line": line, "showlegend": False, "hoverinfo": "skip"}
    red, green, blue = bytes.fromhex(series.colour.removeprefix("#"))
    yield edge | {"y": _numbers(series.low)}
    yield edge | {
        "y": _numbers(series.high),
        "fill": "tonexty",
        "fillcolor": f"rgba({red},{green},{blue},0.15)",
    }


def _label_in_margins(layout: Json, plot: Plot, series: Series) -> None:
    """Names stand in a column beyond each end of the axis, with a line to their points."""
    left, right = layout["xaxis"]["range"]
    labels = [shortened(label) for label in series.labels]
    share = 0.01 + LETTER_WIDTH * max(map(len, labels))
    margin = (right - left) * share / (1 - 2 * share)
    top = 1.05 * float(max(np.asarray(other.y).max(initial=1) for other in plot.series))
    layout["xaxis"]["range"] = [left - margin, right + margin]
    layout["yaxis"]["range"] = [0, top]
    layout["height"] = plot.height or LABELLED
    x, y = _numbers(series.x), _numbers(series.y)
    look = {"axref": "x", "ayref": "y", "arrowwidth": 0.6, "arrowcolor": GREY, "font": {"size": 12}}
    for i, is_left, height in in_margins(series, 0, top):
        edge, anchor = (left, "right") if is_left else (right, "left")
        place = {"x": x[i], "y": y[i], "ax": edge, "ay": height * top, "xanchor": anchor}
        layout["annotations"].append({"text": _text(labels[i]), **place, **look})


def _numbers_at_risk(plot: Plot) -> Iterator[Json]:
    heading = [("<b>At risk</b>", ())] if plot.at_risk else []
    groups = [(_text(name), counts) for name, counts in plot.at_risk.items()]
    for row, (name, counts) in enumerate([*heading, *groups]):
        below = {"y": 0, "yref": "paper", "yshift": -BELOW_AXIS - ROW_HEIGHT * row, "showarrow": False}
        yield {"text": name, "x": 0, "xref": "paper", "xanchor": "right", "xshift": -14, **below}
        for tick, count in zip(plot.x.ticks or (), counts, strict=False):
            yield {"text": f"{count:,}", "x": tick, **below}
