"""A topic as data: paragraphs, tables and figures. The modules of `render` and the pages draw them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self, TypeAlias

from fslib.report.plots import Flow, Plot

# A step is numbered by its text. A note is to the author of a manuscript, and stands nowhere else.
Style = Literal["body", "bullet", "step", "code", "note", "help"]


@dataclass(frozen=True)
class Gap:
    """Something that only the author of a manuscript knows."""

    request: str

    def __str__(self) -> str:
        return f"[Author: {self.request}]"


@dataclass(frozen=True)
class TextTable:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Gap]]
    note: str = ""

    @classmethod
    def of(cls, caption: str, columns: Mapping[str, Iterable[str] | None], note: str = "") -> Self:
        """A table of the cells under each heading, as of a DataFrame. A column that is None is left out."""
        kept = {heading: cells for heading, cells in columns.items() if cells is not None}
        return cls(caption, list(kept), [list(row) for row in zip(*kept.values(), strict=True)], note)


@dataclass(frozen=True, eq=False)
class Figure:
    name: str  # for its files
    legend: str
    plot: Plot | Sequence[Plot] | Flow  # a screen draws only a single Plot

    @property
    def single(self) -> Plot:
        """The plot of a figure that is on a screen."""
        assert isinstance(self.plot, Plot)
        return self.plot


@dataclass(frozen=True)
class Cited:
    """A sentence, without its full stop, that tables or figures bear out. A paper adds their numbers."""

    sentence: str
    exhibits: Sequence[TextTable | Figure | None]

    def __str__(self) -> str:
        return f"{self.sentence}."


class Pointer(Cited):
    """A sentence that only points to its tables and figures. A paper cites them; a screen shows them."""


Text = str | Gap | Cited


@dataclass(frozen=True)
class Paragraph:
    parts: Sequence[Text]
    style: Style = "body"

    @property
    def text(self) -> str:
        """The paragraph without what only a paper needs."""
        if self.style == "note":
            return ""
        return " ".join(str(part) for part in self.parts if not isinstance(part, Gap | Pointer))


Block: TypeAlias = Paragraph | TextTable | Figure


@dataclass
class Section:
    title: str
    level: int = 2  # of its heading in a paper
    is_appendix: bool = False
    blocks: list[Block] = field(default_factory=list)
    extras: list[Block] = field(default_factory=list)  # what a screen has room for, and a paper has not

    def say(self, *parts: Text, style: Style = "body") -> "Section":
        """Add a paragraph, and after it the tables and figures that it cites. Empty parts are dropped."""
        if kept := [part for part in parts if part]:
            self.blocks.append(Paragraph(kept, style))
        for part in parts:
            if isinstance(part, Cited):
                self.blocks += filter(None, part.exhibits)
        return self

    def number(self, steps: Iterable[str]) -> "Section":
        """Add a numbered list."""
        for number, step in enumerate(steps, 1):
            self.say(f"{number}. {step}", style="step")
        return self

    def explain(self, *sentences: str) -> None:
        """Add help for the reader of a screen."""
        self.extras.append(Paragraph(sentences, "help"))

    @property
    def on_screen(self) -> list[Block]:
        return [block for block in (*self.blocks, *self.extras) if _suits_a_screen(block)]


def _suits_a_screen(block: Block) -> bool:
    if isinstance(block, Paragraph):
        return bool(block.text)
    return not isinstance(block, Figure) or isinstance(block.plot, Plot)
