"""What a search is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.catalogue import METRICS
from fslib.dataset.dataset import Dataset
from fslib.models.scorer import CrossValidated, HeldOut, Subset
from fslib.models.splitter import Split, inner_splits
from fslib.progress import Progress

INNER_FOLDS = 5


class Scorer(Protocol):
    def __call__(self, subsets: Sequence[Subset], above: float | None = None) -> Floats:
        """A score for each subset; higher is better.

        Given `above`, a scorer may give up, with -inf, on any subset that falls short of it or of another.
        """


class Scored(NamedTuple):
    features: Subset
    score: float


def is_flattered(retained: int, total: int) -> bool:
    """Whether a ranking kept so few features that, in the samples that it saw, they all seem to help."""
    return 4 * retained <= total


def best_of(trials: Sequence[Subset], scorer: Scorer, above: float = -np.inf) -> Scored | None:
    """The first of the best trials, if it scores strictly above the bar."""
    if not trials:
        return None
    scores = scorer(trials, above)
    best = int(scores.argmax())
    if scores[best] > above:
        return Scored(trials[best], float(scores[best]))
    return None


@dataclass(frozen=True)
class Candidate:
    features: Subset
    model: str
    score: float  # in the metric's own units
    details: dict[str, str | int | float | None] = field(default_factory=dict)
    is_paired: bool = False  # whether each two features make a ratio
    rechosen: tuple[
        Subset, ...
    ] = ()  # what each inner fold chose in their place, if the score is to be rescaled


@dataclass(frozen=True)
class Problem:
    """Choose among features 0 to `count` - 1, which are in rank order. Later ones are always in the model."""

    data: Dataset  # the retained and the forced features, transformed
    X: Floats  # the same, and the covariates, encoded
    owners: Ints  # for each column of X, its feature
    count: int
    total: int  # the number of features before ranking
    limit: int | None
    model: str
    metric: str
    measured: Callable[[int], Floats]  # a feature as the file has it
    logarithms: Callable[[], Floats]  # of the abundance of every feature of `data`, and not normalised
    seed: int
    progress: Progress
    # A cut favours the genes of the outcome's own factor, so a factor is judged against the table before it.
    retained_share: float = 1.0
    shares_scaling: bool = True  # whether the paths of all the inner folds may use one scaling of X
    notes: list[str] = field(default_factory=list)  # for the search to add to
    tried: dict[str, int] = field(default_factory=dict)  # each layer's number of features before ranking

    @cached_property
    def y(self) -> np.ndarray:
        return self.data.truth

    def folds(self, wanted: int = INNER_FOLDS) -> list[Split]:
        return inner_splits(self.data, wanted, self.seed)

    def held_out(self, model: str, splits: Sequence[Split]) -> HeldOut:
        return HeldOut(self.X, self.y, splits, model, self.seed, self.columns, self.covariates)

    @property
    def most(self) -> int:
        """The largest subset allowed."""
        return self.count if self.limit is None else min(self.count, self.limit)

    @cached_property
    def given(self) -> Ints:
        """The columns of forced features and covariates."""
        return np.flatnonzero(self.owners >= self.count)

    @cached_property
    def covariates(self) -> int:
        """How many of the last columns are clinical."""
        return int((self.owners >= len(self.data.features)).sum())

    @cached_property
    def scorer(self) -> CrossValidated:
        return CrossValidated(self.held_out(self.model, self.folds()), self.metric)

    def columns(self, subset: Subset) -> Subset:
        """The columns of X that a model of these features takes."""
        columns: list[int] = []
        for j in sorted(subset):
            columns += range(self._starts[j], self._starts[j + 1])
        return (*columns, *self.given.tolist())

    def candidate(self, subset: Subset, **details: str | int | float) -> Candidate:
        """The subset with its score. The details become columns in the table of candidates."""
        score = METRICS[self.metric].sign * float(self.scorer([subset])[0])
        return Candidate(subset, self.model, score, dict(details))

    @cached_property
    def _starts(self) -> list[int]:
        """Each feature's first column. A categorical feature has several."""
        return np.searchsorted(self.owners, np.arange(self.count + 1)).tolist()
