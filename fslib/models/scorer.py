"""Cross-validated scores of feature subsets."""

from collections import defaultdict
from collections.abc import Callable, Sequence, Sized
from functools import cache
from numbers import Integral
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.catalogue import METRICS, MODELS
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.models import fast, ridge_logistic
from fslib.models.arguments import checked_dataset, require_whole
from fslib.models.registry import model_for, takes_gaps
from fslib.models.splitter import Split, inner_splits, splits_of
from fslib.outcomes import kind_of, metrics

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

Subset = tuple[int, ...]
BATCH = 32  # subsets that are scored together while there is a bar, which each batch may raise
UNBARRED_BATCH = 256


def score_subsets(
    X: Any,
    y: Any,
    subsets: Sequence[Sequence[int]],
    model: "str | BaseEstimator" = "xgboost",
    folds: Any = 5,
    *,
    metric: str | None = None,
    seed: int = 0,
) -> Floats:
    """The mean over folds of a metric, for each subset of X's columns.

    Parameters
    ----------
    X : samples × features, used as it is.
    y : each sample's class or value; for survival, a structured array of (event, time).
    subsets : lists of column numbers. The order within one does not matter.
    model : a model's name, or any scikit-learn estimator.
    folds : each row's fold, or a number of stratified folds to draw.
    metric : by default the AUC, R² for a regressor, or the C-index for survival.
    seed : for drawing the folds, and for the model.

    Examples
    --------
    >>> X = [[0, 5], [1, 3], [0, 4], [1, 4], [8, 3], [9, 5], [9, 4], [8, 4]]
    >>> score_subsets(X, [0, 0, 0, 0, 1, 1, 1, 1], [[0]], model="logistic", folds=2)
    array([1.])
    """
    data = checked_dataset(X, y, _implied_task(y, model, metric))
    metric = metric or data.kind.metric
    sign = METRICS.find(metric, data.task).sign
    require_whole("seed", seed, 0)
    subsets = list(subsets)
    used = _columns_in(subsets, len(data.features))
    splits = _splits_from(folds, data, seed)
    values = data.values[:, used]
    place = {j: i for i, j in enumerate(used)}
    if isinstance(model, str) and np.isnan(values).any() and not takes_gaps(model, data.task):
        raise InputError(f'The model "{model}" cannot take missing values. Fill them in, or use "xgboost".')
    scorer = CrossValidated(HeldOut(values, data.y, splits, model, seed), metric)
    if not METRICS[metric].counted and not any(map(data.kind.can_score, scorer.truth)) and sign > 0:
        raise InputError(f"{METRICS[metric].title} needs a fold whose rows differ in y, and there is none.")
    return sign * scorer([tuple(place[j] for j in subset) for subset in subsets])


def _implied_task(y: Any, model: "str | BaseEstimator", metric: str | None) -> str:
    """The kind of outcome that a caller means: as y shows it, or else the metric, or else the model."""
    from sklearn.base import BaseEstimator, is_classifier

    task = None
    if np.asarray(y).dtype.names:
        task = "survival"
    elif metric:
        task = next(iter(METRICS.find(metric).tasks), None)
    if isinstance(model, str):
        entry = MODELS.find(model, task)
        return task or entry.tasks[0]
    if not isinstance(model, BaseEstimator):
        raise InputError(f"model is a name or a scikit-learn estimator, not {model!r}.")
    if task == "survival":
        return task
    return "classification" if is_classifier(model) else "regression"


def _columns_in(subsets: Sequence[Sequence[int]], count: int) -> list[int]:
    if all(isinstance(subset, Sized) and len(subset) for subset in subsets):
        used = set().union(*subsets)
        if all(isinstance(j, Integral) and 0 <= int(j) < count for j in used):
            return sorted(used)
    raise InputError(f"Each subset is a list of one or more column numbers, from 0 to {count - 1}.")


def _splits_from(folds: Any, data: Dataset, seed: int) -> list[Split]:
    if not np.ndim(folds):
        require_whole("folds", folds, 2)
        return inner_splits(data, folds, seed)
    if np.shape(folds) != (len(data.y),) or len(set(folds)) < 2:
        raise InputError("folds must give a fold for each row, and name at least two folds.")
    return splits_of(np.asarray(folds))


