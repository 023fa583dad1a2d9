"""A measurement: predicted against observed values."""

import numpy as np

from fslib.errors import spoken
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.wording import with_ends, with_interval
from fslib.report.blocks import Cited, Figure, Section
from fslib.report.plots import Axis, Plot, Series, guide

MOST_DOTS = 5000


def add_to(section: Section, assessment: Assessment, where: str) -> None:
    metrics = assessment.cohort.performance.metrics
    if not metrics:
        return
    target = spoken(assessment.panel.target)
    step = 1 + len(assessment.cohort.y) // MOST_DOTS
    observed = np.concatenate([assessment.cohort.y[fold.rows] for fold in assessment.first_repeat])[::step]
    predicted = np.concatenate([fold.predictions[:, 0] for fold in assessment.first_repeat])[::step]
    span = [observed.min(), observed.max()]
    series = [guide("", span, span), Series(f"R² {with_ends(metrics['r2'])}", predicted, observed, "dots")]
    plot = Plot("Held-out predictions", Axis(f"Predicted {target}"), Axis(f"Observed {target}"), series)
    legend = f"Observed against predicted values in {where}, with R² and its 95% interval."
    if assessment.repeats > 1:
        legend += " The dots are from the first repeat."
    figure = Figure("predictions", f"{legend} Perfect predictions lie on the dotted line.", plot)
    section.say(
        Cited(
            f"In {where}, the mean absolute error was {with_interval(metrics['mae'])}, in the outcome's unit",
            [figure],
        )
    )
    series = [
        guide("", [predicted.min(), predicted.max()], [0, 0]),
        Series("", predicted, observed - predicted, "dots"),
    ]
    errors = Plot("Errors", Axis(f"Predicted {target}"), Axis("Observed less predicted"), series)
    section.extras.append(Figure("errors", "Errors should scatter evenly about the dotted line.", errors))
