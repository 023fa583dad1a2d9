"""The look of a printed figure, and its files."""

import io
import threading
import warnings
from dataclasses import dataclass
from functools import cache

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.rcsetup import cycler

from fslib.report.manuscript.draft import Figure
from fslib.report.text import on_one_line

ONE_COLUMN = 85 / 25.4  # inches
TWO_COLUMNS = 170 / 25.4
SMALLEST_TEXT = 7  # points
PNG_DPI = 300

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
BLUE = COLOURS[0]
ORANGE = COLOURS[1]
GREY = "#868E96"

# For letters that matplotlib's own font lacks, as Windows, macOS and Linux name them.
_OTHER_SCRIPTS = (
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("Arial Unicode MS", "Hiragino Sans", "PingFang SC"),
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Noto Sans Devanagari", "Noto Sans Thai", "WenQuanYi Zen Hei"),
)
_LOOK = {
    "text.parse_math": False,  # a name between dollar signs is not a formula
    "pdf.fonttype": 42,  # with the next, text stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "fslib",
    "font.size": SMALLEST_TEXT,
    "axes.labelsize": 8,
    "axes.titlesize": 8,
    "figure.labelsize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "lines.linewidth": 1.2,
    "legend.frameon": False,
}
_drawing = threading.Lock()  # matplotlib's settings are shared by all threads


@dataclass(frozen=True)
class Printed:
    figure: Figure
    files: dict[str, bytes]  # by extension
    lacks_letters: bool  # no installed font could draw some name


def print_figure(figure: Figure) -> Printed:
    look = _LOOK | {"font.family": _fonts()}
    with _drawing, style.context(["default", look]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        drawn = figure.draw()
        # The layout is worked out once, and then serves all three files.
        drawn.draw_without_rendering()
        drawn.set_layout_engine("none")
        files = {extension: _saved(drawn, extension) for extension in ("pdf", "svg", "png")}
    return Printed(figure, files, any("missing from font" in str(warning.message) for warning in caught))


def canvas(width: float, height: float) -> Canvas:
    """Sizes are in inches."""
    return Canvas((width, height), layout="constrained")


def one_plot(across: str, up: str, height: float = 3.1) -> tuple[Canvas, Axes]:
    """A plot one column wide, with these titles on its axes."""
    drawn = canvas(ONE_COLUMN, height)
    axes = drawn.add_subplot(xlabel=across, ylabel=up)
    return drawn, axes


def diagonal(axes: Axes) -> None:
    middle = sum(axes.get_xlim()) / 2
    axes.axline((middle, middle), slope=1, color=GREY, linestyle=":", linewidth=0.8)


def dot_size(count: int) -> float:
    """In points. Fewer dots can be larger."""
    return min(6.0, max(3.0, 30 / count**0.4))


def short(name: str, most: int = 24) -> str:
    """A user's name as a figure can show it. The middle goes, since names often differ only at their ends."""
    name = on_one_line(name)
    if len(name) <= most:
        return name
    half = (most - 1) // 2
    return f"{name[:half]}…{name[-half:]}"


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _OTHER_SCRIPTS if name in installed), "sans-serif"]


def _saved(drawn: Canvas, extension: str) -> bytes:
    buffer = io.BytesIO()
    drawn.savefig(buffer, format=extension, dpi=PNG_DPI)
    return buffer.getvalue()
