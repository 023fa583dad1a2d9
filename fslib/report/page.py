"""What the HTML reports share: their templates, and figures that need no network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import jinja2

from fslib.report.text import printable

if TYPE_CHECKING:
    import plotly.graph_objects as go


def render(template: str, figures: Sequence[str], **values: Any) -> str:
    """`figures` come from `embedded`. Plotly's script is large, so it is left out if there are none."""
    from plotly.offline import get_plotlyjs

    loader = jinja2.PackageLoader("fslib.report", ".")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, finalize=_shown
    )
    environment.filters["cell"] = _cell
    script = get_plotlyjs() if figures else ""
    return environment.get_template(template).render(figures=figures, plotly=script, **values)


def embedded(figures: Sequence[go.Figure]) -> list[str]:
    from fslib.report.figures.style import CONFIG

    parts = []
    for number, figure in enumerate(figures):
        figure.update_layout(template="plotly_white", width=1000 if figure.layout.meta == "wide" else 500)
        parts.append(
            figure.to_html(CONFIG, full_html=False, include_plotlyjs=False, div_id=f"figure-{number}")
        )
    return parts


def _shown(value: Any) -> Any:
    """What the templates mark as safe, such as a script, stays as it is."""
    return value if hasattr(value, "__html__") else printable(str(value))


def _cell(cell: Any) -> Any:
    if cell != cell:  # NaN
        return ""
    return f"{cell:.3g}" if isinstance(cell, float) else cell
