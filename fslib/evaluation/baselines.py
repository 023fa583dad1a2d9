"""Simpler models on the panel's own folds, each with every choice made on the training part."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh

from fslib.arrays import Floats, Ints
from fslib.catalogue import SEARCHES
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.encoder import Encoder, with_covariates
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.preparation import Preparation, usable_features
from fslib.errors import listed
from fslib.evaluation.scoring.paired import paired_gain, validated_estimate
from fslib.evaluation.scoring.performance import tested_on
from fslib.evaluation.wording import figure
from fslib.models.ridge_logistic import CLIP
from fslib.models.splitter import Split
from fslib.outcomes.records import Estimate, FoldPredictions
from fslib.progress import Progress
from fslib.rank.measures import raw_scores
from fslib.search.paths.lasso import lasso_order, unit_columns
from fslib.search.paths.screening import ScaledColumns, lengths_of
from fslib.search.problem import Candidate
from fslib.selection.cutoffs import most_searched
from fslib.selection.panels.panel import Panel
from fslib.selection.panels.training import train_panel
from fslib.selection.recipe import Recipe
from fslib.selection.stages import allowed_features

TITLES = {
    "clinical": "the clinical model",
    "best_single": "the best single {noun}",
    "lasso": "the lasso",
    "all_features": "ridge regression on all {noun}s",
}
LONGEST_LASSO = 100
RIDGE_PENALTIES = np.logspace(-4, 2, 13)  # times the larger side of the table


@dataclass(frozen=True)
class Baseline:
    name: str  # one of TITLES
    estimate: Estimate
    difference: Estimate  # the panel's score less this one's

    @property
    def standing(self) -> str:
        """What the panel did against it."""
        if self.difference.low > 0:
            return "did better than"
        if self.difference.high < 0:
            return "did worse than"
        return "could not be told from"

    def title(self, noun: str) -> str:
        return TITLES[self.name].format(noun=noun)


def standings(baselines: Sequence[Baseline], noun: str) -> list[str]:
    """A sentence for each standing, with the scores of the baselines that have it."""
    by_standing = defaultdict(list)
    for baseline in baselines:
        score = figure(baseline.estimate.metric, baseline.estimate.value)
        by_standing[baseline.standing].append(f"{baseline.title(noun)} ({score})")
    return [f"The panel {standing} {listed(titles)}." for standing, titles in by_standing.items()]


def compare_with_panel(
    data: Dataset, panel: Sequence[FoldPredictions], by_fold: Sequence[Mapping[str, FoldPredictions]]
) -> tuple[Baseline, ...]:
    """Each baseline beside the panel.

    `by_fold` has what `validate_baselines` gave for each of the panel's folds.
    """
    baselines = []
    for name in by_fold[0]:
        folds = [fold[name] for fold in by_fold]
        baselines.append(Baseline(name, validated_estimate(data, folds), paired_gain(data, panel, folds)))
    return tuple(baselines)


def validate_baselines(
    recipe: Recipe, data: Dataset, split: Split, panel: FoldPredictions, progress: Progress
) -> dict[str, FoldPredictions]:
    """The baselines that choose or weigh features, on the fold where `panel` was tested.

    Like the panel, each includes the covariates. The lasso may hold as many features as the recipe allows,
    or else as many as the panel had in this fold.
    """
    progress(0, "Simpler models")
    pool = _pool(recipe, data, split.train)
    table = _Residuals(pool, split, recipe.preparation)
    size = min(recipe.max_features or len(panel.columns), LONGEST_LASSO)
    chosen = {"best_single": table.best_single(), "lasso": table.lasso(size)}
    tested = {
        name: validate_small_model(recipe, pool.select(features), split, panel)
        for name, features in chosen.items()
    }
    ridge = table.ridge_predictions()
    tested["all_features"] = FoldPredictions(
        panel.repeat, panel.name, split.test, ridge, ridge.argmax(axis=1)
    )
    return tested


def small_model(recipe: Recipe, prepared: Dataset) -> Panel:
    """The recommended model of every feature and covariate of `prepared`."""
    as_they_are = Preparation(impute=recipe.preparation.impute)
    model = SEARCHES["stable"].models[prepared.task]
    candidate = Candidate(tuple(range(len(prepared.features))), model, 0.0)
    return train_panel(replace(recipe, preparation=as_they_are), prepared, [candidate])


def validate_small_model(
    recipe: Recipe, prepared: Dataset, split: Split, like: FoldPredictions
) -> FoldPredictions:
    """That model on the fold of `like`."""
    panel = small_model(recipe, prepared.take(split.train))
    return tested_on(panel, prepared, split.test, prepared.model_classes, like.name, like.repeat)


def _pool(recipe: Recipe, data: Dataset, train: Ints) -> Dataset:
    """Every sample, prepared as the training part teaches. A huge table keeps only its best features."""
    training = data.take(train)
    learnt = LearntPreparation.learn(training, recipe.preparation)
    # A panel that the user named in full bans nothing, and is held against a search of all the rest.
    allowed = allowed_features(replace(recipe, only=()) if recipe.own_panel else recipe, data)
    columns = np.flatnonzero(usable_features(training, recipe.preparation) & allowed)
    most = most_searched(len(data.samples))
    if len(columns) > most:
        strength = raw_scores(learnt.apply(training), ["f_statistic"], recipe.seed, columns)["f_statistic"]
        columns = np.sort(columns[np.argsort(-strength, kind="stable")[:most]])
    del training  # so that it is not held beside the pool
    return learnt.apply(data, columns if len(columns) < len(data.features) or data.text else None)


class _Residuals:
    """The standardised features and the outcome, less what the covariates explain in the training part."""

    def __init__(self, pool: Dataset, split: Split, preparation: Preparation) -> None:
        inputs = with_covariates(pool)
        standardised = Preparation(impute=preparation.impute)
        encoder, train = Encoder.learn(inputs, standardised, winsorised=True, train=split.train)
        test = encoder.apply(inputs.take(split.test))
        width = int((encoder.owners < len(pool.features)).sum())
        self.owners = encoder.owners[:width]
        # Single precision halves the time of a wide table's products.
        precision = np.float32 if width > 2 * len(train) else np.float64
        # As in the panel's own search, one far value must not decide a fit or a prediction.
        self.train: Floats = np.clip(train[:, :width], -CLIP, CLIP, dtype=precision)
        centre = self.train.mean(axis=0)
        self.train -= centre
        self.test: Floats = test[:, :width].astype(precision).clip(-CLIP, CLIP) - centre

        given = np.column_stack([np.ones(len(train)), train[:, width:]])
        given_in_test = np.column_stack([np.ones(len(test)), test[:, width:]])
        explain = np.linalg.pinv(given, 1e-6)
        targets = pool.kind.targets(pool.truth[split.train], pool.kind.outputs(pool.truth))
        self.targets = targets - given @ (explain @ targets)
        self.expected = given_in_test @ (explain @ targets)
        if pool.covariates is not None:
            slopes = explain @ self.train
            self.train -= given @ slopes
            self.test -= given_in_test @ slopes
        self.columns = ScaledColumns(self.train, lengths_of(self.train))

    def best_single(self) -> Ints:
        products = self.targets.T.astype(self.train.dtype) @ self.train / self.columns.lengths
        return self.owners[[(products**2).sum(axis=0).argmax()]]

    def lasso(self, size: int) -> Ints:
        # The indicators of two classes mirror each other, so one path serves both.
        targets = self.targets[:, 1:] if self.targets.shape[1] == 2 else self.targets
        order = lasso_order(self.columns, unit_columns(targets), size, self.owners)
        return np.unique(self.owners[order]) if order else self.best_single()

    def ridge_predictions(self) -> Floats:
        """Least squares on the kind's targets, with a penalty chosen by leaving out each sample."""
        train, test, variances = self._components()
        loadings = train.T @ self.targets
        penalties = RIDGE_PENALTIES * max(self.train.shape)
        errors = []
        for penalty in penalties:
            smoother = train / (variances + penalty)
            leverages = 1 / len(train) + np.einsum("ij,ij->i", smoother, train)
            errors.append(np.mean(((self.targets - smoother @ loadings) / (1 - leverages[:, None])) ** 2))
        return self.expected + test / (variances + penalties[np.argmin(errors)]) @ loadings

    def _components(self) -> tuple[Floats, Floats, Floats]:
        """The training and the test samples' principal components, and each one's sum of squares."""
        is_wide = self.train.shape[1] > len(self.train)
        gram = self.train @ self.train.T if is_wide else self.train.T @ self.train
        variances, axes = eigh(gram, driver="evd", check_finite=False)
        real = variances > 10 * np.finfo(gram.dtype).eps * variances[-1]
        variances, axes = variances[real].astype(float), axes[:, real].astype(float)
        if not is_wide:
            return self.train @ axes, self.test @ axes, variances
        return axes * np.sqrt(variances), self.test @ self.train.T @ (axes / np.sqrt(variances)), variances
