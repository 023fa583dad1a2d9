"""What a panel showed in a further cohort, kept with its run. The record names no sample."""

import hashlib
from dataclasses import dataclass

import numpy as np

from fslib.outcomes.records import Calibration, Estimate, Performance
from fslib.selection.panels.panel import Panel
from fslib.serial import FORMAT, to_json

FILE = "validation.json"


@dataclass(frozen=True)
class Validation:
    name: str  # of the cohort's file
    panel: str  # its `panel_digest`
    y: np.ndarray
    performance: Performance
    calibration: Calibration | None
    applied: str  # what was done about the samples' scale, if anything
    has_only_scores: bool
    format: int = FORMAT

    def estimate(self, panel: Panel) -> Estimate | None:
        """The cohort's estimate in the default metric, or else in one that needs only the order of the
        samples.
        """
        metrics = self.performance.metrics
        return metrics.get(panel.kind.metric) or metrics.get("correlation")

    def is_clear_of_chance(self, panel: Panel) -> bool:
        estimate = self.estimate(panel)
        return estimate is not None and estimate.low > panel.kind.chance


def panel_digest(panel: Panel) -> str:
    return hashlib.sha256(to_json([panel.features, panel.covariates, panel.members])).hexdigest()
