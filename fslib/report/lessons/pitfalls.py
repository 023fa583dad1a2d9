"""Lessons on simulated cohorts, where the truth is known."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.evaluation.analysis import analyse
from fslib.evaluation.scoring.performance import nogueira_stability
from fslib.models.scorer import score_subsets
from fslib.rank.filters import f_statistic
from fslib.report.figures.style import BLUE, GREY, ORANGE, bars, canvas, guide
from fslib.report.lessons import Answer
from fslib.selection.recipe import make_recipe

PANEL = 10
COHORTS = 8
SIZES = (20, 40, 80, 160, 320)
GENES = 1000
TRUE_GENES = 10


def noise(genes: int, samples: int) -> Answer:
    """Select before cross-validation, and inside it, on cohorts in which no gene means anything."""
    y = np.arange(samples) % 2
    before = []
    inside = []
    for seed in range(COHORTS):
        X = np.random.default_rng([seed, samples]).normal(size=(samples, genes))
        data = Dataset.from_arrays(X, y)
        before.append(score_subsets(X, y, [_top(data)], "naive_bayes")[0])
        inside.append(_validated(data))
    return Answer(
        f"There is nothing to find, yet choosing {PANEL} genes first gives an AUC of {np.mean(before):.2f}. "
        f"Choosing them again inside each fold gives {np.mean(inside):.2f}, "
        f"and single cohorts stray from {min(inside):.2f} to {max(inside):.2f} by luck.",
        [_contrast("Genes chosen before cross-validation", before, "Genes chosen inside each fold", inside)],
    )


def stability(effect: float, samples: int) -> Answer:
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
    trend = canvas("Agreement between cohorts", "Samples in each cohort (log scale)", "Stability")
    trend.add_scatter(x=SIZES, y=list(steady.values()), mode="lines+markers", line_color=BLUE, name="")
    trend.add_vline(samples, line_color=ORANGE, line_dash="dash")
    trend.update_xaxes(type="log", tickvals=SIZES).update_yaxes(range=[-0.05, 1.05])
    counts = np.bincount(np.ravel(panels[samples]), minlength=GENES)
    shown = np.argsort(-counts, kind="stable")[:12]
    chosen = bars(
        "The genes chosen most often (grey: a fluke)",
        f"Cohorts that chose it, of {COHORTS}",
        "Gene",
        [f"{'true' if j < TRUE_GENES else 'noise'} {j + 1}" for j in shown],
        counts[shown],
        [BLUE if j < TRUE_GENES else GREY for j in shown],
    )
    return Answer(
        f"With {samples} samples, a cohort's top {PANEL} holds {counts[:TRUE_GENES].sum() / COHORTS:.1f} of "
        f"the {TRUE_GENES} true genes on average, and the stability is {steady[samples]:z.2f}.",
        [trend, chosen.update_xaxes(range=[0, COHORTS])],
    )


def replicates(likeness: float) -> Answer:
    """20 patients, each measured three times. `likeness` is the correlation between a patient's samples."""
    patient = np.arange(20).repeat(3)
    naive = []
    honest = []
    for seed in range(COHORTS):
        rng = np.random.default_rng(seed)
        X = _mixed(rng.normal(size=(20, 500))[patient], rng.normal(size=(60, 500)), likeness)
        naive.append(_validated(Dataset.from_arrays(X, patient % 2)))
        honest.append(_validated(Dataset.from_arrays(X, patient % 2, groups=patient)))
    return Answer(
        f"No gene is related to the disease. Splitting the samples gives an AUC of {np.mean(naive):.2f}; "
        f"keeping each patient's samples together gives {np.mean(honest):.2f}.",
        [_contrast("Samples split at random", naive, "Patients kept together", honest)],
    )


def batches(likeness: float) -> Answer:
    """Six batches of 12, each with ten samples of one class. Only the batch affects the genes."""
    batch = np.arange(6).repeat(12)
    in_minority = np.arange(72) % 12 < 2
    y = (batch + in_minority) % 2
    naive = []
    honest = []
    for seed in range(COHORTS):
        rng = np.random.default_rng(seed)
        X = _mixed(rng.normal(size=(6, 500))[batch], rng.normal(size=(72, 500)), likeness)
        data = Dataset.from_arrays(X, y)
        naive.append(_validated(data))
        honest.append(_validated(replace(data, batches=tuple(map(str, batch)))))
    return Answer(
        f"No gene is related to the disease, but the batches are. Mixing them gives an AUC of "
        f"{np.mean(naive):.2f}; testing on a batch that was left out gives {np.mean(honest):.2f}.",
        [_contrast("Batches mixed", naive, "Each batch left out in turn", honest)],
    )


def _mixed(common: Floats, own: Floats, likeness: float) -> Floats:
    return likeness**0.5 * common + (1 - likeness) ** 0.5 * own


def _top(data: Dataset) -> list[int]:
    return np.argsort(-f_statistic(data))[:PANEL].tolist()


def _validated(data: Dataset) -> float:
    recipe = make_recipe(
        data, ranker="f_statistic", keep=PANEL, search="none", model="naive_bayes", repeats=1
    )
    estimate = analyse(recipe, data).estimate
    assert estimate
    return estimate.value


def _contrast(wrong: str, flattered: list[float], right: str, honest: list[float]) -> go.Figure:
    figure = canvas("Each point is one simulated cohort", "How it was validated", "AUC", wide=True)
    for place, (scores, shade) in enumerate([(flattered, ORANGE), (honest, BLUE)]):
        x = place + np.linspace(-0.15, 0.15, len(scores))
        look = {"color": shade, "size": 11}
        figure.add_scatter(x=x, y=scores, mode="markers", marker=look, showlegend=False, hoverinfo="y")
    guide(figure, [-0.5, 1.5], [0.5, 0.5], "the truth")
    figure.update_xaxes(tickvals=[0, 1], ticktext=[wrong, right], zeroline=False, showgrid=False)
    return figure.update_yaxes(range=[0, 1.05])
