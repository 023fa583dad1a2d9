"""How well a panel did on samples that played no part in making it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fslib.arrays import Ints
from fslib.dataset.dataset import Dataset
from fslib.evaluation.cohorts.left_out import across_cohorts
from fslib.evaluation.scoring.batches import across_batches, disagreement
from fslib.models.series import independent_rows
from fslib.models.splitter import units
from fslib.outcomes import kind_of
from fslib.outcomes.classes import ordinal_concordance
from fslib.outcomes.kind import Kind
from fslib.outcomes.records import Estimate, FoldPredictions, Folds, Performance, Predicted, Widening, stacked
from fslib.selection.panels.panel import Panel


@dataclass(frozen=True)
class HeldOutPredictions:
    """Held-out predictions, with the samples that their rows refer to."""

    samples: tuple[str, ...]
    y: np.ndarray
    folds: tuple[FoldPredictions, ...]
    performance: Performance

    @property
    def kind(self) -> Kind:
        return kind_of(self.y)


def tested_on(
    panel: Panel, data: Dataset, rows: Ints, classes: Sequence[str], name: str, repeat: int = 0
) -> FoldPredictions:
    """The panel's answers for these rows of the data."""
    part = data.take(rows)
    answers = panel.answers(part, classes)
    tested = FoldPredictions(repeat, name, rows, answers.predictions, answers.called)
    if panel.prognosis is None:
        return tested
    tested = replace(tested, horizon=panel.prognosis.horizon)
    if not (panel.features and panel.covariates):
        return tested
    unknown = pd.DataFrame(np.nan, range(len(rows)), list(panel.covariates))
    return replace(tested, features_risk=panel.predict(replace(part, covariates=unknown))[:, 0])


def covariates_only(folds: Folds) -> list[FoldPredictions]:
    """The folds with the predictions that the covariates gave without the panel."""
    return [
        replace(fold, predictions=fold.covariates_only) for fold in folds if fold.covariates_only is not None
    ]


def as_validated(data: Dataset, folds: Folds) -> Folds:
    """The folds, marked as whole batches if the data has any to leave out."""
    if data.batches and len(folds) > 1:
        return [replace(fold, whole_batch=True) for fold in folds]
    return folds


def performance(data: Dataset, classes: tuple[str, ...], folds: Folds, widening: Widening) -> Performance:
    """Every reported metric with its interval, allowing for patients, batches and order in time.

    From three cohorts on, the default metric is a random-effects summary of them.
    """
    unit = units(data)
    folds = as_validated(data, folds)
    notes = []
    if data.ordered:
        rows, predictions = stacked(folds)
        worth = independent_rows(data, classes, predictions[rows.argsort()])
        widening = widening.times(max(1, np.sqrt(len(np.unique(unit)) / worth)))
        if worth < min(len(unit) / 2, unit.max()):
            notes.append(
                f"Neighbouring rows are alike, so these {len(unit):,} tell about as much as {worth:.0f} "
                "independent samples. The interval allows for that."
            )
    tested = Predicted(data.coded(classes), unit, classes, folds, widening)
    found = plain = data.kind.performance(tested)
    if folds[0].whole_batch:
        found = across_batches(tested, plain)
        if not data.cohorts:
            notes += disagreement(tested, plain, found)
        elif summary := across_cohorts(data, folds).summary:
            found = replace(found, metrics=found.metrics | {summary.average.metric: summary.average})
    if set(data.class_order) == set(classes) and data.class_order and folds[0].called is not None:
        places = np.array([data.class_order.index(name) for name in classes])
        found = _with_concordance(found, ordinal_concordance(tested, places))
    return replace(found, notes=(*found.notes, *notes))


def _with_concordance(found: Performance, concordance: Estimate | None) -> Performance:
    """The performance with the concordance, whose interval is widened to the AUC's, as for batches."""
    if concordance is None or "auc" not in found.metrics:
        return found
    auc = found.metrics["auc"]
    low = min(concordance.low, max(concordance.value - (auc.value - auc.low), 0))
    high = max(concordance.high, min(concordance.value + (auc.high - auc.value), 1))
    concordance = replace(concordance, low=low, high=high)
    return replace(found, metrics={"auc": auc, concordance.metric: concordance} | found.metrics)


def nogueira_stability(panels: Sequence[Sequence[int]], total: int) -> float:
    """1 when every panel is the same, and about 0 for random ones (Nogueira, Sechidis and Brown 2018)."""
    frequency = np.bincount([j for panel in panels for j in panel]) / len(panels)
    variance = (frequency * (1 - frequency)).sum() * len(panels) / (len(panels) - 1)
    size = frequency.sum()
    return float(1 - variance / (size * (1 - size / total))) if variance else 1.0
