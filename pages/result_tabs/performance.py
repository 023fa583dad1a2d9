"""The Performance tab: how well the panel should work in new samples."""

import math

import streamlit as st

from fslib.catalogue import METRICS
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.calibration import decision_curve_of
from fslib.evaluation.performance import Performance
from fslib.outcomes.intervals import predictive_values
from fslib.report.figures import evidence, search
from fslib.report.figures.review import decision
from fslib.report.review import BASELINES_NOTE, STUDY_MIX, baselines_in_words, calibration_table, explanations
from fslib.report.tables import metrics_table
from fslib.report.verdict import caveats, checks, figure
from pages.common.glossary import GLOSSARY
from pages.common.widgets import charts, literal, table
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result
    analysis = result.analysis
    if result.is_withheld:
        st.write(literal(f"No figure is given: {explanations(result)} can account for the result."))
        return
    if analysis.evidence or not result.data.withheld:  # else the search's own score would stand alone
        show_key_figures(analysis)
    if remarks := [*checks(analysis), *caveats(analysis)]:
        st.write("\n".join(f"- {literal(remark)}" for remark in remarks))
    cohort = analysis.evidence
    if cohort is None:
        st.write("This run was not validated.")
        return
    figures = view.kept("evidence", lambda: evidence.figures(cohort, analysis.selection.panel))
    charts([*figures, *search.baselines(result)], "performance")
    table(metrics_table(cohort.performance), height="content")
    show_baselines(view)
    show_calibration(view)
    show_use(view, cohort.performance)


def show_baselines(view: View) -> None:
    if baselines := view.result.baselines:
        st.subheader("Would something simpler do?", anchor=False)
        table(baselines_in_words(baselines), height="content")
        st.caption(BASELINES_NOTE)
        view.download("Download the baselines (CSV)", "baselines.csv")


def show_calibration(view: View) -> None:
    if calibration := view.result.calibration:
        st.subheader("Can the predictions be taken at face value?", anchor=False)
        table(calibration_table(calibration), height="content")
        if view.result.data.class_counts:
            st.caption(STUDY_MIX)


def show_use(view: View, performance: Performance) -> None:
    """The decision curve for the study's own samples, and beside it for the prevalence that is typed."""
    analysis = view.result.analysis
    curves = [decision_curve_of(analysis)]
    if curves[0] or view.result.data.positive:
        st.subheader("Would acting on it help?", anchor=False)
    if view.result.data.positive and (prevalence := show_predictive_values(view, performance)):
        curves.append(decision_curve_of(analysis, prevalence))
    if curves[0]:
        charts([decision(curve) for curve in curves if curve], "decision")
        st.caption("The panel helps at those probabilities where its curve lies above both of the others.")


def show_key_figures(analysis: Analysis) -> None:
    metric = analysis.recipe.metric
    first, second, third = st.columns([3, 2, 2])
    if estimate := analysis.estimate:
        interval = f"{figure(metric, estimate.low)} to {figure(metric, estimate.high)}"
        first.metric(
            f"Expected {METRICS[metric].title}",
            f"{figure(metric, estimate.value)} ({interval})",
            help=GLOSSARY["Estimate"],
        )
    if not analysis.recipe.own_panel:
        score = figure(metric, analysis.selection.search_score)
        second.metric("Search score (not for reporting)", score, help=GLOSSARY["Search score"])
    if analysis.stability is not None:
        third.metric("Stability", f"{analysis.stability:.2f}", help=GLOSSARY["Stability"])


def show_predictive_values(view: View, performance: Performance) -> float | None:
    """Gives the prevalence that the user typed."""
    metrics = performance.metrics
    if "sensitivity" not in metrics or "specificity" not in metrics:
        return None
    left, middle, right = st.columns(3)
    percent = left.number_input(
        "Prevalence where it would be used (%)",
        min_value=0.01,
        max_value=99.99,
        value=10.0,
        step=1.0,
        help=GLOSSARY["Prevalence"],
        key=f"prevalence-{view.study.id}",
        persist_state="session",
    )
    ppv, npv = predictive_values(metrics["sensitivity"].value, metrics["specificity"].value, percent / 100)
    middle.metric("PPV: a positive call is right", as_percent(ppv))
    right.metric("NPV: a negative call is right", as_percent(npv))
    return percent / 100


def as_percent(share: float) -> str | None:
    if math.isnan(share):
        return None
    return f"{share:.0%}"
