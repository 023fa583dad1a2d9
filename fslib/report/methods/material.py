"""What a methods text is written from, and the references that it collects."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from fslib.catalogue import Entry
from fslib.dataset.dataset import Cohorts, Dataset
from fslib.evaluation import signal
from fslib.evaluation.analysis import Analysis
from fslib.report.overview import noun
from fslib.report.result import Result
from fslib.selection.panel import Panel
from fslib.selection.recipe import Recipe
from fslib.selection.recipe_file import DataFacts


@dataclass(frozen=True)
class Material:
    """A finished run. The first release's ``--out`` folders kept no data, so they have no `result`."""

    analysis: Analysis
    facts: DataFacts
    result: Result | None = None

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(result.analysis, DataFacts.of(result.data), result)

    @property
    def data(self) -> Dataset | None:
        return self.result.data if self.result else None

    @property
    def recipe(self) -> Recipe:
        return self.analysis.recipe

    @property
    def panel(self) -> Panel:
        return self.analysis.selection.panel

    @property
    def noun(self) -> str:
        return noun(self.result.data) if self.result else "feature"

    @property
    def cohorts(self) -> Cohorts | None:
        """If the samples were pooled from several."""
        return self.data.cohorts if self.data else None

    @property
    def is_from_first_release(self) -> bool:
        """That release had no baselines, and made no allowance for unequal batches or for drift."""
        return self.analysis.baselines is None

    @property
    def has_signal(self) -> bool:
        """Whether the interval is clear of chance."""
        if self.data:
            return bool(signal.has_signal(self.analysis, self.data))
        cohort = self.analysis.evidence
        found = cohort and cohort.performance.metrics.get(cohort.kind.metric)
        return bool(found and found.low > self.panel.kind.chance)

    @property
    def is_too_small(self) -> bool:
        """Whether no signal was shown by a study that could hardly have shown one."""
        if self.data:
            return signal.is_too_small(self.analysis, self.data)
        cohort = self.analysis.nested
        if cohort is None or self.has_signal:
            return False
        scarcest = cohort.kind.scarcest(cohort.y, np.arange(len(cohort.y)), cohort.performance.classes)
        return scarcest.units < cohort.kind.least_to_validate

    @property
    def training_samples(self) -> int:
        """The number on which the panel was chosen."""
        if self.recipe.test_share and self.analysis.test:
            return self.facts.samples - len(self.analysis.test.samples)
        return self.facts.samples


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
