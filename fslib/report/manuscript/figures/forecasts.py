"""The calibration plot and the decision curve, for any outcome that has a probability."""

import numpy as np
from matplotlib.figure import Figure as Canvas

from fslib.outcomes.calibration import DecisionCurve
from fslib.outcomes.records import Forecasts
from fslib.report.manuscript.draft import Figure
from fslib.report.manuscript.figures.printing import BLUE, GREY, ORANGE, diagonal, one_plot

SAMPLES_PER_GROUP = 15


def calibration_figure(forecasts: Forecasts, samples: int, event: str, where: str) -> Figure:
    """`event` follows "the probability of", and `where` follows "in"."""
    counted = np.flatnonzero(forecasts.weight > 0)
    ordered = counted[forecasts.probability[counted].argsort()]
    groups = np.array_split(ordered, min(len(ordered), np.clip(samples // SAMPLES_PER_GROUP, 3, 10)))
    predicted = [np.average(forecasts.probability[rows], weights=forecasts.weight[rows]) for rows in groups]
    observed = [np.average(forecasts.happened[rows], weights=forecasts.weight[rows]) for rows in groups]

    def draw() -> Canvas:
        drawn, axes = one_plot("Predicted probability", "Observed share")
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        diagonal(axes)
        axes.plot(predicted, observed, marker="o", markersize=4)
        return drawn

    legend = (
        f"Calibration of the predicted probability of {event}, in {where}. The predictions were sorted into "
        f"{len(groups)} groups of equal size. Perfect calibration lies on the dotted line."
    )
    return Figure("calibration", legend, draw)


def decision_figure(curve: DecisionCurve, event: str, where: str) -> Figure:
    def draw() -> Canvas:
        drawn, axes = one_plot("Threshold probability", "Net benefit")
        axes.plot(curve.thresholds, curve.panel, color=BLUE, label="By the panel")
        axes.plot(curve.thresholds, curve.everyone, color=ORANGE, linestyle="--", label="On everyone")
        axes.axhline(0, color=GREY, linestyle=":", label="On no one")
        axes.set(xlim=(0, 1), ylim=(-0.15 * curve.prevalence, 1.1 * curve.prevalence))
        drawn.legend(loc="outside upper center", ncols=3, columnspacing=1)
        return drawn

    legend = (
        f"Decision curve, in {where}: the net benefit of acting when the predicted probability of {event} "
        f"reaches a threshold, against acting on everyone or on no one. It holds where "
        f"{100 * curve.prevalence:.0f}% have that outcome, as in this study."
    )
    return Figure("decision-curve", legend, draw)
