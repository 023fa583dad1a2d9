"""The wording for a measurement."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.errors import spoken
from fslib.report.kinds import Cite, moderated_test

if TYPE_CHECKING:
    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel

VERB = "predict"
MODEL = "model"
POOLING_NOTES = ()
LIMITATION = "The model should not be used beyond the range of the outcome that was seen here."
CALIBRATION_NOTE = ""
GUIDELINES = ("TRIPOD+AI",)


def summary(data: Dataset) -> str:
    return f"{spoken(data.target)} from {data.y.min():.4g} to {data.y.max():.4g}"


def headline(data: Dataset) -> str:
    return summary(data)


def characteristics(data: Dataset) -> dict[str, pd.Series]:
    return {f"outcome: {data.target}": pd.Series(data.y)}


def event(panel: Panel) -> str:
    return spoken(panel.target)


def predicted(data: Dataset) -> str:
    return spoken(data.target)


def purpose(panel: Panel) -> str:
    return f"to predict {spoken(panel.target)}"


def recruits(count: int, panel: Panel) -> str:
    return f"{count:,} patients"


def file_columns(data: Dataset) -> dict[str, Any]:
    return {data.target: data.y}


def score_names(panel: Panel) -> list[str]:
    return [spoken(panel.target)]


def formula_ending(panel: Panel) -> list[str]:
    return []


def outcome(panel: Panel) -> str:
    return f'The outcome was "{spoken(panel.target)}", taken as a number.'


def selection(analysis: Analysis) -> list[str]:
    return []


def measures(analysis: Analysis, cite: Cite) -> list[str]:
    return [
        "Predictions were scored by the share of the outcome's variance that they explained (R²), the mean "
        "absolute error (MAE), the root mean squared error (RMSE) and Pearson's correlation."
    ]


def feature_test(analysis: Analysis, cite: Cite) -> str:
    return moderated_test("t", analysis, cite)


def methods(analysis: Analysis) -> list[str]:
    return []
