"""Kaplan-Meier curves, for the results, the Data and Rank pages and the lessons."""

from collections.abc import Mapping

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import FollowUp
from fslib.outcomes.follow_up import events, survival_band, times
from fslib.report.plots import Axis, Plot, Series, colour, round_ticks


def survival_plot(title: str, y: Floats, groups: Mapping[str, Mask], follow_up: FollowUp | None) -> Plot:
    """Each group's curve in its 95% band, with ticks for censoring, above the numbers at risk."""
    longest = float(times(y).max())
    ticks = round_ticks(0, longest)
    series = []
    at_risk = {}
    for number, (name, members) in enumerate(groups.items()):
        if not members.any():
            continue
        own = y[members]
        band = survival_band(own)
        values, low, high = (np.r_[1, curve.values] for curve in band)
        censored = np.unique(times(own)[~events(own)])
        series.append(Series(name, np.r_[0, band[0].times], values, "steps", colour(number), low, high))
        series.append(Series("", censored, band[0].at(censored), "ticks", colour(number)))
        at_risk[name] = [int((times(own) >= tick).sum()) for tick in ticks]
    across = Axis(time_title(follow_up), (-0.05 * longest, 1.03 * longest), ticks)
    return Plot(title, across, Axis("Share free of the event", (0, 1.03)), series, at_risk=at_risk)


def time_title(follow_up: FollowUp | None) -> str:
    return f"Follow-up ({follow_up.unit})" if follow_up and follow_up.unit else "Follow-up time"
