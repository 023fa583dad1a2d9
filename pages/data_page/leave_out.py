"""The Data page's samples and columns to set aside."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.reading.read import Table
from fslib.study.study import Study
from pages.common import widgets
from pages.data_page.controls import MOST_OFFERED, choice, including
from pages.data_page.outcome import target_of

_TYPED: dict[str, Any] = {"placeholder": "Choose, or type a name", "accept_new_options": True}


def show(study: Study, table: Table, data: Dataset | None) -> None:
    left, right = st.columns(2)
    with left:
        _names(study, "drop_samples", "samples", dict(zip(table.samples, table.samples, strict=True)))
    with right:
        _names(study, "exclude", "columns", dict(zip(table.data.features, table.data.labels, strict=True)))
    target = target_of(study, data)
    clinical = including([name for name in table.clinical if name != target], *study.reading.include)
    left.multiselect(
        "Clinical or left-out columns to use as features", clinical, **_TYPED, **choice(study, "include")
    )
    code = choice(study, "missing_code")
    if isinstance(study.reading.missing_code, str):  # "none", which a box for numbers cannot show
        st.session_state[code["key"]] = None
    right.number_input(
        "A number that stands for a missing value", value=None, placeholder="Such as -999", **code
    )
    if data and data.roles:
        roles = [role.replace("_", " ") for role in data.roles.values()]
        columns = pd.DataFrame({"column that is no feature": list(data.roles), "role": roles})
        widgets.table(columns.head(200), height=min(180, 38 + 35 * len(columns)))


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
