"""Figures of single features: the volcano plot, and a small plot for each member of the panel."""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from fslib.arrays import Floats
from fslib.evaluation.gene_statistics import DISCOVERY_RATE
from fslib.report.manuscript.draft import Figure
from fslib.report.manuscript.figures.printing import (
    BLUE,
    GREY,
    ONE_COLUMN,
    ORANGE,
    TWO_COLUMNS,
    canvas,
    dot_size,
    short,
)
from fslib.report.preparation import describe_preparation
from fslib.report.result import Result

MOST_LABELS = 20
LABEL_HEIGHT = 0.047  # of the plot's height
SPOTS = 120  # from zero to the end of an axis
LETTER_WIDTH = 0.011  # of the plot's width
MOST_PLOTS = 12
PLOTS_ACROSS = 4
SMALLEST_P = 1e-300


def volcano(result: Result, noun: str) -> Figure | None:
    """None if no feature could be tested."""
    genes = result.genes
    if "log2_fold_change" in genes:
        across = "log2 fold change"
        effect = genes["log2_fold_change"]
    else:
        across = f"Effect size: {result.data.kind.effect_size.partition(',')[0]}"
        effect = genes["effect_size"]
    points = pd.DataFrame(
        {
            "x": effect.replace([np.inf, -np.inf], np.nan),
            "y": -np.log10(genes["moderated_p"].clip(lower=SMALLEST_P)),
            "passes": genes["moderated_fdr"] <= DISCOVERY_RATE,
        }
    ).dropna()
    if points.empty:
        return None
    members = points.join(pd.Series(brief_names(result), name="label").map(short), how="inner")
    margin = 0.04 + LETTER_WIDTH * max(map(len, members["label"]), default=0)
    shown = _visible(points)

    def draw() -> Canvas:
        drawn = canvas(TWO_COLUMNS, 3.6)
        axes = drawn.add_subplot(xlabel=across, ylabel="−log10 p")
        for passes, colour, label in ((False, GREY, "FDR over 5%"), (True, BLUE, "FDR 5% or less")):
            part = shown[shown["passes"] == passes]
            axes.plot(
                part["x"],
                part["y"],
                ".",
                color=colour,
                markersize=dot_size(len(shown)),
                markeredgewidth=0,
                label=label,
            )
        axes.plot(members["x"], members["y"], "o", color=ORANGE, markersize=4, label="Panel")
        reach = (points["x"].abs().max() or 1) / (1 - 2 * margin)
        axes.set_xlim(-reach, reach)
        _label_in_margins(axes, members.nlargest(MOST_LABELS, "y"))
        drawn.legend(loc="outside upper center", ncols=3, markerscale=1.5)
        return drawn

    legend = f"Each {noun} alone: its effect against its p-value. The panel is marked"
    if len(members) > MOST_LABELS:
        legend += f", and its {MOST_LABELS} strongest members are named."
    else:
        legend += " and named."
    return Figure("volcano", legend, draw)


def each_member(result: Result, plot: Callable[[Axes, Floats], None], against: str) -> Figure | None:
    """A small plot for each numeric member of the panel. None if there is none.

    Args:
        result: The run.
        plot: Draws one feature's prepared values in the samples that the panel was chosen on.
        against: Ends the legend's first sentence, and may add others.
    """
    data = result.prepared.data
    numeric = [j for j in result.columns if j not in data.categories]
    if not numeric:
        return None
    shown = numeric[:MOST_PLOTS]
    names = brief_names(result)
    values = data.select(np.array(shown)).values

    def draw() -> Canvas:
        down = math.ceil(len(shown) / PLOTS_ACROSS)
        across = math.ceil(len(shown) / down)
        drawn = canvas(ONE_COLUMN if across <= 2 else TWO_COLUMNS, 0.3 + 1.7 * down)
        for place, j in enumerate(shown):
            axes = drawn.add_subplot(down, across, place + 1, title=short(names[j], 84 // max(across, 3)))
            plot(axes, values[:, place])
        drawn.supylabel("Value")
        return drawn

    subject = "The panel's members"
    if len(shown) < len(result.columns):
        subject = f"{len(shown)} of the panel's {len(result.columns):,} members"
    legend = f"{subject}, {against} Values are {_scale(result)}, in the samples that the model was fitted to."
    return Figure("panel", legend, draw)


def _scale(result: Result) -> str:
    pooled = result.data.cohorts
    if pooled and pooled.aligned:
        return "standard deviations from the cohort's mean"
    if pooled and pooled.prepared:
        return "as prepared in each cohort"
    return describe_preparation(result.analysis.recipe.preparation)


def _visible(points: pd.DataFrame) -> pd.DataFrame:
    """Of the dots that would print on one spot, only one, since the others only make the files heavy."""
    spots = points[["x", "y"]] / points[["x", "y"]].abs().max() * SPOTS
    return points[~spots.round().duplicated()]


def brief_names(result: Result) -> dict[int, str]:
    """The panel's members by position, each under its gene's symbol if no other member shares that."""
    data = result.data
    uses = Counter(data.genes.symbols[j] for j in result.columns)
    names = {}
    for j in result.columns:
        symbol = data.genes.symbols[j]
        names[j] = symbol if symbol and uses[symbol] == 1 else data.labels[j]
    return names


def _label_in_margins(axes: Axes, named: pd.DataFrame) -> None:
    """Names stand in a column on either side, with a line to their points. `named` has the highest first."""
    line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.4}
    bottom, top = axes.get_ylim()
    for side, across, align in ((named["x"] < 0, 0.01, "left"), (named["x"] >= 0, 0.99, "right")):
        heights = _spread((named.loc[side, "y"].to_numpy() - bottom) / (top - bottom))
        for point, height in zip(named[side].itertuples(), heights, strict=True):
            axes.annotate(
                point.label,
                (point.x, point.y),
                (across, height),
                textcoords="axes fraction",
                ha=align,
                va="center",
                arrowprops=line | {"relpos": (1 - across, 0.5)},
            )


def _spread(wanted: Floats) -> list[float]:
    """Descending heights from 0 to 1, moved only as far as keeps one label off the next."""
    heights = []
    ceiling = 1.0
    for place, height in enumerate(wanted):
        floor = LABEL_HEIGHT * (len(wanted) - place)
        heights.append(max(min(height, ceiling), floor))
        ceiling = heights[-1] - LABEL_HEIGHT
    return heights
