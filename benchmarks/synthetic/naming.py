"""Name a study's samples, patients and features. These names are the same however it is written."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .measurements import Study

GENES = Path(__file__).parents[2] / "fslib" / "genes" / "data" / "human_genes.parquet"


@dataclass(frozen=True)
class Names:
    """The names of a study.

    Attributes
    ----------
    patients : one for each sample, if a column gives them.
    patient_rule : fslib's rule that takes the patient from a sample's name, if it holds one.
    """

    samples: list[str]
    features: list[str]
    patients: list[str] | None = None
    patient_rule: str | None = None


def pick(choices: list[Any], rng: np.random.Generator) -> Any:
    return choices[rng.integers(len(choices))]


def name_study(study: Study, vocabulary: dict[str, Any]) -> Names:
    design, samples = study.design, study.samples
    rng = design.random("names")
    features = _features(pick(vocabulary["features"], rng), study.values.shape[1], rng)
    pattern = pick(vocabulary["patients"], rng)
    first = rng.choice([1, 101, 309])
    patients = [pattern.format(first + patient) for patient in samples["patient"]]
    if design.has("repeats_by_name") or (design.has("pairs") and rng.random() < 0.5):
        style = pick(vocabulary["pairs" if design.has("pairs") else "replicates"], rng)
        return Names(_after_patients(study, patients, style), features, patient_rule=style["rule"])
    serial = _serial(study, pick(vocabulary["samples"], rng), rng)
    return Names(serial, features, patients if design.has("repeats_by_column", "pairs") else None)


def _features(pattern: str, count: int, rng: np.random.Generator) -> list[str]:
    if pattern == "symbols":
        return rng.choice(_symbols(), count, replace=False).tolist()
    return [pattern.format(number) for number in 100 + rng.choice(9000, count, replace=False)]


@cache
def _symbols() -> np.ndarray:
    genes = pd.read_parquet(GENES)
    is_usual = genes["symbol"].str.fullmatch(r"[A-Z]{3,6}\d{1,2}") & ~genes["name"].str.contains("pseudogene")
    return np.unique(genes["symbol"][is_usual].to_numpy(str))


def _serial(study: Study, pattern: str, rng: np.random.Generator) -> list[str]:
    """Number the samples, in the patients' order or in none."""
    samples = study.samples
    numbers = np.arange(len(samples))
    if study.design.has("shared_by_name"):
        is_copy = samples.duplicated("measurement")
        numbers = np.where(is_copy, numbers, samples["specimen"])
    if rng.random() < 0.5:
        numbers = rng.permutation(len(samples))[numbers]
    return [pattern.format(number + 1) for number in numbers]


def _after_patients(study: Study, patients: list[str], style: dict[str, Any]) -> list[str]:
    """Name each sample by its patient and a mark. A copy takes the patient's next mark."""
    design, samples = study.design, study.samples
    cohorts = samples.get("cohort", pd.Series(0, samples.index))
    if design.has("shared_by_profile"):
        patients = [f"{'XY'[cohort]}{patient}" for cohort, patient in zip(cohorts, patients, strict=True)]
    marks = samples.groupby([cohorts, "patient"]).cumcount()
    if design.has("pairs"):
        marks = samples["outcome"] + 2 * samples.duplicated("measurement")
    return [
        style["pattern"].format(patient=patient, mark=style["marks"][mark])
        for patient, mark in zip(patients, marks, strict=True)
    ]
