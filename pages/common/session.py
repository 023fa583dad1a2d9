"""Which study this tab has open, and what follows from its saved choices."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.dataset.preparing.preparation import Preparation, adapted_preparation
from fslib.errors import InputError
from fslib.reading.demos import DEMOS
from fslib.reading.read import StudyDesign
from fslib.serial import plain, to_json
from fslib.study.guide import Guide, require_analysable
from fslib.study.run import Run
from fslib.study.study import Source, Study, StudyCohort
from pages.common import cached
from pages.common.widgets import missing, said


def shared() -> bool:
    return bool(os.environ.get("FSLIB_SHARED"))


def follow_link() -> None:
    """The address bar holds the study's id, so a refresh loses nothing. ``?demo=`` opens a demo."""
    demo = st.query_params.pop("demo", None)
    if demo in DEMOS:
        open_demo(demo)
    identifier = st.query_params.get("study") or st.session_state.get("study")
    if not identifier:
        return
    try:
        study = Study.find(identifier)
        open_study(study)
        st.sidebar.text(f"Study: {study.record.name}")
    except InputError:
        close_study()
        raise


def open_study(study: Study) -> None:
    st.session_state["study"] = study.id
    st.query_params["study"] = study.id
    st.session_state.setdefault("opened", set()).add(study.id)


def close_study() -> None:
    st.session_state.pop("study", None)
    st.query_params.pop("study", None)


def open_demo(key: str) -> None:
    demo = DEMOS[key]
    study = Study.create(demo.title, demo.credit)
    source = Source((study.upload(demo.path.name, demo.path.read_bytes()),))
    if demo.annotation:
        source = replace(source, annotation=study.upload(demo.annotation.name, demo.annotation.read_bytes()))
    reading = StudyDesign(
        target=demo.target, positive=demo.positive, exclude=demo.exclude, ordered=demo.ordered, time=demo.time
    )
    others = [Source((study.upload(path.name, path.read_bytes()),)) for path in demo.other_cohorts]
    cohorts = tuple(StudyCohort(other, plain(reading)) for other in others)
    study.update(source=source, reading=reading, other_cohorts=cohorts)
    open_study(study)


def current() -> Study | None:
    if "study" not in st.session_state:
        return None
    return Study.find(st.session_state["study"])


def visible() -> list[Study]:
    """The studies to list: on a shared server, only those that this tab has opened."""
    opened = st.session_state.get("opened", ())
    return [study for study in Study.all() if study.id in opened or not shared()]


def study_names() -> dict[str, str]:
    """The visible studies that can be opened, by id. Those of one name are numbered, from the oldest."""
    records = {}
    for study in visible():
        with suppress(InputError):
            records[study.id] = study.record
    names: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for identifier, record in sorted(records.items(), key=lambda item: item[1].created):
        seen[record.name] += 1
        names[identifier] = record.name
        if seen[record.name] > 1:
            names[identifier] += f" ({seen[record.name]})"
    return names


def data_of(study: Study) -> Dataset:
    """The study's data in name order, and pooled if the study has several cohorts."""
    if study.record.other_cohorts:
        return cached.pooled(study, to_json([study.cohorts, study.record.align]))
    return cached.dataset(study, study.record.source, study.reading)


def required_study() -> Study:
    """The current study, for a page that can show nothing without one."""
    study = current()
    if study is None:
        missing("There is no data yet. Drop a file, or pick a demo.", "data")
    return study


def ready() -> tuple[Study, Dataset]:
    """The study and its data, for a page that needs data with an outcome."""
    study = required_study()
    try:
        data = data_of(study)
        require_analysable(data)
    except InputError as error:
        missing(said(error), "data")
    return study, data


def worded(text: str) -> str:
    """One of our own sentences about genes, in the word for what the open study measured."""
    try:
        study = current()
        word = noun(data_of(study)) if study else "gene"
    except InputError:
        return text
    return re.sub(r"\bgene(?=s?\b)", word, text)


def preparation_of(study: Study, data: Dataset) -> Preparation:
    return adapted_preparation(data, study.record.preparation or cached.suggestion(data.digest, data))


def guide_of(study: Study) -> Guide:
    data = data_of(study)
    return Guide(data, preparation_of(study, data), study.spec, study.record.start)


def out_of_date(study: Study, run: Run) -> bool:
    """Whether an earlier step has changed since the run began."""
    try:
        return not guide_of(study).is_current(run)
    except InputError:
        return True
