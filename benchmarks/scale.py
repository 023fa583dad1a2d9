"""Whole runs: time and memory as tables grow, the gain from a second core, and the time estimates.

    python benchmarks/scale.py [sizes] [large] [text] [cores] [estimates]

sizes      `fslib select` with its defaults, from a CSV to every export, at 100 × 20,000 and ten times that
large      the same at 1,000 × 60,000 and 200 × 485,000
text       reading and ranking 60,000 generated documents over 12,000 terms
cores      a validated run on one core and on two
estimates  the Search page's estimates beside the time taken

Times are by the clock, so leave the machine idle. Memory is the peak sum over all processes, read 50 times a
second. It needs psutil, which comes with the test extra.
"""

import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from harness import duration, generated, load, parser, print_table
from reading import in_fresh_process

import fslib
from fslib.evaluation.analysis import analyse
from fslib.evaluation.duration import working_seconds
from fslib.reading.demos import DEMOS
from fslib.selection.recipe import Recipe, make_recipe


def command(*arguments: object) -> tuple[float, int]:
    """Seconds, and the peak of resident bytes."""
    start = time.monotonic()
    words = [sys.executable, "-m", "fslib", *map(str, arguments)]
    process = psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(
                peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
            )
        time.sleep(0.02)
    assert process.returncode == 0, f"{words} failed"
    return time.monotonic() - start, peak


def write_counts(path: Path, samples: int, features: int) -> None:
    """Read counts, which need the costliest preparation. Ten genes differ between the classes."""
    rng = np.random.default_rng(0)
    levels = rng.lognormal(3, 2, features)
    with path.open("w") as file:
        print("sample,class", *(f"G{j}" for j in range(features)), sep=",", file=file)
        for i in range(samples):
            means = levels * rng.lognormal(0, 0.4, features) * (1 + i % 2 * (np.arange(features) < 10) / 2)
            print(f"S{i},{'ab'[i % 2]},{','.join(map(str, rng.poisson(means).tolist()))}", file=file)


def selections(shapes: list[tuple[int, int]]) -> None:
    def rows() -> Iterator[list[str]]:
        for n, d in shapes:
            with tempfile.TemporaryDirectory() as folder:
                in_fresh_process(write_counts, path := Path(folder) / "counts.csv", n, d)
                seconds, peak = command("select", path, "--out", Path(folder) / "run")
            yield [f"{n:,} × {d:,}", duration(seconds), f"{peak / 1e6:,.0f} MB", f"{peak / (8 * n * d):.1f}"]

    print_table(["Shape", "Time", "Peak memory", "In float64 matrices"], rows())


def sizes(_: Path) -> None:
    selections([(100, 20_000), (100, 200_000), (1000, 20_000)])


def large(_: Path) -> None:
    selections([(1000, 60_000), (200, 485_000)])


def write_documents(path: Path) -> None:
    rng = np.random.default_rng(0)
    words = np.array(
        ["".join(word) + "k" for word in islice(product(string.ascii_lowercase, repeat=3), 12_000)]
    )
    chances, classes = 1 / (np.arange(len(words)) + 10), np.arange(60_000) % 2
    drawn = rng.choice(len(words), (len(classes), 150), p=chances / chances.sum())
    drawn[:, 0] = 500 + 10 * classes + rng.integers(10, size=len(classes))
    pd.DataFrame({"text": [" ".join(words[row]) for row in drawn], "class": classes}).to_csv(
        path, index=False
    )


def text(_: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        in_fresh_process(write_documents, path := Path(folder) / "documents.csv")
        seconds, peak = command("rank", path, "--text=text", "--min-detected=0", "--out", folder)
        scored = len(pd.read_csv(Path(folder) / "ranking.csv"))
    row = [f"60,000 documents × {scored:,} terms", duration(seconds), f"{peak / 1e6:,.0f} MB", "2,000 MB"]
    print_table(["Ranked by five filters", "Time", "Peak memory", "Target"], [row])


def clocked(recipe: Recipe, data: fslib.Dataset, jobs: int) -> float:
    start = time.monotonic()
    analyse(recipe, data, jobs=jobs)
    return time.monotonic() - start


def warmed(data: fslib.Dataset, **choices: object) -> Recipe:
    few = data.select(np.arange(min(8, len(data.features))))
    analyse(make_recipe(few, **choices | {"validate": False}), few)
    return make_recipe(data, **choices)


def cores(shared: Path) -> None:
    def rows() -> Iterator[list[str]]:
        runs = [("auto", "alon", 0), ("auto", "singh", 0), ("gpf-hts", "alon", 0), ("auto", "alon", 100)]
        for method, name, permutations in runs:
            data = load(shared, name).in_order()
            recipe = replace(warmed(data, method=method), permutations=permutations)
            one, two = clocked(recipe, data, 1), clocked(recipe, data, 2)
            yield [
                f"`{method}`" + f", {permutations} permutations" * bool(permutations),
                name,
                duration(one),
                duration(two),
                f"{one / two:.2f}×",
            ]

    print_table(["Method", "Data", "One core", "Two", "Gain"], rows())


def estimates(shared: Path) -> None:
    tables = {name: load(shared, name) for name in ("alon", "gravier")} | {"100 × 20,000": generated()}
    for demo in map(DEMOS.get, ("tissue", "ad_data", "tau")):
        tables[demo.key] = fslib.read_dataset(demo.path, demo.target, exclude=demo.exclude)
    runs = [{"method": name} for name in ("auto", "uefs", "gpf-hts", "biodiscml")]
    runs += [{"method": "compression", "max_features": 3}]
    runs += [{"search": name, "keep": 100} for name in ("stable", "hts", "forward", "prefix", "fssbse")]

    def rows() -> Iterator[list[str]]:
        for (name, data), choices in product(tables.items(), runs):
            if choices.get("method") != "gpf-hts" or data.classes:
                recipe = warmed(data := data.in_order(), validate=False, **choices)
                said, taken = working_seconds(recipe, data), clocked(recipe, data, 1)
                yield [
                    name,
                    next(iter(choices.values())),
                    duration(said),
                    duration(taken),
                    f"{said / taken:.2f}",
                ]

    print_table(["Data", "One selection by", "Estimate", "Taken", "Ratio"], rows())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sizes, large, text, cores, estimates)}
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", default=list(parts))
    options = arguments.parse_args()
    for part in options.parts:
        parts[part](options.shared)
