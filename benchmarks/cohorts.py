"""Panels of at most ten features in cohorts that they have not seen.

python benchmarks/cohorts.py [classes] [survival] [noise] [memory]

The survival part compares with scikit-survival's Cox lasso, which must be installed for it.
"""

import resource
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from fslib import Dataset, read_dataset
from fslib.api.cohorts import read_study
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.preparation import Preparation, suggest_preparation
from fslib.evaluation.analysis import Analysis, analyse
from fslib.evaluation.baselines import validate_baselines
from fslib.evaluation.cohorts.left_out import across_cohorts
from fslib.evaluation.new_samples.placing import Adaptation
from fslib.evaluation.new_samples.prediction import predict
from fslib.evaluation.scoring.performance import HeldOutPredictions, performance
from fslib.evaluation.signal import has_signal
from fslib.evaluation.validation import outer_folds, validate_fold
from fslib.execution.cores import steady_numerics
from fslib.outcomes.intervals import NESTED
from fslib.outcomes.records import FoldPredictions
from fslib.outcomes.survival.cox import RiskSets
from fslib.progress import SILENT
from fslib.reading.cohorts.features import holds_abundances
from fslib.reading.cohorts.pooling import OwnCohort, pool_cohorts
from fslib.report.files.exports import exports
from fslib.report.result import Result
from fslib.selection.recipe import Recipe, make_recipe
from fslib.spec import Spec

FOLDER = Path(__file__).parents[2] / "shared" / "data" / "cohorts"
CLASS_SETS = ("aml_subtype", "breast_er", "crc_microbiome", "tuberculosis")
SURVIVAL_SETS = ("dlbcl_os", "lung_os", "ovarian_os")
SIZE = 10
NOISE_STUDIES = 60
BY_AGREEMENT = {"ranker": "agreement", "keep": "50", "search": "stable"}


@cache
def cohorts_of(name: str) -> list[OwnCohort]:
    found = {path.name.split(".")[0]: read_dataset(path) for path in sorted((FOLDER / name).glob("*.gz"))}
    return [OwnCohort(cohort, data, suggest_preparation(data)) for cohort, data in found.items()]


def left_out_folds(recipe: Recipe, data: Dataset) -> list[FoldPredictions]:
    """As behind cohorts.csv, without the further fits that only give the stability."""
    return [validate_fold(recipe, data, outer, SILENT) for outer in outer_folds(recipe, data)]


def pooled_scores(data: Dataset, **choices: str) -> list[dict[str, float]]:
    folds = left_out_folds(make_recipe(data, max_features=SIZE, **choices), data)
    return [
        {name: found.value for name, found in one.metrics.items()} for one in across_cohorts(data, folds).each
    ]


def single_scores(cohorts: list[OwnCohort]) -> dict[str, list[dict[str, float]]]:
    """Each cohort trains a panel on the genes that the set shares, and Predict applies it to the rest."""
    shared = sorted(set.intersection(*(set(cohort.data.features) for cohort in cohorts)))
    panels = {}
    for cohort in cohorts:
        data = cohort.data.in_order()
        only = () if holds_abundances(data) else tuple(shared)
        recipe = make_recipe(data, max_features=SIZE, validate=False, only=only)
        panels[cohort.name] = analyse(recipe, data).selection.panel
    scores: dict[str, list[dict[str, float]]] = {"one cohort": [], "one cohort, --align none": []}
    for train, test in permutations(cohorts, 2):
        for found, align in zip(scores.values(), ("auto", "none"), strict=True):
            tested = predict(panels[train.name], test.data, Adaptation(align, is_test_set=True)).cohort
            found.append({name: estimate.value for name, estimate in tested.performance.metrics.items()})
    return scores


def classes() -> None:
    rows = []
    for name in CLASS_SETS:
        cohorts = cohorts_of(name)
        data = pool_cohorts(cohorts)
        scores = single_scores(cohorts)
        scores["all others"] = pooled_scores(data)
        scores["all others, top 50 by agreement"] = pooled_scores(data, **BY_AGREEMENT)
        scores["all others, --align cohort"] = scores["all others"]
        if not data.cohorts.aligned:
            print(f"{name} was judged to be on one scale.")
            scores["all others, --align cohort"] = pooled_scores(pool_cohorts(cohorts, "cohort"))
        rows += [{"training": way, "set": name, **one} for way, found in scores.items() for one in found]
    means = pd.DataFrame(rows).groupby(["training", "set"])[["auc", "balanced_accuracy"]].mean()
    print(means.unstack().round(3).to_string(), means.groupby("training").mean().round(3), sep="\n")


def cox_lasso(data: Dataset) -> list[float]:
    """On the same aligned cohorts, at the last point of the path with at most ten features."""
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.util import Surv

    scores = []
    for outer in outer_folds(make_recipe(data), data):
        train = data.take(outer.split.train)
        test = data.take(outer.split.test)
        encoder, X = Encoder.learn(train, Preparation())
        path = CoxnetSurvivalAnalysis(l1_ratio=1.0, alpha_min_ratio=0.3)
        path.fit(X, Surv.from_arrays(train.y[:, 1] > 0, train.y[:, 0]))
        too_many = np.append((path.coef_ != 0).sum(axis=0) > SIZE, True)
        risk = encoder.apply(test) @ path.coef_[:, too_many.argmax() - 1]
        scores.append(float(RiskSets(test.y).concordance(risk[None])[0]))
    return scores


