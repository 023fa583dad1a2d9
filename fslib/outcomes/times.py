"""Times to an event, censored for those who had not reached it. `y` is as in `follow_up.py`."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints, Mask
from fslib.errors import InputError, listed
from fslib.outcomes.each_feature import tables
from fslib.outcomes.each_feature.linear import Design
from fslib.outcomes.intervals import auc_interval, class_size_for, t_quantile
from fslib.outcomes.kind import Kind, Scarcest, count_units
from fslib.outcomes.recalibration import recalibrated_scores
from fslib.outcomes.records import (
    Derivatives,
    Estimate,
    FoldPredictions,
    Folds,
    Forecasts,
    Performance,
    Predicted,
    Widening,
    by_metric,
    stacked,
)
from fslib.outcomes.survival.cox import RiskSets
from fslib.outcomes.survival.follow_up import (
    censoring_weights,
    comparable,
    competing,
    default_horizon,
    events,
    log_rank,
    times,
)
from fslib.outcomes.survival.incidence import Baselines

RISK_GROUPS = ("low", "high")


class Times(Kind):
    task = "survival"
    metric = "c_index"
    chance = 0.5
    has_level = False
    damps_factors = False  # prognosis mostly lies in broad programmes, such as proliferation
    too_few = (
        "The event was seen in {count}, and {purpose} needs at least {least}: it is events that carry the "
        "information, not censored patients. Check which value means the event, or add follow-up."
    )
    why_fewer_folds = "the event was seen in only {count}"
    scarcest_phrase = "{count} with the event"
    least_to_validate = 10
    effect_name = "Log hazard ratio per SD"
    effect_size = "the logarithm of the hazard ratio per standard deviation"
    feature_test = "Cox score test"

    def as_number(self, y: np.ndarray) -> np.ndarray:
        """The martingale residual, whose product with a feature is the numerator of Cox's score test."""
        return RiskSets(y).residuals()

    def recast(self, y: np.ndarray, task: str) -> np.ndarray:
        """The residual; or as classes, whether it is positive: an event that came sooner than expected."""
        residuals = self.as_number(y)
        return residuals if task == "regression" else (residuals > 0).astype(int)

    def path_targets(self, y: np.ndarray, outputs: int, given: Floats) -> Floats:
        """Residuals from the model of what is given, or the path would pick proxies for stage."""
        return RiskSets(y).residuals(given)[:, None]

    def can_score(self, y: np.ndarray) -> bool:
        return not np.isnan(RiskSets(y).concordance(np.zeros((1, len(y))))[0])

    def group_gap(self, y: np.ndarray, folds: Folds) -> float | None:
        """The log-rank statistic of the first repeat's groups."""
        high = np.zeros(len(y), bool)
        for fold in folds:
            if fold.repeat == 0:
                high[fold.rows] = fold.called == 1
        return log_rank(y, high)

    def count_events(self, y: np.ndarray) -> int | None:
        return int(events(y).sum())

    def default_horizon(self, y: np.ndarray) -> float | None:
        return default_horizon(y)

    def needed(self, tested: Predicted, value: float, width: float) -> int:
        with_event = count_units(tested.unit, events(tested.y))
        worth = equivalent_class_size(comparable(tested.y), tested.unit)
        return ceil(class_size_for(value, width) * with_event / worth)

    def scarcest(self, y: np.ndarray, unit: Ints, classes: Sequence[str]) -> Scarcest:
        return Scarcest("", events(y), count_units(unit, events(y)))

    def strata(self, y: np.ndarray, unit: Ints, band: int) -> np.ndarray:
        return np.bincount(unit, events(y)) > 0

    def losses(self, y: np.ndarray, predictions: Floats) -> Floats:
        return RiskSets(y).losses(predictions[..., 0])

    def performance(self, tested: Predicted) -> Performance:
        y, folds = tested.y, tested.folds
        judged = [fold for fold in folds if self.can_score(y[fold.rows])]
        notes = []
        if unjudged := [fold.name for fold in folds if not self.can_score(y[fold.rows])]:
            notes.append(
                f"{listed(unjudged, 20)}: no patient outlasted another's event, so there is no C-index."
            )
        if not judged:
            return Performance({}, (), None, tuple(notes))
        scored = tested.only(judged)
        harrell = float(np.average(self.scores(y, judged), weights=[fold.weight for fold in judged]))
        found = [_pair_interval("c_index", harrell, comparable(scored.y), scored)]
        if horizon := folds[0].horizon:
            found += _at_horizon(tested, horizon)
            if times(y).max() < horizon:
                notes.append(
                    f"Follow-up ends before the horizon ({horizon:g}), so nothing was measured there."
                )
        return Performance(by_metric(found), (), None, tuple(notes))

    def weighted_scores(self, y: np.ndarray, folds: Folds, weights: Floats) -> Floats:
        """The C-index over the pairs that share a fold."""
        return _concordance(comparable(y), folds, weights)

    def test_features(
        self, values: Floats, y: np.ndarray, design: Design, classes: Sequence[str], target: str
    ) -> pd.DataFrame:
        return tables.score_hazards(values, y, design)

    def moderate(self, tests: pd.DataFrame, trend: bool) -> pd.DataFrame:
        """The score test estimates no variance, so there is nothing to moderate."""
        return pd.DataFrame({"moderated_t": tests["statistic"], "moderated_p": tests["p_value"]})

    def difference_name(self, logged: bool) -> str:
        return "hazard_ratio"

    def costly_ratios(self, values: Floats, y: np.ndarray, design: Design) -> dict[str, Floats]:
        return tables.hazard_ratio_limits(values, y, design)

    def forecasts(self, y: np.ndarray, folds: Folds) -> Forecasts | None:
        """The forecasts of the event by the horizon.

        Those censored before it are stood in for by those who were not.
        """
        horizon = folds[0].horizon
        if not horizon:
            return None
        rows, predictions = stacked(folds)
        failed = failed_by(y, horizon)[rows]
        weights = censoring_weights(y, horizon)[rows]
        if not failed.any() or not weights[~failed].any():
            return None
        return Forecasts(1 - predictions[:, 1], failed, weights)

    def recalibrated(self, tested: FoldPredictions, rows: Ints, y: np.ndarray) -> FoldPredictions:
        """The cohort gets its own slope and baselines. The risks and their groups stay as they are."""
        if events(y).sum() < 3 or tested.horizon is None or times(y).max() < tested.horizon:
            raise InputError(
                "Recalibration needs at least three events, and some follow-up that reaches the horizon of "
                f"{tested.horizon:g}. Check that the times are in the training unit."
            )
        risks = np.c_[recalibrated_scores(self, tested, rows, y), np.zeros(len(tested.rows))]
        chances = Baselines.learn(y, risks[rows]).chances(risks, tested.horizon)
        return replace(tested, predictions=forecast_columns(tested.predictions[:, 0], chances))

    def moments(self, y: np.ndarray, terms: Floats, scores: Floats) -> Derivatives:
        return RiskSets(y).moments(terms[:, 0], scores[:, 0])

    def outcome_columns(self, y: np.ndarray, classes: Sequence[str]) -> dict[str, np.ndarray]:
        columns = {"time": times(y), "event": events(y).astype(int)}
        return columns | ({"competing_event": competing(y).astype(int)} if competing(y).any() else {})

    def prediction_columns(self, tested: FoldPredictions, classes: Sequence[str]) -> dict[str, np.ndarray]:
        risk, without_event, *others = tested.predictions.T
        columns = {
            "risk": risk,
            "group": np.array(RISK_GROUPS)[tested.called],
            "survival": np.maximum(without_event - sum(others), 0),
            "horizon": np.full(len(risk), tested.horizon),
            "event_chance": 1 - without_event,
        }
        return columns | ({"competing_chance": others[0]} if others else {})


