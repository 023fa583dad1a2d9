"""Tables 1 and 7 of Ali et al. (2018), on the paper's eight datasets.

    python benchmarks/ali_2018.py [table7] [cells] [table1]

table7  fslib ranks, and WEKA's SMO scores the features kept at 45% and at 60%
cells   WEKA scores a sample of Table 1's cells, on the file's first columns and on UFS's best
table1  the whole curve, with fslib's counterparts of the paper's five classifiers

The first two parts need Debian's weka. As in the paper, they rank once on all rows, and use ten folds with
seed 1. The third ranks in each fold. Ties stay in file order.
"""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ALI_DATASETS, dealt, load_uci, parser, print_table, weka

import fslib
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.preparation import Preparation
from fslib.execution.cores import steady_numerics
from fslib.models.fast import Fold
from fslib.models.prefixes import predict_prefixes
from fslib.models.splitter import splits_of
from fslib.rank.ranking import scaled
from fslib.selection.cutoffs import share_of

SMO = "functions.SMO"
SAMPLED = {"NaiveBayes": "bayes.NaiveBayes", "J48": "trees.J48"}
SAMPLED_PERCENTS, PERCENTS = (75, 45, 20), range(100, 0, -5)
ORDERS = {"file": "the first in the file", "uefs": "the best by UFS"}
SIDE_BY_SIDE = (("paper", 45), ("ours", 45), ("ours", 60))
MODELS = ("naive_bayes", "c45", "knn_1", "ripper", "svm")
MOST_ROWS = 1000  # of a larger table, fslib's curve uses a stratified sample


def orders(data: fslib.Dataset) -> dict[str, np.ndarray]:
    """The features in order under each of the five filters, under their ensemble, and in the file."""
    scores = fslib.score_features(data)
    scores["uefs"], scores["file"] = scores.apply(scaled).mean(axis=1), 0.0
    return {name: np.argsort(-column.to_numpy().round(12), kind="stable") for name, column in scores.items()}


def kept(order: np.ndarray, percent: int) -> str:
    return ",".join(str(j + 1) for j in sorted(order[: share_of(len(order), percent)]))


def accuracies(data: fslib.Dataset, requests: Iterable[str]) -> list[float]:
    distinct = list(dict.fromkeys(requests := list(requests)))
    found = dict(zip(distinct, weka("accuracy", data, distinct), strict=True))
    return [found[request] for request in requests]


def agree(ours: pd.Series, paper: pd.Series) -> str:
    """To the paper's two decimals."""
    return f"{(abs(ours - paper) < 0.0051).sum()} of {len(ours)}"


def table7(shared: Path) -> None:
    runs = pd.read_csv(shared / "reference" / "ali-2018-table7-rerun.csv")
    runs = runs.rename(columns={"percent_retained": "percent", "paper_table7": "paper"})
    for name, part in runs.groupby("dataset"):
        order = orders(data := load_uci(shared, name))
        columns = [kept(order[row.method], row.percent) for row in part.itertuples()]
        runs.loc[part.index, "same"] = part["columns_1_based"].str.replace(" ", ",") == columns
        runs.loc[part.index, "ours"] = accuracies(data, (f"{SMO} {text}" for text in columns))
    print(f"Table 7. The columns kept are the reference's in {runs['same'].sum()} of {len(runs)} cases.\n")
    runs["kind"] = np.where(runs["method"] == "uefs", "uEFS", "Single filters")
    cells = runs.pivot_table(["paper", "ours"], "dataset", ["kind", "percent"], sort=False)
    shown = [(who, kind, p) for kind in ("uEFS", "Single filters") for who, p in SIDE_BY_SIDE]
    table = pd.concat([cells[shown], cells[shown].mean().to_frame("**Mean**").T])
    header = ["Dataset", "uEFS, paper", "at 45%", "at 60%", "Mean of five filters, paper", "at 45%", "at 60%"]
    print_table(header, ([name, *(f"{value:.2f}" for value in row)] for name, row in table.iterrows()))
    print_table(
        ["Method", "Paper", "Ours at 45%", "Cells equal", "Ours at 60%", "Cells equal"],
        (
            [f"`{method}`", f"{part['paper'].mean():.2f}"]
            + [
                c
                for _, p in part.groupby("percent")
                for c in (f"{p.ours.mean():.2f}", agree(p.ours, p.paper))
            ]
            for method, part in runs.groupby("method", sort=False)
        ),
    )


