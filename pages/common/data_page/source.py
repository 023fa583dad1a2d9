"""Changing the study's files, or how they are opened, without losing the user's choices."""

from contextlib import suppress

import streamlit as st

from fslib.errors import InputError
from fslib.reading.read import Reading, Table
from fslib.study.choices import still_valid
from fslib.study.study import Source, Study
from pages.common import cached


def use_source(study: Study, source: Source) -> None:
    """Only if it can be read, so that a bad file loses nothing.

    The choices made for each set of samples are remembered, so flipping the table and back restores them.
    """
    table = cached.table(study, source)
    remembered: dict[int, Reading] = st.session_state.setdefault(f"readings-{study.id}", {})
    if study.record.source.tables:
        with suppress(InputError):
            remembered[_identity(cached.table(study, study.record.source))] = study.reading
    reading = remembered.get(_identity(table), study.reading)
    study.update(source=source, reading=still_valid(reading, table))


def _identity(table: Table) -> int:
    return hash((table.samples, table.sheet))
