"""What every part of the Results page is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from fslib.evaluation.review.answers import Remedy
from fslib.report.blocks import Section, TextTable
from fslib.report.files.exports import exports
from fslib.report.result import Result
from fslib.selection.recipe import Recipe
from fslib.study.run import Run
from fslib.study.study import Study
from pages.common import cached, runs, sections
from pages.common.widgets import download

T = TypeVar("T")


@dataclass(frozen=True)
class View:
    """The finished run that is on screen."""

    study: Study
    run: Run
    result: Result
    result_key: str  # It changes whenever the result does.

    def kept(self, name: str, make: Callable[[], T]) -> T:
        """A figure or a table that depends on this run alone, made once."""
        return cached.kept(make, name, self.result_key)

    def show(self, make: Callable[[Result], Section], without: TextTable | None = None) -> None:
        """Show one of the result's sections. `without` is a table that the page shows already."""
        sections.show([self.kept(make.__name__, lambda: make(self.result))], make.__name__, without)

    def repeat(self, recipe: Recipe) -> None:
        """Run this recipe on the same data, and open on that run."""
        runs.open_on(self.study, self.study.repeat(self.run, recipe))

    def key(self, name: str) -> str:
        """A widget's key, so that its state does not pass to another run."""
        return f"{name}-{self.study.id}-{self.run.folder.name}"

    def download(
        self, label: str, file: str, make: Callable[[], bytes] | None = None, *, primary: bool = False
    ) -> None:
        """A button for one of the run's exports, or for what `make` gives. An outdated run's name says so."""
        name = f"out-of-date-{file}" if self.result.is_outdated else file
        download(label, name, make or exports(self.result)[file], primary=primary)

    def can_apply(self, remedy: Remedy | None) -> bool:
        """Each of several cohorts is read and prepared in its own way, which no one button can change."""
        if remedy is None or self.result.is_outdated:
            return False
        return not (self.result.data.cohorts and (remedy.reading or remedy.preparation))
