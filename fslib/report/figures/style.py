"""One look for every figure."""

import html
from collections.abc import Iterable, Mapping

import numpy as np
import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.report.plots import BLACK, BLUE, GREY, ORANGE, colour
from fslib.report.sentences.text import printable

MOST_POINTS = 2000
DIVERGING = [[0, BLUE], [0.5, "#F4F4F4"], [1, ORANGE]]
SEQUENTIAL = [[0, "#F4F4F4"], [1, "#8CC4E8"]]  # pale enough for black figures


def text(name: object) -> str:
    """Plotly reads tags and entities in every label."""
    return html.escape(printable(str(name)), quote=False)


def texts(names: Iterable[object]) -> list[str]:
    return [text(name) for name in names]


def ticks(names: Iterable[object]) -> list[str]:
    """Names for an axis. A long one, such as a protein group, is cut, and numbered to stay distinct."""
    return texts(
        name if len(name) <= 45 else f"{name[:36]}… ({k})" for k, name in enumerate(map(str, names), 1)
    )


def class_colours(data: Dataset) -> dict[str, str]:
    return {name: colour(number) for number, name in enumerate(data.shown_classes)}


def canvas(title: str, x: str, y: str, *, height: int = 360, wide: bool = False) -> go.Figure:
    figure = go.Figure(layout={"template": "none", "meta": "wide" if wide else "half", "height": height})
    figure.update_layout(
        title={"text": text(title), "font_size": 15}, margin={"t": 50, "r": 10, "b": 50, "l": 60}
    )
    figure.update_xaxes(title=text(x), automargin=True).update_yaxes(title=text(y), automargin=True)
    return figure


def guide(figure: go.Figure, x: list[float], y: list[float], name: str) -> None:
    """A dotted line to compare with."""
    figure.add_scatter(
        x=x, y=y, name=name, mode="lines", line={"color": GREY, "dash": "dot"}, hoverinfo="skip"
    )


def add_groups(
    figure: go.Figure,
    x: Floats,
    y: Floats,
    samples: Iterable[str],
    groups: np.ndarray,
    colours: Mapping[str, str],
) -> go.Figure:
    """A point for each sample, in the colour of its group."""
    names = np.array(texts(samples))
    for group, shade in colours.items():
        rows = groups == group
        marker = {"color": shade, "size": 8}
        figure.add_scatter(
            x=x[rows], y=y[rows], text=names[rows], name=text(group), mode="markers", marker=marker
        )
    return figure


def bars(
    title: str, x: str, y: str, names: Iterable[object], values: Iterable[float], colours: object = BLUE
) -> go.Figure:
    """Lying bars, the first on top."""
    labels = ticks(names)
    figure = canvas(title, x, y, height=max(260, 110 + 20 * len(labels)))
    figure.add_bar(y=labels, x=list(values), orientation="h", marker_color=colours, name="")
    return figure.update_yaxes(type="category", autorange="reversed", dtick=1)


def grid(
    figure: go.Figure, cells: object, x: Iterable[object], y: Iterable[object], digits: int
) -> go.Figure:
    """A table of numbers, shaded."""
    figure.add_heatmap(
        z=cells, x=texts(x), y=texts(y), colorscale=SEQUENTIAL, zmin=0, showscale=False, name=""
    )
    figure.update_traces(texttemplate=f"%{{z:.{digits}~f}}", textfont_color=BLACK)
    return figure.update_xaxes(type="category").update_yaxes(type="category", autorange="reversed")
