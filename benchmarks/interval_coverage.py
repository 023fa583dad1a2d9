"""How often the 95% interval of `auto` covers the final panel's true performance, by simulation.

    python benchmarks/interval_coverage.py --cache FOLDER --draws 100
    python benchmarks/interval_coverage.py --cache FOLDER --settings awkward --first 50 --draws 250
    python benchmarks/interval_coverage.py --cache FOLDER --first 50 --metrics balanced_accuracy,rmse

The cache holds each draw's held-out predictions, so intervals can be changed and judged without redrawing.
Empty it after changing the selection. Draws are made a round at a time, so a run can be stopped and resumed.
The factors for batches and series were chosen on the first 50 draws, so report only on later ones.
"""

import argparse
import zlib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from simulated_studies import Patients, Series, Sites

from fslib import Dataset
from fslib.catalogue import METRICS
from fslib.evaluation.scoring.performance import performance, tested_on
from fslib.evaluation.validation import outer_folds, validate_fold
from fslib.outcomes.intervals import EXTERNAL, NESTED
from fslib.outcomes.records import FoldPredictions
from fslib.progress import SILENT
from fslib.selection.curve import chance_level
from fslib.selection.fit import fit
from fslib.selection.recipe import Recipe, make_recipe
from fslib.serial import from_json, to_json

PLAIN = {
    "20+20 noise": Patients((20, 20)),
    "20+20 sparse": Patients((20, 20), 2, 1.1),
    "20+20 diffuse": Patients((20, 20), 10, 0.8),
    "20+20 strong": Patients((20, 20), 10, 1.3),
    "50+50 noise": Patients((50, 50)),
    "50+50 diffuse": Patients((50, 50), 10, 0.5),
    "100+100 sparse": Patients((100, 100), 2, 0.5),
    "40+10 noise": Patients((40, 10)),
    "40+10 diffuse": Patients((40, 10), 10, 0.9),
    "180+20 diffuse": Patients((180, 20), 10, 0.6),
    "(10+10)x3 noise": Patients((10, 10), replicates=3),
    "(10+10)x3 diffuse": Patients((10, 10), 10, 1.0, 3),
    "15+15+15 noise": Patients((15, 15, 15)),
    "15+15+15 diffuse": Patients((15, 15, 15), 12, 1.2),
    "40+20+20+10 diffuse": Patients((40, 20, 20, 10), 12, 1.0),
    "numeric 40 noise": Patients((40,)),
    "numeric 40 sparse": Patients((40,), 2, 0.7),
    "numeric 40 strong": Patients((40,), 10, 0.8),
    "numeric 20x3 diffuse": Patients((20,), 10, 0.6, 3),
    "numeric 200 diffuse": Patients((200,), 10, 0.25),
}
AWKWARD = {
    "sites 100+100+4 noise": Sites((100, 100, 4)),
    "sites 100+100+4 strong": Sites((100, 100, 4), genes=1, effect=2),
    "sites 60+40+20+10+6 disagree": Sites((60, 40, 20, 10, 6), genes=2, effect=1, disagreement=0.5),
    "sites 3 classes noise": Sites((60, 60, 6), classes=3),
    "sites numeric noise": Sites((100, 100, 4), classes=1),
    "sites numeric strong": Sites((100, 100, 4), classes=1, genes=1, effect=1.5),
    "drift noise": Series(120, 0.9, run=20),
    "drift strong": Series(120, 0.9, run=20, effect=4),
    "drift long noise": Series(400, 0.97, run=50, jitter=0.7),
    "walk noise": Series(120, 1, run=20),
    "walk strong": Series(120, 1, run=20, effect=4),
    "drift numeric noise": Series(120, 0.9),
    "drift numeric strong": Series(120, 0.9, effect=3),
    "walk numeric noise": Series(120, 1),
    "mistyped noise": Patients((20, 20), features=20, mistyped=True),
    "mistyped strong": Patients((20, 20), 1, 3, features=20, mistyped=True),
    "mistyped numeric strong": Patients((40,), 1, 3, features=20, mistyped=True),
}
SETTINGS = PLAIN | AWKWARD
GROUPS = {"plain": list(PLAIN), "awkward": list(AWKWARD)}
SMALL_PANEL = 5  # the limit in the awkward settings, which makes a draw three times quicker


@dataclass(frozen=True)
class Draw:
    folds: tuple[FoldPredictions, ...]
    truth: dict[str, float]


def make_draw(recipe: Recipe, data: Dataset, fresh: list[Dataset]) -> Draw:
    """Validate the recipe, and measure its final panel on each fresh part."""
    folds = [validate_fold(recipe, data, outer, SILENT) for outer in outer_folds(recipe, data)]
    panel = fit(recipe, data).panel
    pooled = Dataset.from_arrays(
        np.vstack([part.values for part in fresh]), np.concatenate([part.y for part in fresh]), task=data.task
    )
    pooled = replace(pooled, features=fresh[0].features)
    ends = np.cumsum([len(part.samples) for part in fresh])
    parts = np.split(np.arange(ends[-1]), ends[:-1])
    tested = [tested_on(panel, pooled, rows, data.model_classes, "fresh") for rows in parts]
    found = performance(pooled, data.model_classes, tested, EXTERNAL).metrics
    return Draw(tuple(folds), {metric: estimate.value for metric, estimate in found.items()})


def judge(name: str, number: int, cache: Path, metrics: list[str]) -> dict[str, object]:
    rng = np.random.default_rng([zlib.crc32(name.encode()), number])
    data = SETTINGS[name].study(rng)
    file = cache / f"{name} {number}.json"
    if not file.exists():
        recipe = make_recipe(data, seed=number, max_features=SMALL_PANEL if name in AWKWARD else "auto")
        file.write_bytes(to_json(make_draw(recipe, data, SETTINGS[name].fresh(rng))))
    draw = from_json(file.read_bytes(), Draw)
    metric = next(metric for metric in metrics if metric in draw.truth)
    found = performance(data, data.model_classes, draw.folds, NESTED).metrics[metric]
    truth = draw.truth[metric]
    chance = chance_level(metric, data)
    return {
        "setting": name,
        "truth": truth,
        "estimate": found.value,
        "width": found.high - found.low,
        "covered": found.low <= truth <= found.high,
        "too good": truth < found.low if METRICS[metric].sign > 0 else truth > found.high,
        "signal": np.nan if chance is None else found.low > chance,
    }


def main() -> None:
    names = partial(str.split, sep=",")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the draws")
    parser.add_argument("--draws", type=int, default=100, help="for each setting")
    parser.add_argument("--first", type=int, default=0, help="leave out the draws before this one")
    parser.add_argument("--settings", type=names, default="plain", help=",".join([*GROUPS, *SETTINGS]))
    parser.add_argument("--metrics", type=names, default="auc,r2", help="one for classes and one for numbers")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    rounds = range(options.first, options.draws)
    settings = [name for given in options.settings for name in GROUPS.get(given, [given])]
    rows = [judge(name, i, options.cache, options.metrics) for i in rounds for name in settings]
    table = pd.DataFrame(rows).groupby("setting", sort=False).mean()
    table["error"] = np.sqrt(table["covered"] * (1 - table["covered"]) / len(rounds))
    print(
        table.round(3).to_string(),
        f"{len(rounds)} draws each. Overall coverage: {table['covered'].mean():.3f}",
        sep="\n",
    )


if __name__ == "__main__":
    main()
