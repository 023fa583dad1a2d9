"""Kaplan-Meier or cumulative incidence curves, for the results, the Data and Rank pages and the lessons."""

from collections.abc import Mapping

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import FollowUp
from fslib.outcomes.survival.follow_up import censored, competing, times
from fslib.outcomes.survival.incidence import cumulative_incidence
from fslib.report.plots import Axis, Plot, Series, colour, round_ticks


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


def statuses(y: Floats) -> np.ndarray:
    return np.select([censored(y), competing(y)], ["censored", "competing event"], "event")


def time_title(follow_up: FollowUp | None) -> str:
    return f"Follow-up ({follow_up.unit})" if follow_up and follow_up.unit else "Follow-up time"
