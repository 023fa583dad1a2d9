"""The panels that a search found, as a table and as plots for the screen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fslib.catalogue import METRICS, MODELS
from fslib.catalogue.tradeoff import CRITERIA
from fslib.dataset.dataset import Dataset
from fslib.errors import counted
from fslib.report.plots import BLUE, GREY, ORANGE, PERCENTAGES, Axis, Plot, Series, bars, colour
from fslib.report.result import Result, candidates_table
from fslib.report.sentences.names import criterion_title, mode_title
from fslib.report.sentences.prose import capitalised
from fslib.report.tables import with_first
from fslib.search.problem import Candidate

CHOSEN = "✔ Chosen"
BEST_TRADE_OFF = "★ Best trade-off"
COSTS = {"cost": "Cost", "deflate_bytes": "Bytes, compressed"}


def cost_column(table: pd.DataFrame) -> str:
    """What a panel's score is traded against: its price, else its bytes, else its size."""
    return next((name for name in COSTS if name in table), "size")


def best_trade_offs(table: pd.DataFrame, data: Dataset, metric: str) -> pd.Index:
    """The rows that beat a guess and that nothing as cheap equals, cheapest first."""
    sign = METRICS[metric].sign
    guess = data.kind.chance_level(metric, data.truth)
    score = sign * table["score"]
    score = score.iloc[np.lexsort((-score, table[cost_column(table)]))]
    floor = -np.inf if guess is None else sign * guess
    best_so_far = score.cummax().shift(fill_value=floor).clip(lower=floor)
    return score.index[score > best_so_far]


def readable_candidates(candidates: Sequence[Candidate], data: Dataset, metric: str) -> pd.DataFrame:
    """A row for each distinct panel and model. The index is the position in `candidates`.

    The search's choice comes first, then the best trade-offs from the cheapest, then the rest.
    """
    table = candidates_table(candidates, data)
    cost = cost_column(table)
    table = table.drop_duplicates(["model", "features"])
    front = best_trade_offs(table, data, metric)
    table = table.loc[list(dict.fromkeys([0, *front, *table.index]))]

    table["note"] = ""
    table.loc[front, "note"] = BEST_TRADE_OFF
    table.loc[0, "note"] = CHOSEN
    table["panel"] = [", ".join(data.labels[j] for j in candidates[row].features) for row in table.index]
    table["model"] = [MODELS[name].title for name in table["model"]]
    if "criterion" in table:
        table["criterion"] = table["criterion"].map(criterion_title)
    if "search" in table:
        table["search"] = table["search"].map(mode_title)

    table = table.drop(columns=["features", "evaluations"], errors="ignore")
    table = table.rename(columns={"score": "search_score", "search": "mode"})
    first = ["note", "size", cost, "search_score", f"test_{metric}", "model", "criterion", "panel"]
    return with_first(table, first)


def candidates_plot(result: Result) -> Plot:
    """Performance against cost if that was measured, and otherwise against size. A point carries its row."""
    table = result.candidates
    cost = cost_column(table)
    if cost in COSTS:
        against, kind, across = "cost", "criterion", Axis(COSTS[cost])
    else:
        largest = table["size"].max()
        ticks = {size: str(size) for size in range(largest + 1)} if largest <= 20 else None
        against, kind, across = (
            "size",
            "model",
            Axis(f"{capitalised(result.noun)}s in the panel", None, ticks),
        )
    series = []
    for number, (name, rows) in enumerate(table.sort_values(cost).groupby(kind)):
        title = (CRITERIA if cost in COSTS else MODELS)[name].title
        hover = [counted(size, result.noun) for size in rows["size"]]
        keys = rows.index.tolist()
        series.append(
            Series(title, rows[cost], rows["score"], "dots", colour(number), hover=hover, keys=keys)
        )
    front = table.loc[best_trade_offs(table, result.data, result.recipe.metric)]
    series += [
        Series("Best trade-offs", front[cost], front["score"], "steps", GREY),
        Series("Chosen", table[cost][:1], table["score"][:1], "rings", ORANGE, size=18),
    ]
    metric = METRICS[result.recipe.metric]
    is_perfect = metric.ideal == 1 and table["score"].min() == 1
    up = Axis(f"Search score ({metric.title})", (0.5, 1.05) if is_perfect else None)
    return Plot(f"Performance against {against}", across, up, series, is_wide=True)


def appearances_plot(result: Result) -> Plot:
    found = result.analysis.selection.candidates
    counts = pd.Series([result.data.labels[j] for one in found for j in one.features]).value_counts()
    rows = [(name, count / len(found), BLUE) for name, count in counts.head(20).items()]
    across = Axis("Share of the panels", (0, 1.03), PERCENTAGES)
    return bars("How often each appears in the search's panels", rows, across, capitalised(result.noun))
