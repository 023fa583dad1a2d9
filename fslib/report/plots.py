"""A figure's numbers, which Plotly draws on a screen and matplotlib for print. No point names its sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

# Okabe and Ito's colours, then Tol's, which stay apart under the common kinds of colour blindness.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#999933", "#882255", "#44AA99", "#7766BB"),
)
BLUE, ORANGE, GREEN = PALETTE[:3]
GREY = "#868E96"
BLACK = "#1B2430"
ZERO_TO_ONE = (-0.02, 1.02)
LABEL_HEIGHT = 0.047  # of a plot's height

# A guide is a dotted line to compare with, and a scale is a line with a labelled tick at each point.
Mark = Literal["line", "dashes", "steps", "guide", "dots", "ticks", "scale", "box"]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    limits: tuple[float, float] | None = None
    ticks: Mapping[float, str] | None = None
    is_log: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    name: str  # in the key, if it is not empty
    x: ArrayLike
    y: ArrayLike
    mark: Mark = "line"
    colour: str = BLUE
    low: ArrayLike | None = None  # a 95% interval: bars on dots, and a band around steps
    high: ArrayLike | None = None
    labels: Sequence[str] = ()  # written beside the points
    hover: Mapping[int, str] = field(
        default_factory=dict
    )  # each point's feature, by its position in the data


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    has_rows: bool = False  # each tick of y names a row, and intervals lie along x
    is_wide: bool = False
    at_risk: Mapping[str, Sequence[int]] = field(default_factory=dict)  # each group's count at the ticks of x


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


@dataclass(frozen=True)
class Row:
    """One row of a forest plot."""

    name: str
    value: float
    low: float
    high: float
    colour: str = BLUE


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def guide(name: str, x: ArrayLike, y: ArrayLike) -> Series:
    return Series(name, x, y, "guide", GREY)


def rows_axis(names: Sequence[str]) -> Axis:
    """The first on top."""
    return Axis(limits=(len(names) - 0.4, -0.8), ticks=dict(enumerate(names)))


def forest(title: str, rows: Sequence[Row], across: Axis, null: float | None = None) -> Plot:
    """Estimates with their intervals, one to a row. A line marks the `null` value."""
    series = [
        Series("", [row.value], [place], "dots", row.colour, [row.low], [row.high])
        for place, row in enumerate(rows)
    ]
    if null is not None:
        series.insert(0, guide("", [null, null], [-1, len(rows)]))
    return Plot(title, across, rows_axis([row.name for row in rows]), series, has_rows=True)


def round_ticks(low: float, high: float, most: int = 7) -> dict[float, str]:
    """At most so many round numbers from `low` to `high`, with their labels."""
    width = max(high - low, 1e-9)
    scale = 10 ** np.floor(np.log10(width / most))
    step = next(digit * scale for digit in (1, 2, 5, 10, 20) if width / (digit * scale) < most)
    ticks = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return {float(tick): f"{tick:z,.10g}" for tick in ticks}


def spread(wanted: ArrayLike) -> list[float]:
    """Descending heights from 0 to 1, moved only as far as keeps one label off the next."""
    heights: list[float] = []
    ceiling = 1.0
    for place, height in enumerate(np.asarray(wanted)):
        floor = LABEL_HEIGHT * (np.size(wanted) - place)
        heights.append(max(min(height, ceiling), floor))
        ceiling = heights[-1] - LABEL_HEIGHT
    return heights
