"""The flow of samples, as boxes and arrows."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from fslib.report.plots import Flow
from fslib.report.render.drawing import ONE_COLUMN, canvas
from fslib.report.sentences.prose import on_one_line

LINE_HEIGHT = 0.135  # inches, the unit of all heights here being one line of text
ARROW = 1.8
LETTERS_ACROSS = 46
MOST_LINES = 4  # of one wrapped text
INDENT = 0.25  # of the box of those who were left out


def draw_flow(flow: Flow) -> Canvas:
    # A held-out test set passes down the right, beside the boxes that it took no part in.
    narrow = 0.88 if flow.test_was_held_out else 1.0
    edges = [
        (flow.available, 0.0, 1.0),
        (flow.left_out, INDENT, 1.0),
        (flow.analysed, 0.0, 1.0),
        (flow.development, 0.0, narrow),
        (flow.panel, 0.0, narrow),
        (flow.test, 0.0, 1.0),
    ]
    boxes = [(_wrapped(texts, right - left), left, right) for texts, left, right in edges if texts]
    height = sum(len(lines) + 1 + ARROW for lines, _, _ in boxes) - ARROW
    drawn = canvas(ONE_COLUMN, LINE_HEIGHT * height + 0.1)
    axes = drawn.add_subplot(xlim=(-0.01, 1.01), ylim=(height + 0.1, -0.1))
    axes.set_axis_off()
    top = 0.0
    above = 0.0  # the foot of the last box in the main line
    last_wide = 0.0  # the same of the last that spans the page
    for lines, left, right in boxes:
        foot = top + len(lines) + 1
        _box(axes, lines, left, right, top)
        if left:
            _arrow(axes, (INDENT / 2, (top + foot) / 2), (left, (top + foot) / 2))
        elif above:
            across = INDENT / 2 if top - above > 1.5 * ARROW else narrow / 2
            _arrow(axes, (across, above), (across, top))
        if flow.test_was_held_out and lines is boxes[-1][0]:
            _arrow(axes, ((1 + narrow) / 2, last_wide), ((1 + narrow) / 2, top))
        above = above if left else foot
        last_wide = foot if right == 1 else last_wide
        top = foot + ARROW
    return drawn


def _box(axes: Axes, lines: list[str], left: float, right: float, top: float) -> None:
    axes.add_patch(Rectangle((left, top), right - left, len(lines) + 1, fill=False, linewidth=0.8))
    for place, line in enumerate(lines):
        weight = "bold" if place == 0 else "normal"
        axes.text((left + right) / 2, top + 1 + place, line, ha="center", va="center", weight=weight)


def _wrapped(texts: list[str], width: float) -> list[str]:
    letters = int(LETTERS_ACROSS * width)
    return [
        line for text in texts for line in textwrap.wrap(on_one_line(text), letters, max_lines=MOST_LINES)
    ]


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    look = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=look)
