"""The Data page of a study with several cohorts: all of them together, or one at a time."""

from contextlib import suppress
from functools import partial

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.dataset.scales import ALIGNMENTS
from fslib.errors import InputError
from fslib.report.cohorts import mix_table
from fslib.report.figures.cohorts import before_and_after
from fslib.report.overview import summary
from fslib.study.choices import classes_to_offer
from fslib.study.cohorts import OneCohort, choose_positive, each_cohort, match_class, remove_cohort
from fslib.study.study import Study
from pages.common import cached, opening, session
from pages.common.data_page import files
from pages.common.data_page.controls import section
from pages.common.glossary import GLOSSARY
from pages.common.widgets import bound, charts, guarded, literal, next_step, said, table

TOGETHER = -1
_SAID_ELSEWHERE = ("outcome", "positive", "needs_log")


def pick_cohort(study: Study) -> OneCohort | None:
    """The cohort whose own files and choices are on screen; None for all of them together."""
    titles = {TOGETHER: "All cohorts"} | {
        place: literal(name) for place, name in enumerate(study.cohort_names)
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        place = st.radio(
            "Cohort",
            list(titles),
            format_func=titles.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
            key=f"cohort-{study.id}-{len(titles)}",
        )
        if place == TOGETHER:
            return None
        st.button("Remove this cohort", on_click=guarded(remove_cohort), args=(study, place))
    return each_cohort(study)[place]


def together(study: Study) -> None:
    data = None
    problem = ""
    try:
        data = session.data_of(study)
    except InputError as error:
        problem = said(error)
    with st.container():
        if data:
            _overview(study, data)
        else:
            st.error(literal(problem))
            st.write("Match the classes below, or pick a cohort above to change its files or its outcome.")
    _match_classes(study, needed="classes do not match" in problem)
    with section(study, "Add cohorts"):
        files.cohort_box(study)
        st.button("Start a new study", on_click=session.close_study)
    if data:
        steps = session.preparation_of(study, data)
        charts(cached.kept(lambda: before_and_after(data, steps), "alignment", data.digest, steps), "cohorts")
    next_step("rank", session.worded("Next: rank the genes"), primary=False, disabled=data is None)


def _overview(study: Study, data: Dataset) -> None:
    st.subheader(literal(summary(data)), anchor=False)
    left, right = st.columns([2, 1])
    with left:
        table(mix_table(data), height="content")
    with right:
        _controls(study, data)
    found = [finding for finding in data.findings if finding.kind not in _SAID_ELSEWHERE]
    for finding in found:
        if finding.warning:
            st.warning(literal(finding.message))
    notes = [finding.message for finding in found if not finding.warning]
    if study.record.credit:
        notes.append(f"Data: {study.record.credit}")
    st.write("\n".join(f"- {literal(note)}" for note in notes))
    opening.find_a_panel(study)


def _controls(study: Study, data: Dataset) -> None:
    def detect(positive: str) -> None:
        cohorts = each_cohort(study)
        choose_positive(cohorts, [session.data_of(cohort) for cohort in cohorts], positive)

    align = bound("align", study.record.align, lambda new: study.update(align=new))
    st.selectbox(
        "Alignment", ALIGNMENTS, format_func=ALIGNMENTS.__getitem__, help=GLOSSARY["Alignment"], **align
    )
    if data.positive:
        positive = bound("cohorts-positive", data.positive, detect)
        st.selectbox("Positive class", data.model_classes, help=GLOSSARY["Positive class"], **positive)


def _match_classes(study: Study, needed: bool) -> None:
    first, *others = each_cohort(study)
    wanted = []
    with suppress(InputError):
        wanted = list(session.data_of(first).class_counts)
    if not wanted:
        return
    names = study.cohort_names
    with section(study, "Match the classes", needed):
        st.write(
            literal(f'Say which class of "{names[0]}" each one is. Capitals and spaces are matched for you.')
        )
        for cohort in others:
            merged = dict(cohort.reading.merge_classes)
            with st.container(horizontal=True), suppress(InputError):
                for label in classes_to_offer(cached.table(cohort, cohort.record.source), cohort.reading):
                    current = merged.get(label, label)
                    key = f"match-{cohort.place}-{label}"
                    choice = bound(
                        key, current if current in wanted else None, partial(match_class, cohort, label)
                    )
                    title = literal(f'"{label}" in {names[cohort.place]}')
                    st.selectbox(title, wanted, None, placeholder="Choose", width=240, **choice)
