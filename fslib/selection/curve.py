"""The TVS curve (Ali et al. 2018): performance against the number of top-ranked features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.preparation import LEAST_RANGE, Preparation, check_preparation
from fslib.dataset.preparing.scales import within_cohorts
from fslib.kernels.curve import pick, pick_order
from fslib.kernels.sums import extremes, standardise
from fslib.models.fast import Fold
from fslib.models.splitter import Split, inner_splits, lowered_folds, require_outcome
from fslib.progress import SILENT, Progress
from fslib.selection.cutoffs import share_of
from fslib.selection.recipe import Recipe
from fslib.selection.stages import Prepared, prepare

WIDE = 100  # features; also the fewest that a suggested cutoff hands to a search
_SMALL_COUNTS = (
    1,
    2,
    3,
    5,
    7,
    *(int(step * 10**power) for power in range(1, 6) for step in (1, 1.5, 2, 3, 5, 7)),
)


@dataclass(frozen=True)
class Curve:
    metric: str
    models: tuple[str, ...]
    sizes: np.ndarray  # from all the features down
    percents: np.ndarray
    scores: np.ndarray  # folds × models × sizes, ranked afresh in each fold
    chance: float
    notes: tuple[str, ...] = ()
    ranked_once: np.ndarray | None = None  # models × sizes, ranked on all samples as in the paper
    training: np.ndarray | None = None  # models × sizes, also fitted and scored on all samples

    @property
    def average(self) -> Floats:
        return self.scores.mean(axis=(0, 1))

    @property
    def error(self) -> Floats:
        """The standard error of the average, over folds."""
        return _standard_error(self.scores.mean(axis=1))

    @property
    def wide(self) -> bool:
        return bool(self.sizes[0] > WIDE)

    @property
    def suggested(self) -> int:
        """The fewest features within one standard error of the best or, if not wide, one point of all."""
        best = self.average.argmax()
        bar = self.average[0] - 0.01
        if self.wide:
            bar = self.average[best] - self.error[best]
        return int(self.sizes[self.average >= bar - 1e-12].min())

    def table(self) -> pd.DataFrame:
        """A row for each size and model, and for the models' average."""

        def with_average(scores: Floats) -> Floats:
            return np.concatenate([scores, scores.mean(axis=-2, keepdims=True)], axis=-2)

        names, scores = [*self.models, "average"], with_average(self.scores)
        overlays = {"score_ranked_once": self.ranked_once, "score_training": self.training}
        return pd.DataFrame(
            {
                "features": np.tile(self.sizes, len(names)),
                "percent": np.tile(self.percents, len(names)),
                "model": np.repeat(names, len(self.sizes)),
                "score": scores.mean(axis=0).ravel(),
                "standard_error": _standard_error(scores).ravel(),
                "metric": self.metric,
                **{
                    name: with_average(found).ravel() for name, found in overlays.items() if found is not None
                },
            }
        )


def curve_sizes(total: int) -> tuple[Ints, Floats]:
    """100% to 5% in steps of 5 and, on wide data, round counts from there down to 1."""
    percents = list(range(100, 0, -5))
    sizes = [share_of(total, percent) for percent in percents]
    small = [count for count in reversed(_SMALL_COUNTS) if total > WIDE and count < sizes[-1]]
    return np.array(sizes + small), np.array(percents + [100 * count / total for count in small], float)


def check_curve(recipe: Recipe, data: Dataset) -> None:
    require_outcome(data, 2, "the curve")
    check_preparation(data, recipe.preparation)


