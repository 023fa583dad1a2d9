"""The tables, figures and sentences that differ by the kind of outcome. Each module is a `Presentation`."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

import numpy as np

from fslib.arrays import Mask
from fslib.dataset.dataset import Dataset
from fslib.evaluation.performance import Cohort
from fslib.report.kinds import module_name
from fslib.report.manuscript.draft import Draft, Figure
from fslib.report.methods.material import Material
from fslib.report.result import Result
from fslib.selection.panel import Panel


class Presentation(Protocol):
    GUIDELINES: tuple[str, ...]  # the reporting checklists that apply
    LIMITATIONS: tuple[str, ...]  # of any study with such an outcome
    CALIBRATION_NOTES: tuple[str, ...]

    def purpose(self, panel: Panel) -> str:
        """What follows "a 5-gene panel" in the title."""

    def parts(self, data: Dataset) -> dict[str, Mask]:
        """The columns of Table 1."""

    def tally(self, y: np.ndarray, classes: Sequence[str]) -> str:
        """The outcomes of some samples, in a few words."""

    def event(self, panel: Panel) -> str:
        """What follows "the probability of", if the panel gives one."""

    def measures_note(self, panel: Panel) -> str:
        """For under the table of performance."""

    def add_performance(self, draft: Draft, material: Material, cohort: Cohort) -> None:
        """A paragraph on the held-out predictions, with its figure."""

    def panel_figure(self, result: Result) -> Figure | None:
        """The panel's members against the outcome."""


def presentation_for(material: Material) -> Presentation:
    return cast(Presentation, import_module(f"{__name__}.{module_name(material.panel.kind.task)}"))
