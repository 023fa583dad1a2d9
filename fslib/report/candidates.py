"""The panels that a search found, as a table for the screen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fslib.catalogue import METRICS, MODELS
from fslib.dataset.dataset import Dataset
from fslib.report.result import candidates_table
from fslib.report.sentences.names import criterion_title, mode_title
from fslib.search.problem import Candidate

CHOSEN = "✔ Chosen"
BEST_TRADE_OFF = "★ Best trade-off"
COSTS = ("cost", "deflate_bytes")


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
    wanted_first = ["note", "size", cost, "search_score", f"test_{metric}", "model", "criterion", "panel"]
    first = [name for name in dict.fromkeys(wanted_first) if name in table]
    return table[[*first, *table.columns.drop(first)]]