def survival() -> None:
    rows = {}
    for name in SURVIVAL_SETS:
        data = pool_cohorts(cohorts_of(name))
        rows[name] = {
            "fslib": np.mean([one["c_index"] for one in pooled_scores(data)]),
            "top 50 by agreement": np.mean([one["c_index"] for one in pooled_scores(data, **BY_AGREEMENT)]),
            "Cox lasso": np.mean(cox_lasso(data)),
        }
    table = pd.DataFrame(rows)
    print(table.assign(mean=table.mean(axis=1)).round(3))


def noise_study(seed: int, task: str, count: int) -> list[OwnCohort]:
    """Cohorts that differ in size, in every gene's scale, and in their outcomes. No gene means anything."""
    rng = np.random.default_rng([seed, count])
    cohorts = []
    for number in range(count):
        samples = int(rng.integers(30, 80))
        X = rng.normal(size=(samples, 200)) + rng.normal(size=(samples, 3)) @ rng.normal(0, 0.4, (3, 200))
        X = X * rng.uniform(0.5, 2, 200) + rng.normal(0, 2, 200)
        level = rng.uniform(0.2, 0.8)
        outcomes = {
            "classification": np.arange(samples) < level * samples,
            "regression": rng.normal(4 * level, 1, samples),
            "survival": np.c_[rng.exponential(level, samples), rng.random(samples) < 0.7],
        }
        cohorts.append(
            OwnCohort(f"c{number}", Dataset.from_arrays(X, outcomes[task], task=task), Preparation())
        )
    return cohorts


def is_called_a_signal(data: Dataset) -> bool:
    recipe = make_recipe(data, max_features=SIZE)
    folds = left_out_folds(recipe, data)
    nested = HeldOutPredictions(
        data.samples, data.truth, tuple(folds), performance(data, data.model_classes, folds, NESTED)
    )
    return bool(has_signal(Analysis(recipe, None, nested=nested, cohorts=across_cohorts(data, folds)), data))


def noise() -> None:
    designs = [
        ("classification", 2, "auto"),
        ("classification", 3, "auto"),
        ("classification", 5, "auto"),
        ("classification", 3, "none"),
        ("regression", 3, "none"),
        ("survival", 3, "auto"),
    ]
    for number, (task, count, align) in enumerate(designs):
        seeds = range(number * NOISE_STUDIES, (number + 1) * NOISE_STUDIES)
        called = sum(
            is_called_a_signal(pool_cohorts(noise_study(seed, task, count), align)) for seed in seeds
        )
        print(
            f"{task}, {count} cohorts, --align {align}: a signal in {called} of {NOISE_STUDIES}", flush=True
        )


def large_cohort(folder: Path, number: int) -> list[Path]:
    """The file of a cohort of 200 samples and 20,000 genes, in rows, with its sample sheet."""
    rng = np.random.default_rng(number)
    samples = [f"c{number}s{i}" for i in range(200)]
    values = rng.normal(8, 1, (200, 20_000)) + rng.normal(0, 2, 20_000)
    values[::2, :10] += 0.5
    columns = {"gene": [f"gene{j}" for j in range(20_000)]} | dict(zip(samples, values.round(3), strict=True))
    csv.write_csv(pa.table(columns), folder / f"c{number}.csv")
    pd.DataFrame({"sample": samples, "class": ["case", "control"] * 100}).to_csv(
        folder / f"s{number}.csv", index=False
    )
    return [folder / f"c{number}.csv", folder / f"s{number}.csv"]


def memory() -> None:
    """One step of each kind, since folds only repeat them. It comes first, as the peak never falls."""

    def peak(step: str) -> None:
        used = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        print(
            f"After {step}: {used / 1e6:,.0f} MB, {used / (10 * 200 * 20_000 * 8):.2f} times the values",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as folder:
        tables, sheets = zip(*(large_cohort(Path(folder), number) for number in range(10)), strict=True)
        data = read_study(Spec(tables, labels=sheets))[0]
    peak("reading")
    recipe = make_recipe(data, max_features=SIZE)
    analysis = analyse(replace(recipe, validate=False), data)
    peak("the selection")
    outer = outer_folds(recipe, data)[0]
    fold = validate_fold(recipe, data, outer, SILENT)
    peak("a left-out cohort")
    validate_baselines(recipe, data, outer.split, fold, SILENT)
    peak("its baselines")
    for make in exports(Result(analysis, data)).values():
        make()
    peak("the exports")


PARTS: dict[str, Callable[[], None]] = {
    "memory": memory,
    "classes": classes,
    "survival": survival,
    "noise": noise,
}

if __name__ == "__main__":
    with steady_numerics():
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
