"""Reporting how far long work has come."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from fslib.findings import Finding


def _ignore(*_: Any) -> None:
    pass


@dataclass(frozen=True)
class Progress:
    """Call it with the share done. `part` hands a stretch of the bar to a step that counts from 0 to 1."""

    report: Callable[[float, str], None] = _ignore  # takes the share done, and the stage's name
    found: Callable[[Sequence[Any]], None] = _ignore  # takes a search's Candidates so far, best first
    notice: Callable[[Finding], None] = _ignore  # takes each note or warning, as the work comes to it
    start: float = 0.0
    span: float = 1.0

    def __call__(self, share: float, stage: str) -> None:
        self.report(self.start + self.span * share, stage)

    def part(self, start: float, end: float) -> Self:
        return replace(self, start=self.start + self.span * start, span=self.span * (end - start))


SILENT = Progress()
