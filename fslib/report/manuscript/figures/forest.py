"""A forest plot: estimates with their intervals, one to a row."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import LogLocator, NullLocator

from fslib.report.manuscript.figures.printing import BLUE, GREY, ONE_COLUMN, ORANGE, canvas, short

ROW_HEIGHT = 0.22  # inches


@dataclass(frozen=True)
class Row:
    name: str
    value: float
    low: float
    high: float
    is_summary: bool = False


def forest(rows: Sequence[Row], across: str, null: float | None, *, logarithmic: bool = False) -> Canvas:
    """`null` is the value that means no effect, where a line is drawn."""
    drawn = canvas(ONE_COLUMN, 0.7 + ROW_HEIGHT * len(rows))
    axes = drawn.add_subplot(xlabel=across, ylim=(len(rows) - 0.4, -0.6))
    for place, row in enumerate(rows):
        colour = ORANGE if row.is_summary else BLUE
        axes.hlines(place, row.low, row.high, color=colour)
        axes.plot(row.value, place, marker="D" if row.is_summary else "s", color=colour, markersize=4)
    axes.set_yticks(range(len(rows)), [short(row.name) for row in rows])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    if null is not None:
        axes.axvline(null, color=GREY, linestyle=":", linewidth=0.8)
    if logarithmic:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(base=2, numticks=7))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter("{x:.3g}")
    return drawn
