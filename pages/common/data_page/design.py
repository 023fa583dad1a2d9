"""The Data page's patients, batches, covariates and order in time."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.errors import counted
from fslib.reading.choices import NONE
from fslib.reading.read import PATIENT_RULES, Table
from fslib.study.study import Study
from pages.common import widgets
from pages.common.data_page.controls import choice, including, section
from pages.common.data_page.outcome import asks_for_time, target_of, time_control
from pages.common.glossary import GLOSSARY

_OPTIONAL: dict[str, Any] = {"index": None, "placeholder": "None"}
_PREFILTERED = {"yes": "Yes, on these samples", "no": "No"}


def design(study: Study, table: Table, data: Dataset | None) -> None:
    reading = study.reading
    kinds = {finding.kind for finding in data.findings} if data else set()
    columns = [name for name in table.columns if not data or name != data.target]
    settled = data.settled if data else {}
    in_use = any([reading.group, reading.patient_rule, reading.batch, reading.covariates])
    timed = "time_column" in kinds or reading.ordered
    with section(study, "Patients, batches and covariates", in_use):
        left, right = st.columns(2)
        with left:
            _column(study, "group", "Patient or group column", columns, settled)
        right.selectbox(
            "Take the patient from part of that column, or of the sample's name",
            including(list(PATIENT_RULES), reading.patient_rule, settled.get("patient_rule")),
            format_func=lambda rule: PATIENT_RULES.get(rule, rule),
            **_OPTIONAL,
            **choice(study, "patient_rule", settled.get("patient_rule")),
        )
        with left:
            _column(study, "batch", "Batch or site column", columns, settled)
        right.multiselect(
            "Covariates",
            including(columns, *reading.covariates),
            placeholder="None",
            help=GLOSSARY["Covariate"],
            **choice(study, "covariates"),
        )
        target = target_of(study, data)
        if target and data and data.positive and not asks_for_time(study, table, target):
            with left:
                time_control(study, table, target, None)
        right.selectbox(
            "Were the features already picked by this outcome?",
            list(_PREFILTERED),
            index=None,
            format_func=_PREFILTERED.__getitem__,
            placeholder="Not said",
            **choice(study, "prefiltered"),
        )
        if data:
            _patients(data)
            _roles(data)
        if not timed:
            _ordered(study, data)
    with st.container():
        if timed:
            _ordered(study, data)


def _column(study: Study, option: str, label: str, columns: list[str], settled: Mapping[str, Any]) -> None:
    """It shows what was decided unasked, until the user chooses."""
    shown = getattr(study.reading, option) or settled.get(option)
    st.selectbox(
        label,
        including([*columns, NONE], shown),
        format_func=lambda name: "None, whatever the table suggests" if name == NONE else name,
        help=GLOSSARY[option.capitalize()],
        **_OPTIONAL,
        **choice(study, option, shown),
    )


def _roles(data: Dataset) -> None:
    if data.roles:
        st.write("The columns that are no features:")
        roles = [role.replace("_", " ") for role in data.roles.values()]
        widgets.table(pd.DataFrame({"column": list(data.roles), "role": roles}).head(200), height=180)


def _patients(data: Dataset) -> None:
    if data.groups:
        st.write(f"{counted(len(data.samples), 'sample')} from {counted(len(set(data.groups)), 'patient')}:")
        patients = pd.DataFrame({"sample": data.samples, "patient": data.groups})
        widgets.table(patients.sort_values("patient").head(200), height=180)


def _ordered(study: Study, data: Dataset | None) -> None:
    """A series that was found unasked is undone as a batch is."""
    was_found = data is not None and "ordered" in data.settled

    def save(ordered: bool) -> None:
        batch = NONE if was_found else study.reading.batch
        study.update(reading=replace(study.reading, ordered=ordered, batch=batch))

    st.checkbox(
        "The rows are a time series: validate on whole stretches, so that neighbouring moments cannot leak",
        **widgets.bound("reading-ordered", study.reading.ordered or was_found, save),
    )
