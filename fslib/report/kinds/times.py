"""The wording for survival."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fslib.catalogue import references
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.errors import counted, listed, spoken
from fslib.outcomes.survival.follow_up import censored, competing, events, still_followed, times
from fslib.report.kinds import Cite
from fslib.report.survival_plot import statuses, time_title

if TYPE_CHECKING:
    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel

VERB = "order"
MODEL = "model"
POOLING_NOTES = (
    "The Cox model was stratified by cohort. A cohort that it has not seen is given the baseline survival of "
    "the training cohorts together, so recalibrate before you trust a chance of survival there.",
)
CALIBRATION_NOTE = ""
GUIDELINES = ("TRIPOD+AI", "REMARK")
LIMITATION = (
    "Censored patients are taken to fare like the others, and time to start when the sample was taken. "
    "A prognostic panel does not say who benefits from a treatment."
)


def summary(data: Dataset) -> str:
    counts = [counted(int(events(data.y).sum()), "event"), f"{censored(data.y).sum():,} censored"]
    if others := int(competing(data.y).sum()):
        counts.insert(1, counted(others, "competing event"))
    tally = ", ".join(counts)
    median = still_followed(data.y).median
    if median is None:
        return tally
    return f"{tally}, median follow-up {length(median, data.follow_up)}"


def headline(data: Dataset) -> str:
    return f"survival, with {summary(data)}"


def characteristics(data: Dataset) -> dict[str, pd.Series]:
    return {
        "outcome": pd.Series(statuses(data.y)).str.capitalize(),
        f"{time_title(data.follow_up)}, to an event or censoring": pd.Series(times(data.y)),
    }


def event(panel: Panel) -> str:
    return f"the event by {horizon_of(panel)}"


def predicted(data: Dataset) -> str:
    return "patients by their risk of the event"


def purpose(panel: Panel) -> str:
    return "for prognosis"


def recruits(count: int, panel: Panel) -> str:
    return f"{count:,} events"


def file_columns(data: Dataset) -> dict[str, Any]:
    """The status is written as in the file wherever one value stood for censoring."""
    follow_up = data.follow_up or FollowUp()
    if not follow_up.statuses and not follow_up.event:
        return {data.target: np.where(events(data.y), times(data.y), np.nan), follow_up.time: times(data.y)}
    lost = _censoring(follow_up) or ["0"]
    written = [lost[0] if len(lost) == 1 else "censored", next(iter(follow_up.competing), "")]
    status = np.select([censored(data.y), competing(data.y)], written, follow_up.event)
    return {follow_up.time: times(data.y), data.target: status}


def _censoring(follow_up: FollowUp) -> list[str]:
    return [
        status for status in follow_up.statuses if status not in (*follow_up.events, *follow_up.competing)
    ]


def score_names(panel: Panel) -> list[str]:
    return ["risk"]


def formula_ending(panel: Panel) -> list[str]:
    prognosis = panel.prognosis
    assert prognosis
    group = f"the group is high above a risk of {prognosis.cut:.6g}, and otherwise low"
    if prognosis.competing is None:
        baseline = prognosis.baselines.causes[0].at(prognosis.horizon)
        return [f"survival to the horizon ({horizon_of(panel)}) = {baseline:.6g} ^ exp(risk)", group]
    return [
        group,
        f"the chance of the event by {horizon_of(panel)} sums its hazard over those still free of any event, "
        "so it also needs the model of the competing events and both baseline hazards, which are in "
        "model.json",
    ]


def outcome(panel: Panel) -> str:
    assert panel.prognosis
    follow_up = panel.prognosis.follow_up
    event = f'"{spoken(panel.target)}"'
    if follow_up.event:
        event += f" = {' or '.join(follow_up.events)}"
    censoring = "censoring"
    if others := _censoring(follow_up):
        censoring += f" ({listed(others, conjunction='or')})"
    if follow_up.competing:
        censoring = f"a competing event ({listed(follow_up.competing, conjunction='or')}) or {censoring}"
    time = f'in days from "{spoken(follow_up.start)}"' if follow_up.start else f'("{spoken(follow_up.time)}")'
    return f"The outcome was the time {time} to the event ({event}), or to {censoring}."


def selection(analysis: Analysis) -> list[str]:
    recipe = analysis.recipe
    if recipe.search in ("stable", "lasso"):
        return ["To allow for censoring, the path was fitted to martingale residuals."]
    if recipe.method != "custom":
        return ["The method's paper does not cover censoring; this is fslib's extension of it."]
    return []


def methods(analysis: Analysis) -> list[str]:
    scale = analysis.selection.panel.scale
    sentences = []
    if scale and len(scale.cohorts) > 1:
        sentences.append("Cox models and the C-index were stratified by cohort.")
    if (prognosis := analysis.selection.panel.prognosis) and prognosis.competing:
        sentences.append(
            "The selection, the C-index and hazard ratios concern the event's own hazard, with competing "
            "events censored. Predicted risks are cumulative incidences, from a Cox model of each cause on "
            "the same inputs, and observed ones are by the Aalen-Johansen estimator."
        )
    return [
        *sentences,
        "Cox models handled tied times by Efron's method, and median follow-up is by reverse Kaplan-Meier.",
        "Risk groups were cut at the median risk in training, and the chance of the event was predicted for "
        f"{horizon_of(analysis.selection.panel)} (the horizon).",
    ]


def measures(analysis: Analysis, cite: Cite) -> list[str]:
    sentences = [
        f"Discrimination was measured by Harrell's C-index{cite(references.HARRELL)}.",
        "Measures at a given time were weighted by the inverse probability of remaining uncensored.",
        "Hazard ratios of the risk score are from Cox models of held-out samples only.",
    ]
    if analysis.test:
        return [*sentences, "The test set's risk groups were compared by the log-rank test."]
    citation = cite(references.SIMON)
    if analysis.log_rank:
        return [*sentences, f"Held-out risk groups were compared by a permutation log-rank test{citation}."]
    return [
        *sentences,
        f"No ordinary log-rank test was made, as it is not valid for held-out risk groups{citation}.",
    ]


def feature_test(analysis: Analysis, cite: Cite) -> str:
    return f"the score test of a Cox model{cite(references.COX)}"


def length(time: float, follow_up: FollowUp | None) -> str:
    """A length of time, such as ``60 months``, or the bare number if the column's name gave no unit."""
    number = f"{time:,.0f}" if time >= 1000 else f"{time:.3g}"
    return f"{number} {follow_up.unit}" if follow_up and follow_up.unit else number


def horizon_of(panel: Panel) -> str:
    """The panel's horizon, such as ``60 months``, or ``time 60`` if the column's name gave no unit."""
    assert panel.prognosis
    return moment(panel.prognosis.horizon, panel.prognosis.follow_up)


def moment(time: float, follow_up: FollowUp | None) -> str:
    """What follows "at" or "by"."""
    return length(time, follow_up) if follow_up and follow_up.unit else f"time {length(time, None)}"
