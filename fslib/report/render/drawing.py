"""A Plot on a matplotlib canvas. `printing` sets the look and saves it."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import NullLocator

from fslib.arrays import Floats
from fslib.report.plots import GREY, MOST_IN_A_BOX, Axis, Plot, PrintedMark, Series, in_margins
from fslib.report.sentences.prose import shortened

ONE_COLUMN = 85 / 25.4  # inches
TWO_COLUMNS = 170 / 25.4
KEY_ROW = 0.15  # inches
PLOTS_ACROSS = 4
MOST_VECTOR_DOTS = 5000  # more are drawn as a picture, under text that stays text
LETTER_WIDTH = 0.011  # of a wide plot's width

_LINES = {"line": "-", "dashes": "--", "guide": ":", "steps": "-"}


def canvas(width: float, height: float) -> Canvas:
    """Sizes are in inches."""
    return Canvas((width, height), layout="constrained")


def draw_plot(plot: Plot) -> Canvas:
    rows, columns = plot.key
    height = 3.1
    if plot.has_rows:
        height = 0.7 + (0.36 if plot.is_wide else 0.22) * len(plot.y.ticks or ())
    height += KEY_ROW * (rows + 2 * len(plot.at_risk))
    drawn = canvas(TWO_COLUMNS if plot.is_wide else ONE_COLUMN, height)
    if plot.at_risk:
        axes, below = drawn.subplots(2, sharex=True, height_ratios=[7, 1])
        axes.tick_params(labelbottom=True)
        _at_risk(below, plot)
    else:
        axes = drawn.add_subplot()
    if keyed := _draw(axes, plot):
        labels = [shortened(series.name, 42) for series in plot.series if series.name]
        drawn.legend(keyed, labels, loc="outside upper center", ncols=columns, columnspacing=1)
    return drawn


def draw_grid(plots: Sequence[Plot]) -> Canvas:
    """Small plots, each under its title. They share the title of the vertical axis."""
    down = math.ceil(len(plots) / PLOTS_ACROSS)
    across = math.ceil(len(plots) / down)
    names = plots[0].x.ticks or {}
    is_crowded = len(names) > 3
    drawn = canvas(ONE_COLUMN if across <= 2 else TWO_COLUMNS, 0.3 + (2.2 if is_crowded else 1.7) * down)
    for place, plot in enumerate(plots):
        axes = drawn.add_subplot(down, across, place + 1, title=shortened(plot.title, 84 // max(across, 3)))
        _draw(axes, plot)
        axes.set(xlabel="" if names else axes.get_xlabel(), ylabel="")
        if is_crowded:
            axes.set_xticks(list(names), [shortened(name, 14) for name in names.values()], rotation=90)
        elif names:
            wrapper = textwrap.TextWrapper(22 // len(names), break_long_words=len(names) > 4)
            axes.set_xticks(list(names), [wrapper.fill(shortened(name)) for name in names.values()])
    drawn.supylabel(plots[0].y.title)
    return drawn


def _draw(axes: Axes, plot: Plot) -> list[Artist]:
    """Draw a plot, and give what stands in its key."""
    lines = [_series(axes, series, plot.has_rows) for series in plot.series]
    axes.set(xlim=plot.x.limits, ylim=plot.y.limits)
    if plot.x.is_log:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    for side, axis in ((axes.xaxis, plot.x), (axes.yaxis, plot.y)):
        side.set_label_text(shortened(axis.title, 48))
        if axis.ticks is not None:
            side.set_ticks(list(axis.ticks), [shortened(name, 30) for name in axis.ticks.values()])
    if plot.has_rows:
        axes.tick_params(axis="y", length=0)
        axes.spines[["left"] if plot.x.ticks != {} else ["left", "bottom"]].set_visible(False)
    for series in plot.series:
        if series.labels and series.mark == "dots":
            _label_in_margins(axes, series, plot.x)
    return [line for line, series in zip(lines, plot.series, strict=True) if series.name]


def _series(axes: Axes, series: Series, has_rows: bool) -> Artist:
    if series.mark not in get_args(PrintedMark):
        raise ValueError(f'Only a screen draws the mark "{series.mark}", so put its figure among the extras.')
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    colour = series.colour
    if series.mark == "box":
        return _box(axes, x[0], y[~np.isnan(y)], colour)
    if series.low is not None and series.high is not None:
        if series.mark == "steps":
            axes.fill_between(x, series.low, series.high, step="post", color=colour, alpha=0.15, linewidth=0)
        elif has_rows:
            axes.hlines(y, series.low, series.high, color=colour, linewidth=0.8)
        else:
            axes.vlines(x, series.low, series.high, color=colour, linewidth=0.8)
    if series.mark == "dots":
        size = min(4.0, max(2.0, 20 / max(len(x), 1) ** 0.4))
        look: dict[str, Any] = {
            "markeredgewidth": 0,
            "alpha": 1 if len(x) <= 20 else 0.7,
            "rasterized": len(x) > MOST_VECTOR_DOTS,
        }
        return axes.plot(x, y, "o", color=colour, markersize=size, **look)[0]
    if series.mark in _LINES:
        style = "steps-post" if series.mark == "steps" else "default"
        return axes.plot(x, y, _LINES[series.mark], color=colour, drawstyle=style)[0]
    for across, up, label in zip(x, y, series.labels, strict=False):
        axes.annotate(shortened(label), (across, up), (0, 4), textcoords="offset points", ha="center")
    line = "-" if series.mark == "scale" else ""
    return axes.plot(x, y, f"|{line}", color=colour, markersize=4, markeredgewidth=0.6, linewidth=0.8)[0]


def _box(axes: Axes, place: float, values: Floats, colour: str) -> Artist:
    rng = np.random.default_rng(0)
    dots = rng.permutation(values)[:MOST_IN_A_BOX]
    _series(axes, Series("", place + rng.uniform(-0.2, 0.2, len(dots)), dots, "dots", colour), False)
    look: dict[str, Any] = {"showfliers": False, "medianprops": {"color": "black"}, "manage_ticks": False}
    return axes.boxplot(values, positions=[place], widths=0.6, **look)["boxes"][0]


def _at_risk(axes: Axes, plot: Plot) -> None:
    for row, counts in enumerate(plot.at_risk.values()):
        for tick, count in zip(plot.x.ticks or (), counts, strict=True):
            axes.text(tick, row, f"{count:,}", ha="center", va="center")
    axes.set_title("Number at risk", loc="left")
    axes.set_yticks(range(len(plot.at_risk)), list(plot.at_risk))
    axes.set_ylim(len(plot.at_risk) - 0.5, -0.5)
    axes.tick_params(length=0, labelbottom=False, pad=6)
    axes.spines[:].set_visible(False)


def _label_in_margins(axes: Axes, series: Series, across: Axis) -> None:
    """Names stand in a column beyond each end of the axis, with a line to their points."""
    assert across.limits
    labels = [shortened(label) for label in series.labels]
    x, y = np.asarray(series.x), np.asarray(series.y)
    left, right = across.limits
    share = 0.02 + LETTER_WIDTH * max(map(len, labels))
    margin = (right - left) * share / (1 - 2 * share)
    axes.set_xlim(left - margin, right + margin)
    axes.spines["bottom"].set_bounds(left, right)
    for i, is_left, height in in_margins(series, *axes.get_ylim()):
        line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.4, "relpos": (is_left, 0.5)}
        edge, align = (share, "right") if is_left else (1 - share, "left")
        place = (edge, height)
        axes.annotate(
            labels[i], (x[i], y[i]), place, textcoords="axes fraction", arrowprops=line, ha=align, va="center"
        )
