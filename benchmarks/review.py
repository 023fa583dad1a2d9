"""What the review and the baselines cost.

python benchmarks/review.py --released CHECKOUT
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

from fslib import Dataset
from fslib.evaluation.analysis import analyse
from fslib.evaluation.review.checks import review
from fslib.evaluation.review.evidence import Evidence
from fslib.execution.cores import steady_numerics
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare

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
    parser.add_argument("--released", type=Path, required=True, help="a checkout of commit d0c58a4")
    header = ["Site", "Baselines and review", "Default run of d0c58a4", "Ratio"]
    print_table(header, cost_rows(parser.parse_args().released))


if __name__ == "__main__":
    main()
