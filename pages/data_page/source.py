"""Changing the study's files, or how they are opened, without losing the user's choices."""

from contextlib import suppress

import streamlit as st

from fslib.errors import InputError
from fslib.findings import Changes, Finding
from fslib.options import Options, options_of
from fslib.reading.opening import ReadOptions
from fslib.reading.read import StudyDesign, Table
from fslib.selection.preparing import with_options
from fslib.spec import PreparationOptions
from fslib.study.choices import still_valid
from fslib.study.cohorts import each_cohort
from fslib.study.study import Source, Study
from pages.common import cached, session


def use_source(study: Study, source: Source) -> None:
    """Make this the study's source only if it can be read, so that a bad file loses nothing.

    The choices made for each set of samples are remembered, so flipping the table and back restores them.
    """
    table = cached.table(study, source)
    remembered: dict[int, StudyDesign] = st.session_state.setdefault(f"readings-{study.id}", {})
    if study.record.source.tables:
        with suppress(InputError):
            remembered[_identity(cached.table(study, study.record.source))] = study.reading
    reading = remembered.get(_identity(table), study.reading)
    study.update(source=source, reading=still_valid(reading, table))


def apply_answer(study: Study, answer: Changes, finding: Finding) -> None:
    """Each option goes where the study keeps it: with the files, the reading or the preparation."""
    if "cohort" in finding.facts and study.record.other_cohorts:
        study = each_cohort(study)[study.cohort_names.index(finding.facts["cohort"])]

    def part(group: type[Options]) -> Changes:
        return {name: value for name, value in answer.items() if name in options_of(group)}

    if opening := part(ReadOptions):
        use_source(study, study.record.source.answered(opening))
    if reading := part(StudyDesign):
        study.update(reading=study.reading.answered(reading))
    if steps := part(PreparationOptions):
        data = session.data_of(study)
        study.update(preparation=with_options(session.preparation_of(study, data), steps, data))


def _identity(table: Table) -> int:
    return hash((table.samples, table.sheet))
