"""Lessons on simulated cohorts, where the truth is known."""

from dataclasses import replace

import numpy as np
from scipy import stats

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.errors import counted
from fslib.evaluation.analysis import analyse
from fslib.evaluation.scoring.performance import nogueira_stability
from fslib.models.scorer import score_subsets
from fslib.outcomes.survival.cox import RiskSets
from fslib.rank.filters import f_statistic
from fslib.report.kinds.times import survival_plot
from fslib.report.lessons import LessonAnswer, cohort_dots
from fslib.report.plots import BLUE, GREY, ORANGE, Axis, Plot, Series, bars
from fslib.selection.recipe import make_recipe

PANEL = 10
COHORTS = 8
SIZES = (20, 40, 80, 160, 320)
GENES = 1000
TRUE_GENES = 10
PATIENTS = 100  # in the lesson on survival
YEARS = FollowUp(unit="years")


def noise(genes: int, samples: int) -> LessonAnswer:
    """Select before cross-validation, and inside it, on cohorts in which no gene means anything."""
    y = np.arange(samples) % 2
    before = []
    inside = []
    for seed in range(COHORTS):
        X = np.random.default_rng([seed, samples]).normal(size=(samples, genes))
        data = Dataset.from_arrays(X, y)
        before.append(score_subsets(X, y, [_top(data)], "naive_bayes")[0])
        inside.append(_validated(data))
    return LessonAnswer(
        f"There is nothing to find, yet choosing {PANEL} genes first gives an AUC of {np.mean(before):.2f}. "
        f"Choosing them again inside each fold gives {np.mean(inside):.2f}, "
        f"and single cohorts stray from {min(inside):.2f} to {max(inside):.2f} by luck.",
        [_contrast("Genes chosen before cross-validation", before, "Genes chosen inside each fold", inside)],
    )


def stability(effect: float, samples: int) -> LessonAnswer:
    """Independent cohorts of one disease, each giving its own top genes."""
    panels = {}
    for n in SIZES:
        rng = np.random.default_rng(n)
        y = np.arange(n) % 2
        signal = effect * np.outer(y, np.arange(GENES) < TRUE_GENES)
        panels[n] = [
            _top(Dataset.from_arrays(rng.normal(size=(n, GENES)) + signal, y)) for _ in range(COHORTS)
        ]
    steady = {n: nogueira_stability(found, GENES) for n, found in panels.items()}
    series = [
        Series("", SIZES, list(steady.values()), "path"),
        Series("", [samples, samples], [-0.05, 1.05], "dashes", ORANGE),
    ]
    sizes = Axis("Samples in each cohort (log scale)", None, {n: str(n) for n in SIZES}, is_log=True)
    trend = Plot("Agreement between cohorts", sizes, Axis("Stability", (-0.05, 1.05)), series)
    counts = np.bincount(np.ravel(panels[samples]), minlength=GENES)
    shown = np.argsort(-counts, kind="stable")[:12]
    rows = [
        (f"true {j + 1}", counts[j], BLUE) if j < TRUE_GENES else (f"noise {j + 1}", counts[j], GREY)
        for j in shown
    ]
    across = Axis(f"Cohorts that chose it, of {COHORTS}", (0, COHORTS))
    chosen = bars("The genes chosen most often (grey: a fluke)", rows, across, "Gene")
    return LessonAnswer(
        f"With {samples} samples, a cohort's top {PANEL} holds {counts[:TRUE_GENES].sum() / COHORTS:.1f} of "
        f"the {TRUE_GENES} true genes on average, and the stability is {steady[samples]:z.2f}.",
        [trend, chosen],
    )


def replicates(likeness: float) -> LessonAnswer:
    """20 patients, each measured three times. `likeness` is the correlation between a patient's samples."""
    patient = np.arange(20).repeat(3)
    cohorts = _alike(patient, likeness)
    naive = [_validated(Dataset.from_arrays(X, patient % 2)) for X in cohorts]
    honest = [_validated(Dataset.from_arrays(X, patient % 2, groups=patient)) for X in cohorts]
    return LessonAnswer(
        f"No gene is related to the disease. Splitting the samples gives an AUC of {np.mean(naive):.2f}; "
        f"keeping each patient's samples together gives {np.mean(honest):.2f}.",
        [_contrast("Samples split at random", naive, "Patients kept together", honest)],
    )


