"""Whether predictions mean what they say, by simulation.

    python benchmarks/predictions.py slopes --draws 40 --seed 5000
    python benchmarks/predictions.py risks --draws 100 --seed 5000
    python benchmarks/predictions.py mixes --draws 20 --seed 5000

slopes: the calibration slope in 2,000 new samples, with a free intercept for each class. Its median and
    quartiles over the draws.
risks: the mean distance of a stated risk from the true one, with 90 patients and at most 3 of 30 features.
mixes: the share of wrong calls in 200 samples on another scale, with their prevalence given or not.
"""

import argparse
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from harness import print_table
from scipy.special import softmax

from fslib import Dataset
from fslib.evaluation.analysis import analyse
from fslib.evaluation.new_samples.placing import Adaptation
from fslib.evaluation.new_samples.prediction import predict
from fslib.evaluation.scoring.performance import tested_on
from fslib.execution.cores import steady_numerics
from fslib.outcomes.recalibration import fit_line
from fslib.outcomes.survival.cox import RiskSets, baseline_survival
from fslib.selection.panels.panel import Panel
from fslib.selection.recipe import make_recipe

FRESH = 2000
FEATURES = 300
KINDS = ("two classes", "four classes", "number", "survival")
STRENGTHS = {"weak": 1.0, "strong": 2.5}  # the true score's standard deviation, as log odds


def measurements(rng: np.random.Generator, samples: int, features: int = FEATURES) -> np.ndarray:
    """In blocks of ten that correlate at 0.3."""
    shared = rng.normal(size=(samples, features // 10)).repeat(10, axis=1)
    return 0.3**0.5 * shared + 0.7**0.5 * rng.normal(size=(samples, features))


def survival(rng: np.random.Generator, risk: np.ndarray) -> np.ndarray:
    event, lost = rng.exponential(30 * np.exp(-risk)), rng.uniform(10, 80, len(risk))
    return np.rec.fromarrays([event <= lost, np.minimum(event, lost)], names=["event", "time"])


def study(rng: np.random.Generator, kind: str, samples: int, strength: float) -> Dataset:
    """Each score is the sum of four features."""
    X = measurements(rng, samples)
    scores = strength * X[:, :160:10].reshape(samples, 4, 4).sum(axis=2) / 2
    if kind == "survival":
        return Dataset.from_arrays(X, survival(rng, 0.6 * scores[:, 0]), task="survival")
    if kind == "number":
        return Dataset.from_arrays(X, scores[:, 0] + 1.8 * rng.normal(size=samples), task="regression")
    chances = softmax(scores if kind == "four classes" else scores[:, :1] * [0, 1], axis=1)
    return Dataset.from_arrays(X, (rng.random((samples, 1)) > chances.cumsum(axis=1)).sum(axis=1).astype(str))


def panel_of(data: Dataset, **options: float) -> Panel:
    data = data.in_order()
    return analyse(make_recipe(data, validate=False, **options), data).selection.panel


def slope(panel: Panel, new: Dataset) -> float:
    tested = tested_on(panel, new, np.arange(FRESH), panel.classes, "")
    scores = new.kind.linear_scores(tested.predictions)[:, :, None]
    return float(fit_line(new.kind, new.coded(panel.classes), scores - scores.mean(axis=0), 100).slopes[0])


def show(table: pd.DataFrame) -> None:
    print_table(list(table), table.to_numpy())


def slopes(rngs: list[np.random.Generator]) -> None:
    rows = []
    for kind, name, samples in product(KINDS, STRENGTHS, (60, 120, 300)):
        new = study(rngs[0], kind, FRESH, STRENGTHS[name])
        found = [slope(panel_of(study(rng, kind, samples, STRENGTHS[name])), new) for rng in rngs]
        low, median, high = np.nanquantile(found, [0.25, 0.5, 0.75])
        rows.append(
            {"outcome": kind, "signal": name, "samples": samples, "median": median, "from": low, "to": high}
        )
    show(pd.DataFrame(rows).round(2))


def risks(rngs: list[np.random.Generator]) -> None:
    rows = []
    for effect in (0.0, 1.6):
        errors = []
        for rng in rngs:
            X, new = measurements(rng, 90, 30), measurements(rng, FRESH, 30)
            data = Dataset.from_arrays(X, survival(rng, effect * X[:, 0]), task="survival")
            panel = panel_of(data, max_features=3, horizon=24)
            stated = panel.answers(replace(data, values=new, samples=("",) * FRESH), ()).predictions[:, 1]
            own = panel.columns_in(data)
            weights = RiskSets(data.y).fit(X[:, own])
            plain = baseline_survival(data.y, X[:, own] @ weights).at(24) ** np.exp(new[:, own] @ weights)
            truth = np.exp(-24 / 30 * np.exp(effect * new[:, 0]))
            errors.append(np.abs([stated - truth, plain - truth]).mean(axis=1))
        ours, cox = np.mean(errors, axis=0)
        rows.append({"log hazard ratio": effect, "fslib": ours, "plain Cox on the same features": cox})
    show(pd.DataFrame(rows).round(3))


def mixes(rngs: list[np.random.Generator]) -> None:
    def cohort(rng: np.random.Generator, samples: int, prevalence: float, gap: float) -> Dataset:
        case = np.arange(samples) < round(prevalence * samples)
        X = measurements(rng, samples)
        X[:, :50:10] += gap * case[:, None]
        return Dataset.from_arrays(X, np.where(case, "case", "control"), positive="case")

    rows = []
    for gap, rng in product((0.8, 1.5), rngs):
        panel = panel_of(cohort(rng, 100, rng.choice([0.3, 0.5]), gap))
        for prevalence in (0.02, 0.05, 0.25, 0.5, 0.75, 0.95):
            new = cohort(rng, 200, prevalence, gap)
            moved = replace(new, values=new.values * rng.uniform(1, 3, FEATURES) + rng.normal(5, 2, FEATURES))
            ways = {"same scale": (new, Adaptation()), "told": (moved, Adaptation(prevalence=prevalence))}
            ways["taken as training's mix"] = (moved, Adaptation("cohort"))
            truth = np.array(new.classes)[new.y]
            wrong = {
                name: (predict(panel, *way).table["prediction"] != truth).mean() for name, way in ways.items()
            }
            rows.append({"gap": gap, "prevalence": prevalence, **wrong})
    show(pd.DataFrame(rows).groupby(["gap", "prevalence"], as_index=False).mean().round(3))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["slopes", "risks", "mixes"])
    parser.add_argument("--draws", type=int, default=40)
    parser.add_argument("--seed", type=int, default=5000)
    arguments = parser.parse_args()
    with steady_numerics():
        globals()[arguments.what](
            [np.random.default_rng(arguments.seed + draw) for draw in range(arguments.draws)]
        )