def forecast_columns(risk: Floats, chances: Floats) -> Floats:
    """The `predictions` of a `FoldPredictions`, from each cause's chance by the horizon."""
    return np.c_[risk, 1 - chances[:, 0], chances[:, 1:]]


def failed_by(y: Floats, horizon: float) -> Mask:
    return events(y) & (times(y) <= horizon)


def _at_horizon(tested: Predicted, horizon: float) -> list[Estimate]:
    """Uno's C, the time-dependent AUC and the Brier score, each weighted for censoring."""
    y, folds = tested.y, tested.folds
    weights = censoring_weights(y, horizon)
    failed = failed_by(y, horizon)
    if not failed.any() or not weights[~failed].any():
        return []
    weighted_pairs = {
        "uno_c": comparable(y) * ((weights * failed) ** 2)[:, None],
        "auc_at_horizon": np.outer(weights * failed, weights * ~failed),
    }
    found = []
    for metric, pairs in weighted_pairs.items():
        value = float(_concordance(pairs, folds, np.ones((1, len(y))))[0])
        if not np.isnan(value):
            found.append(_pair_interval(metric, value, pairs, tested))
    errors = np.zeros(len(y))
    for fold in folds:
        errors[fold.rows] += (~failed[fold.rows] - fold.predictions[:, 1]) ** 2
    return [*found, _brier_interval(weights * errors / tested.repeats, tested.unit, tested.widening)]


def _concordance(pairs: np.ndarray, folds: Folds, weights: Floats) -> Floats:
    """For each row of sample weights, the share of these pairs in which the first has the higher risk.

    A tie counts a half. Pairs are taken within a fold, since the risks of two folds need not share a scale.
    """
    won = np.zeros(len(weights))
    played = np.zeros(len(weights))
    for fold in folds:
        within = pairs[np.ix_(fold.rows, fold.rows)]
        risk = fold.predictions[:, 0]
        wins = (1 + np.sign(risk[:, None] - risk)) / 2
        own = weights[:, fold.rows]
        won += (own @ (within * wins) * own).sum(axis=1)
        played += (own @ within * own).sum(axis=1)
    return np.ma.divide(won, played).filled(np.nan)


def equivalent_class_size(pairs: np.ndarray, unit: Ints) -> int:
    """The size of two equal classes whose AUC would vary as much as these pairs' concordance, by chance."""
    pairs = pairs.astype(float)
    net = pairs.sum(axis=1) - pairs.sum(axis=0)
    by_unit = np.bincount(unit, net)  # a patient's samples may all have the same risk
    variance = (max(by_unit @ by_unit, net @ net) + (pairs**2).sum()) / (12 * pairs.sum() ** 2)
    return max(1, round(1 / (6 * variance)))


def _pair_interval(metric: str, value: float, pairs: np.ndarray, tested: Predicted) -> Estimate:
    size = equivalent_class_size(pairs, tested.unit)
    return replace(auc_interval(value, [(size, size)], tested.widening), metric=metric)


def _brier_interval(errors: Floats, unit: Ints, widening: Widening) -> Estimate:
    value = float(errors.mean())
    standard_error = np.linalg.norm(np.bincount(unit, errors - value)) / len(errors)
    half = t_quantile(len(np.unique(unit)) - 1) * float(standard_error)
    low = max(value - widening.better * half, 0.0)
    return Estimate("brier_at_horizon", value, low, value + widening.worse * half)
