"""The report of a saved panel in new samples: one HTML file that opens offline."""

import pandas as pd

from fslib.errors import counted, listed
from fslib.evaluation.new_samples.prediction import Prediction
from fslib.evaluation.performance import Cohort
from fslib.evaluation.wording import metric_title, with_interval
from fslib.report.kinds import cohort_remarks
from fslib.report.page import embedded, render
from fslib.report.tables import metrics_table
from fslib.selection.panel import Panel

LONGEST_TABLE = 500
RESEARCH_ONLY = "For research use only. These predictions are not for decisions about patients."


def performance_table(cohort: Cohort) -> pd.DataFrame:
    """As ``performance.csv`` has it."""
    return metrics_table(cohort.performance).drop(columns="meaning")


def external_verdict(panel: Panel, found: Prediction) -> str:
    cohort = found.cohort
    if cohort is None:
        return "No new patient has a known outcome, so nothing shows how well the panel does here."
    samples = f"{counted(len(cohort.samples), 'sample')} with a known outcome"
    estimate = cohort.performance.metrics.get(panel.kind.metric)
    if estimate is None:
        return (
            f"The {samples} do not differ in it, so they cannot show whether the panel orders samples well."
        )
    sentence = f"In {samples}, the panel's {metric_title(estimate)} is {with_interval(estimate)}"
    if estimate.low > panel.kind.chance:
        return f"{sentence}."
    return f"{sentence}, which is not clear of chance."


def external_report(panel: Panel, found: Prediction) -> str:
    cohort = found.cohort
    figures = []
    calibration = None
    if cohort is not None:
        # Imported late, so that samples without outcomes are predicted without waiting for these.
        from fslib.report.figures import evidence
        from fslib.report.review import calibration_table

        figures = embedded(evidence.figures(cohort, panel))
        calibration = calibration_table(found.calibration) if found.calibration else None
    return render(
        "external.html.jinja",
        figures,
        target=panel.target,
        inputs=listed([*panel.features, *panel.covariates], 100),
        research_only=RESEARCH_ONLY,
        verdict=external_verdict(panel, found),
        warnings=found.warnings,
        notes=[*filter(None, [found.scale]), *found.notes],
        metrics=metrics_table(cohort.performance) if cohort and cohort.performance.metrics else None,
        remarks=cohort_remarks(cohort) if cohort else [],
        calibration=calibration,
        predictions=found.table.head(LONGEST_TABLE),
        omitted=len(found.table) - LONGEST_TABLE,
    )
