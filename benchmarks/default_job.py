"""The job that everyone runs: `fslib select` from a CSV file to every export, in CPU time on one thread.

    python benchmarks/default_job.py glmnet                      # beside a nested cv.glmnet; needs R
    python benchmarks/default_job.py samples                     # 120 and 1,200 samples of 1,000 genes
    python benchmarks/default_job.py permutations --earlier DIR  # alon, beside a checkout of another version
    python benchmarks/default_job.py power                       # the permutation test beside the interval

The commands' times include Python's start and the imports. The peer's is only that of its fits.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ONE_THREAD, duration, once, parser, print_table, ratio
from harness import run as run_program
from simulated_studies import Patients

import fslib
from fslib.evaluation.analysis import analyse
from fslib.evaluation.paired import validated_estimate
from fslib.evaluation.validation import outer_folds, validate_fold
from fslib.execution.cores import steady_numerics
from fslib.outcomes.records import Estimate
from fslib.progress import SILENT
from fslib.selection.recipe import make_recipe
from fslib.serial import from_json, to_json

CHECKOUT = Path(__file__).parents[1]
# Three repeats of five folds, and one fit to all the samples: as many selections as fslib's estimate needs.
NESTED_GLMNET = """
suppressMessages(library(glmnet))
table <- read.csv(commandArgs(TRUE)[1])
y <- table$class == "ill"
X <- as.matrix(table[names(table) != "class"])
set.seed(0)
parts <- list(seq_along(y))
for (i in 1:3) {
  fold <- sample(rep_len(1:5, length(y)))
  for (k in 1:5) parts <- c(parts, list(which(fold != k)))
}
took <- system.time(for (rows in parts)
  suppressWarnings(cv.glmnet(X[rows, ], y[rows], family = "binomial", nfolds = 5, dfmax = 10)))
cat(took[["user.self"]] + took[["sys.self"]])
"""


def glmnet(options: argparse.Namespace, folder: Path) -> None:
    file = _write_table(folder, 200, 20_000)
    script = folder / "peer.R"
    script.write_text(NESTED_GLMNET)
    whole = _command_seconds(CHECKOUT, file, "--max-features", 10)
    peer = float(run_program("Rscript", script, file))
    rows = [
        ["From CSV to every export", *ratio(whole, peer)],
        ["The analysis alone, with shuffles and baselines", *ratio(_analysis_seconds(file), peer)],
    ]
    if options.earlier:
        earlier = _command_seconds(options.earlier, file, "--max-features", 10)
        rows.append(["The earlier version's command", *ratio(earlier, peer)])
    print_table(["200 × 20,000", "fslib", "16 cv.glmnet", "Faster"], rows)


def samples(options: argparse.Namespace, folder: Path) -> None:
    files = [_write_table(folder, count, 1000) for count in (120, 1200)]
    seconds = {
        "From CSV to every export": [_command_seconds(CHECKOUT, f, "--max-features", 10) for f in files],
        "The analysis alone": [_analysis_seconds(file) for file in files],
    }
    rows = [
        [name, duration(few), duration(many), f"{many / few:.1f}"] for name, (few, many) in seconds.items()
    ]
    print_table(["1,000 genes", "120 samples", "1,200 samples", "Times as long"], rows)


def permutations(options: argparse.Namespace, folder: Path) -> None:
    if not options.earlier:
        sys.exit("Name the other version's checkout with --earlier.")
    file = (options.shared / "data" / "tables" / "alon.csv.gz").resolve()
    ours = _command_seconds(CHECKOUT, file, "--permutations", 99)
    earlier = _command_seconds(options.earlier, file, "--permutations", 99)
    print_table(["alon", "Now", "Earlier", "Faster"], [["99 permutations", *ratio(ours, earlier)]])


def power(options: argparse.Namespace, folder: Path) -> None:
    """Studies of noise stand in for each study's own permutations, which would cost 100 times as much."""
    cache = options.cache or folder
    cache.mkdir(parents=True, exist_ok=True)
    noise = []
    signal = []
    with steady_numerics():
        for number in range(options.draws):
            noise.append(_estimate(Patients((20, 20)), [0, number], cache))
            signal.append(_estimate(Patients((20, 20), 2, 1.1), [1, number], cache))
    by_chance = np.array([estimate.value for estimate in noise])
    rows = []
    for name, estimates in (("Noise", noise), ("Two genes", signal)):
        p = np.array([(1 + (by_chance >= e.value).sum()) / (1 + len(by_chance)) for e in estimates])
        above_chance = np.mean([estimate.low > 0.5 for estimate in estimates])
        rows.append([name, f"{above_chance:.0%}", f"{np.mean(p <= 0.025):.0%}", f"{np.mean(p <= 0.05):.0%}"])
    print_table(["20 + 20 samples", "Interval above 0.5", "p ≤ 0.025", "p ≤ 0.05"], rows)


def _estimate(patients: Patients, seed: list[int], cache: Path) -> Estimate:
    file = cache / f"{seed}.json"
    if not file.exists():
        data = patients.study(np.random.default_rng(seed))
        recipe = make_recipe(data)
        folds = [validate_fold(recipe, data, outer, SILENT) for outer in outer_folds(recipe, data)]
        file.write_bytes(to_json(validated_estimate(data, folds)))
    return from_json(file.read_bytes(), Estimate)


def _write_table(folder: Path, count: int, genes: int) -> Path:
    """Gaussian noise, in which 20 genes differ between two classes by 0.6 SD."""
    ill = np.arange(count) % 2 == 1
    X = np.random.default_rng(0).normal(size=(count, genes))
    X[ill, :20] += 0.6
    table = pd.DataFrame(X.round(4)).add_prefix("g")
    table["class"] = np.where(ill, "ill", "well")
    file = folder / f"{count}x{genes}.csv"
    table.to_csv(file, index=False)
    return file


def _command_seconds(checkout: Path, file: Path, *choices: object) -> float:
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout)}
    with tempfile.TemporaryDirectory() as out:
        words = ["select", file, "--target", "class", "--jobs", 1, "--out", out, *choices]
        before = os.times()
        command = [sys.executable, "-m", "fslib", *map(str, words)]
        subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _analysis_seconds(file: Path) -> float:
    data = fslib.read_dataset(file, target="class").in_order()
    analyse(make_recipe(data, max_features=10, validate=False), data)  # loads the compiled code
    return once(analyse, make_recipe(data, max_features=10), data)[0]


def main() -> None:
    parts = {part.__name__: part for part in (glmnet, samples, permutations, power)}
    arguments = parser(__doc__)
    arguments.add_argument("part", choices=parts)
    arguments.add_argument("--earlier", type=Path, help="a checkout of another version of fslib")
    arguments.add_argument("--draws", type=int, default=199, help="simulated studies of each kind")
    arguments.add_argument("--cache", type=Path, help="a folder for the simulated studies' estimates")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[options.part](options, Path(folder))


if __name__ == "__main__":
    main()