def batches(likeness: float) -> LessonAnswer:
    """Six batches of 12, each with ten samples of one class. Only the batch affects the genes."""
    batch = np.arange(6).repeat(12)
    in_minority = np.arange(72) % 12 < 2
    y = (batch + in_minority) % 2
    cohorts = [Dataset.from_arrays(X, y) for X in _alike(batch, likeness)]
    naive = [_validated(data) for data in cohorts]
    honest = [_validated(replace(data, batches=tuple(map(str, batch)))) for data in cohorts]
    return LessonAnswer(
        f"No gene is related to the disease, but the batches are. Mixing them gives an AUC of "
        f"{np.mean(naive):.2f}; testing on a batch that was left out gives {np.mean(honest):.2f}.",
        [_contrast("Batches mixed", naive, "Each batch left out in turn", honest)],
    )


def _alike(group: Ints, likeness: float) -> list[Floats]:
    """Cohorts of noise, in which the samples of one group have this correlation."""
    cohorts = []
    for rng in map(np.random.default_rng, range(COHORTS)):
        common = rng.normal(size=(group.max() + 1, 500))[group]
        cohorts.append(likeness**0.5 * common + (1 - likeness) ** 0.5 * rng.normal(size=common.shape))
    return cohorts


def _top(data: Dataset) -> list[int]:
    return np.argsort(-f_statistic(data))[:PANEL].tolist()


def _validated(data: Dataset) -> float:
    recipe = make_recipe(
        data, ranker="f_statistic", keep=PANEL, search="none", model="naive_bayes", repeats=1
    )
    estimate = analyse(recipe, data).estimate
    assert estimate
    return estimate.value


def _contrast(wrong: str, flattered: list[float], right: str, honest: list[float]) -> Plot:
    scores = {wrong: flattered, right: honest}
    up = Axis("AUC", (0, 1.05))
    return cohort_dots("Each point is one simulated cohort", "How it was validated", up, scores, "the truth")


def best_split(genes: int, cuts: int) -> LessonAnswer:
    """Try every gene at every cut in one cohort of noise, then take the winner to a second one."""
    rng = np.random.default_rng(0)
    y = _follow_up(rng)
    new_y = _follow_up(rng)
    levels = rng.uniform(size=(genes, 2, PATIENTS))  # in each of the two cohorts
    thresholds = np.linspace(0.15, 0.85, cuts) if cuts > 1 else np.array([0.5])
    splits = (levels[:, None] > thresholds[:, None, None]).reshape(-1, 2, PATIENTS)

    # For two groups, Cox's score test is the log-rank test.
    z = RiskSets(y).score_tests(splits[:, 0].T.astype(float))
    best = np.abs(z).argmax()
    high, new_high = splits[best]
    new_z = RiskSets(new_y).score_tests(new_high[:, None].astype(float))[0]
    p, new_p = 2 * stats.norm.sf(np.abs([z[best], new_z]))
    return LessonAnswer(
        f"No gene here has any bearing on survival. The best of {counted(len(splits), 'split')} has a "
        f"log-rank p of {p:.2g}. In new patients, the same gene at the same cut has {new_p:.2g}.",
        [
            survival_plot("The best-looking split", y, {"low": ~high, "high": high}, YEARS),
            survival_plot(
                "The same split in new patients", new_y, {"low": ~new_high, "high": new_high}, YEARS
            ),
        ],
    )


def _follow_up(rng: np.random.Generator) -> Floats:
    failure = rng.exponential(6, PATIENTS)
    leaving = rng.uniform(2, 10, PATIENTS)
    return np.c_[np.minimum(failure, leaving), failure < leaving]
