"""The flow of samples, as boxes and arrows."""

import textwrap
from dataclasses import dataclass
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from fslib.report.manuscript.draft import Figure
from fslib.report.manuscript.figures.printing import ONE_COLUMN, canvas
from fslib.report.text import on_one_line

LINE_HEIGHT = 0.135  # inches, the unit of all heights here being one line of text
ARROW = 1.8
LETTERS_ACROSS = 50
MOST_LINES = 4  # of one wrapped text


@dataclass(frozen=True)
class Flow:
    """The lines of each box."""

    analysed: list[str]
    development: list[str]
    panel: list[str]
    test: list[str]  # empty without a test set
    test_was_held_out: bool


def flow_figure(flow: Flow) -> Figure:
    return Figure("flow", "The flow of samples through the analysis.", partial(_draw, flow))


def _draw(flow: Flow) -> Canvas:
    # A held-out test set passes down the right, beside the boxes that it took no part in.
    narrow = 0.88 if flow.test_was_held_out else 1.0
    boxes = [(flow.analysed, 1.0), (flow.development, narrow), (flow.panel, narrow)]
    if flow.test:
        boxes.append((flow.test, 1.0))
    wrapped = [_wrapped(texts, width) for texts, width in boxes]
    height = sum(len(lines) + 1 for lines in wrapped) + ARROW * (len(boxes) - 1)

    drawn = canvas(ONE_COLUMN, LINE_HEIGHT * height + 0.1)
    axes = drawn.add_subplot(xlim=(-0.01, 1.01), ylim=(height + 0.1, -0.1))
    axes.set_axis_off()
    top = 0.0
    for lines, (_, width) in zip(wrapped, boxes, strict=True):
        if top:
            _arrow(axes, narrow / 2, top - ARROW, top)
        axes.add_patch(Rectangle((0, top), width, len(lines) + 1, fill=False, linewidth=0.8))
        for place, line in enumerate(lines):
            weight = "bold" if place == 0 else "normal"
            axes.text(width / 2, top + 1 + place, line, ha="center", va="center", weight=weight)
        top += len(lines) + 1 + ARROW
    if flow.test_was_held_out:
        _arrow(axes, (1 + narrow) / 2, len(wrapped[0]) + 1, height - len(wrapped[-1]) - 1)
    return drawn


def _wrapped(texts: list[str], width: float) -> list[str]:
    letters = int(LETTERS_ACROSS * width)
    return [
        line for text in texts for line in textwrap.wrap(on_one_line(text), letters, max_lines=MOST_LINES)
    ]


def _arrow(axes: Axes, across: float, start: float, end: float) -> None:
    look = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (across, end), (across, start), arrowprops=look)
