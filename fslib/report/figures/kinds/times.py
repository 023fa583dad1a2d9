"""The figures for survival."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset, FollowUp
from fslib.evaluation.performance import Cohort
from fslib.evaluation.risk_groups import HeldOutRisks, auc_over_time, calibration
from fslib.outcomes.follow_up import events, kaplan_meier, times
from fslib.report.figures.style import BLUE, add_groups, canvas, colour, guide
from fslib.report.kinds.times import length
from fslib.selection.panel import Panel

ROW_HEIGHT = 18  # pixels, in the table of numbers at risk

VALUES_ON_AXIS = False


def outcome(data: Dataset) -> go.Figure:
    everyone = {"all": np.ones(len(data.y), bool)}
    return survival_curves("Kaplan-Meier curve", data.y, everyone, data.follow_up)


def add_samples(figure: go.Figure, data: Dataset, x: Floats, y: Floats) -> go.Figure:
    statuses = np.where(events(data.y), "event", "censored")
    return add_groups(figure, x, y, data.samples, statuses, {"censored": colour(0), "event": colour(1)})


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


def evidence(cohort: Cohort, panel: Panel) -> list[go.Figure]:
    prognosis = panel.prognosis
    assert prognosis
    held_out = HeldOutRisks.of(cohort.y, cohort.folds)
    title = "Held-out risk groups"
    if cohort.folds[-1].repeat:
        title += ", first repeat"
    groups = {"low risk": ~held_out.high, "high risk": held_out.high}
    curves = survival_curves(title, held_out.y, groups, prognosis.follow_up)
    if not cohort.performance.metrics:
        return [curves]
    found = [curves, _auc_over_time(cohort, prognosis.follow_up)]
    if times(cohort.y).max() >= prognosis.horizon:
        found.append(_calibration(held_out, prognosis.horizon, prognosis.follow_up))
    return found


def survival_curves(
    title: str, y: Floats, groups: Mapping[str, Mask], follow_up: FollowUp | None = None
) -> go.Figure:
    """Kaplan-Meier curves with a tick for each censored patient, above the numbers at risk."""
    figure = canvas(title, _time_axis(follow_up), "Share free of the event", height=400)
    ticks = round_ticks(times(y).max())
    for number, (name, members) in enumerate(groups.items()):
        if members.any():
            _add_curve(figure, y[members], name, colour(number))
        at_risk = [int((times(y[members]) >= tick).sum()) for tick in ticks]
        _add_row(figure, ticks, at_risk, number, colour(number))
    below_the_axis = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "showarrow": False}
    figure.add_annotation(text="At risk", xanchor="right", xshift=-18, yshift=-70, **below_the_axis)
    figure.update_xaxes(tickvals=ticks, range=[0, 1.02 * times(y).max()], title_standoff=5)
    figure.update_yaxes(range=[0, 1.03])
    return figure.update_layout(margin_b=70 + ROW_HEIGHT * len(groups), showlegend=len(groups) > 1)


def round_ticks(longest: float) -> Floats:
    """At most seven times, from 0 in round steps."""
    scale = 10 ** np.floor(np.log10(max(longest, 1e-9) / 6))
    step = next(digit * scale for digit in (1, 2, 5, 10) if longest / (digit * scale) < 7)
    return np.arange(0, longest * (1 + 1e-9), step)


def _add_curve(figure: go.Figure, y: Floats, name: str, shade: str) -> None:
    curve = kaplan_meier(y)
    line = {"color": shade, "shape": "hv"}
    figure.add_scatter(x=np.r_[0, curve.times], y=np.r_[1, curve.values], name=name, mode="lines", line=line)
    censored = np.unique(times(y)[~events(y)])
    tick = {"symbol": "line-ns-open", "color": shade, "size": 7}
    figure.add_scatter(
        x=censored, y=curve.at(censored), name="censored", mode="markers", marker=tick, showlegend=False
    )


def _add_row(figure: go.Figure, ticks: Floats, counts: list[int], row: int, shade: str) -> None:
    for tick, count in zip(ticks, counts, strict=True):
        figure.add_annotation(
            x=tick,
            y=0,
            yref="paper",
            yshift=-70 - ROW_HEIGHT * row,
            text=str(count),
            font_color=shade,
            showarrow=False,
        )


def _auc_over_time(cohort: Cohort, follow_up: FollowUp) -> go.Figure:
    points = list(auc_over_time(cohort.y, cohort.folds))
    figure = canvas("Time-dependent AUC", _time_axis(follow_up), "AUC for an event by that time", height=400)
    x = [point.x for point in points]
    figure.add_scatter(x=x, y=[point.y for point in points], name="panel", line_color=BLUE)
    guide(figure, [0, max(x, default=1)], [0.5, 0.5], "guessing")
    return figure.update_yaxes(range=[0, 1.02])


def _calibration(held_out: HeldOutRisks, horizon: float, follow_up: FollowUp) -> go.Figure:
    title = f"Calibration at the horizon ({length(horizon, follow_up)})"
    figure = canvas(title, "Predicted survival", "Observed survival (Kaplan-Meier)")
    points = list(calibration(held_out, horizon))
    figure.add_scatter(
        x=[point.x for point in points], y=[point.y for point in points], name="panel", line_color=BLUE
    )
    guide(figure, [0, 1], [0, 1], "perfect")
    return figure.update_xaxes(range=[-0.02, 1.02]).update_yaxes(range=[-0.02, 1.02])


def _time_axis(follow_up: FollowUp | None) -> str:
    return f"Follow-up ({follow_up.unit})" if follow_up and follow_up.unit else "Follow-up time"
