"""The Data page's classes to assign, leave out or merge."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fslib.dataset.dataset import Dataset
from fslib.reading.read import Table
from fslib.study.choices import classes_to_offer, with_outcome
from fslib.study.study import Study
from pages.common.widgets import bound, guarded
from pages.data_page.controls import MOST_OFFERED, including


def assign_classes(study: Study, table: Table, data: Dataset | None) -> None:
    """Let the user assign classes, for a table without an outcome."""
    assigned = dict(study.reading.assigned)
    has_outcome = data is not None and data.outcome is not None
    if (has_outcome and not assigned) or len(table.samples) > MOST_OFFERED:
        return
    classes = table.guessed_classes | assigned
    needed = not assigned and not table.outcome_candidates
    with st.expander("Assign the classes yourself", needed, key="assigning"), st.form("assign", border=False):
        st.write("Type or paste a class for each sample, and check any guess. A blank leaves a sample out.")
        frame = pd.DataFrame({"sample": table.samples, "class": [classes[name] for name in table.samples]})
        edited = st.data_editor(frame, disabled=["sample"], hide_index=True, height=250).fillna("")
        if st.form_submit_button("Use these classes"):
            study.update(reading=with_outcome(study.reading, None, assigned=dict(edited.to_numpy().tolist())))
            st.rerun()


def regroup_classes(study: Study, table: Table) -> None:
    classes = classes_to_offer(table, study.reading)
    if len(classes) > 2 or study.reading.drop_classes or study.reading.merge_classes:
        left, right = st.columns(2)
        dropped = list(study.reading.drop_classes)
        control = bound("drop-classes", dropped, lambda new: study.redesign(drop_classes=new, positive=None))
        left.multiselect("Classes to leave out", including(classes, *dropped), placeholder="None", **control)
        _merge_classes(study, classes, right)


def _merge_classes(study: Study, classes: list[str], place: DeltaGenerator) -> None:
    merged = dict(study.reading.merge_classes)
    with place.form("merge", border=False, clear_on_submit=True):
        chosen = st.multiselect("Classes to merge", classes, placeholder="None")
        name = st.text_input("Their new name").strip() or " + ".join(chosen)
        if st.form_submit_button("Merge") and chosen:
            study.redesign(merge_classes=merged | dict.fromkeys(chosen, name), positive=None)
            st.rerun()
    if merged:
        place.text("\n".join(f"{old} is now {new}" for old, new in merged.items()))
        unmerge = guarded(lambda: study.redesign(merge_classes=(), positive=None))
        place.button("Undo the merging", on_click=unmerge)
