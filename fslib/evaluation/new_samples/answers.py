"""The table of predictions. Each row says what it is, and leaves empty what cannot be trusted."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fslib.arrays import Floats
from fslib.evaluation.new_samples.placing import Placing
from fslib.outcomes.records import FoldPredictions
from fslib.selection.panels.panel import Panel

NEAREST_TO_CERTAINTY = 1e-6  # a prevalence of 0 or 1 would leave the samples without an order
_NEVER_WITHHELD = ("risk", "horizon")


def shifted(probability: Floats | float, trained: float, prevalence: float) -> Floats:
    """Probabilities moved by Bayes' rule, from the share of cases `trained` to `prevalence`."""
    prevalence = np.clip(prevalence, NEAREST_TO_CERTAINTY, 1 - NEAREST_TO_CERTAINTY)
    return expit(logit(probability) + logit(prevalence) - logit(trained))


def at_prevalence(tested: FoldPredictions, trained: float, prevalence: float | None) -> FoldPredictions:
    """The calls stay, and with them the sensitivity and the specificity."""
    if prevalence is None:
        return tested
    case = shifted(tested.predictions[:, 1], trained, prevalence)
    return replace(tested, predictions=np.c_[1 - case, case])


def predictions_table(
    placing: Placing, scored: FoldPredictions, stated: FoldPredictions, share: float | None
) -> pd.DataFrame:
    """The table of predictions.csv.

    `scored` is as the panel gave it, and `stated` is after any correction, for this share of cases.
    """
    panel = placing.placed.panel
    answers = pd.DataFrame(panel.kind.prediction_columns(stated, panel.classes))
    if panel.class_order:
        answers = answers[["prediction", *(f"p_{name}" for name in panel.shown_classes)]]
    if share is not None:
        answers["prevalence"] = share
    if placing.untrusted.any():
        answers.loc[placing.untrusted, answers.columns.difference(_NEVER_WITHHELD)] = np.nan
    answers.insert(0, "sample", placing.placed.data.samples)
    table = answers.assign(**_scores(panel, scored.predictions))
    if (outside := placing.strays.outside).any():
        table["outside_range"] = ["; ".join(np.array(panel.features)[row]) or np.nan for row in outside]
    return table


def _scores(panel: Panel, predictions: Floats) -> dict[str, Floats]:
    typical = 0 * predictions[:1] if panel.typical is None else panel.predict_encoded(panel.typical[:1])
    scores = panel.kind.stated_scores(predictions, panel.classes, typical)
    return {
        name: scores[name]
        for name in ["score", *(f"score_{c}" for c in panel.shown_classes)]
        if name in scores
    }