def cells(shared: Path) -> None:
    paper = pd.read_csv(shared / "reference" / "ali-2018-table1.csv")
    paper = paper[paper["classifier"].isin(SAMPLED) & paper["percent_retained"].isin(SAMPLED_PERCENTS)].copy()
    for name, part in paper.groupby("dataset"):
        order = orders(data := load_uci(shared, name))
        requests = (
            f"{SAMPLED[row.classifier]} {kept(order[by], row.percent_retained)}"
            for row in part.itertuples()
            for by in ORDERS
        )
        paper.loc[part.index, list(ORDERS)] = np.reshape(accuracies(data, requests), (len(part), -1))
    print(f"Table 1: {' and '.join(SAMPLED)} at {SAMPLED_PERCENTS}% on every dataset.\n")
    print_table(
        [
            "Features kept",
            "Cells equal to the paper's",
            f"Mean (the paper's is {paper['accuracy'].mean():.2f})",
        ],
        (
            [title, agree(paper[by], paper["accuracy"]), f"{paper[by].mean():.2f}"]
            for by, title in ORDERS.items()
        ),
    )


def curve(data: fslib.Dataset, by: str) -> np.ndarray:
    """Percent accuracy at each of PERCENTS, averaged over the models."""
    right = 0
    data = data.take(np.flatnonzero(dealt(data.y, math.ceil(len(data.y) / MOST_ROWS)) == 0))
    y, sizes = data.coded(data.model_classes), [share_of(len(data.features), percent) for percent in PERCENTS]
    for train, test in splits_of(dealt(y, 10)):
        ranked = data.select(orders(data.take(train))[by])
        encoder, X = Encoder.learn(ranked.take(train), Preparation())
        widths, places = np.unique(encoder.owners.searchsorted(sizes), return_inverse=True)
        fold = Fold(X, y[train], encoder.apply(ranked.take(test)), len(data.model_classes))
        found = np.array(list(predict_prefixes(fold, widths, MODELS, 0).values()))
        right += (found.argmax(axis=3) == y[test]).sum(axis=2).mean(axis=0)[places]
    return 100 * right / len(y)


def table1(shared: Path) -> None:
    paper = pd.read_csv(shared / "reference" / "ali-2018-table1.csv")
    tables = [load_uci(shared, name) for name in ALI_DATASETS]
    curves = pd.DataFrame(
        {
            "Paper": paper.groupby("percent_retained")["accuracy"].mean()[list(PERCENTS)],
            "First columns": np.mean([curve(data, "file") for data in tables], axis=0),
            "UFS in each fold": np.mean([curve(data, "uefs") for data in tables], axis=0),
        }
    )
    rows = [[f"{percent}%", *(f"{value:.2f}" for value in row)] for percent, row in curves.iterrows()]
    cutoffs = (f"{column.index[column >= column[100] - 1].min()}%" for _, column in curves.items())
    print("Table 1: mean accuracy over eight datasets and five classifiers.\n")
    print_table(["Kept", *curves], [*rows, ["Least within a point of 100%", *cutoffs]])


def main() -> None:
    parts, arguments = {part.__name__: part for part in (table7, cells, table1)}, parser(__doc__)
    arguments.add_argument("parts", nargs="*", default=list(parts))
    options = arguments.parse_args()
    if unknown := set(options.parts) - set(parts):
        arguments.error(f"There is no part {unknown.pop()}. Choose from: {', '.join(parts)}.")
    with steady_numerics():
        for name in options.parts:
            parts[name](options.shared)


if __name__ == "__main__":
    main()
