"""Held-out predictions, and what they show."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from fslib.arrays import Floats, Ints


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    metric: str
    value: float
    low: float
    high: float


class Derivatives(NamedTuple):
    """A log likelihood's slope and curvature."""

    gradient: np.ndarray
    information: np.ndarray


@dataclass(frozen=True)
class Widening:
    """Factors on the standard error, towards worse and towards better values."""

    worse: float
    better: float
    auc_better: float = 1.0
    auc_growth: float = 1.0  # of the class separation, from a fold's panel to the final one

    def times(self, factor: float) -> Self:
        """The widening for samples whose standard error is this many times that of independent ones."""
        return replace(
            self, worse=self.worse * factor, better=self.better * factor, auc_better=self.auc_better * factor
        )


@dataclass(frozen=True)
class FoldPredictions:
    """One panel's predictions for one set of untouched samples.

    A row of `predictions` is each class's probability, or the predicted number, or a risk followed by the
    chance of not having had the event by the `horizon`, and that of a competing one if there are any.
    `called` is a position in the classes, or 1 for the high-risk group.
    """

    repeat: int
    name: str
    rows: np.ndarray
    predictions: np.ndarray
    called: np.ndarray | None
    columns: tuple[int, ...] = ()  # the panel that was chosen
    covariates_only: np.ndarray | None = None
    horizon: float | None = None
    whole_batch: bool = False
    features_risk: np.ndarray | None = None  # for survival with covariates: the risk with those held fixed
    by_size: dict[int, np.ndarray] = field(default_factory=dict)  # of the search's other panels

    @property
    def weight(self) -> int:
        """Folds count alike, but batches differ in size, and each weighs what its samples weigh."""
        return len(self.rows) if self.whole_batch else 1


Folds = Sequence[FoldPredictions]


def stacked(folds: Folds) -> tuple[Ints, Floats]:
    """The rows and the predictions of one fold after another."""
    # A fold that was trained without any competing event has no column for one.
    width = min(fold.predictions.shape[1] for fold in folds)
    predictions = np.vstack([fold.predictions[:, :width] for fold in folds])
    return np.concatenate([fold.rows for fold in folds]), predictions


@dataclass(frozen=True)
class Predicted:
    """Held-out predictions, with all that scoring them needs."""

    y: np.ndarray
    unit: Ints
    classes: tuple[str, ...]
    folds: Folds
    widening: Widening

    @property
    def repeats(self) -> int:
        return 1 + max(fold.repeat for fold in self.folds)

    def only(self, folds: Folds) -> Self:
        """As if the study had only these folds, and only their samples."""
        rows = np.unique(stacked(folds)[0])
        renumbered = [replace(fold, rows=np.searchsorted(rows, fold.rows)) for fold in folds]
        return replace(self, y=self.y[rows], unit=self.unit[rows], folds=renumbered)


@dataclass(frozen=True)
class Performance:
    metrics: dict[str, Estimate]
    classes: tuple[str, ...]
    confusion: np.ndarray | None  # true × called, averaged over repeats
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Forecasts:
    """Held-out probabilities of an event, whether it happened, and how much each counts."""

    probability: np.ndarray
    happened: np.ndarray
    weight: np.ndarray

    @property
    def prevalence(self) -> float:
        return float(np.average(self.happened, weights=self.weight))


@dataclass(frozen=True)
class Calibration:
    slope: Estimate  # ideally 1; below that the predictions are too extreme, and above it too cautious
    intercept: Estimate  # with the slope held at 1; ideally 0, and above that the predictions are too low
    error: float  # the mean distance from the recalibrated prediction, as a share of the outcome's range
    brier: float | None = None
    brier_by_chance: float | None = None  # of giving everyone the study's own share of events


def by_metric(estimates: list[Estimate]) -> dict[str, Estimate]:
    return {estimate.metric: estimate for estimate in estimates}
