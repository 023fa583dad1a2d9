"""Sections as HTML: a file that opens offline and prints well, or a piece for a notebook."""

from collections.abc import Sequence
from itertools import count, groupby
from typing import Any

import jinja2

from fslib.report.blocks import Figure, Paragraph, Section, TextTable
from fslib.report.plots import Plot
from fslib.report.sentences.text import printable


def to_html(title: str, lead: Sequence[Paragraph], sections: Sequence[Section], is_good: bool = False) -> str:
    """The first paragraph of the `lead` is set off, in blue if it `is_good`. An appendix is folded."""
    from plotly.offline import get_plotlyjs

    numbers = count()

    def embedded(section: Section, place: int) -> str:
        """A narrow figure is half as wide as the page, unless it would stand beside nothing."""
        # Imported late, so that samples without outcomes are predicted without waiting for it.
        from fslib.report.render.screen import CONFIG, on_screen

        figure = on_screen(section.on_screen[place])
        figure.update_layout(template="plotly_white", width=500 if place in _paired(section) else 1000)
        return figure.to_html(
            CONFIG, full_html=False, include_plotlyjs=False, div_id=f"figure-{next(numbers)}"
        )

    blocks = [block for section in sections for block in section.on_screen]
    has_figures = not all(isinstance(block, Paragraph | TextTable) for block in blocks)
    return _template("document.html.jinja").render(
        title=title,
        lead=lead,
        sections=sections,
        is_good=is_good,
        embedded=embedded,
        plotly=get_plotlyjs() if has_figures else "",  # It is large.
    )


def _paired(section: Section) -> list[int]:
    """The places of the narrow figures that stand two to a row."""
    places: list[int] = []
    for is_narrow, run in groupby(enumerate(section.on_screen), lambda item: _is_narrow(item[1])):
        if is_narrow:
            adjacent = [place for place, _ in run]
            places += adjacent[: len(adjacent) // 2 * 2]
    return places


def _is_narrow(block: Any) -> bool:
    if isinstance(block, Paragraph | TextTable):
        return False
    if isinstance(block, Figure):
        return isinstance(block.plot, Plot) and not block.plot.is_wide
    return block.layout.meta != "wide"


def to_fragment(title: str, lead: Sequence[Paragraph], sections: Sequence[Section]) -> str:
    """HTML with no script and no figure, so that it takes a notebook's own style."""
    return _template("fragment.html.jinja").render(title=title, lead=lead, sections=sections)


def _template(name: str) -> jinja2.Template:
    loader = jinja2.PackageLoader("fslib.report.render", ".")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, finalize=_shown
    )
    for kind in (Paragraph, TextTable, Figure):
        environment.tests[kind.__name__] = kind.__instancecheck__
    return environment.get_template(name)


def _shown(value: Any) -> Any:
    """What the templates mark as safe, such as a script, stays as it is."""
    return value if hasattr(value, "__html__") else printable(str(value))
