"""A measurement, in words and plots."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.errors import spoken
from fslib.report.kinds import Cite, Wording, moderated_test
from fslib.report.plots import Axis, Plot, Series

if TYPE_CHECKING:
    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel


class NumbersWording(Wording):
    VERB = "predict"
    LIMITATION = "The model should not be used beyond the range of the outcome that was seen here."
    PATH_TARGET = "y is the outcome"
    LOSS = "its squared error"
    PENALTY = "A ridge penalty λ adds λ times the sum of the squared weights to the sum of squared errors."

    def summary(self, data: Dataset) -> str:
        return f"{spoken(data.target)} from {data.y.min():.4g} to {data.y.max():.4g}"

    def characteristics(self, data: Dataset) -> dict[str, pd.Series]:
        return {f"outcome: {data.target}": pd.Series(data.y)}

    def event(self, panel: Panel) -> str:
        return spoken(panel.target)

    def predicted(self, data: Dataset) -> str:
        return spoken(data.target)

    def purpose(self, panel: Panel) -> str:
        return f"to predict {spoken(panel.target)}"

    def recruits(self, count: int, panel: Panel) -> str:
        return f"{count:,} patients"

    def file_columns(self, data: Dataset) -> dict[str, Any]:
        return {data.target: data.y}

    def score_names(self, panel: Panel) -> list[str]:
        return [spoken(panel.target)]

    def outcome(self, panel: Panel) -> str:
        return f'The outcome was "{spoken(panel.target)}", taken as a number.'

    def measures(self, analysis: Analysis, cite: Cite) -> list[str]:
        return [
            "Predictions were scored by the share of the outcome's variance that they explained (R²), the "
            "mean absolute error (MAE), the root mean squared error (RMSE) and Pearson's correlation."
        ]

    def intervals(self, panel: Panel) -> list[str]:
        return [
            "Let e be each sample's squared error, averaged over the repeats, and d its squared distance "
            "from the mean outcome, so that R² = 1 − mean(e) / mean(d). Sum e / mean(e) − d / mean(d) "
            "within each of the n patients. The root of the sum of their squares, divided by the number of "
            "samples, is s, or 1 / √n if that is more. The limits are 1 − (1 − R²) exp(± f t s), for "
            "Student's t on n − 2 degrees of freedom. The mean errors are treated alike, on a logarithmic "
            "scale, and the correlation by Fisher's z.",
        ]

    def feature_test(self, analysis: Analysis, cite: Cite) -> str:
        return moderated_test("t", analysis, cite)

    def outcome_plot(self, data: Dataset) -> Plot:
        return Plot(
            "The outcome", Axis(data.target), Axis("Samples"), [Series("", data.y, data.y, "histogram")]
        )

    def sample_dots(self, data: Dataset, x: Floats, y: Floats) -> list[Series]:
        return [Series(data.target, x, y, "dots", hover=data.samples, shades=data.y)]

    def values_plot(self, data: Dataset, values: Floats, title: str, up: Axis) -> Plot:
        dots = Series("", data.y, values, "dots", hover=data.samples)
        return Plot(title, Axis(spoken(data.target)), up, [dots])


WORDING = NumbersWording()
