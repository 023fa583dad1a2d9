"""Draw a study's samples: their outcomes, patients, batches, cohorts and clinical columns."""

import numpy as np
import pandas as pd
from scipy.stats import norm, rankdata, zscore

from .design import CLASSES, Design

REPEATS = ("repeats_by_column", "repeats_by_name", "repeats_by_profile")
SHARED = ("shared_by_name", "shared_by_profile")
YEAR = 365  # days


def draw_samples(design: Design) -> pd.DataFrame:
    """Draw a row for each sample.

    Every study has these columns. The others are there only if it records them.

    - `patient`, and `replicate` within the patient and outcome.
    - `specimen`, which two cohorts may share, and `measurement`, which a copy shares with its original.
    - `outcome`: a class from 0 up, a number, or 1 for an event.
    - `severity`: the outcome in standard deviations. Markers and flaws follow it.
    """
    samples = _patients(design)
    samples = samples.assign(**_clinical(design, samples), **_later(design, samples))
    samples = samples.assign(**_batches(design, samples), **_cohorts(design, samples))
    samples = _repeated(design, samples)
    samples["specimen"] = np.arange(len(samples))
    if design.has(*SHARED):
        samples = _shared(design, samples)
    samples["measurement"] = np.arange(len(samples))
    if design.has("copies"):
        copies = samples.sample(frac=0.6, random_state=design.random("copies"))
        samples = pd.concat([samples, copies], ignore_index=True)
    return samples


def _patients(design: Design) -> pd.DataFrame:
    """Draw a row for each patient, or two in a paired study."""
    rng = design.random("patients")
    if design.has_family("patients"):
        count = rng.integers(26, 35)
    elif design.has("copies", *SHARED):
        count = rng.integers(40, 51)
    else:
        count = rng.integers(48, 73)
    if design.has("pairs"):
        outcome = np.tile([0, 1], count)
        patient = np.arange(count).repeat(2)
        return pd.DataFrame({"patient": patient, "outcome": outcome, "severity": zscore(outcome)})
    patients = pd.DataFrame(_outcomes(design.kind, count, rng))
    if design.kind in CLASSES and rng.random() < 0.5:  # One class was enrolled after the other.
        patients = patients.sort_values("outcome", kind="stable", ignore_index=True)
    return patients.assign(patient=np.arange(count))


