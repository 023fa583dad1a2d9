"""The first minute: what the tool gives, and one click to get it."""

import streamlit as st

from fslib.catalogue.searches import USUAL_SIZE
from fslib.evaluation.duration import analysis_seconds, in_words
from fslib.reading.demos import ASSETS
from fslib.study.guide import DEFAULT_STEPS, IGNORES_STEPS, Guide
from fslib.study.study import Study
from pages.common import runs, session
from pages.common.widgets import go_to, problems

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
    """The recommended method, whatever the later pages are set to. The data must be ready to validate."""
    guide = session.guide_of(study)
    recipe = Guide(guide.data, guide.preparation).recipe()
    wait = in_words(analysis_seconds(recipe, guide.data))
    clicked = st.button("Find a panel", type="primary", key=f"find-panel-{study.id}")
    work = "chosen" if guide.data.withheld else "chosen and validated"
    st.markdown(session.worded(f"At most {USUAL_SIZE} genes, {work} in {wait}."), width="stretch")
    if clicked:
        with problems():
            rests_on = DEFAULT_STEPS if guide.all_default else IGNORES_STEPS
            runs.open_on(study, study.select(recipe, guide.data, steps=rests_on))
            go_to("results")
