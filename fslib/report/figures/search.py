"""All that a search found, and runs side by side."""

import pandas as pd
import plotly.graph_objects as go

from fslib.catalogue import METRICS, MODELS
from fslib.catalogue.tradeoff import CRITERIA
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted
from fslib.report.candidates import best_trade_offs, cost_column
from fslib.report.figures.style import GREY, ORANGE, bars, canvas, colour, grid
from fslib.report.result import Result
from fslib.report.sentences.names import capitalised

_RING = {"symbol": "circle-open", "size": 18, "color": ORANGE, "line_width": 3}


def candidates(result: Result) -> go.Figure:
    """Performance against cost if that was measured, and otherwise against size. A point carries its row."""
    table = result.candidates
    metric = METRICS[result.analysis.recipe.metric]
    word = noun(result.data)
    cost = cost_column(table)
    axes = {
        "cost": "Cost",
        "deflate_bytes": "Bytes, compressed",
        "size": f"{capitalised(word)}s in the panel",
    }
    if cost == "size":
        against = "size"
        series = "model"
        titles = {name: entry.title for name, entry in MODELS.items()}
    else:
        against = "cost"
        series = "criterion"
        titles = {name: entry.title for name, entry in CRITERIA.items()}
    figure = canvas(f"Performance against {against}", axes[cost], f"Search score ({metric.title})", wide=True)
    front = table.loc[best_trade_offs(table, result.data, result.analysis.recipe.metric)]

    for number, (name, rows) in enumerate(table.sort_values(cost).groupby(series, sort=True)):
        figure.add_scatter(
            x=rows[cost],
            y=rows["score"],
            customdata=rows.index.tolist(),
            name=titles[name],
            marker={"color": colour(number), "size": 8},
            mode="markers",
            text=[counted(size, word) for size in rows["size"]],
        )
    figure.add_scatter(
        x=front[cost],
        y=front["score"],
        name="Best trade-offs",
        mode="lines",
        line={"color": GREY, "shape": "hv"},
        hoverinfo="skip",
    )
    chosen = table.head(1)
    figure.add_scatter(
        x=chosen[cost], y=chosen["score"], name="Chosen", mode="markers", marker=_RING, hoverinfo="skip"
    )
    if metric.ideal == 1 and table["score"].min() == 1:
        figure.update_yaxes(range=[0.5, 1.05])
    if cost == "size" and table["size"].max() <= 20:
        figure.update_xaxes(dtick=1)
    return figure.update_layout(dragmode=False)


def appearances(result: Result) -> go.Figure:
    shares = result.appearances.head(20)
    figure = bars(
        "How often each appears in the search's panels",
        "Share of the panels",
        capitalised(noun(result.data)),
        shares.index,
        shares,
    )
    return figure.update_xaxes(range=[0, 1], tickformat=".0%")


def overlap(table: pd.DataFrame) -> go.Figure:
    figure = canvas("Features that the panels share", "Run", "Run")
    return grid(figure, table.to_numpy(), table.columns, table.index, digits=0)
