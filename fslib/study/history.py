"""What a study's finished runs scored, read without the rest of their results."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.outcomes.records import Estimate
from fslib.study.run import Run
from fslib.study.saving.storage import read


@dataclass(frozen=True)
class _Panel:
    target: str


@dataclass(frozen=True)
class _Selection:
    panel: _Panel


@dataclass(frozen=True)
class _Performance:
    metrics: dict[str, Estimate]


@dataclass(frozen=True)
class _Cohort:
    performance: _Performance


@dataclass(frozen=True)
class _Analysis:
    selection: _Selection
    nested: _Cohort | None = None
    test: _Cohort | None = None


def estimates_for(data: Dataset, runs: Iterable[Run]) -> tuple[float, ...]:
    """The default metric of each of these runs that was validated for the outcome of `data`."""
    values = []
    for run in runs:
        with suppress(InputError):  # an unfinished or damaged run showed no score
            analysis = read(run.work / "finished.json", _Analysis)
            cohort = analysis.test or analysis.nested
            estimate = cohort and cohort.performance.metrics.get(data.kind.metric)
            if estimate and analysis.selection.panel.target == data.target:
                values.append(estimate.value)
    return tuple(values)
