"""What the Data page's controls share: each saves its change, and loses none of the user's other choices."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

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
from fslib.study.study import Study
from pages.common import cached, session
from pages.common.widgets import bound, guarded

MOST_OFFERED = 2000  # a longer list makes the browser slow


def choice(study: Study, name: str, shown: Any = None) -> dict[str, Any]:
    """Arguments for a widget that edits one field of the study's design. `shown` overrules what is saved."""
    if shown is None:
        shown = getattr(study.reading, name)
    if isinstance(shown, tuple):
        shown = list(shown)
    return bound(f"reading-{name}", shown, lambda new: study.redesign(**{name: new}))


def including(options: Sequence[str], *chosen: str | None) -> list[str]:
    """The first options, and what is chosen already."""
    return list(dict.fromkeys([*options[:MOST_OFFERED], *filter(None, chosen)]))


def read_option(study: Study, name: str, shown: Any, **cleared: None) -> dict[str, Any]:
    """Arguments for a widget that edits one option of how the files are opened."""
    return bound(name, shown, lambda new: reopen(study, **{name: new}, **cleared))


def reopen_button(label: str, study: Study, **changes: Any) -> None:
    st.button(label, on_click=guarded(lambda: reopen(study, **changes)))


def reopen(study: Study, **changes: Any) -> None:
    """Change how the files are opened, but only if they can then be read, so that a slip loses nothing.

    The choices made for each set of samples are remembered, so flipping the table and back restores them.
    """
    source = replace(study.record.source, **changes)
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
        reopen(study, **opening)
    if reading := part(StudyDesign):
        study.update(reading=study.reading.answered(reading))
    if steps := part(PreparationOptions):
        data = session.data_of(study)
        study.update(preparation=with_options(session.preparation_of(study, data), steps, data))


def _identity(table: Table) -> int:
    return hash((table.samples, table.sheet))
