"""What a methods text is written from, and the references that it collects."""

from dataclasses import dataclass, field

from fslib.catalogue import Entry
from fslib.dataset.dataset import Cohorts, Dataset
from fslib.evaluation import signal
from fslib.evaluation.analysis import Analysis
from fslib.report.overview import noun
from fslib.report.result import Result
from fslib.selection.panel import Panel
from fslib.selection.recipe import Recipe


@dataclass(frozen=True)
class Material:
    """A finished run, with short ways to the parts that its methods and manuscript describe."""

    result: Result

    @property
    def analysis(self) -> Analysis:
        return self.result.analysis

    @property
    def data(self) -> Dataset:
        return self.result.data

    @property
    def recipe(self) -> Recipe:
        return self.analysis.recipe

    @property
    def panel(self) -> Panel:
        return self.analysis.selection.panel

    @property
    def noun(self) -> str:
        return noun(self.data)

    @property
    def cohorts(self) -> Cohorts | None:
        """If the samples were pooled from several."""
        return self.data.cohorts

    @property
    def has_signal(self) -> bool:
        """Whether the interval is clear of chance."""
        return bool(signal.has_signal(self.analysis, self.data))

    @property
    def is_too_small(self) -> bool:
        """Whether no signal was shown by a study that could hardly have shown one."""
        return signal.is_too_small(self.analysis, self.data)

    @property
    def training_samples(self) -> int:
        """The number on which the panel was chosen."""
        if self.recipe.test_share and self.analysis.test:
            return len(self.data.samples) - len(self.analysis.test.samples)
        return len(self.data.samples)


@dataclass
class Bibliography:
    """References, numbered in the order in which they are first cited."""

    references: list[str] = field(default_factory=list)

    def cite(self, reference: str) -> str:
        """A mark such as `` [3]``, with its space. An empty reference has none."""
        if not reference:
            return ""
        if reference not in self.references:
            self.references.append(reference)
        return f" [{self.references.index(reference) + 1}]"

    def name(self, entry: Entry) -> str:
        """A method's title, and the mark of its paper."""
        return entry.title.removesuffix(" (recommended)") + self.cite(entry.citation)
