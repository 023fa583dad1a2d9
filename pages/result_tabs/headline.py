"""What shows without scrolling: the verdict, the worst open concern, the panel and its download."""

import streamlit as st

from fslib.report.exports import to_zip
from fslib.report.methods import route
from fslib.report.preparation import prediction_needs
from fslib.report.review import (
    before_and_after,
    concern_sentences,
    may_be_false,
    not_computed,
    verdict_before_concern,
)
from fslib.report.verdict import caveats, is_reassuring
from fslib.study.remedies import applied_to
from pages.common import runs, session
from pages.common.widgets import download, guarded, literal, table
from pages.result_tabs.review import offer_remedy
from pages.result_tabs.view import View

BRIEF_COLUMNS = ["feature", "symbol", "direction", "effect_size", "hazard_ratio", "selection_frequency"]
ROWS_IN_SIGHT = 10
ROW_HEIGHT = 28
HEADER_HEIGHT = 36
MOST_ROWS = 1000


def show(view: View) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        show_verdict(view)
        show_worst_concern(view)
        show_downloads(view)
    with right:
        show_not_computed(view)
        show_remedy(view)
        show_panel(view)


def show_verdict(view: View) -> None:
    result = view.result
    if view.out_of_date:
        st.error("**Out of date.** An earlier step has changed. Search again for current results.")
    sentences = literal(verdict_before_concern(result))
    if is_reassuring(result.analysis, result.data) and not (may_be_false(result) or view.out_of_date):
        st.success(sentences)
    else:
        st.warning(sentences)


def show_worst_concern(view: View) -> None:
    """One concern only. The tabs have the rest."""
    result = view.result
    qualifications = caveats(result.reported)
    if may_be_false(result):
        st.warning(literal(concern_sentences(result)))
        if result.is_withheld:
            offer_remedy(view, result.concerns[0], "headline")
    elif qualifications:
        st.warning(literal(qualifications[0]))
    elif sentences := concern_sentences(result):
        st.info(literal(sentences))


def show_not_computed(view: View) -> None:
    lacking = not_computed(view.result)
    if not lacking:
        return
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(literal(lacking), width="stretch")
        st.button("Run it again", key=view.key("again"), on_click=guarded(run_again), args=(view,))


def run_again(view: View) -> None:
    """The study's present data are taken if they are the run's, since they have every clinical column."""
    study = view.study
    recipe = view.run.order.recipe
    if view.out_of_date:
        again = study.repeat(view.run, recipe)
    else:
        _, test = study.data_of(view.run)
        again = study.select(recipe, session.data_of(study), test, view.run.record.steps)
    runs.open_on(study, again)


def show_remedy(view: View) -> None:
    """What changed, if this run came from a button of the review."""
    applied = applied_to(view.run)
    if applied is None or not view.study.run(applied.before).done:
        return
    before = view.study.run(applied.before)
    change = view.kept("remedy", lambda: before_and_after(view.study.result(before), view.result))
    st.info(f"**Remedy: {literal(applied.label)}.** {literal(change)}")


def show_downloads(view: View) -> None:
    with st.container(horizontal=True):
        view.download("Download gene list (CSV)", "panel.csv", primary=True)
        view.download("Report (HTML)", "report.html")
        download("Everything (zip)", "fslib-results.zip", lambda: to_zip(view.result))


def show_panel(view: View) -> None:
    panel = view.result.panel.head(MOST_ROWS).filter(BRIEF_COLUMNS).dropna(axis="columns", how="all")
    if "hazard_ratio" in panel:  # The effect size is its logarithm, and there is little room.
        panel = panel.drop(columns="effect_size")
    height = HEADER_HEIGHT + ROW_HEIGHT * min(len(panel), ROWS_IN_SIGHT)
    table(panel, height=height, row_height=ROW_HEIGHT)
    needs = prediction_needs(view.result.analysis.selection.panel) or ""
    st.caption(literal(f"{route(view.result)} {needs}"))
