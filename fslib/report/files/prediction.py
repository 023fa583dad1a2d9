"""The report of a saved panel in new samples."""

from fslib.errors import listed, spoken
from fslib.evaluation.new_samples.prediction import Prediction
from fslib.report.render.html import to_html
from fslib.report.sections.prediction import (
    RESEARCH_ONLY,
    assessment_sections,
    prediction_verdict,
    predictions_section,
)
from fslib.selection.panels.panel import Panel


def prediction_report(panel: Panel, found: Prediction) -> str:
    inputs = f"The panel uses {listed([*panel.features, *panel.covariates], 100)}."
    lead = [prediction_verdict(found), inputs, RESEARCH_ONLY]
    sections = [predictions_section(found), *assessment_sections(found)]
    return to_html(f"The panel for {spoken(panel.target)} in new samples", lead, sections)
