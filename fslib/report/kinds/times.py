"""Survival, in words and plots."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Mask
from fslib.catalogue import references
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.errors import counted, listed, spoken
from fslib.outcomes.survival.cox import SLIGHT_PENALTY
from fslib.outcomes.survival.follow_up import censored, competing, events, still_followed, times
from fslib.outcomes.survival.incidence import cumulative_incidence
from fslib.report.kinds import CLIPPED, SCORE_INTERVAL, Cite, Wording
from fslib.report.plots import Axis, Plot, Series, by_group, colour, round_ticks

if TYPE_CHECKING:
    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel


class TimesWording(Wording):
    VERB = "order"
    POOLING_NOTES = (
        "The Cox model was stratified by cohort. A cohort that it has not seen is given the baseline "
        "survival of the training cohorts together, so recalibrate before you trust a chance of survival "
        "there.",
    )
    GUIDELINES = ("TRIPOD+AI", "REMARK")
    LIMITATION = (
        "Censored patients are taken to fare like the others, and time to start when the sample was taken. "
        "A prognostic panel does not say who benefits from a treatment."
    )
    PATH_TARGET = "y holds the martingale residuals of a Cox model of the covariates, or of none"
    LOSS = "its jackknife pseudo-value of 1 − C in its fold, to first order"
    PENALTY = f"{CLIPPED}, which is Cox's partial one. For a covariate, λ is {SLIGHT_PENALTY:g}."

    def summary(self, data: Dataset) -> str:
        counts = [counted(int(events(data.y).sum()), "event"), f"{censored(data.y).sum():,} censored"]
        if others := int(competing(data.y).sum()):
            counts.insert(1, counted(others, "competing event"))
        tally = ", ".join(counts)
        median = still_followed(data.y).median
        if median is None:
            return tally
        return f"{tally}, median follow-up {length(median, data.follow_up)}"

    def headline(self, data: Dataset) -> str:
        return f"survival, with {self.summary(data)}"

    def characteristics(self, data: Dataset) -> dict[str, pd.Series]:
        statuses = np.select([censored(data.y), competing(data.y)], ["Censored", "Competing event"], "Event")
        return {
            "outcome": pd.Series(statuses),
            f"{time_title(data.follow_up)}, to an event or censoring": pd.Series(times(data.y)),
        }

    def event(self, panel: Panel) -> str:
        return f"the event by {horizon_of(panel)}"

    def predicted(self, data: Dataset) -> str:
        return "patients by their risk of the event"

    def purpose(self, panel: Panel) -> str:
        return "for prognosis"

    def recruits(self, count: int, panel: Panel) -> str:
        return f"{count:,} events"

    def file_columns(self, data: Dataset) -> dict[str, Any]:
        """The status is written as in the file wherever one value stood for censoring."""
        follow_up = data.follow_up or FollowUp()
        if not follow_up.statuses and not follow_up.event:
            return {
                data.target: np.where(events(data.y), times(data.y), np.nan),
                follow_up.time: times(data.y),
            }
        lost = _censoring(follow_up) or ["0"]
        written = [lost[0] if len(lost) == 1 else "censored", next(iter(follow_up.competing), "")]
        status = np.select([censored(data.y), competing(data.y)], written, follow_up.event)
        return {follow_up.time: times(data.y), data.target: status}

    def score_names(self, panel: Panel) -> list[str]:
        return ["risk"]

    def formula_ending(self, panel: Panel) -> list[str]:
        prognosis = panel.prognosis
        assert prognosis
        group = f"the group is high above a risk of {prognosis.cut:.6g}, and otherwise low"
        if prognosis.competing is None:
            baseline = prognosis.baselines.causes[0].at(prognosis.horizon)
            return [f"survival to the horizon ({horizon_of(panel)}) = {baseline:.6g} ^ exp(risk)", group]
        return [
            group,
            f"the chance of the event by {horizon_of(panel)} sums its hazard over those still free of any "
            "event, so it also needs the model of the competing events and both baseline hazards, which are "
            "in model.json",
        ]

    def outcome(self, panel: Panel) -> str:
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
        time = (
            f'in days from "{spoken(follow_up.start)}"'
            if follow_up.start
            else f'("{spoken(follow_up.time)}")'
        )
        return f"The outcome was the time {time} to the event ({event}), or to {censoring}."

    def selection(self, analysis: Analysis) -> list[str]:
        recipe = analysis.recipe
        if recipe.search in ("stable", "lasso"):
            return ["To allow for censoring, the path was fitted to martingale residuals."]
        if recipe.method != "custom":
            return ["The method's paper does not cover censoring; this is fslib's extension of it."]
        return []

    def methods(self, analysis: Analysis) -> list[str]:
        scale = analysis.selection.panel.scale
        sentences = []
        if scale and len(scale.cohorts) > 1:
            sentences.append("Cox models and the C-index were stratified by cohort.")
        if (prognosis := analysis.selection.panel.prognosis) and prognosis.competing:
            sentences.append(
                "The selection, the C-index and hazard ratios concern the event's own hazard, with competing "
                "events censored. Predicted risks are cumulative incidences, from a Cox model of each cause "
                "on the same inputs, and observed ones are by the Aalen-Johansen estimator."
            )
        return [
            *sentences,
            "Cox models handled tied times by Efron's method, and median follow-up is by reverse "
            "Kaplan-Meier.",
            "Risk groups were cut at the median risk in training, and the chance of the event was predicted "
            f"for {horizon_of(analysis.selection.panel)} (the horizon).",
        ]

    def measures(self, analysis: Analysis, cite: Cite) -> list[str]:
        sentences = [
            f"Discrimination was measured by Harrell's C-index{cite(references.HARRELL)}.",
            "Measures at a given time were weighted by the inverse probability of remaining uncensored.",
            "Hazard ratios of the risk score are from Cox models of held-out samples only.",
        ]
        if analysis.test:
            return [*sentences, "The test set's risk groups were compared by the log-rank test."]
        citation = cite(references.SIMON)
        if analysis.log_rank:
            return [
                *sentences,
                f"Held-out risk groups were compared by a permutation log-rank test{citation}.",
            ]
        return [
            *sentences,
            f"No ordinary log-rank test was made, as it is not valid for held-out risk groups{citation}.",
        ]

    def intervals(self, panel: Panel) -> list[str]:
        return [
            SCORE_INTERVAL,
            "A C-index or a time-dependent AUC takes that interval with a = b = 1 / (6W), rounded. W is its "
            "variance under random risks, (Σ dᵢ² + Σ w²) / (12 (Σ w)²), where w is the weight of each "
            "comparable pair and dᵢ is the weight of the pairs in which patient i failed first, less that of "
            "the others that hold i.",
            "A hazard ratio of held-out scores has a Wald interval, whose standard error is multiplied by f "
            "and by the root of the samples per patient. Curves have the delta method's interval, which is "
            "Greenwood's without competing events, on the log-log scale.",
        ]

    def feature_test(self, analysis: Analysis, cite: Cite) -> str:
        return f"the score test of a Cox model{cite(references.COX)}"

    def outcome_plot(self, data: Dataset) -> Plot:
        everyone = {"all": np.ones(len(data.y), bool)}
        return survival_plot(f"{curve_name(data.y)} curve", data.y, everyone, data.follow_up)

    def sample_dots(self, data: Dataset, x: Floats, y: Floats) -> list[Series]:
        groups = {"censored": censored(data.y), "event": events(data.y), "competing event": competing(data.y)}
        return by_group(x, y, data.samples, groups)

    def values_plot(self, data: Dataset, values: Floats, title: str, up: Axis) -> Plot:
        dots = Series("", times(data.y), values, "dots", hover=data.samples)
        return Plot(title, Axis(time_title(data.follow_up)), up, [dots])

    def feature_plot(self, data: Dataset, values: Floats, title: str, up: Axis) -> Plot:
        """Survival, split at the feature's median and never at the cut that looks best."""
        middle = 0.0 if np.isnan(values).all() else np.nanmedian(values)
        high = values > middle
        if not high.any():  # The median is also the highest value.
            high = values >= middle
        groups = {"lower": ~high & ~np.isnan(values), "higher": high}
        return survival_plot(f"{title}, split at its median", data.y, groups, data.follow_up)


