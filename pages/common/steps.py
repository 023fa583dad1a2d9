"""What Rank and Cutoff both say: whether the search will use them."""

import streamlit as st

from fslib.dataset.feature_kinds import noun
from fslib.errors import counted
from fslib.study.guide import Guide
from fslib.study.study import Study
from pages.common.widgets import guarded


def what_follows(study: Study, guide: Guide, how_to_choose: str) -> None:
    """`how_to_choose` ends the sentence "To have it start from the top of the ranking instead, …"."""
    everything = f"all {counted(len(guide.data.features), noun(guide.data))}"
    if guide.all_default:
        st.info(
            f"You need change nothing here: the recommended search weighs {everything} together. "
            f"To have it start from the top of the ranking instead, {how_to_choose}."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        if study.record.start in (None, "ranking"):
            st.markdown("The search will start from the top of your ranking.", width="stretch")
        else:
            st.markdown("The Search page is set to pass over your ranking and cutoff.", width="stretch")
        st.button(
            f"Back to the default: {everything}",
            key=f"reset-steps-{study.id}",
            on_click=guarded(lambda: study.choose(measures=None, keep=None)),
        )
