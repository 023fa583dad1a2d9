"""Tables of features and of performance, and spreadsheets that keep text as text."""

import io
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fslib.catalogue import METRICS
from fslib.catalogue.metrics import MEANING_FOR_SEVERAL_CLASSES
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import layer_of
from fslib.evaluation.scoring.performance import Performance
from fslib.evaluation.wording import calls_behind
from fslib.genes.finding import look_up
from fslib.rank.ranking import Ranking
from fslib.report.sentences.text import printable

_FORMULA = re.compile(r"\s*[=+\-@](?!\d*\.?\d*\Z)")


def named(data: Dataset, table: pd.DataFrame) -> pd.DataFrame:
    """A table with a row for each feature, after the features' names and annotation."""
    genes = data.genes
    about = {"symbol": genes.symbols, "description": genes.descriptions}
    about = {"layer": tuple(map(layer_of, data.features if data.layers else ()))} | about
    names = {"feature": data.own_names} | {name: cells for name, cells in about.items() if any(cells)}
    return pd.concat([pd.DataFrame(names), table], axis=1)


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


def inert(cell: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def to_csv(table: pd.DataFrame) -> bytes:
    return _with_text(table, inert).to_csv(index=False, lineterminator="\n").encode()


def to_xlsx(sheets: Mapping[str, pd.DataFrame], finish: Callable[[Any], None]) -> bytes:
    """Every text cell is typed as text, so that neither SEPT2 nor =1+1 is interpreted.

    `finish` is then given the openpyxl workbook.
    """
    with pd.ExcelWriter(buffer := io.BytesIO(), engine="openpyxl") as book:
        for name, table in sheets.items():
            _with_text(table, printable).to_excel(book, sheet_name=name, index=False, freeze_panes=(1, 0))
            for column in book.sheets[name].columns:
                book.sheets[name].column_dimensions[column[0].column_letter].width = 20
                for cell in [cell for cell in column if isinstance(cell.value, str)]:
                    cell.data_type, cell.number_format = "s", "@"
        finish(book.book)
    return buffer.getvalue()


def _with_text(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    def changed(cell: object) -> object:
        return change(cell) if isinstance(cell, str) else cell

    table = table.rename(columns=changed)
    for j in [j for j, dtype in enumerate(table.dtypes) if not pd.api.types.is_numeric_dtype(dtype)]:
        table.isetitem(j, table.iloc[:, j].map(changed))
    return table
