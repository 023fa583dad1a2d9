"""Curves and comparisons over several datasets, as in Ali et al. (2018)."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr

from fslib.errors import InputError
from fslib.evaluation.comparison import Comparison
from fslib.selection.curve import Curve

STEPS = 20  # from 100% to 5%


def average_curves(curves: Mapping[str, Curve]) -> pd.DataFrame:
    """Each dataset's curve and, as the dataset "average", their plain mean at each percentage."""
    if len({(curve.metric, curve.models) for curve in curves.values()}) > 1:
        raise InputError("Curves can be averaged only if all the outcomes are classes, or all are numbers.")
    table = pd.concat([curve.table().assign(dataset=name) for name, curve in curves.items()])
    common = table.groupby(["dataset", "model"], sort=False).head(STEPS)
    mean = common.groupby(["model", "percent", "metric"], sort=False, as_index=False).mean(numeric_only=True)
    return pd.concat([table, mean.assign(dataset="average", standard_error=np.nan)], ignore_index=True)


def across_datasets(comparisons: Mapping[str, Comparison]) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """One table and, for two datasets or more, each method's mean and the t-tests."""
    table = pd.concat(
        [_with_winner(found).assign(dataset=name) for name, found in comparisons.items()], ignore_index=True
    )
    table = table[["method", "dataset", *table.columns.drop(["method", "dataset"])]]
    if len(comparisons) < 2:
        return table, None
    if table["metric"].nunique() > 1:
        raise InputError("Methods can be averaged only if all the outcomes are classes, or all are numbers.")
    plain = [
        name for name in table.select_dtypes("number") if not name.endswith(("low", "high", "corrected"))
    ]
    mean = table.groupby(["method", "metric"], as_index=False)[plain].mean().sort_values("rank")
    return pd.concat([table, mean.assign(dataset="average")], ignore_index=True), t_tests(table)


def _with_winner(found: Comparison) -> pd.DataFrame:
    """The best method's row also gives the estimate that is corrected for picking it."""
    limits = {
        "corrected": found.winner.value,
        "corrected_low": found.winner.low,
        "corrected_high": found.winner.high,
    }
    return found.table.join(pd.DataFrame([limits]))


def t_tests(table: pd.DataFrame) -> pd.DataFrame:
    """Two-sided, and not corrected for their number.

    Paired: two methods over the datasets. One-sample: on one dataset, the other methods' scores against
    one method's.
    """
    rows = []
    for measure in [name for name in ("estimate", "accuracy", "f1") if name in table]:
        scores = table.pivot(index="dataset", columns="method", values=measure)
        for a, b in combinations(scores.columns, 2):
            rows.append(("paired", measure, "all", a, b, *_against_zero(scores[a] - scores[b])))
        if len(scores.columns) <= 2:
            continue
        for dataset, row in scores.iterrows():
            for a in row.index:
                rows.append(
                    ("one-sample", measure, dataset, a, "the others", *_against_zero(row[a] - row.drop(a)))
                )
    return pd.DataFrame(
        rows, columns=["test", "measure", "dataset", "method", "against", "difference", "t", "p"]
    )


def _against_zero(differences: pd.Series) -> tuple[float, float, float]:
    """The mean difference, t and p."""
    t = differences.mean() / differences.sem() if np.ptp(differences) >= 1e-12 else np.nan
    return differences.mean(), t, 2 * stdtr(len(differences) - 1, -abs(t))
