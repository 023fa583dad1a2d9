"""A lesson on simulated cohorts: the same biology, measured on another scale."""

from dataclasses import replace

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import analyse
from fslib.evaluation.new_samples.placing import Adaptation
from fslib.evaluation.new_samples.prediction import predict
from fslib.report.figures.style import BLUE, GREY, ORANGE, canvas, guide
from fslib.report.lessons import Answer
from fslib.selection.recipe import make_recipe, own_panel

SAMPLES = 100
GENES = 40
TRUE_GENES = 5
EFFECT = 1.5
CONTROLS = 10  # that are known in each new cohort
NEW_COHORTS = 8


def travel(shift: float, percent_cases: int) -> Answer:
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

    figure = canvas("Each point is one new cohort", "", "Share of patients called correctly", wide=True)
    for place, (scores, shade) in enumerate(zip(right.values(), (ORANGE, BLUE, GREY), strict=True)):
        x = place + np.linspace(-0.15, 0.15, len(scores))
        marker = {"color": shade, "size": 11}
        figure.add_scatter(x=x, y=scores, mode="markers", marker=marker, showlegend=False, hoverinfo="y")
    guide(figure, [-0.5, 2.5], [0.5, 0.5], "a coin")
    figure.update_xaxes(tickvals=[0, 1, 2], ticktext=list(ways), zeroline=False, showgrid=False)
    measured, as_cohort, on_controls = (np.mean(scores) for scores in right.values())
    return Answer(
        f"As measured, the panel calls {measured:.0%} of the new patients correctly. Aligned as a cohort it "
        f"calls {as_cohort:.0%}, and aligned on {CONTROLS} known controls {on_controls:.0%}.",
        [figure.update_yaxes(range=[0, 1.05], tickformat=".0%")],
    )


def _patients(rng: np.random.Generator, cases: int) -> Dataset:
    """The controls come first."""
    sick = (np.arange(SAMPLES) >= SAMPLES - cases).astype(int)
    values = rng.normal(8, 1, (SAMPLES, GENES))
    values[:, :TRUE_GENES] += EFFECT * sick[:, None]
    return Dataset.from_arrays(values, sick)
