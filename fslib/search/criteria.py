"""What a feature adds to those chosen, under each criterion of a cost-aware search, before any penalty."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.catalogue import MODELS, SEARCHES
from fslib.models.linear import LeastSquares
from fslib.models.scorer import CrossValidated, HeldOut, Subset
from fslib.models.splitter import Split
from fslib.outcomes import metrics
from fslib.search.costs import entropy, symbols
from fslib.search.greedy import Gains, gains_of
from fslib.search.problem import Problem, Scorer

IN_BITS = ("mr", "mrmr")  # the criteria that measure information, and fit no model
SLOW_ROWS = 500  # a model without a fast scorer is fitted to, and tested on, at most this many in a fold


class Criteria:
    """Each remembers its scores, so the omegas of a sweep share them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.gains: Callable[[str], Gains] = cache(self._gains)

    @cached_property
    def symbols(self) -> list[Ints]:
        data = self.problem.data
        return [symbols(column, j in data.categories) for j, column in enumerate(data.values.T)]

    @cached_property
    def entropies(self) -> Floats:
        return np.array([entropy(column) for column in self.symbols])

    def held_out(self, model: str) -> HeldOut:
        """A model's predictions on the inner folds, thinned evenly for a slow model."""
        problem = self.problem
        splits = problem.folds()
        if not MODELS[model].fast and max(len(split.train) for split in splits) > SLOW_ROWS:
            splits = [Split(_thinned(split.train), _thinned(split.test)) for split in splits]
            note = f"In the search, {MODELS[model].title} saw at most {SLOW_ROWS} rows a fold, evenly spaced."
            if note not in problem.notes:
                problem.notes.append(note)
        return problem.held_out(model, splits)

    def _gains(self, name: str) -> Gains:
        problem = self.problem
        if name in IN_BITS:
            return self._informational(name == "mrmr")
        empty = problem.data.kind.chance
        if name == "model":
            return gains_of(CrossValidated(self.held_out(problem.model), problem.metric), empty)
        if name == "wrapper_svm":
            return gains_of(_quality(self.held_out("svm_rbf")), empty)
        if name == "gof":
            every_row = np.arange(len(problem.y))
            return gains_of(self._linear_quality([Split(every_row, every_row)]), empty)
        return gains_of(self._linear_quality(problem.folds()), empty)

    def _linear_quality(self, splits: list[Split]) -> Scorer:
        """The scorer of a linear or logistic model.

        Least squares on a tall table of numbers has a shortcut.
        """
        problem = self.problem
        model = SEARCHES["greedy"].models[problem.data.task]
        wide = problem.X.shape[1] > len(problem.y)
        has_indicators = len(problem.owners) > len(set(problem.owners))
        if model != "linear" or wide or has_indicators:
            return _quality(problem.held_out(model, splits))
        fitted = LeastSquares(problem.X, problem.y, splits)

        def r2(subsets: Sequence[Subset], above: float | None = None) -> Floats:
            return fitted.r2(np.array([problem.columns(subset) for subset in subsets]))

        return r2

    def _informational(self, redundancy: bool) -> Gains:
        """I(s; y), plus for MRMR the mean of H(s | x) over the chosen x, as in the paper's Table 1."""
        columns = self.symbols
        alone = self.entropies
        y = symbols(self.problem.y.astype(float))
        relevance = alone + entropy(y) - np.array([entropy(column, y) for column in columns])

        @cache
        def entropy_given(s: int, x: int) -> float:
            return entropy(columns[s], columns[x]) - alone[x]

        def gains(chosen: Subset, trials: Sequence[int]) -> Floats:
            if not (redundancy and chosen):
                return relevance[list(trials)]
            novelty = [np.mean([entropy_given(s, x) for x in chosen]) for s in trials]
            return relevance[list(trials)] + novelty

        return gains


def _thinned(rows: Ints) -> Ints:
    return rows[:: math.ceil(len(rows) / SLOW_ROWS)]


def _quality(held_out: HeldOut) -> Scorer:
    """The mean AUC of the folds, or the R² of their pooled rows."""
    if held_out.outputs > 1:
        return CrossValidated(held_out, "auc")
    rows = np.concatenate([split.test for split in held_out.splits])
    known: dict[Subset, float] = {}

    def scorer(subsets: Sequence[Subset], above: float | None = None) -> Floats:
        keys = [held_out.columns(subset) for subset in subsets]
        if new := [key for key in keys if key not in known]:
            known.update(zip(new, metrics.r2(held_out.y[rows], tested(held_out, new)), strict=True))
        return np.array([known[key] for key in keys])

    return scorer


def tested(held_out: HeldOut, columns: Sequence[Subset]) -> Floats:
    """subsets × test rows × outputs, one fold after another."""
    return np.concatenate([held_out.fold_of_any(i, columns) for i in range(len(held_out.splits))], axis=1)
