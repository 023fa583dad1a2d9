"""A measurement."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints
from fslib.errors import InputError
from fslib.outcomes import metrics
from fslib.outcomes.calibration import calibrate_numbers
from fslib.outcomes.each_feature import tables
from fslib.outcomes.each_feature.linear import Design
from fslib.outcomes.intervals import numeric_intervals
from fslib.outcomes.kind import Kind, Scarcest
from fslib.outcomes.recalibration import recalibrated_scores
from fslib.outcomes.records import (
    Calibration,
    Derivatives,
    FoldPredictions,
    Folds,
    Performance,
    Predicted,
    by_metric,
    stacked,
)


class Numbers(Kind):
    task = "regression"
    metric = "r2"
    chance = 0.0
    is_scored_by_order = False
    shrinks_rare_categories = False
    too_few = "There are {count}, and {purpose} needs at least {least}."
    why_fewer_folds = "there are few samples"
    scarcest_phrase = "{count}"
    least_to_validate = 15
    refitting_error = 5.0  # R² has no floor, so a model that is fitted to noise can lose a lot
    effect_name = "Pearson's r"
    effect_size = "Pearson's r, which is partial if there are covariates, batches or repeated patients"
    feature_test = "moderated t test"

    def stated_scores(
        self, predictions: Floats, classes: Sequence[str], typical: Floats
    ) -> dict[str, Floats]:
        return {"score": (predictions - typical)[:, 0]}

    def needed(self, tested: Predicted, value: float, width: float) -> int:
        own = self.performance(tested).metrics["r2"]
        # The interval is 1 - (1 - R²) exp(± h), and h falls with the root of the patients.
        half = np.log((1 - own.low) / (1 - own.high)) / 2 if own.high < 1 else 0
        wanted = np.arcsinh(width / (2 * max(1 - value, 1e-9)))
        return ceil(len(np.unique(tested.unit)) * (half / wanted) ** 2)

    def scarcest(self, y: np.ndarray, unit: Ints, classes: Sequence[str]) -> Scarcest:
        return Scarcest("", np.ones(len(y), bool), len(np.unique(unit)))

    def strata(self, y: np.ndarray, unit: Ints, band: int) -> np.ndarray:
        """Bands of `band` units with neighbouring outcomes."""
        means = np.bincount(unit, y) / np.bincount(unit)
        return means.argsort(kind="stable").argsort() // band

    def within_cohorts(self, y: np.ndarray, cohort: Ints) -> np.ndarray:
        means = np.bincount(cohort, y) / np.bincount(cohort)
        return y - means[cohort] + y.mean()

    def losses(self, y: np.ndarray, predictions: Floats) -> Floats:
        """Squared error."""
        return (predictions[..., 0] - y) ** 2

    def fold_scores(self, metric: str, y: np.ndarray, rows: Ints, predictions: Floats) -> Floats:
        """R² is against the variance of all samples, which a small fold cannot estimate."""
        if metric == "r2":
            return 1 - metrics.rmse(y[rows], predictions) ** 2 / y.var()
        return metrics.score(metric, y[rows], predictions)

    def performance(self, tested: Predicted) -> Performance:
        if not self.can_score(tested.y):
            return Performance({}, (), None)
        predicted = np.empty((tested.repeats, len(tested.y)))
        for fold in tested.folds:
            predicted[fold.repeat, fold.rows] = fold.predictions[:, 0]
        found = numeric_intervals(tested.y, predicted, tested.unit, tested.widening)
        return Performance(by_metric(found), (), None)

    def weighted_scores(self, y: np.ndarray, folds: Folds, weights: Floats) -> Floats:
        rows, predictions = stacked(folds)
        errors = predictions[:, 0] - y[rows]
        unexplained = np.ma.divide(weights[:, rows] @ errors**2, weights[:, rows].sum(axis=1) * y.var())
        return 1 - unexplained.filled(np.nan)

    def test_features(
        self, values: Floats, y: np.ndarray, design: Design, classes: Sequence[str], target: str
    ) -> pd.DataFrame:
        return tables.regress_on_number(values, y, design, target)

    def difference_name(self, logged: bool) -> str:
        return "slope"

    def calibration(self, y: np.ndarray, folds: Folds, units: int) -> Calibration | None:
        rows, predictions = stacked(folds)
        return calibrate_numbers(y[rows], predictions[:, 0], units)

    def recalibrated(self, tested: FoldPredictions, rows: Ints, y: np.ndarray) -> FoldPredictions:
        if len(y) < 3:
            raise InputError("Recalibration needs at least three samples with a known outcome.")
        return replace(tested, predictions=recalibrated_scores(self, tested, rows, y))

    def moments(self, y: np.ndarray, terms: Floats, scores: Floats) -> Derivatives:
        errors = y - scores[:, 0]
        variance = max(errors.var(), 1e-12 * y.var()) or 1.0
        return Derivatives(errors @ terms[:, 0] / variance, terms[:, 0].T @ terms[:, 0] / variance)

    def outcome_columns(self, y: np.ndarray, classes: Sequence[str]) -> dict[str, np.ndarray]:
        return {"outcome": y}

    def prediction_columns(self, tested: FoldPredictions, classes: Sequence[str]) -> dict[str, np.ndarray]:
        return {"prediction": tested.predictions[:, 0]}
