"""A figure's numbers and labels, which Plotly draws on a screen and matplotlib for print."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fslib.arrays import Floats, Mask
from fslib.outcomes.records import Estimate

# Okabe and Ito's colours, then Tol's, which stay apart under the common kinds of colour blindness.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#999933", "#882255", "#44AA99", "#7766BB"),
)
BLUE, ORANGE, GREEN = PALETTE[:3]
GREY = "#868E96"
BLACK = "#1B2430"
ZERO_TO_ONE = (-0.02, 1.02)
PERCENTAGES = {tenths / 10: f"{10 * tenths}%" for tenths in range(0, 11, 2)}
MOST_IN_A_BOX = 150  # dots, in print
LABEL_HEIGHT = 0.047  # of a plot's height

# A guide is a dotted line to compare with, and a scale is a line with a labelled tick at each point.
PrintedMark = Literal["line", "dashes", "steps", "guide", "dots", "ticks", "scale", "box"]
# Only a screen draws these. A path is a line with dots, and the last two are matrices of `shades`.
Mark = PrintedMark | Literal["path", "dash-dots", "rings", "bars", "histogram", "counts", "heat"]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    limits: tuple[float, float] | None = None
    ticks: Mapping[Any, str] | None = None  # by their places
    is_log: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    name: str  # in the key, if it is not empty
    x: ArrayLike
    y: ArrayLike
    mark: Mark = "line"
    colour: str = BLUE
    low: ArrayLike | None = None  # an interval: bars on dots, and a band around a line
    high: ArrayLike | None = None
    labels: Sequence[str] = ()  # written beside the points
    hover: Sequence[str] = ()  # shown on a screen only, so it may name samples
    keys: Sequence[int] = ()  # what a click on each point gives
    size: ArrayLike | None = None  # in pixels on a screen: of each dot, or the width of a line
    shades: ArrayLike | None = None  # values that are shown as colours, on a bar with the series' name


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    has_rows: bool = False  # each tick of y names a row, and intervals lie along x
    is_wide: bool = False
    at_risk: Mapping[str, Sequence[int]] = field(default_factory=dict)  # each group's count at the ticks of x
    height: int | None = None  # in pixels on a screen, if not the usual

    @property
    def key(self) -> tuple[int, int]:
        """The rows and columns that the series' names take above the plot."""
        names = [series.name for series in self.series if series.name and series.shades is None]
        columns = max(1, (90 if self.is_wide else 44) // (8 + max(map(len, names), default=0)))
        return math.ceil(len(names) / columns), columns


@dataclass(frozen=True)
class Flow:
    """The lines of each box in the flow of samples."""

    available: list[str]  # empty if none was left out
    left_out: list[str]
    analysed: list[str]
    development: list[str]
    panel: list[str]
    test: list[str]  # empty without a test set
    test_was_held_out: bool


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def guide(name: str, x: ArrayLike, y: ArrayLike) -> Series:
    return Series(name, x, y, "guide", GREY)


def rows_axis(names: Sequence[str], title: str = "") -> Axis:
    """The first on top."""
    return Axis(title, (len(names) - 0.4, -0.8), dict(enumerate(names)))


def forest(title: str, rows: Sequence[tuple[str, Estimate, str]], across: Axis, null: float | None) -> Plot:
    """A row for each name, estimate and colour. A line marks the `null` value."""
    series = [
        Series("", [one.value], [place], "dots", shade, [one.low], [one.high])
        for place, (_, one, shade) in enumerate(rows)
    ]
    if null is not None:
        series.insert(0, guide("", [null, null], [-1, len(rows)]))
    return Plot(title, across, rows_axis([name for name, _, _ in rows]), series, has_rows=True)


def bars(title: str, rows: Sequence[tuple[str, float, str]], across: Axis, down: str = "") -> Plot:
    """A lying bar for each name, value and colour."""
    series = [Series("", [value], [place], "bars", shade) for place, (_, value, shade) in enumerate(rows)]
    return Plot(title, across, rows_axis([name for name, _, _ in rows], down), series, has_rows=True)


def overlaps(title: str, what: str, names: Sequence[str], counts: ArrayLike) -> Plot:
    """A shaded table of how many each two of these share."""
    places = np.arange(len(names))
    cells = Series("", places, places, "counts", shades=counts)
    return Plot(title, Axis(what, ticks=dict(enumerate(names))), rows_axis(names, what), [cells])


def by_group(x: Floats, y: Floats, samples: Sequence[str], groups: Mapping[str, Mask]) -> list[Series]:
    """A dot for each sample, in the colour of its group."""
    return [
        Series(name, x[rows], y[rows], "dots", colour(number), hover=list(compress(samples, rows)))
        for number, (name, rows) in enumerate(groups.items())
    ]


def round_ticks(low: float, high: float, most: int = 7) -> dict[float, str]:
    """At most so many round numbers from `low` to `high`, with their labels."""
    width = max(high - low, 1e-9)
    scale = 10 ** np.floor(np.log10(width / most))
    step = next(digit * scale for digit in (1, 2, 5, 10, 20) if width / (digit * scale) < most)
    ticks = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return {float(tick): f"{tick:z,.10g}" for tick in ticks}


def in_margins(series: Series, bottom: float, top: float) -> Iterator[tuple[int, bool, float]]:
    """Where the points' names stand, in a column on each side of zero.

    Yields each point's position in the series, whether its name is on the left, and its height from 0 to 1.
    A name is moved from the height of its point only as far as keeps it off the next.
    """
    x, wanted = np.asarray(series.x), (np.asarray(series.y) - bottom) / (top - bottom)
    for is_left in (True, False):
        points = [int(i) for i in np.argsort(-wanted) if (x[i] < 0) == is_left]
        ceiling = 1.0
        for place, i in enumerate(points):
            height = max(min(wanted[i], ceiling), LABEL_HEIGHT * (len(points) - place))
            ceiling = height - LABEL_HEIGHT
            yield i, is_left, float(height)
