"""The table of predictions. Each row says what it is, and leaves empty what cannot be trusted."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fslib.arrays import Floats, Ints
from fslib.evaluation.new_samples.placing import Placing
from fslib.outcomes.records import FoldPredictions
from fslib.selection.panels.panel import Panel

NEAREST_TO_CERTAINTY = 1e-6  # a prevalence of 0 or 1 would leave the samples without an order
_NEVER_WITHHELD = ("risk", "horizon")


class Stated(NamedTuple):
    """A panel's answers after any correction."""

    tested: FoldPredictions
    panel: Panel  # with the threshold that gives those calls, and the shares at which the probabilities hold


def recalibrated(stated: Stated, rows: Ints, y: np.ndarray) -> Stated:
    """The answers corrected by the known outcomes `y` of the samples in `rows`."""
    tested, panel = stated
    if len(panel.classes) == 2:
        panel = replace(panel, shares=(1 - y.mean(), y.mean()), threshold=y.mean())
    return Stated(panel.kind.recalibrated(tested, rows, y), panel)


def at_prevalence(stated: Stated, prevalence: float | None) -> Stated:
    """Moved by Bayes' rule. The calls stay, and with them the sensitivity and the specificity."""
    if prevalence is None:
        return stated
    tested, panel = stated
    share = panel.shares[1]
    shift = logit(np.clip(prevalence, NEAREST_TO_CERTAINTY, 1 - NEAREST_TO_CERTAINTY)) - logit(share)
    case = expit(logit(tested.predictions[:, 1]) + shift)
    threshold = float(expit(logit(min(panel.threshold or share, 1)) + shift))
    panel = replace(panel, shares=(1 - prevalence, prevalence), threshold=threshold)
    return Stated(replace(tested, predictions=np.c_[1 - case, case]), panel)


def predictions_table(placing: Placing, scored: FoldPredictions, stated: Stated) -> pd.DataFrame:
    """The table of predictions.csv. `scored` is as the panel gave it, before any correction."""
    panel = placing.placed.panel
    answers = pd.DataFrame(panel.kind.prediction_columns(stated.tested, panel.classes))
    if panel.class_order:
        answers = answers[["prediction", *(f"p_{name}" for name in panel.shown_classes)]]
    if len(panel.classes) == 2:
        answers["prevalence"] = stated.panel.shares[1]
    if placing.untrusted.any():
        answers.loc[placing.untrusted, answers.columns.difference(_NEVER_WITHHELD)] = np.nan
    answers.insert(0, "sample", placing.placed.data.samples)
    table = answers.assign(**_scores(panel, scored.predictions))
    if placing.outside.any():
        table["outside_range"] = [
            "; ".join(np.array(panel.features)[row]) or np.nan for row in placing.outside
        ]
    return table


def _scores(panel: Panel, predictions: Floats) -> dict[str, Floats]:
    typical = 0 * predictions[:1] if panel.typical is None else panel.predict_encoded(panel.typical[:1])
    scores = panel.kind.stated_scores(predictions, panel.classes, typical)
    return {
        name: scores[name]
        for name in ["score", *(f"score_{c}" for c in panel.shown_classes)]
        if name in scores
    }
