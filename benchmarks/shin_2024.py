"""Tables 5 to 7 of Shin and Oh (2024), on the 14 of their 24 tables that we have.

    python benchmarks/shin_2024.py --cache DIR [--data alon singh]

Each method is scored by their protocol, which reports the AUC that the search maximised, and by nested
validation with 5 folds and 1 repeat. Finished folds are kept in DIR, so a run can be stopped and resumed.
"""

import dbm.dumb
import json
import sys
from pathlib import Path

import pandas as pd
from harness import load, parser, print_table
from threadpoolctl import threadpool_limits

import fslib
from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.analysis import analyse
from fslib.search.tribrid import lcm
from fslib.selection.recipe import make_recipe

WIDE = ["ALLAML", "alon", "borovecki", "gravier", "pomeroy", "Prostate_GE", "singh", "subramanian", "arcene"]
OTHER = ["ionosphere", "sonar", "wdbc", "Hill_valley", "madelon"]
RANKERS = {  # the paper's names, and ours
    "F-statistics": "f_statistic",
    "mRMR": "mrmr",
    "Permutation": "permutation",
    "INF": "inf_fs",
    "GRACES": "graces",
}
SEARCHES = {"simple sequential": "prefix", "forward": "forward"}
PROPOSED = ("Proposed", "HTS")
METHODS = {PROPOSED: {"method": "gpf-hts"}} | {
    (ranker, search): {"ranker": RANKERS[ranker], "search": SEARCHES[search], "keep": 100}
    for search in SEARCHES
    for ranker in RANKERS
}


def measure(data: fslib.Dataset, choices: dict, cache: Path) -> dict[str, float]:
    with dbm.dumb.open(cache) as store:
        if "summary" not in store:
            recipe = make_recipe(data, preparation=Preparation(scale="none"), repeats=1, **choices)
            analysis = analyse(recipe, data, store=store)
            found, total = analysis.selection, len(data.features)
            summary = {
                "features": total,
                "retained": found.retained,
                "size": len(found.columns),
                "auc": found.search_score,
                "lcm": lcm(found.search_score, len(found.columns), total, theta=0.8),
                "nested": analysis.estimate.value,
            }
            store["summary"] = json.dumps(summary)
        return json.loads(store["summary"])


def print_proposed(ours: pd.DataFrame, paper: pd.DataFrame) -> None:
    def row(name: str, r: pd.Series) -> list[str]:
        counts = (f"{r[column]:,.1f}".removesuffix(".0") for column in ("features", "retained", "size"))
        return [name, *counts, *(f"{r[column]:.3f}" for column in ("auc", "lcm", "nested"))]

    rows = [row(name, r) for name, r in ours.iterrows()]
    # The paper counts arcene, with 200 samples, among its 18 wide tables.
    for kind, names, scope in (("wide", WIDE, "18 HDLSS"), ("other", OTHER, "6 other")):
        if len(part := ours[ours.index.isin(names)]):
            theirs = paper[paper["scope"].str.contains(scope)].iloc[0]
            counts = (f"{count:,.1f}" for count in theirs[["n_original", "n_after_gpf", "n_features"]])
            rows.append(row(f"**Mean of our {len(part)} {kind}**", part.mean()))
            rows.append([f"*Paper's {scope.split()[0]} {kind}*", *counts, "", "", ""])
    print_table(["Table", "Features", "After GPF", "Panel", "AUC", "LCM", "Nested AUC"], rows)


def print_methods(ours: pd.DataFrame, paper: pd.DataFrame, search: str) -> None:
    methods = [*((ranker, search) for ranker in RANKERS), PROPOSED]
    ours = ours[ours.index.droplevel("table").isin(methods)]
    places = ours[["auc", "nested"]].round(9).groupby("table").rank(ascending=False).add_suffix("_rank")
    means, rows = ours.join(places).groupby(["method", "search"]).mean(), []
    for method in methods:
        r, theirs = means.loc[method], paper[paper["method"] == method[0]].iloc[0]
        rows.append(
            [
                "GPF + HTS" if method == PROPOSED else method[0],
                f"{r['size']:.1f} ({theirs['n_features']:.1f})",
                f"{r['auc']:.3f} ({theirs['auc']:.3f})",
                f"{r['lcm']:.3f} ({theirs['lcm_theta_0_8']:.3f})",
                f"{r['auc_rank']:.1f} ({theirs['auc_rank_mean']:.1f})",
                f"{r['nested']:.3f}",
                f"{r['nested_rank']:.1f}",
            ]
        )
    print_table(["Method", "Panel", "AUC", "LCM", "Rank by AUC", "Nested AUC", "Rank by nested AUC"], rows)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--cache", type=Path, required=True, help="empty it after changing an algorithm")
    arguments.add_argument("--data", nargs="+", default=WIDE + OTHER, choices=WIDE + OTHER)
    options, results = arguments.parse_args(), {}
    options.cache.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        for name in options.data:
            data = load(options.shared, name)
            for method, choices in METHODS.items():
                results[*method, name] = measure(data, choices, options.cache / "-".join([name, *method]))
                print(name, *method, results[*method, name], file=sys.stderr)
    ours = pd.DataFrame(results).T.rename_axis(["method", "search", "table"])
    paper = pd.read_csv(options.shared / "reference" / "shin-oh-2024.csv")
    print("Table 5: GPF + HTS\n")
    print_proposed(ours.xs(PROPOSED[0]).droplevel("search"), paper)
    for table, search in zip(("Table 6", "Table 7"), SEARCHES, strict=True):
        print(f"{table}: {search} search, mean of {len(options.data)} tables (the paper's mean of 24)\n")
        print_methods(ours, paper[paper["source"] == table], search)


if __name__ == "__main__":
    main()
