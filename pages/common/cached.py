"""Results that are kept between reruns.

Streamlit hashes only a sample of a large array, so data is passed as an underscore argument and keyed by
its digest. What is cached is shared between tabs, and never changed.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import Preparation, suggest_preparation
from fslib.execution.cores import steady_numerics
from fslib.findings import OpenQuestions
from fslib.progress import Progress
from fslib.rank.ranking import Ranking
from fslib.reading.cohorts.pooling import OwnCohort, in_cohort, pool_cohorts
from fslib.reading.read import StudyDesign, Table, assemble
from fslib.report.result import Result
from fslib.report.tables import ranking_table
from fslib.selection.curve import Curve, check_curve, compute_curve
from fslib.selection.recipe import Recipe
from fslib.study.compiling import compiled
from fslib.study.guide import Guide
from fslib.study.run import Run
from fslib.study.study import Source, Study

T = TypeVar("T")
COMPILING = (
    "This first time, fslib also compiles its fast routines. That takes up to a minute, and happens once."
)


@st.cache_resource(max_entries=12, show_spinner="Reading the files…")
def table(_study: Study, source: Source) -> Table:
    """An upload's name holds a hash of its content, so studies of the same files share this."""
    return _study.table(source)


@st.cache_resource(max_entries=12, show_spinner="Checking the data…")
def best_guess(_study: Study, source: Source, reading: StudyDesign) -> Dataset:
    """The dataset, in the order of the file. Any open question is among its findings."""
    return assemble(table(_study, source), reading, best_guess=True)


def assembled(study: Study, source: Source, reading: StudyDesign) -> Dataset:
    data = best_guess(study, source, reading)
    if questions := [finding for finding in data.findings if finding.level == "question"]:
        raise OpenQuestions(questions)
    return data


@st.cache_resource(max_entries=4, show_spinner=False)
def dataset(_study: Study, source: Source, reading: StudyDesign) -> Dataset:
    return assembled(_study, source, reading).in_order()


@st.cache_resource(max_entries=2, show_spinner="Putting the cohorts together…")
def pooled(_study: Study, choices: bytes) -> Dataset:
    """The cohorts as one dataset.

    `choices` is the key: it must hold every cohort's files and choices, and the alignment.
    """
    cohorts = []
    for name, cohort in zip(_study.cohort_names, _study.cohorts, strict=True):
        with in_cohort(name):
            data = assembled(_study, cohort.source, StudyDesign(**cohort.reading))
        cohorts.append(OwnCohort(name, data, cohort.preparation or suggestion(data.digest, data)))
    chosen = (cohort.reading.get("positive") for cohort in _study.cohorts)
    return pool_cohorts(cohorts, _study.record.align, next(filter(None, chosen), None))


@st.cache_data(max_entries=32, show_spinner=False)
def suggestion(digest: str, _data: Dataset) -> Preparation:
    return suggest_preparation(_data)


@st.cache_data(max_entries=16, show_spinner=False)
def ranking(digest: str, recipe: Recipe, _guide: Guide) -> Ranking:
    with _working("filters") as progress:
        return _guide.ranking(recipe, progress)


def ranked(guide: Guide, recipe: Recipe) -> tuple[Ranking, pd.DataFrame]:
    """The ranking that this recipe gives, and its table."""
    found = ranking(guide.data.digest, recipe, guide)
    return found, kept(lambda: ranking_table(guide.data, found), "ranking", guide.data.digest, recipe)


@st.cache_data(max_entries=64, show_spinner=False)
def curve(digest: str, recipe: Recipe, _data: Dataset) -> Curve:
    check_curve(recipe, _data)
    with _working("curve") as progress:
        return compute_curve(recipe, _data, progress, overlays=True)


@st.cache_resource(max_entries=4, show_spinner="Opening the results…")
def result(key: str, _study: Study, _run: Run, is_outdated: bool = False) -> Result:
    return replace(_study.result(_run), gene_sets=_study.gene_sets(), is_outdated=is_outdated)


@st.cache_resource(max_entries=128, show_spinner=False)
def _kept(key: tuple[Any, ...], _make: Callable[[], Any]) -> Any:
    return _make()


def kept(make: Callable[[], T], *key: Any) -> T:
    """A figure or a table, made once. The key must name it, and all that it depends on."""
    return _kept(key, make)


@contextmanager
def _working(kernels: str) -> Iterator[Progress]:
    place = st.empty()
    notice = "" if compiled(kernels) else f". {COMPILING}"

    def report(share: float, stage: str) -> None:
        place.progress(share, stage + notice)

    try:
        with steady_numerics():
            yield Progress(report)
    finally:
        place.empty()
