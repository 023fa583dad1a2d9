"""Sections as HTML: a file that opens offline and prints well, or a piece for a notebook."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.util import find_spec
from itertools import count, groupby
from pathlib import Path

import msgspec

from fslib.report.blocks import Block, Figure, Gap, Paragraph, Section, TextTable
from fslib.report.render.screen import CONFIG, in_rows, to_json
from fslib.report.sentences.prose import printable

PAGE_WIDTH = 1000  # pixels
LONGEST_UNBROKEN = 22  # letters, so that a number or an interval stays on one line
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def to_html(title: str, lead: Sequence[str], sections: Sequence[Section], is_good: bool = False) -> str:
    """The first paragraph of the `lead` is set off, in blue if it `is_good`. An appendix is folded."""
    numbers = count()
    body = [_element("h1", title), _element("p", lead[0], "verdict good" if is_good else "verdict")]
    body += [_element("p", text, "body") for text in lead[1:]]
    for section in sections:
        heading = _element("h2", section.title)
        content = "\n".join(_blocks(section.on_screen, numbers))
        body += [_folded(heading, content)] if section.is_appendix else [heading, content]
    has_figures = next(numbers) > 0
    head = [
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        _element("title", title),
        f"<style>\n{Path(__file__).with_name('report.css').read_text('utf-8')}</style>",
        f"<script>{_plotly_script() if has_figures else ''}</script>",  # It is large.
    ]
    opening = '<!doctype html>\n<html lang="en">\n<head>'
    return "\n".join([opening, *head, "</head>\n<body>", *body, "</body>\n</html>"])


def to_fragment(title: str, lead: Sequence[str], sections: Sequence[Section]) -> str:
    """HTML with no script and no figure, so that it takes a notebook's own style."""
    lines = [_element("h3", title), f"<p>{_element('strong', lead[0])}</p>"]
    lines += [_element("p", text) for text in lead[1:]]
    for place, section in enumerate(sections):
        blocks = [block for block in section.blocks if not isinstance(block, Figure)]
        lines.append(_folded(_escaped(section.title), "\n".join(map(_text, blocks)), is_open=place == 0))
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *lines, "</div>"])


def _escaped(text: str) -> str:
    return escape(printable(text))


def _element(tag: str, text: str, style: str = "") -> str:
    """An element that holds this text, and no markup."""
    opening = f'{tag} class="{style}"' if style else tag
    return f"<{opening}>{_escaped(text)}</{tag}>"


def _folded(summary: str, content: str, is_open: bool = False) -> str:
    return f"<details{' open' if is_open else ''}><summary>{summary}</summary>\n{content}\n</details>"


def _blocks(blocks: Sequence[Block], numbers: Iterator[int]) -> Iterator[str]:
    for _, adjacent in groupby(blocks, type):
        alike = list(adjacent)
        yield from (_text(block) for block in alike if not isinstance(block, Figure))
        figures = [block for block in alike if isinstance(block, Figure)]
        for row in in_rows([figure.single for figure in figures]):
            for place in row:
                yield _figure(figures[place], f"figure-{next(numbers)}", PAGE_WIDTH // len(row))


def _text(block: Paragraph | TextTable) -> str:
    if isinstance(block, TextTable):
        return _table(block)
    if block.style == "code":
        return _element("pre", block.text)
    return _element("p", block.text, block.style) if block.text else ""


def _table(table: TextTable) -> str:
    def cell(content: str | Gap) -> str:
        if isinstance(content, Gap):
            return _element("td", content.request)
        return _element("td", content, "short" if len(content) <= LONGEST_UNBROKEN else "")

    headings = "".join(_element("th", heading) for heading in table.headings)
    rows = "".join(f"<tr>{''.join(map(cell, row))}</tr>\n" for row in table.rows)
    note = _element("p", table.note, "help") if table.note else ""
    return (
        f"<table>{_element('caption', table.caption)}<thead><tr>{headings}</tr></thead>\n{rows}</table>{note}"
    )


def _figure(figure: Figure, name: str, width: int) -> str:
    drawn = to_json(figure.single) | {"config": CONFIG}
    drawn["layout"]["width"] = width
    # Nothing in the JSON may end the script.
    script = msgspec.json.encode(drawn).decode().replace("<", r"\u003c")
    holder = f'<div id="{name}" style="height:{drawn["layout"]["height"]}px; width:{width}px"></div>'
    caption = _element("figcaption", figure.legend) if figure.legend else ""
    return f'<figure>{holder}<script>Plotly.newPlot("{name}", {script})</script>{caption}</figure>'


def _plotly_script() -> str:
    """The copy of plotly.js in the Python package, which is found without importing that."""
    package = find_spec("plotly")
    assert package
    assert package.origin
    return (Path(package.origin).parent / "package_data" / "plotly.min.js").read_text("utf-8")
