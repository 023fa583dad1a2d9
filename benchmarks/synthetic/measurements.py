"""Draw a study's measurements, with its markers and the traces that its flaws leave."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from .design import Design
from .samples import REPEATS, SHARED, draw_samples

MODULE = 10  # features that share a part of their noise
IN_MODULE = 0.25
BEFORE_THE_FILTER = 12_000  # features

# Effects are in standard deviations of the feature, for one of the outcome.
STRONG = {"two classes": 1.5, "several classes": 2.5, "number": 2.0, "survival": 2.0}
MODERATE = {"two classes": 0.39, "several classes": 0.52, "number": 0.59, "survival": 0.45}
MODERATE_MARKERS = 4


@dataclass(frozen=True)
class Study:
    """A study's numbers, before anything has a name.

    Attributes
    ----------
    values : samples by features. A gap is NaN, and a value below the detection limit is minus infinity.
    markers : the features that follow the outcome in truth, by position.
    """

    design: Design
    samples: pd.DataFrame
    values: np.ndarray
    markers: tuple[int, ...]


def simulate(design: Design) -> Study:
    samples = draw_samples(design)
    measured = samples.drop_duplicates("measurement")
    rng = design.random("features")
    width = BEFORE_THE_FILTER if design.has("prefiltered") else MODULE * rng.integers(10, 21)
    count = {"none": 0, "moderate": MODERATE_MARKERS, "strong": 1}[design.signal]
    markers = MODULE * rng.choice(width // MODULE, count, replace=False)
    effect = (STRONG if design.signal == "strong" else MODERATE)[design.kind]

    standard = _noise(design, measured, width)
    standard += _confounding(design, measured, width)
    standard[:, markers] += np.outer(measured["severity"], effect * rng.choice([-1, 1], count))
    standard += _batch_effects(design, measured, width)
    logs = rng.normal(9, 1.5, width) + standard * rng.uniform(0.4, 0.9, width)
    logs += _log_concentration(design, measured)[:, None]
    values = _as_reported(design, measured, logs)

    kept = np.arange(width)
    if design.has("prefiltered"):
        p_values = _p_values(design, measured, _filled(logs, values))
        is_small = p_values < rng.choice([0.005, 0.01, 0.05], p=[0.4, 0.4, 0.2])
        kept = np.union1d(rng.permutation(np.flatnonzero(is_small))[:200], markers)
    positions = np.searchsorted(kept, markers)
    return Study(design, samples, values[:, kept][samples["measurement"]], tuple(positions.tolist()))


def _noise(design: Design, samples: pd.DataFrame, width: int) -> np.ndarray:
    """Draw noise of unit variance, of which the samples of one patient share a part."""
    rng = design.random("noise")

    def correlated(rows: int) -> np.ndarray:
        modules = rng.normal(size=(rows, width // MODULE)).repeat(MODULE, axis=1)
        return np.sqrt(IN_MODULE) * modules + np.sqrt(1 - IN_MODULE) * rng.normal(size=(rows, width))

    if design.has("repeats_by_profile"):
        in_patient = rng.uniform(0.9, 0.98)
    elif design.has(*SHARED):
        in_patient = rng.uniform(0.7, 0.8)
    elif design.has("pairs", *REPEATS):
        in_patient = rng.uniform(0.7, 0.9)
    else:
        return correlated(len(samples))
    patients = correlated(samples["patient"].nunique())[samples["patient"]]
    return np.sqrt(in_patient) * patients + np.sqrt(1 - in_patient) * correlated(len(samples))


def _confounding(design: Design, samples: pd.DataFrame, width: int) -> np.ndarray:
    """Draw the effects of age, which are many and mild, or of sex, which are few and large."""
    rng = design.random("confounding")
    effects = np.zeros((len(samples), width))
    for name, count, size in (("age", 15, 1.2), ("sex", 5, 2.5)):
        if design.has(name):
            echoes = rng.choice(width, count, replace=False)
            effects[:, echoes] = np.outer(stats.zscore(samples[name]), size * rng.choice([-1, 1], count))
    return effects


def _batch_effects(design: Design, samples: pd.DataFrame, width: int) -> np.ndarray:
    rng = design.random("batch effects")
    sizes = {"batch": rng.uniform(1, 1.5) if design.has_family("batch") else 0.3, "cohort": 1.0}
    effects = np.zeros((len(samples), width))
    for name, size in sizes.items():
        if name in samples:
            effects += rng.normal(0, size, (samples[name].max() + 1, width))[samples[name]]
    return effects


def _log_concentration(design: Design, samples: pd.DataFrame) -> np.ndarray:
    """Draw how concentrated each sample is. With two classes, the cases are about 2.5 times more so."""
    if not design.has_family("dilution"):
        return np.zeros(len(samples))
    rng = design.random("dilution")
    return 0.66 * samples["severity"].to_numpy() + rng.normal(0, 0.4, len(samples))


def _filled(logs: np.ndarray, reported: np.ndarray) -> np.ndarray:
    """Give the logarithms as the user has them: a gap is the mean, and an undetected value half the least."""
    seen = np.where(np.isfinite(reported), logs, np.nan)
    stand_ins = np.where(np.isnan(reported), np.nanmean(seen, axis=0), np.nanmin(seen, axis=0) - 1)
    return np.where(np.isnan(seen), stand_ins, seen)


def _p_values(design: Design, samples: pd.DataFrame, logs: np.ndarray) -> np.ndarray:
    """Test each feature against the outcome, as the user did before bringing the table."""
    outcome = samples["outcome"].to_numpy()
    if design.kind == "several classes":
        return stats.f_oneway(*(logs[outcome == level] for level in np.unique(outcome))).pvalue
    if design.kind == "survival":  # The log-rank test is nearly a correlation with these scores.
        time = samples["time"].to_numpy()
        has_reached = time[:, None] >= time
        outcome = outcome - has_reached @ (outcome / has_reached.sum(axis=0))
    return stats.pearsonr(logs, outcome[:, None].astype(float), axis=0).pvalue


def _as_reported(design: Design, samples: pd.DataFrame, logs: np.ndarray) -> np.ndarray:
    """Give logarithms, intensities or counts, less what the instrument did not report."""
    rng = design.random("instrument")
    if design.has("detection_limits"):
        scale = "intensities"
    elif design.has("dilution", "gaps"):
        scale = rng.choice(["logarithms", "intensities"])
    else:
        scale = rng.choice(["logarithms", "intensities", "counts"], p=[0.6, 0.2, 0.2])
    if scale == "counts":
        return rng.poisson(2**logs).astype(float)
    values = logs.round(3) if scale == "logarithms" else (2**logs).round(2)
    width = logs.shape[1]
    places = stats.rankdata(logs, axis=0) / len(logs)
    if design.has("detection_limits"):
        values[places < rng.uniform(0, 0.5, width)] = -np.inf
    if design.has("gaps"):
        lost = 0.85 * stats.norm.cdf(2 * stats.zscore(samples["severity"].to_numpy()))
        values[(places < lost[:, None]) & (rng.random(width) < 0.4)] = np.nan
    elif rng.random() < 0.2:
        values[rng.random(values.shape) < 0.01] = np.nan
    return values
