"""A measurement: predicted against observed values."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset
from fslib.evaluation.performance import Cohort
from fslib.evaluation.wording import with_interval
from fslib.report.manuscript.draft import Draft, Figure
from fslib.report.manuscript.figures.features import each_member
from fslib.report.manuscript.figures.printing import diagonal, dot_size, one_plot, short
from fslib.report.manuscript.wording import number, where_tested, with_ends
from fslib.report.methods.material import Material
from fslib.report.result import Result
from fslib.selection.panel import Panel

GUIDELINES = ("TRIPOD+AI",)
CALIBRATION_NOTES = ()
LIMITATIONS = ("The model should not be used beyond the range of the outcome that was seen here.",)
MOST_VECTOR_DOTS = 2000  # more are drawn as a picture, under text that stays text


def purpose(panel: Panel) -> str:
    return f"to predict {panel.target}"


def parts(data: Dataset) -> dict[str, Mask]:
    """Up to the median, and above it."""
    median = float(np.median(data.y))
    halves = {
        f"{data.target} up to {number(median)}": data.y <= median,
        f"{data.target} over {number(median)}": data.y > median,
    }
    return {name: members for name, members in halves.items() if members.any()}


def tally(y: np.ndarray, classes: Sequence[str]) -> str:
    return f"outcome from {y.min():.4g} to {y.max():.4g}"


def event(panel: Panel) -> str:
    return ""


def measures_note(panel: Panel) -> str:
    return f'The mean absolute and root mean squared errors are in the units of "{panel.target}".'


def add_performance(draft: Draft, material: Material, cohort: Cohort) -> None:
    label = draft.figure(_predictions_figure(cohort, material.panel.target, where_tested(material)))
    error = with_interval(cohort.performance.metrics["mae"])
    draft.say(
        f"The mean absolute error was {error}. {label} sets the predictions against the observed values."
    )


def panel_figure(result: Result) -> Figure | None:
    data = result.prepared.data

    def plot(axes: Axes, values: Floats) -> None:
        axes.plot(
            data.y,
            values,
            ".",
            markersize=dot_size(len(values)),
            alpha=0.6,
            rasterized=len(values) > MOST_VECTOR_DOTS,
        )
        axes.set_xlabel(short(data.target, 20))

    return each_member(result, plot, "against the outcome. Dots are samples.")


def _predictions_figure(cohort: Cohort, target: str, where: str) -> Figure:
    first = [fold for fold in cohort.folds if fold.repeat == 0]
    observed = np.concatenate([cohort.y[fold.rows] for fold in first])
    predicted = np.concatenate([fold.predictions[:, 0] for fold in first])

    def draw() -> Canvas:
        drawn, axes = one_plot(f"Predicted {short(target, 30)}", f"Observed {short(target, 30)}")
        axes.plot(
            predicted, observed, ".", markersize=4, alpha=0.6, rasterized=len(observed) > MOST_VECTOR_DOTS
        )
        diagonal(axes)
        axes.set_title(f"R² {with_ends(cohort.performance.metrics['r2'])}", loc="left")
        return drawn

    legend = f"Observed against predicted values in {where}, with R² and its 95% interval."
    if len(first) < len(cohort.folds):
        legend += " The dots are from the first repeat."
    return Figure("predictions", f"{legend} Perfect predictions lie on the dotted line.", draw)
