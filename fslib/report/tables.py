"""Tables of features and of performance, and CSV files that keep text as text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from fslib.catalogue import METRICS
from fslib.catalogue.metrics import MEANING_FOR_SEVERAL_CLASSES
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import layer_of
from fslib.evaluation.scoring.performance import Performance
from fslib.evaluation.wording import calls_behind
from fslib.genes.finding import look_up
from fslib.outcomes.records import Estimate
from fslib.rank.ranking import Ranking

_FORMULA = re.compile(r"\s*[=+\-@](?!\d*\.?\d*\Z)")


def named(data: Dataset, table: pd.DataFrame) -> pd.DataFrame:
    """A table with a row for each feature, after the features' names and annotation."""
    genes = data.genes
    about = {"symbol": genes.symbols, "description": genes.descriptions}
    about = {"layer": tuple(map(layer_of, data.features if data.layers else ()))} | about
    names = {"feature": data.own_names} | {name: cells for name, cells in about.items() if any(cells)}
    return pd.concat([pd.DataFrame(names), table], axis=1)


def with_first(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The table with those of these columns that it has at its front."""
    return table[list(dict.fromkeys([*(name for name in names if name in table), *table]))]


def estimates_table(heading: str, estimates: Mapping[Any, Estimate]) -> pd.DataFrame:
    rows = [(name, one.value, one.low, one.high) for name, one in estimates.items()]
    return pd.DataFrame(rows, columns=[heading, "value", "low", "high"])


def ranking_table(data: Dataset, ranking: Ranking) -> pd.DataFrame:
    """The ranking as a table, best first. The index is each feature's position in the data."""
    table = named(data, pd.DataFrame(index=range(len(data.features)))).iloc[ranking.order]
    table.insert(0, "rank", np.arange(len(table)) + 1)
    for place, (name, scores) in enumerate({"score": ranking.score, **ranking.measures}.items(), 2):
        table.insert(place, name, scores[ranking.order])
    return table


def matching(table: pd.DataFrame, query: str, data: Dataset) -> pd.DataFrame:
    """The rows that this text can mean, the likeliest first.

    The table's index is each feature's position in `data`.
    """
    if not (query := query.strip()):
        return table
    groups = [table.index[table.index.isin(group)] for group in look_up(query, data.genes)]
    return table.loc[list(dict.fromkeys(np.concatenate(groups)))]


def corner(data: Dataset, rows: int = 6, columns: int = 10) -> pd.DataFrame:
    """The first samples and features, as the analysis sees them."""
    values = data.select(np.arange(min(columns, len(data.features)))).values
    table = pd.DataFrame(values[:rows], pd.Index(data.samples[:rows], name="sample"), data.labels[:columns])
    for j in [j for j in data.categories if j < columns]:
        table.isetitem(j, table.iloc[:, j].map(dict(enumerate(data.categories[j]))))
    return table


def meaning_of(metric: str, performance: Performance) -> str:
    meanings = MEANING_FOR_SEVERAL_CLASSES if len(performance.classes) > 2 else {}
    return meanings.get(metric, METRICS[metric].description)


def metrics_table(performance: Performance) -> pd.DataFrame:
    """The table of ``performance.csv``."""
    rows = [
        (METRICS[name].title, estimate.value, estimate.low, estimate.high, calls_behind(performance, name))
        for name, estimate in performance.metrics.items()
    ]
    return pd.DataFrame(rows, columns=["metric", "value", "95% from", "to", "calls"])


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def to_csv(table: pd.DataFrame) -> bytes:
    table = table.rename(columns=inert)
    for j, dtype in enumerate(table.dtypes):
        column = table.iloc[:, j]
        if dtype == np.float64:
            # msgspec gives the same digits as Python does, several times as fast.
            digits = np.array(msgspec.json.encode(column.tolist())[1:-1].decode().split(","), object)
            table.isetitem(j, pd.Series(np.where(np.isfinite(column), digits, column), table.index, object))
        elif not pd.api.types.is_numeric_dtype(dtype):
            table.isetitem(j, column.map(inert))
    return table.to_csv(index=False, lineterminator="\n").encode()
