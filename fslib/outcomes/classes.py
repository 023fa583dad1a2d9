"""Classes, numbered from 0 with the positive one last."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from fslib.arrays import Floats, Ints, Mask
from fslib.catalogue import METRICS
from fslib.errors import InputError
from fslib.outcomes import metrics
from fslib.outcomes.each_feature import tables
from fslib.outcomes.each_feature.linear import Design
from fslib.outcomes.intervals import auc_interval, class_size_for, count_interval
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
    by_metric,
    stacked,
)

LEAST_PROBABILITY = 1e-3  # so that one confident mistake does not decide a comparison of losses


class Classes(Kind):
    task = "classification"
    metric = "auc"
    chance = 0.5
    units_per_fold = 1
    too_few = (
        'The class "{name}" has {count} ({members}), and {purpose} needs at least {least}. '
        "Merge it with another class, leave it out, or add samples."
    )
    why_fewer_folds = 'the class "{name}" has only {count}'
    scarcest_phrase = '{count} in the smallest class, "{name}"'
    least_to_validate = 6
    effect_name = "Cohen's d"
    effect_size = "Cohen's d, with the pooled standard deviation that the design leaves"
    feature_test = "moderated t test (moderated F for several classes)"

    def outputs(self, y: np.ndarray) -> int:
        return int(y.max()) + 1

    def targets(self, y: np.ndarray, outputs: int) -> Floats:
        return np.eye(outputs)[y]

    def path_targets(self, y: np.ndarray, outputs: int, given: Floats) -> Floats:
        indicators = self.targets(y, outputs)
        return indicators[:, 1:] if outputs == 2 else indicators

    def least_units(self, least: int) -> int:
        return least

    def groups(self, y: np.ndarray) -> Ints:
        return y

    def stated_scores(
        self, predictions: Floats, classes: Sequence[str], typical: Floats
    ) -> dict[str, Floats]:
        """The case's log odds; or each class's log probability less their mean, and the highest of those."""
        logs = np.log(predictions.clip(np.finfo(float).tiny))
        if len(classes) == 2:
            return {"score": logs[:, 1] - logs[:, 0]}
        each = logs - logs.mean(axis=1, keepdims=True)
        return {"score": each.max(axis=1)} | {f"score_{name}": each[:, c] for c, name in enumerate(classes)}

    def needed(self, tested: Predicted, value: float, width: float) -> int:
        return class_size_for(value, width, len(tested.classes))

    def chance_level(self, metric: str, y: np.ndarray) -> float | None:
        sizes = np.unique(y, return_counts=True)[1]
        levels = {
            "auc": self.chance,
            "accuracy": float(sizes.max() / sizes.sum()),
            "balanced_accuracy": 1 / len(sizes),
            "mcc": 0.0,
        }
        return levels.get(metric)

    def scarcest(self, y: np.ndarray, unit: Ints, classes: Sequence[str]) -> Scarcest:
        present = [Scarcest(classes[c], y == c, count_units(unit, y == c)) for c in np.unique(y)]
        return min(present, key=lambda one: one.units)

    def strata(self, y: np.ndarray, unit: Ints, band: int) -> np.ndarray:
        """The classes that each unit holds: their mean position, told apart by their number."""
        holds = np.zeros((unit.max() + 1, self.outputs(y)))
        holds[unit, y] = 1
        held = holds.sum(axis=1)
        return holds @ np.arange(holds.shape[1]) / held + 1e-6 * held

    def losses(self, y: np.ndarray, predictions: Floats) -> Floats:
        """Log loss."""
        own_class = predictions[:, np.arange(len(y)), y]
        return -np.log(np.maximum(own_class, LEAST_PROBABILITY))

    def performance(self, tested: Predicted) -> Performance:
        y, classes, folds = tested.y, tested.classes, tested.folds
        judged = [fold for fold in folds if self.can_score(y[fold.rows])]
        found = [self._auc(tested.only(judged))] if judged else []
        if folds[0].called is None:
            return Performance(by_metric(found), classes, None)
        counts = [metrics.confusion(y[f.rows], np.array([f.called]), len(classes))[0] for f in folds]
        confusion = np.sum(counts, axis=0) / tested.repeats
        sizes = np.array([count_units(tested.unit, y == c) for c in range(len(classes))])
        found += [count_interval(name, confusion, sizes, tested.widening) for name in _counted_metrics(sizes)]
        notes = [
            _one_class(fold.name, table, classes)
            for fold, table in zip(folds, counts, strict=True)
            if not self.can_score(y[fold.rows])
        ]
        return Performance(by_metric(found), classes, confusion, tuple(notes))

    def _auc(self, tested: Predicted) -> Estimate:
        y, folds, widening = tested.y, tested.folds, tested.widening
        sizes = [_sides(tested.unit, y == c) for c in metrics.judged_classes(y, len(tested.classes))]
        weights = np.array([fold.weight for fold in folds])
        if folds[0].whole_batch:
            # Samples are compared only within their batch, so a lopsided batch tells less than its size says.
            within = np.array([_guessing_variance(y[fold.rows]) for fold in folds])
            inflation = (weights / weights.sum()) ** 2 @ within / _guessing_variance(y)
            widening = widening.times(np.sqrt(max(1, inflation)))
        return auc_interval(float(np.average(self.scores(y, folds), weights=weights)), sizes, widening)

    def weighted_scores(self, y: np.ndarray, folds: Folds, weights: Floats) -> Floats:
        """The AUC over the pairs that share a fold."""
        classes = folds[0].predictions.shape[1]
        won = np.zeros((classes, len(weights)))
        played = np.zeros((classes, len(weights)))
        for fold in folds:
            for c in metrics.judged_classes(y[fold.rows], classes):
                case = y[fold.rows] == c
                score = fold.predictions[:, c]
                wins = (1 + np.sign(score[case, None] - score[~case])) / 2
                cases = weights[:, fold.rows[case]]
                controls = weights[:, fold.rows[~case]]
                won[c] += (cases @ wins * controls).sum(axis=1)
                played[c] += cases.sum(axis=1) * controls.sum(axis=1)
        return np.ma.divide(won, played).mean(axis=0).filled(np.nan)

    def test_features(
        self, values: Floats, y: np.ndarray, design: Design, classes: Sequence[str], target: str
    ) -> pd.DataFrame:
        return tables.compare_classes(values, y, design, classes)

    def difference_name(self, logged: bool) -> str:
        return "log2_fold_change" if logged else "mean_difference"

    def costly_ratios(self, values: Floats, y: np.ndarray, design: Design) -> dict[str, Floats]:
        if self.outputs(y) != 2:
            return {}
        return {"odds_ratio": tables.odds_ratios(values, y == 1, design)}

    def linear_scores(self, predictions: Floats) -> Floats:
        """The log odds of each class against the first."""
        logs = np.log(np.maximum(predictions, LEAST_PROBABILITY))
        return logs[:, 1:] - logs[:, :1]

    def forecasts(self, y: np.ndarray, folds: Folds) -> Forecasts | None:
        """The forecasts of the positive class; or of each of several classes, against the rest."""
        rows, predictions = stacked(folds)
        truth = y[rows]
        judged = metrics.judged_classes(truth, predictions.shape[1])
        if not judged:
            return None
        happened = (truth[:, None] == judged).ravel()
        return Forecasts(predictions[:, judged].ravel(), happened, np.ones(len(happened)))

    def recalibrated(self, tested: FoldPredictions, rows: Ints, y: np.ndarray) -> FoldPredictions:
        """A sample is called the class whose odds it has raised most."""
        counts = np.bincount(y, minlength=tested.predictions.shape[1])
        if counts.min() < 2:
            raise InputError("Recalibration needs at least two samples of every class with a known outcome.")
        probabilities = probabilities_of(recalibrated_scores(self, tested, rows, y))
        return replace(tested, predictions=probabilities, called=(probabilities / counts).argmax(axis=1))

    def moments(self, y: np.ndarray, terms: Floats, scores: Floats) -> Derivatives:
        chances = probabilities_of(scores)[:, 1:]
        errors = self.targets(y, scores.shape[1] + 1)[:, 1:] - chances
        means = np.einsum("ic,ict->it", chances, terms)
        squares = np.einsum("ic,ict,icu->tu", chances, terms, terms, optimize=scores.shape[1] > 1)
        return Derivatives(np.einsum("ic,ict->t", errors, terms), squares - means.T @ means)

    def outcome_columns(self, y: np.ndarray, classes: Sequence[str]) -> dict[str, np.ndarray]:
        return {"outcome": np.array(classes)[y]}

    def prediction_columns(self, tested: FoldPredictions, classes: Sequence[str]) -> dict[str, np.ndarray]:
        probabilities = {f"p_{name}": tested.predictions[:, c] for c, name in enumerate(classes)}
        return {"prediction": np.array(classes)[tested.called], **probabilities}


def probabilities_of(log_odds: Floats) -> Floats:
    """The probabilities of every class, from the log odds of each other one against the first."""
    return scipy.special.softmax(np.c_[np.zeros(len(log_odds)), log_odds], axis=1)


def ordinal_concordance(tested: Predicted, places: Ints) -> Estimate | None:
    """The share of the pairs from different classes in which the later class has the higher expected place.

    Pairs are taken within a fold, and a tie counts a half. `places` has each class's place in the order. The
    interval is that of an AUC for each cut of the order. None if no fold has a pair.
    """
    true = places[tested.y]
    folds = [fold for fold in tested.folds if np.ptp(true[fold.rows])]
    if not folds:
        return None
    scores = [_concordance(true[fold.rows], fold.predictions @ places) for fold in folds]
    value = float(np.average(scores, weights=[fold.weight for fold in folds]))
    sizes = [_sides(tested.unit, true >= cut) for cut in np.unique(true)[1:]]
    return replace(auc_interval(value, sizes, tested.widening), metric="ordinal_concordance")


def _concordance(true: Ints, expected: Floats) -> float:
    won = pairs = 0.0
    for place in np.unique(true)[1:]:
        earlier = np.sort(expected[true < place])
        later = expected[true == place]
        won += (earlier.searchsorted(later, "left") + earlier.searchsorted(later, "right")).sum() / 2
        pairs += len(earlier) * len(later)
    return won / pairs


def _sides(unit: Ints, case: Mask) -> tuple[int, int]:
    """The units among the cases, and among the rest."""
    return count_units(unit, case), count_units(unit, ~case)


def _guessing_variance(y: Ints) -> float:
    """The variance of a class's AUC against the rest under random scores, averaged over the classes."""
    sizes = np.unique(y, return_counts=True)[1]
    return float(np.mean((len(y) + 1) / (12 * sizes * (len(y) - sizes))))


def _counted_metrics(sizes: Ints) -> list[str]:
    """The metrics that a confusion matrix with classes of these sizes can give."""
    if (sizes > 0).sum() > 1:
        return [name for name, metric in METRICS.items() if metric.counted and metric.reported]
    only_controls = len(sizes) == 2 and sizes[0] > 0
    return ["accuracy", "specificity" if only_controls else "sensitivity"]


def _one_class(name: str, table: Floats, classes: Sequence[str]) -> str:
    c = int(table.sum(axis=1).argmax())
    measure = "specificity" if len(classes) == 2 and c == 0 else "sensitivity"
    return (
        f'{name} holds only the class "{classes[c]}", so it has no AUC. Its {measure} is '
        f"{table[c, c] / table[c].sum():.2f} ({table[c, c]:.0f} of {table[c].sum():.0f})."
    )
