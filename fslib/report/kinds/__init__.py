"""How each kind of outcome is spoken of. Each module here is a `Wording`."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from fslib.catalogue import references
from fslib.dataset.dataset import Dataset

if TYPE_CHECKING:  # `inspect` needs only the summary, and should not wait for the models to load
    import pandas as pd

    from fslib.evaluation.analysis import Analysis
    from fslib.selection.panels.panel import Panel

Cite = Callable[[str], str]  # takes a reference, and gives its mark, such as " [3]"

_MODULES = {"classification": "classes", "regression": "numbers", "survival": "times"}


class Wording(Protocol):
    VERB: str  # what a good panel's genes do
    MODEL: str  # what to call a model of such an outcome
    POOLING_NOTES: tuple[str, ...]  # on a model that was fitted to several cohorts
    LIMITATION: str  # of any study with such an outcome
    CALIBRATION_NOTE: str  # on where its calibration holds
    GUIDELINES: tuple[str, ...]  # the reporting checklists that apply

    def summary(self, data: Dataset) -> str:
        """The outcome in brief, such as ``40 tumour, 22 normal``."""

    def headline(self, data: Dataset) -> str:
        """The outcome's line on the Data page: ``tumour (40) against normal (22)``."""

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

    def outcome(self, panel: Panel) -> str:
        """The methods' sentence on what was predicted."""

    def selection(self, analysis: Analysis) -> list[str]:
        """Sentences on how the ranking and the search were adapted to this kind of outcome."""

    def methods(self, analysis: Analysis) -> list[str]:
        """Sentences on how the model's output is used."""

    def measures(self, analysis: Analysis, cite: Cite) -> list[str]:
        """Sentences on how a validated run was scored."""

    def feature_test(self, analysis: Analysis, cite: Cite) -> str:
        """What follows "was tested by"."""


def module_name(task: str) -> str:
    return _MODULES[task]


def wording_for(task: str) -> Wording:
    return cast(Wording, import_module(f"{__name__}.{module_name(task)}"))


def moderated_test(statistic: str, analysis: Analysis, cite: Cite) -> str:
    """The test of single features for every outcome that a linear model can take."""
    test = f"a linear model with the moderated {statistic} statistic{cite(references.SMYTH)}"
    preparation = analysis.recipe.preparation
    if any(own.transform == "log_cpm" for own in (preparation, *dict(preparation.layers).values())):
        return f"{test}, whose prior variance followed a trend in the mean"
    return test
