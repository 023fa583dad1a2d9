"""The review as a classifier of simulated studies, and what it costs.

    python benchmarks/review.py flaws --cache FOLDER --first 1000 --draws 40
    python benchmarks/review.py cost --released CHECKOUT

The cache holds each study's analysis, so a check can be changed and judged without selecting again. The
checks were tuned on seeds below 1000. To save time the studies are validated once over, with no shuffles and
at most five features.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ONE_THREAD, duration, once, print_table
from studies import FLAWS, KINDS, simulate

from fslib import Dataset
from fslib.evaluation.analysis import Analysis, analyse
from fslib.evaluation.review.checks import review
from fslib.evaluation.review.evidence import Evidence
from fslib.execution.cores import steady_numerics
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare
from fslib.serial import from_json, to_json

SOUND_PER_FLAWED = 3
RELEASED_RUN = """
import sys, time, numpy as np, fslib
from fslib.pipeline.analysis import analyse
from fslib.pipeline.recipe import make_recipe
saved = np.load(sys.argv[1])
for columns in (100, None):  # the first only loads the compiled code
    data = fslib.Dataset.from_arrays(saved["X"][:, :columns], saved["y"]).in_order()
    start = time.process_time()
    analyse(make_recipe(data), data)
print(time.process_time() - start)
"""


def raised(flaw: str | None, seed: int, cache: Path) -> set[str]:
    """Which of the five checks warn of this study, or fail it."""
    kind = KINDS[seed % len(KINDS)]
    with tempfile.TemporaryDirectory() as folder:
        data = simulate(flaw, kind, seed).read(Path(folder))
    recipe = make_recipe(data, repeats=1, shuffles=0, max_features=5)
    saved = cache / f"{flaw or 'sound'}-{seed}.json"
    if not saved.exists():
        saved.write_bytes(to_json(analyse(recipe, data)))
    items = review(Evidence(from_json(saved.read_bytes(), Analysis), data, prepare(recipe, data)))
    return {item.id for item in items if item.is_concern} & set(FLAWS.values())


def flaw_rows(seeds: range, cache: Path) -> Iterator[list[object]]:
    for flaw in (*FLAWS, None):
        own = seeds if flaw else range(seeds.start, seeds.start + SOUND_PER_FLAWED * len(seeds))
        found = [raised(flaw, seed, cache) for seed in own]
        counts = [sum(check in ids for ids in found) for check in FLAWS.values()]
        wrong = [
            seed for seed, ids in zip(own, found, strict=True) if (FLAWS[flaw] not in ids if flaw else ids)
        ]
        print(f"{flaw or 'sound'}: wrong on the seeds {wrong}", file=sys.stderr)
        yield [flaw or "none", len(found), *counts, sum(map(bool, found))]


def cost_rows(released: Path) -> Iterator[list[str]]:
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    X = rng.normal(size=(200, 20_000))
    X[:, :20] += 0.6 * y[:, None]
    with tempfile.TemporaryDirectory() as folder:
        np.savez(table := Path(folder) / "table.npz", X=X, y=y)
        command = [sys.executable, "-c", RELEASED_RUN, str(table)]
        peer = float(subprocess.check_output(command, cwd=released, env={**ONE_THREAD, "PYTHONPATH": "."}))

    sites = {"balanced": rng.integers(0, 4, 200), "follows the class": rng.integers(0, 3, 200) + y}
    for name, site in sites.items():
        clinical = pd.DataFrame(
            {"age": rng.normal(60, 10, 200), "sex": rng.choice(["f", "m"], 200), "site": site}
        )
        _extra_seconds(_with_clinical(X[:, :100], y, clinical))
        ours = _extra_seconds(_with_clinical(X, y, clinical))
        yield [name, duration(ours), duration(peer), f"{ours / peer:.2f}"]


def _with_clinical(X: np.ndarray, y: np.ndarray, clinical: pd.DataFrame) -> Dataset:
    return replace(Dataset.from_arrays(X, y), clinical=clinical).in_order()


def _extra_seconds(data: Dataset) -> float:
    """Of all that a run now does after its validation, and of the review."""
    recipe = make_recipe(data, shuffles=0)
    store = {}
    analyse(recipe, data, store=store)
    validation = {key: piece for key, piece in store.items() if not key.startswith(("baselines", "across"))}
    with steady_numerics():
        seconds, analysis = once(analyse, recipe, data, store=validation)
        return seconds + once(review, Evidence(analysis, data, prepare(recipe, data)))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["flaws", "cost"])
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "fslib-review")
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--draws", type=int, default=40, help="of each flaw")
    parser.add_argument("--released", type=Path, help="a checkout of commit d0c58a4")
    options = parser.parse_args()
    if options.what == "cost":
        header = ["Site", "Baselines and review", "Default run of d0c58a4", "Ratio"]
        print_table(header, cost_rows(options.released))
        return
    options.cache.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first, options.first + options.draws)
    print_table(["Planted flaw", "Studies", *FLAWS.values(), "Any"], flaw_rows(seeds, options.cache))


if __name__ == "__main__":
    main()
