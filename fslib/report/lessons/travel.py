"""Lessons on simulated cohorts with the same biology, measured on another scale."""

from dataclasses import replace

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import analyse
from fslib.evaluation.new_samples.placing import Adaptation
from fslib.evaluation.new_samples.prediction import predict
from fslib.report.lessons import LessonAnswer, cohort_dots
from fslib.report.plots import PERCENTAGES, Axis, Plot, Series, colour, guide
from fslib.selection.recipe import make_recipe, own_panel

SAMPLES = 100
GENES = 40
TRUE_GENES = 5
EFFECT = 1.5
CONTROLS = 10  # that are known in each new cohort
NEW_COHORTS = 8
PATIENTS = 40  # in each class, in the lesson on ratios
FLIP = 1.5  # by which A leads B in a case, and B leads A in a control, in log2


def travel(shift: float, percent_cases: int) -> LessonAnswer:
    """One panel, trained where half are cases, in new cohorts whose genes are each shifted at random."""
    home = _patients(np.random.default_rng(0), SAMPLES // 2).in_order()
    recipe = make_recipe(home, validate=False, **own_panel([f"x{j}" for j in range(TRUE_GENES)]))
    panel = analyse(recipe, home).selection.panel
    ways = {
        "As measured": Adaptation("none"),
        "Aligned as a cohort": Adaptation("cohort"),
        f"Aligned on {CONTROLS} known controls": Adaptation(
            reference_samples=tuple(f"s{i}" for i in range(CONTROLS))
        ),
    }
    right: dict[str, list[float]] = {way: [] for way in ways}
    for seed in range(1, NEW_COHORTS + 1):
        rng = np.random.default_rng(seed)
        new = _patients(rng, percent_cases * SAMPLES // 100)
        unlabelled = replace(new, values=new.values + rng.normal(0, shift, GENES), outcome=None, classes=())
        for way, adaptation in ways.items():
            called = predict(panel, unlabelled, adaptation).table["prediction"].astype(int)
            right[way].append(float(np.mean(called == new.y)))

    up = Axis("Share of patients called correctly", (0, 1.05), PERCENTAGES)
    measured, as_cohort, on_controls = (np.mean(scores) for scores in right.values())
    return LessonAnswer(
        f"As measured, the panel calls {measured:.0%} of the new patients correctly. Aligned as a cohort it "
        f"calls {as_cohort:.0%}, and aligned on {CONTROLS} known controls {on_controls:.0%}.",
        [cohort_dots("Each point is one new cohort", "", up, right, "a coin")],
    )


def _patients(rng: np.random.Generator, cases: int) -> Dataset:
    """The controls come first."""
    sick = (np.arange(SAMPLES) >= SAMPLES - cases).astype(int)
    values = rng.normal(8, 1, (SAMPLES, GENES))
    values[:, :TRUE_GENES] += EFFECT * sick[:, None]
    return Dataset.from_arrays(values, sick)


def ratios(level: float, offset: float) -> LessonAnswer:
    """A new laboratory reads every gene `level` higher, and gene A a further `offset` higher than gene B."""
    rng = np.random.default_rng(0)
    case = np.arange(2 * PATIENTS) % 2 == 1
    loading = rng.normal(level, 0.5, len(case))
    half = np.where(case, FLIP, -FLIP) / 2
    a = 8 + half + loading + offset + rng.normal(0, 0.4, len(case))
    b = 8 - half + loading + rng.normal(0, 0.4, len(case))
    span = [min(a.min(), b.min(), 7), max(a.max(), b.max())]
    dots = [
        Series(name, b[case == c], a[case == c], "dots", colour(c))
        for c, name in enumerate(["control", "case"])
    ]
    rules = {"Gene A above the old threshold": [8, 8], "Gene A above gene B": span}
    return LessonAnswer(
        f"In the new laboratory, gene A alone calls {np.mean((a > 8) == case):.0%} of the patients "
        f"correctly. Its ratio to gene B calls {np.mean((a > b) == case):.0%}.",
        [
            Plot(title, Axis("Gene B (log2)"), Axis("Gene A (log2)"), [*dots, guide("", span, line)])
            for title, line in rules.items()
        ],
    )