WORDING = TimesWording()


def survival_plot(title: str, y: Floats, groups: Mapping[str, Mask], follow_up: FollowUp | None) -> Plot:
    """Each group's curve in its 95% band, with ticks for censoring, above the numbers at risk."""
    longest = float(times(y).max())
    ticks = round_ticks(0, longest)
    rises = competing(y).any()
    series = []
    at_risk = {}
    for number, (name, members) in enumerate(groups.items()):
        if not members.any():
            continue
        own = y[members]
        band = cumulative_incidence(own)
        moments, lost = np.r_[0, band.times], np.unique(times(own)[censored(own)])
        (values, low, high), marks = np.c_[np.zeros(3), band[1:]], band.at(lost)[0]
        if not rises:
            values, low, high, marks = 1 - values, 1 - high, 1 - low, 1 - marks
        series.append(Series(name, moments, values, "steps", colour(number), low, high))
        series.append(Series("", lost, marks, "ticks", colour(number)))
        at_risk[name] = [int((times(own) >= tick).sum()) for tick in ticks]
    across = Axis(time_title(follow_up), (-0.05 * longest, 1.03 * longest), ticks)
    up = Axis("Share who have had the event" if rises else "Share free of the event", (0, 1.03))
    return Plot(title, across, up, series, at_risk=at_risk)


def curve_name(y: Floats) -> str:
    return "Aalen-Johansen" if competing(y).any() else "Kaplan-Meier"


def time_title(follow_up: FollowUp | None) -> str:
    return f"Follow-up ({follow_up.unit})" if follow_up and follow_up.unit else "Follow-up time"


def _censoring(follow_up: FollowUp) -> list[str]:
    return [
        status for status in follow_up.statuses if status not in (*follow_up.events, *follow_up.competing)
    ]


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
