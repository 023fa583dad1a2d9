"""The Data page's patients, batches, covariates and order in time."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.reading.choices import NONE
from fslib.reading.read import PATIENT_RULES, Table
from fslib.study.cohorts import all_alike
from fslib.study.study import Study
from pages.common import widgets
from pages.common.glossary import GLOSSARY
from pages.data_page.controls import choice, including

_OPTIONAL: dict[str, Any] = {"index": None, "placeholder": "None"}


def patients(study: Study, table: Table, data: Dataset | None) -> None:
    settled = data.settled if data else {}
    left, right = st.columns(2)
    with left:
        _column(study, "group", "Patient or group column", _columns(table, data), settled)
    right.selectbox(
        "Take the patient from part of that column, or of the sample's name",
        including(list(PATIENT_RULES), study.reading.patient_rule, settled.get("patient_rule")),
        format_func=lambda rule: PATIENT_RULES.get(rule, rule),
        **_OPTIONAL,
        **choice(study, "patient_rule", settled.get("patient_rule")),
    )
    _ordered(study, data)
    if data and data.groups:
        each = pd.DataFrame({"sample": data.samples, "patient": data.groups})
        widgets.table(each.sort_values("patient").head(200), height=180)


def allowed_for(study: Study, table: Table, data: Dataset | None) -> None:
    def save(names: list[str]) -> None:
        for cohort in all_alike(study):
            cohort.redesign(covariates=names)

    covariates = list(study.reading.covariates)
    left, right = st.columns(2)
    left.multiselect(
        "Covariates",
        including(_columns(table, data), *covariates),
        placeholder="None",
        help=GLOSSARY["Covariate"],
        **widgets.bound("reading-covariates", covariates, save),
    )
    with right:
        _column(study, "batch", "Batch or site column", _columns(table, data), data.settled if data else {})


def _columns(table: Table, data: Dataset | None) -> list[str]:
    return [name for name in table.columns if not data or name != data.target]


def _column(study: Study, option: str, label: str, columns: list[str], settled: Mapping[str, Any]) -> None:
    """Show the box for a column. It holds what was decided unasked, until the user chooses."""
    shown = getattr(study.reading, option) or settled.get(option)
    st.selectbox(
        label,
        including([*columns, NONE], shown),
        format_func=lambda name: "None, whatever the table suggests" if name == NONE else name,
        help=GLOSSARY[option.capitalize()],
        **_OPTIONAL,
        **choice(study, option, shown),
    )


def _ordered(study: Study, data: Dataset | None) -> None:
    """A series that was found unasked is undone as a batch is."""
    was_found = data is not None and "ordered" in data.settled

    def save(ordered: bool) -> None:
        study.redesign(ordered=ordered, batch=NONE if was_found else study.reading.batch)

    st.checkbox(
        "The rows are a time series: validate on whole stretches, so that neighbouring moments cannot leak",
        **widgets.bound("reading-ordered", study.reading.ordered or was_found, save),
    )
