"""One HTML file that opens offline and prints well."""

import numpy as np
import plotly.graph_objects as go

from fslib.evaluation.calibration import decision_curve_of
from fslib.report import review
from fslib.report.biology import for_report, sets_for_report
from fslib.report.cohorts import cohort_notes, cohorts_table, effects_table
from fslib.report.figures import evidence, panel, search
from fslib.report.figures.biology import figures as set_figures
from fslib.report.figures.cohorts import figures as cohort_figures
from fslib.report.figures.review import decision, volcano
from fslib.report.figures.style import texts
from fslib.report.figures.totals import totals_figures
from fslib.report.findings import unnamed_message
from fslib.report.methods import route, titled_methods
from fslib.report.model import describe
from fslib.report.page import embedded, render
from fslib.report.result import Result
from fslib.report.tables import metrics_table
from fslib.report.verdict import caveats, checks, is_reassuring, noun, summary

LONGEST_TABLE = 200


def html_report(result: Result) -> str:
    analysis = result.reported
    data = result.data
    cohort = analysis.evidence
    effects = result.cohort_effects
    sections, references = titled_methods(result)
    return render(
        "report.html.jinja",
        embedded([_unnamed(figure, result) for figure in report_figures(result)]),
        data=data,
        findings=[(finding.warning, unnamed_message(finding)) for finding in data.findings],
        analysis=analysis,
        noun=noun(data),
        summary=summary(data),
        signal=is_reassuring(analysis, data) and not review.may_be_false(result),
        verdict=review.reviewed_verdict(result),
        review=review.review_table(result),
        overstated=review.OVERSTATED,
        baselines=review.baselines_in_words(result.baselines),
        baselines_note=review.BASELINES_NOTE,
        calibration=review.calibration_table(result.calibration) if result.calibration else None,
        study_mix=review.STUDY_MIX if data.class_counts else "",
        cohorts=cohorts_table(analysis.cohorts) if analysis.cohorts else None,
        cohort_effects=effects_table(effects) if effects else None,
        cohort_notes=cohort_notes(data, analysis.cohorts, effects) if effects else [],
        remarks=[route(result), *checks(analysis)],
        caveats=list(filter(None, [*caveats(analysis), review.not_computed(result)])),
        panel=result.panel.head(LONGEST_TABLE),
        omitted=len(result.panel) - LONGEST_TABLE,
        metrics=metrics_table(cohort.performance) if cohort else None,
        formula=_formula(result),
        biology=for_report(result.enrichment, data),
        gene_sets=sets_for_report(result.enrichment),
        methods=sections,
        references=references,
    )


def report_figures(result: Result) -> list[go.Figure]:
    analysis = result.reported
    figures = [*cohort_figures(result)]
    if analysis.evidence:
        figures += evidence.figures(analysis.evidence, analysis.selection.panel)
    if curve := decision_curve_of(analysis):
        figures.append(decision(curve))
    return [
        *figures,
        *panel.figures(result),
        volcano(result.data, result.genes, result.columns),
        *set_figures(result.enrichment),
        *search.figures(result),
        *totals_figures(result.data, analysis.recipe.preparation),
    ]


def _unnamed(figure: go.Figure, result: Result) -> go.Figure:
    """The report goes to other people, so a point does not say whose it is."""
    tested = result.analysis.test.samples if result.analysis.test else ()
    names = set(texts([*result.data.samples, *tested]))
    for trace in figure.data:
        labels = np.ravel(trace["text"] if "text" in trace and trace["text"] is not None else [])
        if labels.size and names.issuperset(labels):
            trace.update(text=None, hovertemplate=None)
    return figure


def _formula(result: Result) -> str | None:
    if len(result.panel) > LONGEST_TABLE:
        return None
    return describe(result.analysis.selection.panel, undetected=bool(result.data.limits))
