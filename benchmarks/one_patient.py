"""A test for one patient: ratios, firm genes, and the size of the next study.

    python benchmarks/one_patient.py travel    each cohort's patients, one at a time, from ten genes alone
    python benchmarks/one_patient.py firm      five genes planted in the nine tables, with shuffled labels
    python benchmarks/one_patient.py next      the width of the interval in a cohort of the advised size
    python benchmarks/one_patient.py cost      a validated run on 200 × 20,000, beside the default

`panels.py --methods ratios` gives the ratios' AUC within one cohort.
"""

import sys
import time
import tracemalloc
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pandas as pd
from cohorts import cohorts_of, pooled_scores
from panels import TABLES
from predictions import KINDS, STRENGTHS, show, study
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import fslib
from fslib.evaluation.analysis import analyse
from fslib.evaluation.new_samples.prediction import predict
from fslib.evaluation.scoring.assessment import needed
from fslib.execution.cores import steady_numerics
from fslib.outcomes.survival.follow_up import events
from fslib.reading.cohorts.pooling import pool_cohorts
from fslib.report.result import Result
from fslib.selection.recipe import make_recipe

SHARED_TABLES = "../shared/data/tables"
PLANTED = 5


def result_of(data: fslib.Dataset, method: str | None = None, **choices: object) -> Result:
    data = data.in_order()
    return Result(analyse(make_recipe(data, method, **choices), data), data)


def one_at_a_time(result: Result, new: fslib.Dataset) -> dict[str, float]:
    own = replace(new.select(result.model.columns_in(new)), outcome=None, classes=(), positive=None)
    table = pd.concat(
        predict(result.model, own.take(np.array([row]))).table for row in range(len(own.samples))
    )
    truth = np.array(new.classes)[new.y]
    scores = {name: f"score_{name}" for name in result.model.classes}
    if len(scores) == 2:
        scores = {result.model.classes[1]: "score"}
    return {
        "auc": float(
            np.mean([roc_auc_score(truth == name, table[column]) for name, column in scores.items()])
        ),
        "withheld": float(table["prediction"].isna().mean()),
        "balanced_accuracy": balanced_accuracy_score(truth, table["prediction"].fillna("withheld")),
    }


def travel() -> None:
    rows = []
    for name in ("tuberculosis", "breast_er", "aml_subtype"):
        cohorts = cohorts_of(name)
        for train, test in permutations(cohorts, 2):
            shared = tuple(set(train.data.features) & set(test.data.features))
            result = result_of(train.data, "ratios", only=shared, validate=False)
            rows.append({"trained on": "one cohort", "set": name, **one_at_a_time(result, test.data)})
        for scores in pooled_scores(pool_cohorts(cohorts), method="ratios"):
            rows.append({"trained on": "all others", "set": name, **scores})
    means = pd.DataFrame(rows).groupby(["trained on", "set"])[["auc", "balanced_accuracy", "withheld"]].mean()
    show(means.round(3).reset_index())
    show(means.drop("aml_subtype", level="set").groupby("trained on").mean().round(3).reset_index())


def firm() -> None:
    rows = []
    for name, seed in product(TABLES.split(","), range(100, 120)):
        data = fslib.read_dataset(f"{SHARED_TABLES}/{name}.csv.gz", prefiltered="no")
        rng = np.random.default_rng(seed)
        values = data.values if data.values.min() < 0 or data.values.max() < 100 else np.log2(data.values + 1)
        y = rng.permutation(data.y)
        planted = rng.choice(np.flatnonzero(values.std(axis=0) > 0), PLANTED, replace=False)
        values = values.copy()
        values[:, planted] += (
            np.outer(y, values[:, planted].std(axis=0)) * 4.5 * np.sqrt((1 / np.bincount(y)).sum())
        )
        panel = result_of(fslib.Dataset.from_arrays(values, y), validate=False).panel
        is_true = panel["feature"].isin([f"x{j}" for j in planted])
        rows.append(
            {
                "table": name,
                "true": (panel["firm"] & is_true).sum(),
                "false": (panel["firm"] & ~is_true).sum(),
            }
        )
    table = pd.DataFrame(rows)
    true, false = table["true"].sum(), table["false"].sum()
    print(
        f"Found {true / (PLANTED * len(table)):.1%} of the planted genes; {false / (true + false):.1%} of "
        "the firm were false."
    )


def next_study() -> None:
    rows = []
    for kind, seed in product(KINDS, range(12)):
        rng = np.random.default_rng(seed)
        result = result_of(study(rng, kind, 150, STRENGTHS["strong"]), repeats=1, shuffles=0)
        pool = study(rng, kind, 6000, STRENGTHS["strong"])
        for width in (0.2, 0.1):
            count = needed(result.assessment, width)
            if pool.classes:
                taken = np.concatenate(
                    [np.flatnonzero(pool.y == c)[:count] for c in range(len(pool.classes))]
                )
            else:
                taken = np.arange(
                    np.searchsorted(events(pool.y).cumsum(), count) + 1 if pool.follow_up else count
                )
            new = replace(pool.take(taken), samples=tuple(f"n{i}" for i in taken))
            found = predict(result.model, new).cohort.performance.metrics[pool.kind.metric]
            rows.append({"outcome": kind, "wanted": width, "advised": count, "got": found.high - found.low})
    grouped = pd.DataFrame(rows).groupby(["outcome", "wanted"])
    show(
        grouped.agg(
            advised=("advised", "median"), least=("got", "min"), median=("got", "median"), most=("got", "max")
        )
        .round(3)
        .reset_index()
    )


def cost() -> None:
    rng = np.random.default_rng(0)
    X = rng.normal(8, 1, (200, 20_000)) + rng.normal(0, 2, 20_000)
    X[::2, :20] += 1
    data = fslib.Dataset.from_arrays(X, np.arange(200) % 2)
    rows = []
    for method in ("auto", "ratios"):
        result_of(data.select(np.arange(500)), method, repeats=1)
        start = time.process_time()
        result_of(data, method)
        seconds = time.process_time() - start
        tracemalloc.start()
        result_of(data, method)
        rows.append(
            {"method": method, "seconds": seconds, "peak MB": tracemalloc.get_traced_memory()[1] / 1e6}
        )
        tracemalloc.stop()
    show(pd.DataFrame(rows).round(1))


if __name__ == "__main__":
    with steady_numerics():
        for part in sys.argv[1:]:
            {"travel": travel, "firm": firm, "next": next_study, "cost": cost}[part]()
