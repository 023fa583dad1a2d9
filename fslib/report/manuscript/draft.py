"""A manuscript before it is typeset: headings, paragraphs, tables and figures, numbered as they are added."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from matplotlib.figure import Figure as Canvas

from fslib.report.methods.material import Bibliography

Style = Literal["body", "bullet", "indented", "code", "note"]


@dataclass(frozen=True)
class Gap:
    """Something that only the author knows. It is shown highlighted, in brackets."""

    request: str

    def __str__(self) -> str:
        return f"[Author: {self.request}]"


Text = str | Gap


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # 0 for the title


@dataclass(frozen=True)
class Paragraph:
    parts: Sequence[Text]
    style: Style = "body"


@dataclass(frozen=True)
class Table:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Text]]
    note: str = ""


@dataclass(frozen=True)
class NumberedTable:
    label: str  # empty in an appendix
    table: Table


@dataclass(frozen=True)
class Figure:
    name: str  # for its files
    legend: str
    draw: Callable[[], Canvas]


@dataclass(frozen=True)
class FigurePages:
    """The place of the figures and their legends."""


Block = Heading | Paragraph | NumberedTable | FigurePages


@dataclass
class Draft:
    blocks: list[Block] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    bibliography: Bibliography = field(default_factory=Bibliography)
    tables: int = 0
    waiting: list[NumberedTable] = field(default_factory=list)

    def heading(self, text: str, level: int = 2) -> None:
        self.blocks.append(Heading(text, level))

    def say(self, *parts: Text, style: Style = "body") -> None:
        """Add a paragraph, and after it the tables that it mentions. Empty parts are dropped."""
        if kept := [part for part in parts if part]:
            self.blocks.append(Paragraph(kept, style))
        self.blocks += self.waiting
        self.waiting = []

    def table(self, table: Table) -> str:
        """Its label, such as ``Table 2``, for the paragraph that is being written."""
        self.tables += 1
        label = f"Table {self.tables}"
        self.waiting.append(NumberedTable(label, table))
        return label

    def appendix_table(self, table: Table) -> None:
        self.blocks.append(NumberedTable("", table))

    def figure(self, figure: Figure) -> str:
        """Its label, such as ``Figure 2``."""
        self.figures.append(figure)
        return f"Figure {len(self.figures)}"
