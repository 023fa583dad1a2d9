"""Held-out predictions."""

import plotly.graph_objects as go

from fslib.evaluation.performance import Cohort
from fslib.report.figures.kinds import drawing_for
from fslib.selection.panel import Panel


def figures(cohort: Cohort, panel: Panel) -> list[go.Figure]:
    """The most telling first."""
    return drawing_for(cohort.kind.task).evidence(cohort, panel)
