"""The job that everyone runs: `fslib select` from a CSV file to every export, in CPU time on one thread.

    python benchmarks/default_job.py glmnet [--uefs]             # beside a nested cv.glmnet; needs R
    python benchmarks/default_job.py small --earlier DIR         # 40 × 300, beside another version's checkout
    python benchmarks/default_job.py large --earlier DIR         # 1,000 × 20,000, with the peak memory
    python benchmarks/default_job.py mails --earlier DIR         # the Cutoff page's curve on 800 e-mails
    python benchmarks/default_job.py permutations --earlier DIR  # 99 of them on alon
    python benchmarks/default_job.py samples                     # 120 and 1,200 samples of 1,000 genes
    python benchmarks/default_job.py power                       # the permutation test beside the interval

The commands' times include Python's start and the imports. The peer's is only that of its fits. Each checkout
first does a small job untimed, so that its code is compiled, as it is once installed. It needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from harness import ONE_THREAD, duration, once, parser, print_table, ratio
from harness import run as run_program
from simulated_studies import Patients

import fslib
from fslib.evaluation.analysis import analyse
from fslib.evaluation.scoring.paired import validated_estimate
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
COMMAND = """
import sys
from fslib.cli import main
assert main() == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
CURVE = """
import sys, time, fslib
from fslib.selection.curve import compute_curve
from fslib.selection.recipe import make_recipe
data = fslib.read_dataset(sys.argv[1]).in_order()
few = data.take(data.name_order()[0][::20])
compute_curve(make_recipe(few, "uefs"), few)
start = time.process_time()
compute_curve(make_recipe(data, "uefs"), data, overlays=True)
print(time.process_time() - start)
"""


class Measured(NamedTuple):
    seconds: float
    printed_last: float


def glmnet(options: argparse.Namespace, folder: Path) -> None:
    file = _write_table(folder, 200, 20_000)
    script = folder / "peer.R"
    script.write_text(NESTED_GLMNET)
    whole = _select(CHECKOUT, file).seconds
    peer = float(run_program("Rscript", script, file))
    frame = pd.read_csv(file)
    fslib.select(frame.iloc[:, -2000:], target="class", repeats=1, jobs=1)  # loads the compiled code
    rows = [
        ["From CSV to every export", *ratio(whole, peer)],
        ["fslib.select on a DataFrame", *ratio(once(fslib.select, frame, target="class", jobs=1)[0], peer)],
        ["The analysis alone, with its shuffle and baselines", *ratio(_analysis_seconds(file), peer)],
    ]
    if options.uefs:
        uefs = _select(CHECKOUT, file, "--method", "uefs").seconds
        rows.append(["--method uefs, to every export", *ratio(uefs, peer)])
    if options.earlier:
        rows.append(["The earlier version's command", *ratio(_select(options.earlier, file).seconds, peer)])
    print_table(["200 × 20,000", "fslib", "16 cv.glmnet", "Faster"], rows)


def small(options: argparse.Namespace, folder: Path) -> None:
    _beside_earlier(options, _write_table(folder, 40, 300), 40 * 300)


def large(options: argparse.Namespace, folder: Path) -> None:
    _beside_earlier(options, _write_table(folder, 1000, 20_000), 1000 * 20_000)


def _beside_earlier(options: argparse.Namespace, file: Path, values: int) -> None:
    runs = [_select(checkout, file) for checkout in (CHECKOUT, _earlier(options))]
    peaks = [1024 * run.printed_last for run in runs]
    rows = [
        ["CPU time", *ratio(*(run.seconds for run in runs))],
        ["Peak memory", *(f"{peak / 1e6:,.0f} MB" for peak in peaks), ""],
        ["In float64 matrices", *(f"{peak / (8 * values):,.1f}" for peak in peaks), ""],
    ]
    print_table([file.stem, "Now", "Earlier", "Faster"], rows)


def mails(options: argparse.Namespace, folder: Path) -> None:
    file = (options.shared / "data" / "text" / "spamassassin_800.csv.gz").resolve()
    seconds = [_python(checkout, CURVE, file).printed_last for checkout in (CHECKOUT, _earlier(options))]
    print_table(["800 e-mails", "Now", "Earlier", "Faster"], [["The three curves", *ratio(*seconds)]])


def samples(options: argparse.Namespace, folder: Path) -> None:
    files = [_write_table(folder, count, 1000) for count in (120, 1200)]
    seconds = {
        "From CSV to every export": [_select(CHECKOUT, file).seconds for file in files],
        "The analysis alone": [_analysis_seconds(file) for file in files],
    }
    rows = [
        [name, duration(few), duration(many), f"{many / few:.1f}"] for name, (few, many) in seconds.items()
    ]
    print_table(["1,000 genes", "120 samples", "1,200 samples", "Times as long"], rows)


def permutations(options: argparse.Namespace, folder: Path) -> None:
    file = (options.shared / "data" / "tables" / "alon.csv.gz").resolve()
    ours = _select(CHECKOUT, file, "--permutations", 99).seconds
    earlier = _select(_earlier(options), file, "--permutations", 99).seconds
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


def _earlier(options: argparse.Namespace) -> Path:
    return options.earlier or sys.exit("Name the other version's checkout with --earlier.")


def _select(checkout: Path, file: Path, *choices: object) -> Measured:
    """It prints its peak memory last, in KiB."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for table in (_write_table(folder, 30, 1200), file):
            out = tempfile.mkdtemp(dir=folder)
            words = ["select", table, "--target", "class", "--jobs", 1, "--out", out, *choices]
            measured = _python(checkout, COMMAND, *words)
    return measured


def _python(checkout: Path, program: str, *words: object) -> Measured:
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-c", program, *map(str, words)]
    before = os.times()
    done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Measured(seconds, float(done.stdout.split()[-1]))


def _analysis_seconds(file: Path) -> float:
    data = fslib.read_dataset(file, target="class").in_order()
    analyse(make_recipe(data, max_features=10, validate=False), data)  # loads the compiled code
    return once(analyse, make_recipe(data, max_features=10), data)[0]


def main() -> None:
    parts = {part.__name__: part for part in (glmnet, small, large, mails, samples, permutations, power)}
    arguments = parser(__doc__)
    arguments.add_argument("part", choices=parts)
    arguments.add_argument("--earlier", type=Path, help="a checkout of another version of fslib")
    arguments.add_argument("--uefs", action="store_true", help="time that method too")
    arguments.add_argument("--draws", type=int, default=199, help="simulated studies of each kind")
    arguments.add_argument("--cache", type=Path, help="a folder for the simulated studies' estimates")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder, steady_numerics():
        parts[options.part](options, Path(folder))


if __name__ == "__main__":
    main()
