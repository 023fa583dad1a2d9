"""The look of a printed figure, and its files."""

import io
import threading
import warnings
from dataclasses import dataclass
from functools import cache

from matplotlib import font_manager, style
from matplotlib.figure import Figure as Canvas

from fslib.report.blocks import Figure
from fslib.report.plots import Flow, Plot
from fslib.report.render.drawing import draw_grid, draw_plot
from fslib.report.render.flow import draw_flow

SMALLEST_TEXT = 7  # points
PNG_DPI = 300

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
        drawn = draw(figure)
        # The layout is worked out once, and then serves all three files.
        drawn.draw_without_rendering()
        drawn.set_layout_engine("none")
        files = {extension: _saved(drawn, extension) for extension in ("pdf", "svg", "png")}
    return Printed(figure, files, any("missing from font" in str(warning.message) for warning in caught))


def draw(figure: Figure) -> Canvas:
    if isinstance(figure.plot, Plot):
        return draw_plot(figure.plot)
    return draw_flow(figure.plot) if isinstance(figure.plot, Flow) else draw_grid(figure.plot)


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _OTHER_SCRIPTS if name in installed), "sans-serif"]


def _saved(drawn: Canvas, extension: str) -> bytes:
    buffer = io.BytesIO()
    drawn.savefig(buffer, format=extension, dpi=PNG_DPI)
    return buffer.getvalue()
