"""Survival outcomes: panels on 14 cohorts, the interval by simulation, and speed.

python benchmarks/survival.py panels
python benchmarks/survival.py coverage --cache FOLDER --draws 200
python benchmarks/survival.py scoring --peer PYTHON    (a Python that has scikit-survival)
python benchmarks/survival.py run
"""

import argparse
import tracemalloc
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from harness import dealt, duration, once, parser, peer, print_table, ratio, warm
from sklearn.model_selection import RepeatedStratifiedKFold

import fslib
from fslib.evaluation.analysis import analyse
from fslib.evaluation.scoring.performance import nogueira_stability, performance
from fslib.execution.cores import steady_numerics
from fslib.outcomes.intervals import NESTED
from fslib.outcomes.metrics import score_one
from fslib.outcomes.records import FoldPredictions
from fslib.selection.recipe import make_recipe
from fslib.serial import from_json, to_json

FEATURES = 200
BLOCK = 10  # features that are correlated with one another
FRESH = 3000  # patients on whom the truth is measured


def panels(options: argparse.Namespace) -> None:
    reference = pd.read_csv(options.shared / "reference" / "peer-survival.csv")
    scores = reference.pivot(index="dataset", columns="method", values="c_index")
    stability = reference.pivot(index="dataset", columns="method", values="stability")
    for name in scores.index:
        path = options.shared / "data" / "survival" / f"{name}.csv.gz"
        table = pd.read_csv(path, index_col="sample", low_memory=False)
        scores.loc[name, "auto"], stability.loc[name, "auto"] = held_out(table)
    scores.loc["Mean"] = scores.mean()
    stability.loc["Mean"] = stability.mean()
    cells = scores.map("{:.3f}".format) + stability.map(" / {:.2f}".format).replace(" / nan", "")
    shown = ["auto", "lasso", "least_angle", "all_ridge"]
    print_table(["Cohort", *shown], cells[shown].itertuples())


def held_out(table: pd.DataFrame) -> tuple[float, float]:
    """The mean C-index and the stability, on the reference's folds."""
    y = table[["time", "event"]].to_numpy(float)
    X = table.drop(columns=["time", "event"]).filter(regex="^[^_]").to_numpy(float)
    scores = []
    chosen = []
    for train, test in RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0).split(X, y[:, 1]):
        model = fslib.PanelSurvival(max_features=10).fit(X[train], y[train])
        scores.append(model.score(X[test], y[test]))
        chosen.append(model.get_support(indices=True))
    return float(np.mean(scores)), nogueira_stability(chosen, X.shape[1])


@dataclass(frozen=True)
class Setting:
    events: int
    censored: float  # the share of the patients
    genes: int = 0
    effect: float = 0.0  # each gene's log hazard ratio
    replicates: int = 1
    tied: bool = False  # times are rounded to a few values


SETTINGS = {
    "30 events, 20% censored, noise": Setting(30, 0.2),
    "30 events, 80% censored, noise": Setting(30, 0.8),
    "30 events, 50% censored, 3 genes": Setting(30, 0.5, 3, 0.8),
    "30 events, 50% censored, 2 replicates, noise": Setting(30, 0.5, replicates=2),
    "60 events, 70% censored, tied times, 10 genes": Setting(60, 0.7, 10, 0.4, tied=True),
    "100 events, 50% censored, noise": Setting(100, 0.5),
    "100 events, 50% censored, 3 genes": Setting(100, 0.5, 3, 0.54),
    "200 events, 20% censored, 10 genes": Setting(200, 0.2, 10, 0.2),
}


@dataclass(frozen=True)
class Draw:
    folds: tuple[FoldPredictions, ...]
    truth: float


