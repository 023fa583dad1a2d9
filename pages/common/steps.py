"""What Rank and Cutoff both say: whether the search will use them."""

import streamlit as st

from fslib.study.guide import Guide
from fslib.study.study import Study
from pages.common.widgets import guarded


def what_follows(study: Study, guide: Guide) -> None:
    if guide.all_default:
        return
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        if study.record.start in (None, "ranking"):
            st.markdown("The search will start from the top of your ranking.", width="stretch")
        else:
            st.markdown("The Search page is set to pass over your ranking and cutoff.", width="stretch")
        st.button(
            "Back to the default",
            key=f"reset-steps-{study.id}",
            on_click=guarded(lambda: study.choose(measures=None, keep=None)),
        )
