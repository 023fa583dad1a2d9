"""The Data page's choice of the outcome."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.reading.choices import NONE
from fslib.reading.grid.dates import DAY_FIRST, MONTH_FIRST
from fslib.reading.outcomes.follow_up import follow_up_pairs, statuses_of
from fslib.reading.outcomes.outcome import survival_pair
from fslib.reading.outcomes.statuses import named_among
from fslib.reading.read import Table
from fslib.study.choices import with_outcome
from fslib.study.cohorts import OneCohort, all_alike
from fslib.study.study import Study
from pages.common import cached
from pages.common.glossary import GLOSSARY
from pages.common.widgets import bound, titled
from pages.data_page.classes import assign_classes, regroup_classes
from pages.data_page.controls import choice, including

_PREFILTERED = {"yes": "Yes, on these samples", "no": "No"}
_TASKS = {"classification": "classes", "regression": "a measurement"}


def show(study: Study, table: Table, data: Dataset | None) -> None:
    """Show the controls of the outcome. `data` is None while the choices cannot be applied."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _controls(study, table, data)
    with st.container():
        assign_classes(study, table, data)
        regroup_classes(study, table)
    label = "Were the features already picked by this outcome?"
    picked = titled(_PREFILTERED) | choice(study, "prefiltered")
    st.selectbox(label, index=None, placeholder="Not said", width=400, **picked)


def _controls(study: Study, table: Table, data: Dataset | None) -> None:
    target = target_of(study, data)
    time = data.time_column if data else study.reading.time
    # An obvious pair is shown even if it cannot be read yet, so that its event can be named.
    if not (data or target or time) and (pair := survival_pair(table, study.reading)):
        target, time = pair
    _target(study, table, target)
    _follow_up(study, table, target, time, data)
    if data and data.positive and not isinstance(study, OneCohort):
        positive = choice(study, "positive", data.positive)
        st.selectbox("Positive class", data.model_classes, help=GLOSSARY["Positive class"], **positive)
    if study.reading.task or (data and any(finding.kind == "numeric_outcome" for finding in data.findings)):
        task = _of_outcome(study, target, "task", study.reading.task or (data and data.task))
        st.selectbox("Its numbers are", **titled(_TASKS), **task)
    if table.document_columns:
        _documents(study, table, data)


def target_of(study: Study, data: Dataset | None) -> str | None:
    """The outcome's column, whether it was chosen or obvious."""
    reading = study.reading
    if reading.assigned:
        return None
    if reading.target is None and data and data.outcome is not None:
        return data.target
    return reading.target


def _target(study: Study, table: Table, target: str | None) -> None:
    def choose(typed: str | None) -> None:
        """A survival status brings its follow-up time with it."""
        name = _completed(typed, table)
        if not name or name == target:
            return
        for cohort in all_alike(study):
            own = cached.table(cohort, cohort.record.source)
            if cohort == study or own.find(name):
                times = {pair.status: pair.time for pair in follow_up_pairs(own)}
                cohort.update(reading=with_outcome(cohort.reading, name, time=times.get(name)))

    statuses = [pair.status for pair in follow_up_pairs(table)]
    placeholder = "Choose a column, or type its name"
    if study.reading.assigned:
        placeholder = "The classes that you assigned"
    st.selectbox(
        "Outcome",
        including([*statuses, *table.outcome_candidates, *table.columns], target),
        None,
        placeholder=placeholder,
        accept_new_options=True,
        help=GLOSSARY["Outcome"],
        **bound("reading-target", target, choose),
    )


def _of_outcome(study: Study, target: str | None, option: str, shown: Any) -> dict[str, Any]:
    """Arguments for a control that makes it another kind of outcome, and so clears the choices about it."""

    def save(new: Any) -> None:
        study.update(reading=with_outcome(study.reading, target, **{option: new}))

    return bound(f"reading-{option}", shown, save)


def _time_control(study: Study, table: Table, target: str, time: str | None) -> None:
    paired = [pair.time for pair in follow_up_pairs(table)]
    st.selectbox(
        "Follow-up time",
        including([*paired, *(name for name in table.columns if name != target)], time),
        None,
        placeholder="None: not a survival outcome",
        help=GLOSSARY["Censoring"],
        **_of_outcome(study, target, "time", time),
    )


def _follow_up(
    study: Study, table: Table, target: str | None, time: str | None, data: Dataset | None
) -> None:
    could_be_status = time or (data and data.positive) or target in [p.status for p in follow_up_pairs(table)]
    if target is None or not table.find(target) or not could_be_status:
        return
    follow_up = data.follow_up if data else None
    _time_control(study, table, target, time)
    if time and table.find(time) in table.date_columns:
        _date_controls(study, table, time, follow_up.start if follow_up else None)
    if time and (statuses := statuses_of(table, target)):
        events = follow_up.events if follow_up else named_among(statuses, study.reading.positive or "")
        _event_control(study, statuses, list(events))
        others = [status for status in statuses if status not in events]
        if follow_up and (len(others) > 1 or follow_up.competing):
            _competing_control(study, others, list(follow_up.competing))


def _date_controls(study: Study, table: Table, time: str, start: str | None) -> None:
    st.selectbox(
        "Counted from",
        including([name for name in table.date_columns if name != time], study.reading.start),
        None,
        placeholder="Choose a date",
        **choice(study, "start", study.reading.start or start),
    )
    if study.reading.date_order:
        orders = [DAY_FIRST, MONTH_FIRST]
        st.selectbox("The dates are", orders, **choice(study, "date_order", study.reading.date_order))


def _event_control(study: Study, statuses: list[str], events: list[str]) -> None:
    def choose(chosen: list[str]) -> None:
        study.redesign(positive=",".join(chosen) or None, competing=None)

    st.multiselect("The event is", statuses, placeholder="Choose", **bound("reading-events", events, choose))


def _competing_control(study: Study, statuses: list[str], competing: list[str]) -> None:
    st.multiselect(
        "Competing events",
        statuses,
        placeholder="None",
        help="After one of these, such as death from another cause, the event can no longer happen.",
        **bound("reading-competing", competing, lambda new: study.redesign(competing=",".join(new) or NONE)),
    )


def _completed(typed: str | None, table: Table) -> str | None:
    """The one column that holds what was typed, if that is not a name already."""
    if not typed or table.find(typed):
        return typed
    fitting = [name for name in table.columns if typed.casefold() in name.casefold()]
    return fitting[0] if len(fitting) == 1 else typed


def _documents(study: Study, table: Table, data: Dataset | None) -> None:
    def choose(column: str | None) -> None:
        study.update(reading=replace(study.reading, text=column), preparation=None)

    st.selectbox(
        "Analyse the words of",
        including(table.document_columns, study.reading.text),
        None,
        placeholder="No column",
        **bound("reading-text", study.reading.text or (data and data.text), choose),
    )
