"""Simulated studies for the review's benchmarks: sound ones, and ones with a single planted flaw."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import fslib

FLAWS = {
    "replicates": "patients",
    "batch": "batch",
    "dilution": "total_signal",
    "missingness": "missingness",
    "confounder": "confounder",
}
KINDS = ("two classes", "three classes", "number", "survival")
MODULE = 10  # features that share a part of their noise


@dataclass(frozen=True)
class Study:
    table: pd.DataFrame
    kind: str

    def read(self, folder: Path, **options: object) -> fslib.Dataset:
        """Through a file, as a user's study comes."""
        self.table.to_csv(folder / "study.csv", index=False)
        if self.kind == "survival":
            options["time"] = "months"
        return fslib.read_dataset(folder / "study.csv", "outcome", **options).in_order()


def outcome_of(kind: str, risk: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Columns for an outcome that follows a standard normal risk closely."""
    if kind == "number":
        return {"outcome": (risk + rng.normal(0, 0.3, len(risk))).round(3)}
    if kind == "survival":
        death = rng.exponential(40 * np.exp(-1.5 * risk))
        end = rng.uniform(30, 120, len(risk))
        return {"months": np.minimum(death, end).round(2) + 0.01, "outcome": (death <= end).astype(int)}
    cuts = [0.1] if kind == "two classes" else [-0.45, 0.45]
    names = np.array(["control", "case", "severe"])
    return {"outcome": names[np.digitize(risk + rng.normal(0, 0.3, len(risk)), cuts)]}


def simulate(flaw: str | None, kind: str, seed: int) -> Study:
    """Every study has sites, ages, sexes, some gaps and samples of unequal concentration.

    In a sound one none of these explains the outcome, though age may follow it. Half of the flawed ones also
    have a real signal.
    """
    rng = np.random.default_rng(seed)
    samples = int(rng.integers(80, 140))
    features = MODULE * int(rng.integers(6, 25))
    copies = int(rng.integers(2, 4)) if flaw == "replicates" else 1
    patients = samples // copies
    risk = rng.normal(size=patients)

    def follower(closeness: float) -> np.ndarray:
        return closeness * risk + np.sqrt(1 - closeness**2) * rng.normal(size=patients)

    def some(share: float) -> np.ndarray:
        return rng.permutation(features)[: max(3, round(share * features))]

    modules = rng.normal(size=(patients, features // MODULE)).repeat(MODULE, axis=1)
    logs = 0.5 * modules + np.sqrt(0.75) * rng.normal(size=(patients, features))
    if flaw is None:
        logs[:, some(rng.uniform(0.02, 0.1))] += rng.choice([0, 0.5, 0.8, 1.2]) * risk[:, None]
    else:
        logs[:, some(0.02)] += rng.choice([0, 0.4]) * risk[:, None]

    site = np.digitize(follower(0.8 * (flaw == "batch")), np.linspace(-1, 1, rng.integers(4, 7))[1:-1])
    site_effect = rng.uniform(0.5, 1.2) if flaw == "batch" else rng.choice([0, 0.5])
    shifted = some(0.4)
    logs[:, shifted] += rng.normal(0, site_effect, (5, len(shifted)))[site]

    age = follower(0.75 if flaw == "confounder" else rng.choice([0, 0.35]))
    logs[:, some(0.05)] += (rng.uniform(0.8, 1.5) if flaw == "confounder" else 0) * age[:, None]
    dilution = rng.uniform(0.5, 1.2) * follower(0.75) if flaw == "dilution" else 0.3 * follower(0)
    logs += dilution[:, None]

    absent = np.full(logs.shape, rng.choice([0, 0.03]))
    if flaw == "missingness":
        absent[:, some(0.1)] += 0.6 * (follower(0.9) > 0)[:, None]

    columns = outcome_of(kind, risk, rng)
    columns |= {"_site": [f"site {s}" for s in site], "_age": (60 + 10 * age).round()}
    columns["_sex"] = rng.choice(["f", "m"], patients)
    rows = rng.permutation(np.arange(patients).repeat(copies))
    logs = (
        logs[rows] + rng.normal(0, rng.uniform(0.2, 0.5), (len(rows), features)) + rng.normal(9, 2, features)
    )
    values = np.where(rng.random(logs.shape) < absent[rows], np.nan, (2**logs).round(2))
    table = pd.DataFrame(values).add_prefix("F").join(pd.DataFrame(columns).iloc[rows].reset_index(drop=True))
    table.insert(0, "sample", [f"S{i:03}" for i in range(len(rows))])
    return Study(table, kind)
