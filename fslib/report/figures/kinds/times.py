"""The figures for survival."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.outcomes.survival.follow_up import competing, times
from fslib.report.figures.style import add_groups, colour
from fslib.report.render.screen import to_plotly
from fslib.report.survival_plot import curve_name, statuses, survival_plot

VALUES_ON_AXIS = False


def outcome(data: Dataset) -> go.Figure:
    everyone = {"all": np.ones(len(data.y), bool)}
    return survival_curves(f"{curve_name(data.y)} curve", data.y, everyone, data.follow_up)


def add_samples(figure: go.Figure, data: Dataset, x: Floats, y: Floats) -> go.Figure:
    colours = {"censored": colour(0), "event": colour(1)}
    if competing(data.y).any():
        colours["competing event"] = colour(2)
    return add_groups(figure, x, y, data.samples, statuses(data.y), colours)


def with_plain_outcome(data: Dataset) -> Dataset:
    """The follow-up time, since survival curves would hide the values."""
    assert data.follow_up
    return replace(data, outcome=times(data.y), follow_up=None, target=data.follow_up.time)


def against_outcome(data: Dataset, values: Floats, title: str, axis: str) -> go.Figure:
    """Split at the median, never at the cut that looks best."""
    middle = 0.0 if np.isnan(values).all() else np.nanmedian(values)
    high = values > middle
    if not high.any():  # The median is also the highest value.
        high = values >= middle
    groups = {"lower": ~high & ~np.isnan(values), "higher": high}
    return survival_curves(f"{title}, split at its median", data.y, groups, data.follow_up)


def survival_curves(
    title: str, y: Floats, groups: Mapping[str, Mask], follow_up: FollowUp | None = None
) -> go.Figure:
    return to_plotly(survival_plot(title, y, groups, follow_up))
