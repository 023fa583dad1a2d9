"""Record what every method writes for every kind of outcome, and compare two recordings.

    PYTHONPATH=../released python benchmarks/outputs.py record before
    PYTHONPATH=. python benchmarks/outputs.py record after
    python benchmarks/outputs.py compare before after

The tables are small, clean and seeded, so a change that only moves code must leave every file as it was.
"""

import argparse
import contextlib
import io
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd

SAMPLES = 60
GENES = 40
QUICK = "--folds 3 --repeats 1 --jobs 1"
OUTCOMES = {
    "two": "--target class",
    "three": "--target class",
    "number": "--target dose",
    "survival": "--target status --time months",
}
METHODS = {
    "auto": list(OUTCOMES),
    "lasso": list(OUTCOMES),
    "uefs": list(OUTCOMES),
    "gpf-hts": ["two", "three", "survival"],
    "biodiscml": ["two", "three", "number"],
    "compression": ["two", "number"],
}
DESIGNS = {
    "grouped": "design.csv --target class --group patient --exclude site,age",
    "batches": "design.csv --target class --batch site --exclude patient,age",
    "covariate": "design.csv --target class --covariates age --exclude patient,site",
    "test-file": "two.csv --target class --test two-new.csv",
    "test-share": "two.csv --target class --test-share 0.3 --sensitivity 0.9",
    "cohorts": "two.csv shifted.csv --target class",
    "sheet": "counts.csv --labels sheet.csv --target class",
    "many": "many.csv --target dose",
    "stages": "two.csv --measures info_gain,chi_squared --keep 25% --search forward --model lda --force G9",
    "compression-three": "three.csv --method compression --criteria mr,mrmr --omega 0,0.6",
    "own-panel": "two.csv --panel G0,G5 --transform log2 --scale none",
}
REPEATED = [
    "auto-two",
    "auto-survival",
    "biodiscml-two",
    "grouped",
    "batches",
    "covariate",
    "cohorts",
    "sheet",
]
OTHERS = {
    "rank": "rank two.csv",
    "rank-cohorts": "rank two.csv shifted.csv --ranker f_statistic",
    "curve": "curve two.csv three.csv --models naive_bayes,knn --metric auc --folds 3",
    "compare": f"compare two.csv three.csv --methods auto,lasso --max-features 4 {QUICK}",
    "predict-cohorts": "predict out/cohorts two-new.csv",
    "predict-shifted": "predict out/auto-two shifted.csv --recalibrate",
}
SUMMARY = ("panel", "search_score", "estimate", "stability", "threshold", "nested", "test", "recipe")


def study(outcome: str, seed: int) -> pd.DataFrame:
    """The first three genes follow the outcome."""
    rng = np.random.default_rng(seed)
    values = rng.normal(8, 1, (SAMPLES, GENES))
    signal = values[:, :3] @ [1, -1, 0.7] + rng.normal(0, 0.7, SAMPLES)
    place = signal.argsort().argsort() / SAMPLES
    table = pd.DataFrame(values.round(3), columns=[f"G{j}" for j in range(GENES)])
    table.insert(0, "sample", [f"S{seed}x{i:03}" for i in range(SAMPLES)])
    if outcome == "two":
        table["class"] = np.where(place < 0.5, "normal", "tumour")
    elif outcome == "three":
        table["class"] = np.array(["A", "B", "C"])[(3 * place).astype(int)]
    elif outcome == "number":
        table["dose"] = signal.round(3)
    else:
        table["months"] = (1 + rng.exponential(24 * np.exp(signal.mean() - signal) ** 0.7)).round(2)
        table["status"] = np.where(rng.random(SAMPLES) < 0.75, "dead", "alive")
    return table


def write_tables() -> None:
    for outcome in OUTCOMES:
        study(outcome, 0).to_csv(f"{outcome}.csv", index=False)
        study(outcome, 1).to_csv(f"{outcome}-new.csv", index=False)
    rng = np.random.default_rng(2)
    genes = [f"G{j}" for j in range(GENES)]

    shifted = study("two", 3)
    shifted[genes] = (1.5 * shifted[genes] + rng.normal(0, 2, GENES)).round(3)
    shifted.to_csv("shifted.csv", index=False)

    design = study("two", 4).sort_values("class")
    design["patient"] = [f"P{i // 2:02}" for i in range(SAMPLES)]
    design["site"] = np.resize(["north", "north", "south", "south", "west", "west"], SAMPLES)
    design["age"] = rng.integers(40, 80, SAMPLES)
    design.to_csv("design.csv", index=False)

    counted = study("two", 5).set_index("sample")
    (2 ** counted[genes]).round().T.to_csv("counts.csv", index_label="gene")
    counted[["class"]].to_csv("sheet.csv")

    many = pd.DataFrame(rng.normal(8, 1, (200, GENES)).round(3), columns=genes)
    many["dose"] = many[genes[:16]].sum(axis=1).round(3)
    many.rename(index="S{:03}".format).to_csv("many.csv", index_label="sample")


def commands() -> dict[str, str]:
    found = {}
    for method, outcomes in METHODS.items():
        for outcome in outcomes:
            name = f"{method}-{outcome}"
            found[name] = f"select {outcome}.csv {OUTCOMES[outcome]} --method {method} {QUICK}"
            found[f"predict-{name}"] = f"predict out/{name} {outcome}-new.csv"
    found |= {name: f"select {options} {QUICK}" for name, options in DESIGNS.items()}
    for name in REPEATED:
        table = found[name].split()[1]
        found[f"recipe-{name}"] = f"select {table} --recipe out/{name}/recipe.json --jobs 1"
    return found | OTHERS


def record(folder: Path) -> None:
    from fslib.cli import main

    folder.mkdir(exist_ok=True)
    with contextlib.chdir(folder):
        write_tables()
        for name, command in commands().items():
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said := io.StringIO()):
                status = main([*shlex.split(command), "--out", f"out/{name}"])
            print(name, said.getvalue() if status else "", flush=True)


def outputs(folder: Path) -> dict[str, object]:
    """Each table, list and model, and the figures in each result.json. Only the time taken is left out."""
    found: dict[str, object] = {}
    for path in sorted(folder.glob("out/*/[!.]*.*")):
        name = f"{path.parent.name}/{path.name}"
        if path.name == "result.json":
            summary = json.loads(path.read_bytes())
            summary["recipe"].pop("format")
            found |= {f"{name}:{key}": summary[key] for key in SUMMARY}
        elif path.name == "model.json":
            found[name] = json.loads(path.read_bytes())["panel"]
        elif path.suffix == ".csv":
            table = pd.read_csv(path, dtype=str, keep_default_na=False)
            found[name] = table.drop(columns="seconds", errors="ignore").to_dict("list")
        elif path.suffix in (".txt", ".gmt", ".rnk"):
            found[name] = path.read_text("utf-8")
    return found


def compare(first: Path, second: Path) -> int:
    before = outputs(first)
    after = outputs(second)
    different = [name for name in before | after if before.get(name, "absent") != after.get(name, "absent")]
    for name in different:
        print(f"differs: {name}")
    runs = {name.partition("/")[0] for name in before | after}
    print(f"{len(runs)} commands, {len(before | after)} outputs, {len(different)} different")
    return 1 if different else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    sys.exit({"record": record, "compare": compare}[options.action](*options.folders))
