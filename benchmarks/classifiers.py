"""C4.5 and RIPPER: 10-fold accuracy beside WEKA's J48 and JRip, and the time for a curve on 100 × 20,000.

python benchmarks/classifiers.py
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ALI_DATASETS, dealt, duration, generated, load_uci, once, parser, print_table
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from threadpoolctl import threadpool_limits

import fslib
from fslib.selection.curve import compute_curve
from fslib.selection.recipe import make_recipe

PEERS = {"c45": "J48", "ripper": "JRip"}
LARGE = 2000  # a table with more rows is split once, and a smaller one five times


def as_indicators(data: fslib.Dataset) -> np.ndarray:
    """A categorical feature becomes an indicator for each category, or one for two. Gaps stay."""
    columns = []
    for j, column in enumerate(data.values.T):
        present = np.unique(column[~np.isnan(column)])
        wide = j in data.categories and len(present) > 2
        columns += [np.where(np.isnan(column), np.nan, column == v) for v in present] if wide else [column]
    return np.column_stack(columns)


def accuracy(model: str, X: np.ndarray, y: np.ndarray, seed: int) -> float:
    folds = PredefinedSplit(dealt(y, 10, seed))
    return 100 * np.mean(cross_val_predict(fslib.make_model(model, seed=seed), X, y, cv=folds) == y)


def accuracies(shared: Path) -> Iterator[list[str]]:
    weka = pd.read_csv(shared / "reference" / "weka-classifiers.csv", index_col=[0, 1])["mean_accuracy"]
    close = dict.fromkeys(PEERS, 0)
    for name in ALI_DATASETS:
        data, row = load_uci(shared, name), [name]
        X, seeds = as_indicators(data), range(1 if len(data.y) > LARGE else 5)
        for model, peer in PEERS.items():
            ours, theirs = np.mean([accuracy(model, X, data.y, seed) for seed in seeds]), weka[name, peer]
            row += [f"{ours:.2f}", f"{theirs:.2f}"]
            close[model] += abs(ours - theirs) <= 3
        yield row
    yield ["Within 3 points", *(cell for n in close.values() for cell in (f"{n} of {len(ALI_DATASETS)}", ""))]


def curves(data: fslib.Dataset) -> Iterator[list[str]]:
    for model in PEERS:
        recipe = make_recipe(data, "uefs", curve_models=(model,))
        compute_curve(recipe, data.select(np.arange(3)))
        yield [f"`{model}`", duration(once(compute_curve, recipe, data)[0])]


def main() -> None:
    shared = parser(__doc__).parse_args().shared
    with threadpool_limits(1):
        print_table(["Accuracy, %", "`c45`", "J48", "`ripper`", "JRip"], accuracies(shared))
        print_table(["Whole curve on 100 × 20,000", "CPU time"], curves(generated()))


if __name__ == "__main__":
    main()
