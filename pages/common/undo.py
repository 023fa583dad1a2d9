"""Removals that can be taken back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from fslib.study.study import Study, StudyRecord
from pages.common.widgets import guarded, literal


class _Change(NamedTuple):
    message: str
    before: StudyRecord
    after: StudyRecord


def after(study: Study, message: str | Callable[[], str], change: Callable[[], Any]) -> None:
    """Make a change to the study, and remember it with this message. With no message it is not offered."""
    before = study.record
    change()
    if said := message() if callable(message) else message:
        st.session_state[f"undo-{study.id}"] = _Change(said, before, study.record)


def remove_button(study: Study, name: str, remove: Callable[[], Any], key: str) -> None:
    arguments = (study, f"Removed {name}.", remove)
    st.button("Remove", key=key, type="tertiary", on_click=guarded(after), args=arguments)


def removable(study: Study, line: str, name: str, remove: Callable[[], Any], key: str) -> None:
    """A line about one of the study's files, with the button that removes it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(literal(line))
        remove_button(study, name, remove, key)


def offer(study: Study) -> None:
    """Offer to undo a removal, until anything else about the study changes."""
    change: _Change | None = st.session_state.get(f"undo-{study.id}")
    if change is None or change.after != study.record or change.after == change.before:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(literal(change.message), width="content")
        st.button("Undo", key="undo", on_click=guarded(lambda: study.update(**vars(change.before))))
