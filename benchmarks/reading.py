"""Time and memory of `read_dataset`, checks included, beside a bare `pandas.read_csv(low_memory=False)`.

    python benchmarks/reading.py           100 × 20,000 and ten times that, in both orientations
    python benchmarks/reading.py --large   1,000 × 60,000 and 200 × 485,000

Each figure comes from a fresh process. Time is CPU time, the best of three on the smallest tables.
Memory is the peak above the process with its imports done, in float64 matrices of the same shape.
The targets: a ratio of at most 1.5, a steady time per value, and at most 4 matrices on the large tables.
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fslib.reading.read import read_dataset

USUAL = [(100, 20_000), (1000, 20_000), (100, 200_000)]
LARGE = [(1000, 60_000), (200, 485_000)]
SHEET = "sheet.csv"


def write_table(path: Path, samples: int, features: int, samples_in: str) -> None:
    """Log intensities to four decimals, with two classes: in a last column, or else in a sample sheet."""
    rng = np.random.default_rng(0)
    spellings = np.array([f"{value:.4f}" for value in rng.normal(8, 2, 100_000)], object)
    ids, genes = [f"S{i}" for i in range(samples)], [f"G{j}" for j in range(features)]
    classes = ["tumour" if i % 2 else "normal" for i in range(samples)]
    with path.open("w") as file:
        if samples_in == "rows":
            print("sample", *genes, "class", sep=",", file=file)
            for name, label in zip(ids, classes, strict=True):
                print(name, ",".join(rng.choice(spellings, features)), label, sep=",", file=file)
        else:
            print("gene", *ids, sep=",", file=file)
            pd.DataFrame({"sample": ids, "class": classes}).to_csv(path.with_name(SHEET), index=False)
            for name in genes:
                print(name, ",".join(rng.choice(spellings, samples)), sep=",", file=file)


def read_with_pandas(path: Path, samples_in: str) -> None:
    pd.read_csv(path, low_memory=False)


def read_with_fslib(path: Path, samples_in: str) -> None:
    sheet = path.with_name(SHEET) if samples_in == "columns" else None
    assert len(read_dataset(path, labels=sheet).class_counts) == 2


def measure(read: Callable[[Path, str], None], path: Path, samples_in: str, runs: int) -> tuple[float, int]:
    """CPU seconds and bytes."""
    before, times, peaks = peak_bytes(), [], []
    for _ in range(runs):
        start = time.process_time()
        read(path, samples_in)
        times.append(time.process_time() - start)
        peaks.append(peak_bytes())
    return min(times), peaks[0] - before


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", action="store_true")
    print("| Shape | Samples in | fslib (s) | pandas (s) | Ratio | ns per value | Peak memory (matrices) |")
    print("|---|---|---|---|---|---|---|")
    for samples, features in LARGE if parser.parse_args().large else USUAL:
        for samples_in in ("rows", "columns"):
            with tempfile.TemporaryDirectory() as folder:
                path, runs = Path(folder) / "table.csv", 3 if samples * features < 10**7 else 1
                in_fresh_process(write_table, path, samples, features, samples_in)
                ours, memory = in_fresh_process(measure, read_with_fslib, path, samples_in, runs)
                theirs, _ = in_fresh_process(measure, read_with_pandas, path, samples_in, runs)
            print(
                f"| {samples:,} × {features:,} | {samples_in} | {ours:.2f} | {theirs:.2f} "
                f"| {ours / theirs:.2f} | {1e9 * ours / (samples * features):.0f} "
                f"| {memory / (8 * samples * features):.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
