"""Panels of at most 10 genes on the nine wide tables: our methods beside library selectors.

    python benchmarks/panels.py [SHARED] --cache FOLDER
    python benchmarks/panels.py [SHARED] --cache FOLDER --methods auto,lasso,uefs --seeds 0 --no-shuffled
    python benchmarks/panels.py [SHARED] --optimism gpf-hts --tables alon --seeds 0,1,2,3 --repeats 1

Each cell is the mean held-out AUC / Nogueira's stability. Every fold is cached, so a run can be stopped and
resumed; empty the folder after changing a method. With seed 0 alone, the reference peers are listed too.
--optimism sets a method's search score beside its validated estimate instead, with no limit on the size.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression, lars_path
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import StandardScaler

import fslib
from fslib.evaluation.analysis import analyse
from fslib.evaluation.scoring.performance import nogueira_stability
from fslib.execution.cores import steady_numerics
from fslib.selection.recipe import make_recipe

TABLES = "ALLAML,alon,arcene,borovecki,gravier,pomeroy,Prostate_GE,singh,subramanian"
GENES = 10
Panel = tuple[np.ndarray, np.ndarray]  # the chosen columns, and the test rows' scores


def lasso(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The last point of the path before it holds too many features."""
    path = lars_path(X, y - y.mean(), method="lasso", max_iter=4 * GENES)[2] != 0
    too_many = np.append(path.sum(axis=0) > GENES, True)
    return np.flatnonzero(path[:, too_many.argmax() - 1])


def anova(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.argsort(-np.nan_to_num(f_classif(X, y)[0]), kind="stable")[:GENES]


def peer(select: Callable[..., np.ndarray], X: np.ndarray, y: np.ndarray, test: np.ndarray) -> Panel:
    scaler = StandardScaler().fit(X)
    X, test = scaler.transform(X), scaler.transform(test)
    chosen = select(X, y)
    return chosen, LogisticRegression(max_iter=1000).fit(X[:, chosen], y).decision_function(test[:, chosen])


def ours(method: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> Panel:
    model = fslib.PanelClassifier(method, max_features=GENES).fit(X, y)
    return model.get_support(indices=True), model.predict_proba(test)[:, 1]


METHODS = {
    "lasso": partial(peer, lasso),
    "anova": partial(peer, anova),
    "all_ridge": partial(peer, lambda X, y: np.arange(X.shape[1])),
    **{name: partial(ours, name) for name in ("auto", "ratios", "uefs", "gpf-hts", "biodiscml")},
}


@cache
def read(path: Path) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(path, index_col="sample")
    y = np.unique(table.pop("class"), return_inverse=True)[1]
    return table.to_numpy(float), y


def measure(options: argparse.Namespace, method: str, table: str, seed: int, shuffled: bool) -> list[float]:
    """The mean AUC and the stability over one seed's folds."""
    X, y = read(options.shared / "data" / "tables" / f"{table}.csv.gz")
    y = np.random.default_rng(seed).permutation(y) if shuffled else y
    file = options.cache / f"{method}-{table}-{seed}{'-shuffled' * shuffled}.json"
    done = json.loads(file.read_text()) if file.exists() else []
    splits = list(
        RepeatedStratifiedKFold(n_splits=5, n_repeats=options.repeats, random_state=seed).split(X, y)
    )
    for train, test in splits[len(done) :]:
        chosen, scores = METHODS[method](X[train], y[train], X[test])
        done.append([roc_auc_score(y[test], scores), chosen.tolist()])
        file.write_text(json.dumps(done))
    aucs, panels = zip(*done[: len(splits)], strict=True)
    return [float(np.mean(aucs)), nogueira_stability(panels, X.shape[1])]


def report(options: argparse.Namespace) -> pd.DataFrame:
    def grid(method: str, shuffled: bool = False) -> np.ndarray:
        """tables × (AUC, stability), averaged over the seeds."""
        found = [
            [measure(options, method, t, int(s), shuffled) for s in options.seeds] for t in options.tables
        ]
        return np.mean(found, axis=1)

    def cell(pair: np.ndarray) -> str:
        return f"{pair[0]:.3f} / {pair[1]:.2f}"

    options.cache.mkdir(parents=True, exist_ok=True)
    results = {method: grid(method) for method in options.methods}
    if options.seeds == ["0"] and options.repeats == 3:
        reference = pd.read_csv(options.shared / "reference" / "peer-panels.csv", index_col="dataset")
        for method, rows in reference.groupby("method"):
            results[f"{method} (reference)"] = rows.loc[options.tables, ["auc", "stability"]].to_numpy()
    cells = {method: [*map(cell, found), cell(found.mean(axis=0))] for method, found in results.items()}
    table = pd.DataFrame(cells, index=[*options.tables, "mean"])
    if options.shuffled:
        table.loc["shuffled"] = {
            m: cell(grid(m, True).mean(axis=0)) for m in options.methods if m != "all_ridge"
        }
    return table.fillna("").T


def optimism(options: argparse.Namespace) -> pd.DataFrame:
    rows = {}
    for table, labels, seed in product(options.tables, ("true", "shuffled"), map(int, options.seeds)):
        data = fslib.read_dataset(options.shared / "data" / "tables" / f"{table}.csv.gz").in_order()
        if labels == "shuffled":
            data = replace(data, outcome=np.random.default_rng(seed).permutation(data.y))
        found = analyse(
            make_recipe(data, options.optimism, max_features="auto", seed=seed, repeats=options.repeats), data
        )
        rows[table, labels, seed] = {"search_score": found.selection.search_score, **asdict(found.estimate)}
    return pd.DataFrame.from_dict(rows, orient="index").round(3)


def main() -> None:
    names = partial(str.split, sep=",")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "shared", nargs="?", type=Path, default=Path("../shared"), help="the shared data folder"
    )
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--cache", type=Path, help="a folder for the results of each fold")
    mode.add_argument("--optimism", metavar="METHOD")
    parser.add_argument("--methods", type=names, default="auto,lasso,anova,all_ridge", help=",".join(METHODS))
    parser.add_argument("--tables", type=names, default=TABLES)
    parser.add_argument("--seeds", type=names, default="0,1,2")
    parser.add_argument("--repeats", type=int, default=3, help="fewer gives the first of the same folds")
    parser.add_argument("--shuffled", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    with steady_numerics():
        print((optimism if options.optimism else report)(options).to_string())


if __name__ == "__main__":
    main()
