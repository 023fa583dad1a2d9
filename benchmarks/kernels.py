"""fslib's compiled loops beside their peers, in CPU time on one thread.

    python benchmarks/kernels.py                # every part but the slow one, selection
    python benchmarks/kernels.py forest filters
    python benchmarks/kernels.py selection --data alon

The peers are xgboost, scikit-learn, and Debian's r-cran-ranger and weka.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import xgboost
from harness import dealt, generated, load, once, parser, print_table, ratio, run, warm, weka
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import fslib
from fslib.dataset.preparing.preparation import Preparation
from fslib.models.splitter import Split, inner_splits, splits_of
from fslib.rank.ranking import rank
from fslib.search.tribrid import lcm_fitness, tribrid_search
from fslib.selection.curve import compute_curve
from fslib.selection.fit import fit
from fslib.selection.recipe import Recipe, make_recipe

Tables = dict[str, fslib.Dataset]
Rows = Iterator[list[str]]
RANGER = """
given <- commandArgs(TRUE)
table <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), as.integer(given[2]), byrow = TRUE)
x <- table[, -1, drop = FALSE]; y <- factor(table[, 1]); colnames(x) <- paste0("x", seq_len(ncol(x)))
grow <- function(seed, trees = as.integer(given[4])) ranger::ranger(x = x, y = y, num.trees = trees,
  importance = "permutation", num.threads = 1, seed = seed, write.forest = FALSE, verbose = FALSE)