class HeldOut:
    """One model's predictions for the test rows of each split, under any subset of the features.

    `columns` turns a subset of features into the sorted columns of X that stand for it. The last
    `covariates` of those are clinical.
    """

    def __init__(
        self,
        X: Floats,
        y: np.ndarray,
        splits: Sequence[Split],
        model: "str | BaseEstimator",
        seed: int,
        columns: Callable[[Subset], Subset] = lambda subset: tuple(sorted(subset)),
        covariates: int = 0,
    ) -> None:
        self.y = y
        self.splits = splits
        self.columns = columns
        self.outputs = kind_of(y).outputs(y)
        estimator = cache(lambda: model_for(model, y, seed, covariates) if isinstance(model, str) else model)
        fast_scorer = MODELS[model].fast if isinstance(model, str) and not np.isnan(X).any() else ""

        def predictor(fold: fast.Fold) -> fast.Predictor:
            if not fast_scorer or len(np.unique(fold.y)) < self.outputs:
                return fast.refitting(fold, estimator())
            if model == "cautious_logistic":  # Making its estimator would import scikit-learn.
                return ridge_logistic.predictor(fold, covariates)
            return resolve_name(fast_scorer)(fold, estimator()) or fast.refitting(fold, estimator())

        self._predictors = [
            predictor(fast.Fold(X[train], y[train], X[test], self.outputs)) for train, test in splits
        ]

    def fold(self, number: int, columns: Ints) -> Floats:
        """subsets × test rows × outputs, for subsets of equal width."""
        return self._predictors[number](columns)

    def fold_of_any(self, number: int, columns: Sequence[Subset]) -> Floats:
        """The predictions of `fold`, for subsets of any widths."""
        result = np.empty((len(columns), len(self.splits[number].test), self.outputs))
        for places in _by_width(columns):
            result[places] = self.fold(number, np.array([columns[i] for i in places], np.int64))
        return result

    def pooled(self, columns: Sequence[Subset]) -> Floats:
        """subsets × samples × outputs, when the splits test each sample once."""
        result = np.empty((len(columns), len(self.y), self.outputs))
        for number, split in enumerate(self.splits):
            result[:, split.test] = self.fold_of_any(number, columns)
        return result


class Pooled:
    """Several metrics of the pooled held-out predictions. A subset is fitted once for all of them."""

    def __init__(self, held_out: HeldOut, names: Sequence[str]) -> None:
        self.held_out = held_out
        self.names = list(dict.fromkeys(names))
        self._known: dict[Subset, Floats] = {}

    def scorer(self, metric: str) -> Any:
        """A subset scorer by one of the metrics. Errors are negated, so higher wins."""

        def scores(subsets: Sequence[Subset], above: float | None = None) -> Floats:
            return METRICS[metric].sign * self._values(subsets, metric)

        return scores

    def value(self, subset: Subset, metric: str) -> float:
        return float(self._values([subset], metric)[0])

    def _values(self, subsets: Sequence[Subset], metric: str) -> Floats:
        keys = [self.held_out.columns(subset) for subset in subsets]
        if new := [key for key in keys if key not in self._known]:
            found = self.held_out.pooled(new)
            table = np.array([metrics.score(name, self.held_out.y, found) for name in self.names])
            self._known.update(zip(new, np.nan_to_num(table.T).round(12), strict=True))
        return np.array([self._known[key][self.names.index(metric)] for key in keys])


class CrossValidated:
    """A subset scorer: a metric's mean over the folds, remembered. Errors are negated, so higher wins."""

    def __init__(self, held_out: HeldOut, metric: str) -> None:
        self.held_out = held_out
        self.metric = metric
        self.sign = METRICS[metric].sign
        self.ideal = METRICS[metric].ideal
        self.truth = [held_out.y[split.test] for split in held_out.splits]
        judged = [i for i, y in enumerate(self.truth) if METRICS[metric].counted or kind_of(y).can_score(y)]
        self.folds = judged or list(range(len(self.truth)))
        self._losses: dict[Subset, Floats] = {}  # each fold's distance from the ideal; NaN until computed
        self._hardness = np.zeros(len(self.folds))

    def __call__(self, subsets: Sequence[Subset], above: float | None = None) -> Floats:
        """Given `above`, a subset is abandoned at -inf once it can neither reach that nor be the best."""
        keys = [self.held_out.columns(subset) for subset in subsets]
        scores = np.empty(len(keys))
        step = UNBARRED_BATCH if above is None else BATCH
        bar = -np.inf if above is None else above
        for places in _by_width(keys):
            for start in range(0, len(places), step):
                batch = places[start : start + step]
                scores[batch] = self._score([keys[i] for i in batch], bar)
                if above is not None:
                    bar = max(bar, scores[batch].max())
        return scores

    def _score(self, keys: list[Subset], above: float) -> Floats:
        """The hardest folds come first, so that a poor subset soon spends the loss that it is allowed."""
        columns = np.array(keys, np.int64)
        blank = np.full(len(self.folds), np.nan)
        losses = np.array([self._losses.get(key, blank) for key in keys])
        spent = np.nansum(losses, axis=1)
        allowed = (self.ideal - above + 1e-9) * len(self.folds)
        for place in np.argsort(-self._hardness):
            rows = np.flatnonzero(np.isnan(losses[:, place]) & (spent <= allowed))
            if len(rows):
                fold = self.folds[place]
                values = metrics.score(self.metric, self.truth[fold], self.held_out.fold(fold, columns[rows]))
                losses[rows, place] = self.ideal - self.sign * np.where(np.isnan(values), 0, values)
                spent[rows] += losses[rows, place]
                self._hardness[place] = losses[rows, place].mean()
        self._losses.update(zip(keys, losses, strict=True))
        return np.where(spent <= allowed, (self.ideal - losses.mean(axis=1)).round(12), -np.inf)


def _by_width(subsets: Sequence[Subset]) -> list[list[int]]:
    places = defaultdict(list)
    for i, subset in enumerate(subsets):
        places[len(subset)].append(i)
    return list(places.values())
