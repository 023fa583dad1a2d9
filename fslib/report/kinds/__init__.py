"""How each kind of outcome is spoken of and plotted. Each module here has a `WORDING`."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from fslib.arrays import Floats
from fslib.catalogue import references
from fslib.dataset.dataset import Dataset
from fslib.outcomes.intervals import NESTED
from fslib.report.plots import Axis, Plot, Series

if TYPE_CHECKING:  # `inspect` needs only the summary, and should not wait for the models to load
    import pandas as pd

    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel

Cite = Callable[[str], str]  # takes a reference, and gives its mark, such as " [3]"

_MODULES = {"classification": "classes", "regression": "numbers", "survival": "times"}

# What classes and survival share in the appendices.
CLIPPED = (
    "Each input is clipped and standardised again. A ridge penalty λ takes λ / 2 times the sum of the "
    "squared weights from the log likelihood"
)
SCORE_INTERVAL = (
    "The interval of an AUC A, from a cases and b controls, holds every θ for which |A − θ| ≤ 1.96 f √V. "
    "Here V = θ(1 − θ) / (ab) × [1 + ((a + b) / 2 − 1) × ((1 − θ) / (2 − θ) + θ / (1 + θ))], and a and b "
    "count patients. "
    f"In cross-validation f is {NESTED.auc_better:g}, not {NESTED.better:g}, for θ above A. The upper "
    "limit u is then raised to Φ(g Φ⁻¹(u)), where Φ is the normal distribution function and g = 1 + "
    f"{NESTED.auc_growth - 1:.1f} × min(1, 200 / (a + b))."
)


class Wording(Protocol):
    VERB: str  # what a good panel's genes do
    MODEL: str = "model"  # what to call a model of such an outcome
    POOLING_NOTES: tuple[str, ...] = ()  # on a model that was fitted to several cohorts
    LIMITATION: str  # of any study with such an outcome
    CALIBRATION_NOTE: str = ""  # on where its calibration holds
    GUIDELINES: tuple[str, ...] = ("TRIPOD+AI",)  # the reporting checklists that apply
    PATH_TARGET: str  # what the recommended search explains
    LOSS: str  # by which that search chooses a size
    PENALTY: str  # how its model is shrunk

    def summary(self, data: Dataset) -> str:
        """The outcome in brief, such as ``40 tumour, 22 normal``."""

    def headline(self, data: Dataset) -> str:
        """The outcome's line on the Data page: ``tumour (40) against normal (22)``."""
        return self.summary(data)

    def characteristics(self, data: Dataset) -> dict[str, pd.Series]:
        """The outcome's rows in the table of participants."""

    def event(self, panel: Panel) -> str:
        """What follows "the predicted probability of", or else what is predicted."""

    def predicted(self, data: Dataset) -> str:
        """What follows the verb: ``tumour from normal``."""

    def purpose(self, panel: Panel) -> str:
        """What follows "a 5-gene panel" in a title."""

    def recruits(self, count: int, panel: Panel) -> str:
        """What a new study must gather: ``80 events``."""

    def file_columns(self, data: Dataset) -> dict[str, Any]:
        """The outcome as a table that fslib would read back."""

    def score_names(self, panel: Panel) -> list[str]:
        """What to call each weighted sum in a panel's formula."""

    def formula_ending(self, panel: Panel) -> list[str]:
        """The lines that lead from those sums to a prediction."""
        return []

    def outcome(self, panel: Panel) -> str:
        """The methods' sentence on what was predicted."""

    def selection(self, analysis: Analysis) -> list[str]:
        """Sentences on how the ranking and the search were adapted to this kind of outcome."""
        return []

    def methods(self, analysis: Analysis) -> list[str]:
        """Sentences on how the model's output is used."""
        return []

    def measures(self, analysis: Analysis, cite: Cite) -> list[str]:
        """Sentences on how a validated run was scored."""

    def intervals(self, panel: Panel) -> list[str]:
        """The appendix's paragraphs on how the intervals were computed."""

    def feature_test(self, analysis: Analysis, cite: Cite) -> str:
        """What follows "was tested by"."""

    def outcome_plot(self, data: Dataset) -> Plot:
        """The outcome on its own."""

    def sample_dots(self, data: Dataset, x: Floats, y: Floats) -> list[Series]:
        """A dot for each sample, coloured by its outcome."""

    def values_plot(self, data: Dataset, values: Floats, title: str, up: Axis) -> Plot:
        """One value for each sample, such as its total, against the outcome."""

    def feature_plot(self, data: Dataset, values: Floats, title: str, up: Axis) -> Plot:
        """How a feature with these values bears on the outcome."""
        return self.values_plot(data, values, title, up)


def module_name(task: str) -> str:
    return _MODULES[task]


def wording_for(task: str) -> Wording:
    return import_module(f"{__name__}.{module_name(task)}").WORDING


def moderated_test(statistic: str, analysis: Analysis, cite: Cite) -> str:
    """The test of single features for every outcome that a linear model can take."""
    test = f"a linear model with the moderated {statistic} statistic{cite(references.SMYTH)}"
    preparation = analysis.recipe.preparation
    if any(own.transform == "log_cpm" for own in (preparation, *dict(preparation.layers).values())):
        return f"{test}, whose prior variance followed a trend in the mean"
    return test
