"""Coverage and power of the interval for what the features add to the covariates, by simulation.

    python benchmarks/added_value.py --cache FOLDER --draws 50

The truth is the final panel's score less that of the covariates alone, both fitted on the whole study and
tested on 4,000 new samples. The interval's factors were chosen on other settings, with independent features
and a simpler selection. To save time each panel has at most five features, and no shuffles are run.
"""

import argparse
import json
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table

from fslib import Dataset
from fslib.evaluation.scoring.paired import paired_gain
from fslib.evaluation.validation import outer_folds, validate_fold
from fslib.execution.cores import steady_numerics
from fslib.progress import SILENT
from fslib.selection.fit import fit
from fslib.selection.panels.training import train_panel
from fslib.selection.recipe import make_recipe

FEATURES = 150
MODULE = 10
FRESH = 4000


@dataclass(frozen=True)
class Setting:
    task: str
    samples: int
    covariate: float  # the effect of age, in standard deviations
    features: float  # that of the planted features together
    planted: int = 3


SETTINGS = {
    "200, two classes, a gain of about 0.15": Setting("classification", 200, 0.8, 1.45),
    "200, a number, a gain of about 0.15": Setting("regression", 200, 0.7, 0.55, 2),
    "200, survival, a gain of about 0.15": Setting("survival", 200, 0.5, 1.0),
    "100, two classes, no gain": Setting("classification", 100, 1.0, 0.0),
    "60, two classes, a weak signal": Setting("classification", 60, 0.8, 1.4, 4),
    "60, a number, a weak signal": Setting("regression", 60, 0.7, 0.6),
}


def draw(setting: Setting, samples: int, rng: np.random.Generator) -> Dataset:
    modules = rng.normal(size=(samples, FEATURES // MODULE)).repeat(MODULE, axis=1)
    X = 0.5 * modules + np.sqrt(0.75) * rng.normal(size=(samples, FEATURES))
    age = rng.normal(size=samples)
    planted = X[:, : MODULE * setting.planted : MODULE].sum(axis=1) / np.sqrt(setting.planted)
    risk = setting.covariate * age + setting.features * planted
    death = rng.exponential(np.exp(-risk))
    end = rng.uniform(0.5, 3, samples)
    outcomes = {
        "classification": (risk + rng.logistic(size=samples) > 0).astype(int),
        "regression": risk + rng.normal(size=samples),
        "survival": np.column_stack([np.minimum(death, end), death <= end]),
    }
    data = Dataset.from_arrays(X, outcomes[setting.task], task=setting.task)
    return replace(data, covariates=pd.DataFrame({"age": age, "sex": rng.integers(0, 2, samples) * 1.0}))


def one_draw(name: str, number: int) -> list[float]:
    """The true gain, and the limits of its interval."""
    setting = SETTINGS[name]
    rng = np.random.default_rng([zlib.crc32(name.encode()), number])
    data = draw(setting, setting.samples, rng)
    recipe = make_recipe(data, max_features=5, seed=number)
    folds = [validate_fold(recipe, data, outer, SILENT) for outer in outer_folds(recipe, data)]
    gain = paired_gain(data, folds, [replace(fold, predictions=fold.covariates_only) for fold in folds])

    selection = fit(recipe, data)
    alone = train_panel(recipe, data, [replace(selection.candidates[0], features=(), rechosen=((),) * 5)])
    fresh = draw(setting, FRESH, rng)
    predictions = np.array([panel.predict(fresh) for panel in (selection.panel, alone)])
    scores = data.kind.fold_scores(recipe.metric, fresh.y, np.arange(FRESH), predictions)
    return [float(scores[0] - scores[1]), gain.low, gain.high]


def rows(draws: int, cache: Path) -> Iterator[list[object]]:
    for name in SETTINGS:
        path = cache / f"{zlib.crc32(name.encode())}.json"
        done = json.loads(path.read_text()) if path.exists() else []
        while len(done) < draws:
            done.append(one_draw(name, len(done)))
            path.write_text(json.dumps(done))
        truth, low, high = np.array(done).T
        covered = np.mean((low <= truth) & (truth <= high))
        width = np.mean(high - low)
        yield [
            name,
            len(done),
            f"{truth.mean():.2f}",
            f"{covered:.0%}",
            f"{width:.2f}",
            f"{np.mean(low > 0):.0%}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "fslib-added-value")
    parser.add_argument("--draws", type=int, default=50)
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    header = ["Samples and outcome", "Draws", "True gain", "Covered", "Width", "Called a gain"]
    with steady_numerics():
        print_table(header, rows(options.draws, options.cache))


if __name__ == "__main__":
    main()
