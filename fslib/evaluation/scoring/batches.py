"""Disagreement between left-out batches, and what it adds to every interval."""

from dataclasses import replace

import numpy as np

from fslib.catalogue import METRICS
from fslib.outcomes import kind_of
from fslib.outcomes.records import Estimate, Performance, Predicted

STANDARD_ERRORS = 2.5  # of the disagreement, on each side; chosen by simulation
MOST_PARTS = 12  # more batches than this are left out several at a time, to save time
WORTH_SAYING = 1.5  # times the width that the samples alone would give


def across_batches(tested: Predicted, overall: Performance) -> Performance:
    """The `overall` performance of folds that are each a batch, widened by their disagreement.

    The disagreement is a jackknife's standard error: how far each figure moves when a batch is dropped.
    """
    y, folds = tested.y, tested.folds
    parts = min(len(folds), MOST_PARTS)
    shares = np.empty(parts)
    without = []
    for part in range(parts):
        rest = [fold for i, fold in enumerate(folds) if i % parts != part]
        shares[part] = 1 - sum(len(fold.rows) for fold in rest) / len(y)
        without.append(kind_of(y).performance(tested.only(rest)).metrics)
    widened = {}
    for name, estimate in overall.metrics.items():
        moves = np.array([found.get(name, estimate).value - estimate.value for found in without])
        variance = np.sum(((1 - shares) * moves) ** 2) / (1 - shares @ shares)
        widened[name] = _widened(estimate, STANDARD_ERRORS * float(np.sqrt(variance)))
    return replace(overall, metrics=widened)


def _widened(estimate: Estimate, margin: float) -> Estimate:
    least, most = METRICS[estimate.metric].bounds
    low = estimate.value - float(np.hypot(estimate.value - estimate.low, margin))
    high = estimate.value + float(np.hypot(estimate.high - estimate.value, margin))
    return replace(estimate, low=float(max(low, least)), high=float(min(high, most)))


def disagreement(tested: Predicted, before: Performance, after: Performance) -> list[str]:
    """A sentence if allowing for the batches has widened the interval much."""
    kind = kind_of(tested.y)
    folds = tested.folds
    if kind.metric not in before.metrics:
        return []
    narrow = before.metrics[kind.metric]
    wide = after.metrics[kind.metric]
    if wide.high - wide.low <= WORTH_SAYING * (narrow.high - narrow.low):
        return []
    scores = kind.scores(tested.y, folds)
    metric = METRICS[kind.metric]
    worst = int(np.nanargmin(scores))
    best = int(np.nanargmax(scores))
    return [
        f"The batches disagree, which widens the interval. {folds[worst].name} did worst: its "
        f"{metric.title} was {metric.shown(scores[worst])}, and the best one's {metric.shown(scores[best])}."
    ]
