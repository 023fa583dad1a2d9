"""The first minute: what the tool gives, and one click to get it."""

import streamlit as st

from fslib.catalogue.searches import USUAL_SIZE
from fslib.dataset.feature_kinds import noun
from fslib.errors import InputError, counted
from fslib.evaluation.duration import in_words
from fslib.reading.demos import ASSETS
from fslib.report.sentences.names import run_title
from fslib.study.guide import Guide
from fslib.study.study import Study
from pages.common import runs, session, steps
from pages.common.widgets import go_to, literal, next_step, problems, said

PURPOSE = (
    "fslib turns a table of thousands of genes or proteins into a short list that predicts your outcome, "
    "and tells you honestly how well it will work in new patients."
)
WHAT_YOU_GET = {
    "list.svg": f"**A short list.** At most {USUAL_SIZE} markers, each with its direction and effect.",
    "estimate.svg": "**An honest estimate**, with an interval, from samples that had no say in the list.",
    "report.svg": "**A report** to hand on, with figures and a methods paragraph.",
}


def what_you_get() -> None:
    for column, (picture, text) in zip(st.columns(len(WHAT_YOU_GET)), WHAT_YOU_GET.items(), strict=True):
        with column.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.image(str(ASSETS / "opening" / picture), width=110)
            st.markdown(text, width="stretch")


def find_a_panel(study: Study) -> None:
    """Every step at its default, or as the user left it. The data must be ready to validate."""
    try:
        plan = steps.plan(study, session.guide_of(study))
    except InputError as error:
        next_step("search", "Go to Search")
        st.markdown(literal(said(error)), width="stretch")
        return
    clicked = st.button("Find a panel", type="primary", key=f"find-panel-{study.id}")
    st.markdown(literal(_promise(plan)), width="stretch")
    if clicked:
        with problems():
            runs.open_on(study, plan.start())
            go_to("results")


def _promise(plan: steps.Plan) -> str:
    recipe, data = plan.recipe, plan.guide.data
    wait = in_words(plan.seconds)
    if recipe != Guide(data, plan.guide.preparation).recipe():
        return f"As you have set it up: {run_title(recipe)}. It takes {wait}."
    work = "chosen" if data.withheld else "chosen and validated"
    return f"At most {counted(USUAL_SIZE, noun(data))}, {work} in {wait}."