def simulate(setting: Setting, patients: int, rng: np.random.Generator) -> fslib.Dataset:
    shared = rng.normal(size=(patients, FEATURES // BLOCK)).repeat(BLOCK, axis=1)
    X = 0.3**0.5 * shared + 0.7**0.5 * rng.normal(size=(patients, FEATURES))
    risk = setting.effect * X[:, ::BLOCK][:, : setting.genes].sum(axis=1)
    failure = rng.weibull(1.5, patients) * np.exp(-risk / 1.5)
    leaving = rng.uniform(size=patients)
    leaving *= np.quantile(failure / leaving, 1 - setting.censored)
    time = np.minimum(failure, leaving)
    if setting.tied:
        time = np.ceil(8 * time / time.max())
    patient = np.arange(patients).repeat(setting.replicates)
    y = np.c_[time, failure <= leaving][patient]
    if setting.replicates == 1:
        return fslib.Dataset.from_arrays(X, y, task="survival").in_order()
    X = 0.7**0.5 * X[patient] + 0.3**0.5 * rng.normal(size=(len(patient), FEATURES))
    return fslib.Dataset.from_arrays(X, y, groups=patient, task="survival").in_order()


def judge(name: str, number: int, cache: Path) -> dict[str, object]:
    setting = SETTINGS[name]
    rng = np.random.default_rng([zlib.crc32(name.encode()), number])
    data = simulate(setting, round(setting.events / (1 - setting.censored)), rng)
    file = cache / f"{zlib.crc32(name.encode())}-{number}.json"
    if not file.exists():
        analysis = analyse(make_recipe(data, max_features=10, shuffles=0, seed=number), data)
        fresh = simulate(setting, FRESH // setting.replicates, rng)
        truth = score_one("c_index", fresh.y, analysis.selection.panel.predict(fresh))
        file.write_bytes(to_json(Draw(analysis.nested.folds, truth)))
    draw = from_json(file.read_bytes(), Draw)
    found = performance(data, (), draw.folds, NESTED).metrics["c_index"]
    return {
        "setting": name,
        "truth": draw.truth,
        "estimate": found.value,
        "width": found.high - found.low,
        "covered": found.low <= draw.truth <= found.high,
        "signal": found.low > 0.5,
    }


def coverage(options: argparse.Namespace) -> None:
    options.cache.mkdir(parents=True, exist_ok=True)
    rows = [judge(name, number, options.cache) for number in range(options.draws) for name in SETTINGS]
    table = pd.DataFrame(rows).groupby("setting", sort=False).mean().round(3)
    print_table(["Setting", *table.columns], table.itertuples())


PEER_SETUP = """
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv
outcome = Surv.from_arrays(y[:, 1] > 0, y[:, 0])
def fold_score(subset, test):
    train = X[~test][:, subset]
    limits = train.mean(0) - 2.5 * train.std(0), train.mean(0) + 2.5 * train.std(0)
    Z = X[:, subset].clip(*limits)
    Z = (Z - Z[~test].mean(0)) / Z[~test].std(0)
    model = CoxPHSurvivalAnalysis(alpha=50, ties="efron").fit(Z[~test], outcome[~test])
    return model.score(Z[test], outcome[test])
"""
PEER_CALL = "[np.mean([fold_score(s, folds == k) for k in range(5)]) for s in subsets]"


def scoring(options: argparse.Namespace) -> None:
    def rows() -> Iterator[list[object]]:
        for name in ("breast_gse4335", "dlbcl_chop", "ovarian_tcga_mirna"):
            data = fslib.read_dataset(options.shared / "data" / "survival" / f"{name}.csv.gz")
            X = data.values[:, :300]
            subsets = np.random.default_rng(0).random((200, 300)).argsort()[:, :5]
            folds = dealt(data.y[:, 1])
            ours, scores = warm(fslib.score_subsets, X, data.y, subsets.tolist(), "cox", folds)
            theirs, expected = peer(
                options.peer, PEER_SETUP, PEER_CALL, X=X, y=data.y, subsets=subsets, folds=folds
            )
            yield [name, *ratio(ours, theirs), f"{np.abs(scores - expected).max():.1e}"]

    print_table(["200 subsets of 5", "fslib", "scikit-survival", "Ratio", "Largest difference"], rows())


def run(options: argparse.Namespace) -> None:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 20_000))
    failure = rng.exponential(size=200) * np.exp(-0.5 * X[:, :5].sum(axis=1))
    leaving = rng.exponential(size=200)
    outcomes = {
        "classification": failure < np.median(failure),
        "survival": np.c_[np.minimum(failure, leaving), failure < leaving],
    }
    rows = []
    for task, y in outcomes.items():
        small = fslib.Dataset.from_arrays(X[:, :50], y, task=task).in_order()
        analyse(make_recipe(small, max_features=10), small)  # loads the compiled code
        data = fslib.Dataset.from_arrays(X, y, task=task).in_order()
        tracemalloc.start()
        seconds = once(analyse, make_recipe(data, max_features=10), data)[0]
        rows.append([task, duration(seconds), f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"])
        tracemalloc.stop()
    print_table(["200 × 20,000", "CPU time", "Peak of allocations"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (panels, coverage, scoring, run)}
    arguments = parser(__doc__)
    arguments.add_argument("part", choices=parts)
    arguments.add_argument("--cache", type=Path, help="a folder for the simulated draws")
    arguments.add_argument("--draws", type=int, default=200, help="for each setting")
    arguments.add_argument("--peer", help="a Python that has scikit-survival")
    options = arguments.parse_args()
    with steady_numerics():
        parts[options.part](options)


if __name__ == "__main__":
    main()
