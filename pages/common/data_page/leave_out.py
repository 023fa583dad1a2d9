"""The Data page's samples, columns and classes to leave out or merge."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fslib.dataset.dataset import Dataset
from fslib.reading.read import Table
from fslib.study.choices import classes_to_offer
from fslib.study.study import Study
from pages.common.data_page.controls import MOST_OFFERED, choice, including, section
from pages.common.data_page.outcome import target_of
from pages.common.widgets import bound, guarded

_TYPED: dict[str, Any] = {"placeholder": "Choose, or type a name", "accept_new_options": True}


def leave_out(study: Study, table: Table, data: Dataset | None) -> None:
    target = target_of(study, data)
    with section(study, "Leave out or merge"):
        left, right = st.columns(2)
        with left:
            _names(study, "drop_samples", "samples", dict(zip(table.samples, table.samples, strict=True)))
        with right:
            _names(
                study, "exclude", "columns", dict(zip(table.data.features, table.data.labels, strict=True))
            )
        clinical = including([name for name in table.clinical if name != target], *study.reading.include)
        left.multiselect(
            "Clinical or left-out columns to use as features", clinical, **_TYPED, **choice(study, "include")
        )
        code = choice(study, "missing_code")
        if isinstance(study.reading.missing_code, str):  # "none", which a box for numbers cannot show
            st.session_state[code["key"]] = None
        right.number_input(
            "A number that stands for a missing value",
            value=None,
            placeholder="Such as -999",
            **code,
        )
        if classes := classes_to_offer(table, study.reading):
            _drop_classes(study, classes, left)
            _merge_classes(study, classes, right)


def _names(study: Study, field: str, noun: str, labels: Mapping[str, str]) -> None:
    """A list that is too long to offer whole is searched first."""
    names = list(labels)
    if len(names) > MOST_OFFERED:
        sought = st.text_input(
            f"Search all {len(names):,} {noun}",
            placeholder=f"Part of a name. The list below holds the first {MOST_OFFERED:,} that match",
            key=f"search-{field}-{study.id}",
        )
        names = [name for name in names if sought.strip().casefold() in labels[name].casefold()]
    st.multiselect(
        f"{noun.capitalize()} to leave out",
        including(names, *getattr(study.reading, field)),
        format_func=lambda name: labels.get(name, name),
        **_TYPED,
        **choice(study, field),
    )


def _regroup(study: Study, **changes: Any) -> None:
    study.update(reading=replace(study.reading, positive=None, **changes))


def _drop_classes(study: Study, classes: list[str], place: DeltaGenerator) -> None:
    dropped = list(study.reading.drop_classes)
    place.multiselect(
        "Classes to leave out",
        including(classes, *dropped),
        placeholder="None",
        **bound("drop-classes", dropped, lambda new: _regroup(study, drop_classes=new)),
    )


def _merge_classes(study: Study, classes: list[str], place: DeltaGenerator) -> None:
    merged = dict(study.reading.merge_classes)
    with place.form("merge", border=False, clear_on_submit=True):
        chosen = st.multiselect("Classes to merge", classes, placeholder="None")
        name = st.text_input("Their new name").strip() or " + ".join(chosen)
        if st.form_submit_button("Merge") and chosen:
            _regroup(study, merge_classes=merged | dict.fromkeys(chosen, name))
            st.rerun()
    if merged:
        place.text("\n".join(f"{old} is now {new}" for old, new in merged.items()))
        place.button("Undo the merging", on_click=guarded(lambda: _regroup(study, merge_classes=())))