invisible(grow(1, 1))
spent <- system.time(found <- sapply(100 + seq_len(given[3]), function(seed) grow(seed)$variable.importance))
cat(spent[1] + spent[2], found)
"""


def ranger(X: np.ndarray, y: np.ndarray, forests: int, trees: int = 500) -> tuple[float, np.ndarray]:
    """The seconds for all the forests, without starting R or loading the data, and their importances."""
    with tempfile.TemporaryDirectory() as folder:
        np.c_[y, X].tofile(path := Path(folder) / "table")
        numbers = np.array(run("Rscript", "-", path, len(y), forests, trees, given=RANGER).split(), float)
    return numbers[0], numbers[1:].reshape(forests, -1)


def xgboost_auc(X: np.ndarray, y: np.ndarray, splits: Sequence[Split]) -> float:
    classes, areas = int(y.max()) + 1, []
    settings = {"objective": "multi:softprob", "num_class": classes, "tree_method": "exact"}
    for train, test in splits:
        matrix = xgboost.DMatrix(X[train], y[train], nthread=1)
        booster = xgboost.train(settings | {"base_score": 0.5, "nthread": 1}, matrix, 5)
        chances = booster.predict(xgboost.DMatrix(X[test], nthread=1))
        for c in range(classes == 2, classes):
            cases, controls = chances[y[test] == c, c], np.sort(chances[y[test] != c, c])
            below = controls.searchsorted(cases, "left") + controls.searchsorted(cases, "right")
            areas.append(below.mean() / 2 / len(controls))
    return float(np.mean(areas))


def boosting(tables: Tables, count: int = 300, target: str = "30×") -> Rows:
    for name, data in tables.items():
        X, y, rng = data.values, data.y, np.random.default_rng(0)
        subsets, folds = [sorted(rng.choice(X.shape[1], 4, replace=False)) for _ in range(count)], dealt(y)
        ours, areas = warm(fslib.score_subsets, X, y, subsets, folds=folds)
        splits = splits_of(folds)
        theirs, peer = np.transpose([once(xgboost_auc, X[:, s], y, splits) for s in subsets])
        same = f"the same AUC for {np.sum(abs(areas - peer) < 1e-9)} of {count} subsets"
        times = ratio(ours / count, theirs.mean())
        yield ["5-fold AUC of 4 features", name, "`xgboost.train`", *times, target, same]


def forest(tables: Tables, count: int = 10, trees: int = 500, target: str = "10×") -> Rows:
    for name, data in tables.items():
        runs = [once(fslib.forest_importance, data.values, data.y, trees, seed) for seed in range(count + 1)]
        seconds, found = zip(*runs[1:], strict=True)
        theirs, peer = ranger(data.values, data.y, 2 * count, trees)
        r = np.corrcoef([np.mean(found, axis=0), peer[:count].mean(axis=0), peer[count:].mean(axis=0)])
        agreement = f"means of {count} correlate at {r[0, 1:].mean():.3f}; ranger's own at {r[1, 2]:.3f}"
        times = ratio(np.mean(seconds), theirs / 2 / count)
        yield [f"Importance, {trees} trees", name, "ranger", *times, target, agreement]


def filters(_: Tables) -> Rows:
    data = generated()
    (ours, scores), answer = warm(fslib.score_features, data), weka("filters", data)
    gap = f"information gains differ by at most {abs(scores['info_gain'] - answer[3:]).max():.0e}"
    yield ["Five filters", "100 × 20,000", "WEKA's four", *ratio(ours, np.median(answer[:3])), "20×", gap]


def scikit_learn_curve(data: fslib.Dataset, recipe: Recipe, sizes: np.ndarray) -> np.ndarray:
    """The loop is lent our ranking, since scikit-learn has none of the five filters."""
    scores = []
    for train, test in inner_splits(data, 10, 0):
        order = rank(data.take(train), np.ones(len(data.features), bool), "ufs", recipe.measures, 0).order
        X, y = StandardScaler().fit(data.values[train]).transform(data.values)[:, order], data.y
        scores += [
            fslib.make_model(model).fit(X[train, :size], y[train]).score(X[test, :size], y[test])
            for model in recipe.curve_models
            for size in sizes
        ]
    return np.reshape(scores, (10, -1, len(sizes)))


def curve(_: Tables) -> Rows:
    data = generated()
    ours, found = warm(compute_curve, recipe := make_recipe(data, "uefs"), data)
    theirs, peer = once(scikit_learn_curve, data, recipe, found.sizes)
    same = dict(zip(found.models, np.isclose(found.scores, peer).mean(axis=(0, 2)), strict=True))
    agreement = "equal accuracies: " + ", ".join(f"{model} {share:.0%}" for model, share in same.items())
    yield ["TVS curve", "100 × 20,000", "scikit-learn loop", *ratio(ours, theirs), "20×", agreement]


def tall(tables: Tables) -> Rows:
    yield from boosting(tables, count=4, target="1×")
    yield from forest(tables, count=2, trees=30, target="1×")


def ranger_gpf(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    alive, total = np.arange(X.shape[1]), 0.0
    for number in range(1, 10):
        seconds, runs = ranger(X[:, alive], y, 50)
        mean, total = runs.mean(axis=0), total + seconds
        kept = ((runs > 0).sum(axis=0) >= 5 * number) & (mean > 0)
        alive = alive[kept][np.argsort(-mean[kept], kind="stable")]
        if number > 1 and kept.all():
            break
    return total, alive


def xgboost_hts(X: np.ndarray, y: np.ndarray, splits: Sequence[Split], total: int) -> tuple[int, float]:
    """The size and AUC of the best of ten searches. Like ours, it scores no subset twice."""
    auc = cache(lambda subset: xgboost_auc(X[:, sorted(subset)], y, splits))
    fitness = lcm_fitness(lambda subsets, above=None: np.array([auc(frozenset(s)) for s in subsets]), total)
    found = [tribrid_search(start, X.shape[1], X.shape[1], fitness) for start in range(10)]
    best = max(found, key=lambda scored: scored.score).features
    return len(best), auc(frozenset(best))


def selection(tables: Tables) -> Rows:
    for name, data in tables.items():
        recipe = make_recipe(data, "gpf-hts", preparation=Preparation(scale="none"))
        fit(recipe, data.select(np.arange(5)))
        ours, found = once(fit, recipe, data)
        filtering, alive = ranger_gpf(data.values, data.y)
        splits, y = inner_splits(data, 5, 0), data.coded(data.model_classes)
        searching, (size, auc) = once(xgboost_hts, data.values[:, alive], y, splits, len(data.features))
        results = (
            f"{found.retained} survivors, {len(found.columns)} genes, AUC {found.search_score:.3f}; "
            f"the peer {len(alive)}, {size}, {auc:.3f}"
        )
        times = ratio(ours, filtering + searching)
        yield ["GPF + HTS", name, "ranger and `xgboost.train`", *times, "50×", results]


PARTS: dict[str, Callable[[Tables], Rows]] = {
    part.__name__: part for part in (boosting, forest, filters, curve, tall, selection)
}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", default=list(PARTS)[:-1], help=", ".join(PARTS))
    arguments.add_argument("--data", nargs="+", default=["alon", "singh", "gravier"], help="the wide tables")
    options = arguments.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        arguments.error(f"There is no part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")

    def rows() -> Rows:
        for part in options.parts:
            names = ["madelon", "letter"] if part == "tall" else options.data
            yield from PARTS[part]({name: load(options.shared, name) for name in names})

    with threadpool_limits(1):
        print_table(["Work", "Data", "Peer", "fslib", "Peer's time", "Ratio", "Target", "Agreement"], rows())


if __name__ == "__main__":
    main()