def _outcomes(kind: str, count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    if kind == "survival":
        event_day = 3 * YEAR * rng.weibull(1.2, count)
        last_visit = rng.uniform(2.5 * YEAR, 6 * YEAR, count)
        return {
            "outcome": (event_day <= last_visit).astype(int),
            "time": np.ceil(np.minimum(event_day, last_visit)).astype(int),
            "severity": norm.ppf(rankdata(-event_day) / (count + 1)),
        }
    if kind == "number":
        outcome = rng.normal(50, 10, count).round(1)
    elif kind == "two classes":
        outcome = (rng.permutation(count) < count * rng.uniform(0.38, 0.62)).astype(int)
    else:
        outcome = rng.permutation(count) % 3
    return {"outcome": outcome, "severity": zscore(outcome)}


def _following(severity: pd.Series, correlation: float, rng: np.random.Generator) -> np.ndarray:
    """Draw a standard normal that has this correlation with the outcome."""
    noise = rng.normal(size=len(severity))
    return correlation * severity.to_numpy() + np.sqrt(1 - correlation**2) * noise


def _clinical(design: Design, samples: pd.DataFrame) -> dict[str, np.ndarray]:
    """Draw age and sex, which half of all studies record, and the order of the hospital numbers."""
    rng = design.random("clinical")
    patients = samples.drop_duplicates("patient")
    age = 60 + 11 * _following(patients["severity"], 0.8 if design.has("age") else 0, rng)
    sex = _following(patients["severity"], 0.85 if design.has("sex") else 0, rng) > 0
    columns = {}
    if design.has("age", "sex", "identifiers") or rng.random() < 0.5:
        columns |= {"age": age.clip(18, 95).round().astype(int), "sex": sex.astype(int)}
    if design.has("identifiers"):
        columns["registered"] = rankdata(_following(patients["severity"], 0.9, rng)).astype(int)
    return {name: values[samples["patient"]] for name, values in columns.items()}


def _later(design: Design, samples: pd.DataFrame) -> dict[str, np.ndarray]:
    """Draw a relapse before the death, or for other outcomes something like the days spent in hospital."""
    if not design.has("later_event"):
        return {}
    rng = design.random("later")
    count = len(samples)
    if design.kind != "survival":
        return {"consequence": np.ceil(14 * np.exp(0.5 * _following(samples["severity"], 0.9, rng)))}
    relapsed = rng.random(count) < np.where(samples["outcome"], 0.9, 0.15)
    day = np.ceil(samples["time"].to_numpy() * rng.uniform(0.5, 0.95, count))
    if rng.random() < 0.5:
        return {"relapse_time": np.where(relapsed, day, np.nan)}
    return {"relapse": relapsed.astype(int), "relapse_time": np.where(relapsed, day, samples["time"])}


def _batches(design: Design, samples: pd.DataFrame) -> dict[str, np.ndarray]:
    rng = design.random("batches")
    if design.has("batch_is_class"):
        each = rng.integers(1, 3)
        within_class = samples.groupby("outcome").cumcount() % each
        return {"batch": (samples["outcome"] * each + within_class).to_numpy()}
    count = 3 if len(samples) < 45 else rng.integers(3, 5)
    if design.has("batch"):
        return {"batch": _mixed_parts(design, samples, count, 0.9, rng)}
    if rng.random() < 0.2:  # A careful laboratory spreads the outcomes evenly over its batches.
        return {"batch": (rankdata(samples["severity"], "ordinal") % count).astype(int)}
    return {}


def _cohorts(design: Design, samples: pd.DataFrame) -> dict[str, np.ndarray]:
    if not design.has_family("cohorts"):
        return {}
    rng = design.random("cohorts")
    count = 2 if design.has(*SHARED) or samples["patient"].nunique() < 45 else rng.integers(2, 4)
    if design.has("pairs"):
        return {"cohort": samples["patient"].to_numpy() % count}
    if design.has("merged_cohorts"):
        correlation = 0.85
    elif design.has("cohorts") and design.kind != "number":  # No marker can tell a new cohort's mean.
        correlation = 0.5
    else:
        correlation = 0
    return {"cohort": _mixed_parts(design, samples, count, correlation, rng)}


def _mixed_parts(
    design: Design, samples: pd.DataFrame, count: int, correlation: float, rng: np.random.Generator
) -> np.ndarray:
    """Cut the samples into equal parts that follow the outcome, though each has two of every class."""
    while True:
        order = rankdata(_following(samples["severity"], correlation, rng), "ordinal") - 1
        parts = (order * count // len(samples)).astype(int)
        if design.kind == "number":
            return parts
        counts = pd.crosstab(parts, samples["outcome"].to_numpy())
        needed = counts[1] if design.kind == "survival" else counts
        if needed.to_numpy().min() >= 2:
            return parts
        correlation *= 0.98


def _repeated(design: Design, samples: pd.DataFrame) -> pd.DataFrame:
    rng = design.random("repeats")
    times = np.ones(len(samples), int)
    if design.has(*REPEATS):
        times = rng.integers(2, 5, len(samples)) if rng.random() < 0.4 else 3 * times
    repeated = samples.loc[samples.index.repeat(times)]
    return repeated.assign(replicate=repeated.groupby(level=0).cumcount()).reset_index(drop=True)


def _shared(design: Design, samples: pd.DataFrame) -> pd.DataFrame:
    """Put most of the patients in the other cohort too."""
    rng = design.random("shared")
    is_shared = rng.random(samples["patient"].nunique()) < 0.7
    again = samples[is_shared[samples["patient"]]]
    return pd.concat([samples, again.assign(cohort=1 - again["cohort"])], ignore_index=True)
