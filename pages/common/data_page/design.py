"""The Data page's patients, batches, covariates and order in time."""

from typing import Any

import pandas as pd
import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.errors import counted
from fslib.reading.read import PATIENT_RULES, Table
from fslib.study.study import Study
from pages.common import widgets
from pages.common.data_page.controls import choice, including, section
from pages.common.data_page.outcome import asks_for_time, target_of, time_control
from pages.common.glossary import GLOSSARY

_OPTIONAL: dict[str, Any] = {"index": None, "placeholder": "None"}


def design(study: Study, table: Table, data: Dataset | None) -> None:
    reading = study.reading
    kinds = {finding.kind for finding in data.findings} if data else set()
    columns = [name for name in table.columns if not data or name != data.target]
    columns = including(columns, reading.group, reading.batch, *reading.covariates)
    in_use = any([reading.group, reading.patient_rule, reading.batch, reading.covariates])
    timed = "time_column" in kinds or reading.ordered
    with section(study, "Patients, batches and covariates", in_use or "repeated_patients" in kinds):
        left, right = st.columns(2)
        left.selectbox(
            "Patient or group column", columns, help=GLOSSARY["Group"], **_OPTIONAL, **choice(study, "group")
        )
        right.selectbox(
            "Take the patient from part of that column, or of the sample's name",
            including(list(PATIENT_RULES), reading.patient_rule),
            format_func=lambda rule: PATIENT_RULES.get(rule, rule),
            **_OPTIONAL,
            **choice(study, "patient_rule"),
        )
        left.selectbox(
            "Batch or site column", columns, help=GLOSSARY["Batch"], **_OPTIONAL, **choice(study, "batch")
        )
        right.multiselect(
            "Covariates",
            columns,
            placeholder="None",
            help=GLOSSARY["Covariate"],
            **choice(study, "covariates"),
        )
        target = target_of(study, data)
        if target and data and data.positive and not asks_for_time(study, table, target):
            with left:
                time_control(study, table, target, None)
        if reading.patient_rule and data:
            _patients(data)
        if not timed:
            _ordered(study)
    with st.container():
        if timed:
            _ordered(study)


def _patients(data: Dataset) -> None:
    if data.groups:
        st.write(f"{counted(len(data.samples), 'sample')} from {counted(len(set(data.groups)), 'patient')}:")
        patients = pd.DataFrame({"sample": data.samples, "patient": data.groups})
        widgets.table(patients.sort_values("patient").head(200), height=180)


def _ordered(study: Study) -> None:
    st.checkbox(
        "The rows are a time series: validate on whole stretches, so that neighbouring moments cannot leak",
        **choice(study, "ordered"),
    )
