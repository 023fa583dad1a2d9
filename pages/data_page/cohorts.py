"""The Data page's controls that concern all of a study's cohorts at once."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fslib.dataset.preparing.scales import ALIGNMENTS
from fslib.study.choices import classes_to_offer
from fslib.study.cohorts import choose_positive, each_cohort, match_class
from pages.common import session
from pages.common.glossary import GLOSSARY
from pages.common.widgets import bound, literal, titled
from pages.data_page.state import State


def shared_controls(topic: str, whole: State, parts: Sequence[State]) -> None:
    study = whole.study
    if topic == "Measured":
        align = bound("align", study.record.align, lambda new: study.update(align=new))
        st.selectbox("Alignment", help=GLOSSARY["Alignment"], **titled(ALIGNMENTS), **align)
    if topic == "Outcome":
        with st.container(horizontal=True):
            _positive_class(whole)
            _match_classes(whole, parts)


def classes_differ(parts: Sequence[State]) -> bool:
    return len({frozenset(part.data.class_counts) for part in parts if part.data}) > 1


def _positive_class(whole: State) -> None:
    def detect(positive: str) -> None:
        cohorts = each_cohort(whole.study)
        choose_positive(cohorts, [session.data_of(cohort) for cohort in cohorts], positive)

    if whole.data and whole.data.positive:
        positive = bound("cohorts-positive", whole.data.positive, detect)
        st.selectbox(
            "Positive class", whole.data.model_classes, help=GLOSSARY["Positive class"], width=240, **positive
        )


def _match_classes(whole: State, parts: Sequence[State]) -> None:
    """A box for each class that the first cohort does not have by that name."""
    wanted = list(parts[0].data.class_counts) if parts[0].data else []
    names = whole.study.cohort_names
    for cohort, part, name in list(zip(each_cohort(whole.study), parts, names, strict=True))[1:]:
        if not (wanted and part.table):
            continue
        merged = dict(cohort.reading.merge_classes)
        for label in classes_to_offer(part.table, cohort.reading):
            if label not in wanted:
                shown = merged[label] if merged.get(label) in wanted else None
                choice = bound(f"match-{name}-{label}", shown, partial(match_class, cohort, label))
                title = literal(f'"{label}" in {name} is')
                st.selectbox(title, wanted, None, placeholder=f"A class of {names[0]}", width=240, **choice)
