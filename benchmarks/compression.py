"""Tables 3 and 4 of Taylor et al. (2022) on three public series, and the linear sweep beside scikit-learn.

    python benchmarks/compression.py [tables] [speed]

A cell is the best prefix of up to 15 features: its score on five contiguous folds, its DEFLATE kilobytes and
the whole search's evaluations. As in the paper, an SVM predicts, and the scores are search scores.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from harness import duration, once, parser, print_table, ratio, warm
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_predict

import fslib
from fslib.catalogue.tradeoff import CRITERIA, OMEGAS
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.preparation import Preparation
from fslib.execution.cores import steady_numerics
from fslib.models.splitter import inner_splits
from fslib.report.result import candidates_table
from fslib.search.costs import BINS, entropy, symbols
from fslib.selection.fit import fit
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare

SERIES = {"carobd_long2": "ENGINE_LOAD", "opel_corsa_01": "drivingStyle", "occupancy": "Occupancy"}
OTHER_LABELS = {"opel_corsa_01": ["roadSurface", "traffic"]}
PAPERS_CRITERIA = [name for name in CRITERIA if name != "model"]


def series(shared: Path, name: str) -> fslib.Dataset:
    path = shared / "data" / "signals" / f"{name}.csv.gz"
    return fslib.read_dataset(path, SERIES[name], exclude=OTHER_LABELS.get(name, ()), ordered=True).in_order()


def sweep(data: fslib.Dataset, criterion: str, **choices: str) -> pd.DataFrame:
    recipe = make_recipe(data, "compression", criteria=(criterion,), **choices)
    return candidates_table(fit(recipe, data).candidates, data)


def tables(shared: Path) -> None:
    def rows(data: fslib.Dataset) -> Iterator[list[str]]:
        for criterion in PAPERS_CRITERIA:
            for search in ("greedy", "lazy_greedy"):
                seconds, found = once(sweep, data, criterion, search=search, model="svm_rbf")
                cells = []
                for _, part in found.sort_values("size").groupby("omega"):
                    best = part.loc[part["score"].idxmax()]
                    cells.append(
                        f"{best['score']:.3f} / {best['deflate_bytes'] / 1000:.1f} / "
                        f"{part['evaluations'].max()}"
                    )
                yield [CRITERIA[criterion].title, search.removesuffix("_greedy"), *cells, duration(seconds)]

    for name in SERIES:
        data = series(shared, name)
        print(
            f"{name}, {len(data.samples):,} × {len(data.features)}: {'AUC' if data.classes else 'R²'} / KB "
            "/ evaluations\n"
        )
        print_table(["Criterion", "Search", *(f"ω = {omega:g}" for omega in OMEGAS), "Time"], rows(data))


def refitting_sweep(data: fslib.Dataset, remember: bool) -> list[set[str]]:
    """The linear wrapper with a scikit-learn fit for each candidate. Unlike ours, it measures no bytes."""
    data = data.select(np.flatnonzero(prepare(make_recipe(data), data).usable))
    X, splits = Encoder.learn(data, Preparation())[1], inner_splits(data, 5, 0)
    costs = [min(entropy(symbols(column)) / np.log2(BINS), 1) for column in data.values.T]

    @lru_cache(maxsize=None if remember else 0)
    def quality(subset: frozenset[int]) -> float:
        return r2_score(data.y, cross_val_predict(LinearRegression(), X[:, [*subset]], data.y, cv=splits))

    found = []
    for omega in OMEGAS:
        chosen = frozenset[int]()
        for _ in range(15):
            gains = {
                j: quality(chosen | {j}) - omega * costs[j] for j in range(X.shape[1]) if j not in chosen
            }
            chosen |= {max(gains, key=gains.__getitem__)}
            found.append({data.features[j] for j in chosen})
    return found


def speed(shared: Path) -> None:
    data = series(shared, "carobd_long2")
    ours, table = warm(sweep, data, "wrapper_linear")
    subsets, rows = [set(names.split(";")) for names in table.sort_values(["omega", "size"])["features"]], []
    for remember, peer in enumerate(["refitted for each candidate", "never refitting a subset seen before"]):
        theirs, found = once(refitting_sweep, data, remember)
        same = sum(a == b for a, b in zip(subsets, found, strict=True))
        rows.append([peer, *ratio(ours, theirs), f"{same} of {len(found)}"])
    print_table(["scikit-learn", "fslib", "Peer's time", "Ratio", "Same subsets"], rows)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", default=["tables", "speed"])
    options = arguments.parse_args()
    with steady_numerics():
        for part in options.parts:
            {"tables": tables, "speed": speed}[part](options.shared)
