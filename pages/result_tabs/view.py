"""What every part of the Results page is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from fslib.report.exports import exports
from fslib.report.result import Result
from fslib.study.run import Run
from fslib.study.study import Study
from pages.common import cached
from pages.common.widgets import download

T = TypeVar("T")


@dataclass(frozen=True)
class View:
    """The finished run that is on screen."""

    study: Study
    run: Run
    result: Result
    out_of_date: bool

    def kept(self, name: str, make: Callable[[], T]) -> T:
        """A figure or a table that depends on this run alone, made once."""
        return cached.kept(make, name, str(self.run.folder), self.result.other_runs)

    def key(self, name: str) -> str:
        """A widget's key, so that its state does not pass to another run."""
        return f"{name}-{self.study.id}-{self.run.folder.name}"

    def download(self, label: str, file: str, *, primary: bool = False) -> None:
        """A button for one of the run's exports."""
        download(label, file, exports(self.result)[file], primary=primary)
