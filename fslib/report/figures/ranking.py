"""The ranking, and the curve that cuts it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.catalogue import MEASURES, METRICS, MODELS
from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted
from fslib.rank.ranking import Ranking, scaled
from fslib.report.figures.style import BLUE, GREY, canvas, colour, grid, guide, text, ticks
from fslib.report.sentences.names import capitalised
from fslib.selection.curve import Curve

TOP = 15


def shares(data: Dataset, ranking: Ranking) -> go.Figure:
    top = ranking.order[:TOP]
    figure = canvas(
        "Each filter's share in the score", "Score, scaled from 0 to 1", capitalised(noun(data)), height=440
    )
    labels = ticks(data.labels[j] for j in top)
    for number, (name, scores) in enumerate(ranking.measures.items()):
        part = scaled(scores)[top] / len(ranking.measures)
        figure.add_bar(
            x=part, y=labels, name=MEASURES[name].title, orientation="h", marker_color=colour(number)
        )
    figure.update_layout(barmode="stack", legend={"orientation": "h", "y": -0.2, "traceorder": "normal"})
    return figure.update_yaxes(type="category", autorange="reversed", dtick=1)


def agreement(data: Dataset, ranking: Ranking) -> go.Figure:
    """How far the measures agree, by overlap at the top, since most genes tie at the bottom."""
    count = max(1, min(50, len(ranking.order) // 4))
    place = ranking.order.argsort()
    tops = [set(np.lexsort((place, -scores))[:count]) for scores in ranking.measures.values()]
    names = [MEASURES[name].title for name in ranking.measures]
    figure = canvas(
        f"{capitalised(noun(data))}s shared among each filter's top {count}",
        "Filter",
        "Filter",
        height=440,
    )
    return grid(figure, [[len(a & b) for b in tops] for a in tops], names, names, 0)


def curve(
    found: Curve,
    data: Dataset,
    kept: int,
    overlays: bool = True,
    training: bool = False,
    each_model: bool = True,
) -> go.Figure:
    title = METRICS[found.metric].title
    x = found.sizes.tolist()
    axis = f"{capitalised(noun(data))}s retained"
    if found.wide:
        axis += " (log scale)"
    figure = canvas(
        "Click a point to set the cutoff", axis, title[0].upper() + title[1:], height=420, wide=True
    )
    band = np.r_[found.average + found.error, (found.average - found.error)[::-1]]
    figure.add_scatter(
        x=x + x[::-1],
        y=band,
        fill="toself",
        fillcolor="rgba(0,114,178,0.15)",
        mode="none",
        hoverinfo="skip",
        name="± 1 standard error",
    )
    models = zip(found.models, found.scores.mean(axis=0), strict=True)
    for number, (name, scores) in enumerate(models if each_model else ()):
        look = {"line": {"color": colour(number + 1), "width": 1}, "marker_size": 4, "opacity": 0.75}
        figure.add_scatter(x=x, y=scores, name=MODELS[name].title, mode="lines+markers", **look)
    if overlays and found.ranked_once is not None:
        _add_optimistic(figure, x, found.ranked_once, "ranked once", "dash")
    if training and found.training is not None:
        _add_optimistic(figure, x, found.training, "training set", "dashdot")
    guessing = "always guess the majority" if found.metric == "accuracy" else "guessing"
    guide(figure, [x[-1], x[0]], [found.chance, found.chance], guessing)
    figure.add_scatter(
        x=x,
        y=found.average,
        name=f"average of {counted(len(found.models), 'model')}",
        mode="lines+markers",
        line={"color": BLUE, "width": 3},
        marker_size=9,
    )
    figure.update_traces(hovertemplate="%{x:,} retained: %{y:.3f}", unselected_marker_opacity=1)
    figure.add_vline(kept, line={"color": BLUE, "width": 2})
    if found.wide:
        figure.update_xaxes(type="log", tickvals=_ticks(x[0]))
    else:
        figure.update_xaxes(type="linear")
    return figure.update_layout(hoverdistance=40, dragmode=False, legend_traceorder="reversed")


def _add_optimistic(figure: go.Figure, sizes: list[int], by_model: Floats, name: str, dash: str) -> None:
    line = {"color": GREY, "dash": dash}
    mean = by_model.mean(axis=0)
    figure.add_scatter(
        x=sizes, y=mean, name=f"{name} (optimistic)", mode="lines", line=line, hoverinfo="skip"
    )


def several_curves(table: pd.DataFrame) -> go.Figure:
    """A figure of the curves from `average_curves`."""
    title = METRICS[table["metric"].iloc[0]].title
    figure = canvas(
        "The curve over several datasets", "Features retained (%)", title[0].upper() + title[1:], wide=True
    )
    for number, (name, rows) in enumerate(table[table["model"] == "average"].groupby("dataset", sort=False)):
        line = {"color": GREY, "width": 4} if name == "average" else {"color": colour(number)}
        figure.add_scatter(
            x=rows["percent"], y=rows["score"], name=text(name), mode="lines+markers", line=line
        )
    return figure


def _ticks(most: int) -> list[int]:
    return [step * 10**power for power in range(7) for step in (1, 2, 5) if step * 10**power <= most]