def compute_curve(
    recipe: Recipe, data: Dataset, progress: Progress = SILENT, overlays: bool = False
) -> Curve:
    """The curve of performance against the number retained.

    `data` is in name order, and has passed `check_curve`.
    """
    splits = inner_splits(data, recipe.curve_folds, recipe.seed)
    whole = prepare(recipe, data)
    sizes, percents = curve_sizes(whole.total)
    overall = _ranked(recipe, whole) if overlays else None
    order = _order(recipe, whole.data)
    scores = []
    once = []
    for number, split in enumerate(splits):
        progress(number / (len(splits) + overlays), f"Curve, fold {number + 1} of {len(splits)}")
        part = prepare(recipe, data.take(split.train))
        features = _ranked(recipe, part)
        if part.learnt == whole.learnt:
            scores.append(_scores(recipe, whole.data, split, features, sizes, order))
        else:
            scores.append(_scores(recipe, part.learnt.apply(data), split, features, sizes))
        if overall is not None:
            once.append(_scores(recipe, whole.data, split, overall, sizes, order))
    judged = ~np.isnan(scores).any(axis=(1, 2))
    ranked_once = training = None
    if overall is not None:
        everyone = np.arange(len(data.samples))
        ranked_once = np.array(once)[judged].mean(axis=0)
        training = _scores(recipe, whole.data, Split(everyone, everyone), overall, sizes, order)
    return Curve(
        recipe.curve_metric,
        recipe.curve_models,
        sizes,
        percents,
        np.array(scores)[judged],
        chance_level(recipe.curve_metric, data) or 0.0,
        tuple(lowered_folds(data, recipe.curve_folds)),
        ranked_once,
        training,
    )


def chance_level(metric: str, data: Dataset) -> float | None:
    """What guessing without looking at the features scores, where that is one number."""
    return data.kind.chance_level(metric, data.y)


def _ranked(recipe: Recipe, prepared: Prepared) -> Ints:
    return prepared.ranking(recipe).order[: prepared.usable.sum()]


def _scores(
    recipe: Recipe, data: Dataset, split: Split, features: Ints, sizes: Ints, order: Ints | None = None
) -> Floats:
    """models × sizes on one split. `order` is that of `_order`. The models see standardised features."""
    from fslib.models.prefixes import predict_prefixes  # Late, since it imports scikit-learn.

    if order is not None or _is_plain(data):
        train, test = _standardised(data.values, split, features)
        owners = np.arange(len(features))
    else:
        data = within_cohorts(data.select(features))
        preparation = Preparation(impute=recipe.preparation.impute, encode=recipe.preparation.encode)
        encoder, train = Encoder.learn(data, preparation, train=split.train)
        test = encoder.apply(data.take(split.test))
        owners = encoder.owners
    if order is not None:
        order = pick_order(order, split.train, features, np.empty(train.T.shape, order.dtype))
    y = data.truth
    fold = Fold(train, y[split.train], test, data.kind.outputs(y))
    widths, places = np.unique(np.searchsorted(owners, sizes), return_inverse=True)
    found = predict_prefixes(fold, widths, recipe.curve_models, recipe.seed, order)
    batch = np.concatenate([found[name] for name in recipe.curve_models])
    scores = data.kind.fold_scores(recipe.curve_metric, y, split.test, batch)
    return scores.reshape(len(found), -1)[:, places]


def _is_plain(data: Dataset) -> bool:
    """Whether the values need only standardising, which keeps them in their order."""
    return not (data.text or data.categories or data.cohorts or np.isnan(data.values.min()))


def _order(recipe: Recipe, data: Dataset) -> Ints | None:
    """Each feature's samples from the least value up, if the trees of every fold can share that."""
    if "tree" not in recipe.curve_models or not _is_plain(data) or len(data.samples) > 2**16:
        return None
    return data.values.T.copy().argsort().astype(np.uint16)


def _standardised(values: Floats, split: Split, features: Ints) -> tuple[Floats, Floats]:
    """The training and the test rows as an `Encoder` gives them, without its copies of a wide table."""
    train, test = (pick(values, rows, features, np.empty((len(rows), len(features)))) for rows in split)
    lowest, highest = extremes(train)
    centre, spread = standardise(train, highest - lowest > LEAST_RANGE)
    return train, (test - centre) / spread


def _standard_error(by_fold: Floats) -> Floats:
    return by_fold.std(axis=0) / np.sqrt(max(len(by_fold) - 1, 1))
