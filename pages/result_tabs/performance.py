"""The Performance, Cohorts and Layers tabs: how well the panel should work in new samples."""

from dataclasses import replace

import streamlit as st

from fslib.evaluation.layers import in_one_layer
from fslib.evaluation.wording import figure, metric_title, with_ends
from fslib.report import outline
from fslib.report.result import Result
from fslib.report.sections.cohorts import cohorts_section
from fslib.report.sections.estimate import MOST_COHORTS_NAMED, where_tested
from fslib.report.sections.layers import layers_section
from fslib.report.sections.performance.calibration import use_at_prevalence
from fslib.report.sections.validations import next_study_section
from pages.common import sections
from pages.common.glossary import GLOSSARY
from pages.common.widgets import guarded, literal
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result
    show_key_figures(result)
    sections.show(view.kept("performance", lambda: outline.held_out(result)), "performance")
    if result.baselines:
        view.download("Download the baselines (CSV)", "baselines.csv")
    assessment = result.assessment
    if assessment and result.data.positive and "auc" in assessment.cohort.performance.metrics:
        st.subheader("Where it would be used", anchor=False)
        percent = st.number_input(
            "Prevalence where it would be used (%)",
            min_value=0.01,
            max_value=99.99,
            value=10.0,
            step=1.0,
            help=GLOSSARY["Prevalence"],
            key=f"prevalence-{view.study.id}",
            persist_state="session",
            width=320,
        )
        sections.show([use_at_prevalence(assessment, where_tested(result), percent / 100)], "use")
    if next_study_section(result).blocks:
        st.subheader("The next study", anchor=False)
        label = "Wanted width of its 95% interval"
        width = st.number_input(
            label, 0.02, 0.5, 0.1, 0.01, key="next-width", persist_state="session", width=320
        )
        sections.show([replace(next_study_section(result, [width]), title="")], "next")


def show_key_figures(result: Result) -> None:
    """Show the estimate, the search score and the stability.

    Without an estimate there are none, since the search's own score would stand alone.
    """
    if result.estimate is None:
        return
    first, second, third = st.columns([3, 2, 2])
    across = None if result.analysis.test else result.analysis.cohorts
    label = f"Expected {metric_title(result.estimate)}{' (optimistic)' if result.recipe.picked else ''}"
    shown = with_ends(result.estimate)
    if across and 0 < len(across.each) <= MOST_COHORTS_NAMED:
        label = label.replace("Expected", "Each cohort's")
        shown = ", ".join(figure(one.estimate.metric, one.estimate.value) for one in across.each)
    first.metric(label, shown, help=GLOSSARY["Estimate"])
    if not result.recipe.own_panel:
        score = figure(result.recipe.metric, result.analysis.selection.search_score)
        second.metric("Search score (not for reporting)", score, help=GLOSSARY["Search score"])
    if result.analysis.stability is not None:
        third.metric("Stability", f"{result.analysis.stability:z.2f}", help=GLOSSARY["Stability"])


def show_cohorts(view: View) -> None:
    """The panel in each cohort that was left out, and its features in each."""
    view.show(cohorts_section)
    with st.container(horizontal=True):
        if view.result.reported.cohorts:
            view.download("Download the cohorts' estimates (CSV)", "cohorts.csv")
        view.download("Download the effects (CSV)", "cohort_effects.csv")


def show_layers(view: View) -> None:
    """Whether a second assay is worth its cost. A click keeps the panel to one layer."""

    def keep_to(layer: str) -> None:
        view.repeat(replace(in_one_layer(view.result.recipe, view.result.data, layer), picked=True))

    compared = view.result.reported.layers
    assert compared is not None
    with st.container(horizontal=True):
        for name in compared.alone:
            st.button(
                literal(f"Keep to {name}"),
                key=view.key(f"layer-{name}"),
                on_click=guarded(keep_to),
                args=(name,),
                help="Selects again within this layer. Its estimate is then called optimistic.",
            )
        view.download("Download the layers' estimates (CSV)", "layers.csv")
    view.show(layers_section)
