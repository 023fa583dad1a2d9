"""What shows without scrolling: the verdict, its main concern, the panel and the downloads."""

from dataclasses import replace

import streamlit as st

from fslib.report.blocks import TextTable
from fslib.report.files.bundle import everything
from fslib.report.methods import route
from fslib.report.result import Result
from fslib.report.sections.panel import panel_table
from fslib.report.sections.ratios import pairs_table
from fslib.report.sentences.preparation import prediction_needs
from fslib.report.sentences.review import OUT_OF_DATE, before_and_after, not_computed
from fslib.report.sentences.verdict import concern, is_good_news, verdict
from pages.common import runs, session
from pages.common.sections import show_table
from pages.common.widgets import guarded, literal
from pages.result_tabs.review import offer_remedy
from pages.result_tabs.view import View

TALLEST_PANEL = 360  # pixels, which hold ten rows


def show(view: View) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show_verdict(view)
        show_downloads(view)
    with right:
        show_not_computed(view)
        if change := view.kept("remedy", lambda: before_and_after(view.result)):
            st.info(literal(change))
        show_panel(view)


def show_verdict(view: View) -> None:
    result = view.result
    if result.is_outdated:
        st.error(literal(OUT_OF_DATE))
    is_good = is_good_news(result)
    (st.success if is_good else st.warning)(literal(verdict(result)))
    if sentences := concern(result, named=True):
        (st.info if is_good else st.warning)(literal(sentences))


def show_not_computed(view: View) -> None:
    lacking = not_computed(view.result)
    if not lacking:
        return
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(literal(lacking), width="stretch")
        st.button("Run it again", key=view.key("again"), on_click=guarded(run_again), args=(view,))


def run_again(view: View) -> None:
    """The study's present data are taken if they are the run's, since they have every clinical column."""
    study, recipe = view.study, view.run.order.recipe
    if view.result.is_outdated:
        view.repeat(recipe)
    else:
        again = study.select(recipe, session.data_of(study), view.result.test_set, view.run.record.steps)
        runs.open_on(study, again)


def show_downloads(view: View) -> None:
    """The main button offers what is worth having: without a signal, that is not the gene list."""
    result = view.result
    explained = next((item for item in result.concerns if item.explains and item.remedy), None)
    can_mend = explained is not None and view.can_apply(explained.remedy)
    is_worth_having = result.conclusion in ("signal", "not_validated") and not result.is_too_small
    with st.container(horizontal=True):
        if explained and can_mend:
            offer_remedy(view, explained, "headline", primary=True)
        elif not is_worth_having and result.conclusion != "explained_otherwise":
            view.download(
                f"Download every {result.noun}'s statistics (CSV)", "all_features.csv", primary=True
            )
        view.download(f"Download {result.noun} list (CSV)", "panel.csv", primary=is_worth_having)
        view.download(
            "Report (HTML)",
            "report.html",
            primary=result.conclusion == "explained_otherwise" and not can_mend,
        )
        view.download("Everything (zip)", "fslib-results.zip", lambda: everything(result))


def show_panel(view: View) -> None:
    table = pairs_table(view.result) or with_ranks(view.result)
    show_table(table, TALLEST_PANEL)
    needs = prediction_needs(view.result.model) or ""
    st.caption(literal(f"{route(view.result)} {needs}"), help=literal(table.note))


def with_ranks(result: Result) -> TextTable:
    """Each member with its place in the ranking that the search started from."""
    table = panel_table(result, brief=True)
    if result.recipe.own_panel:
        return table
    ranks = result.panel["rank"].map("{:,}".format)
    rows = [[*row, rank] for row, rank in zip(table.rows, ranks, strict=False)]
    return replace(table, headings=[*table.headings, "Rank"], rows=rows)
