"""Step 1: drop a file, and confirm how it was understood."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.findings import Finding, OpenQuestions
from fslib.reading.assemble import open_questions
from fslib.reading.read import Table
from fslib.report.figures import samples
from fslib.report.figures.totals import totals_figures
from fslib.report.overview import summary
from fslib.report.tables import corner
from fslib.study.cohorts import OneCohort
from fslib.study.guide import Guide
from fslib.study.study import Study
from pages.common import cached, findings, opening, session
from pages.common.data_page import cohorts, files
from pages.common.data_page.design import design
from pages.common.data_page.gene_names import gene_names
from pages.common.data_page.how_to_open import ask, opening_controls
from pages.common.data_page.leave_out import leave_out
from pages.common.data_page.marking import marking
from pages.common.data_page.outcome import assign_classes, outcome_controls
from pages.common.data_page.preparation import preparation
from pages.common.data_page.source import apply_answer
from pages.common.widgets import charts, heading, literal, next_step


@dataclass(frozen=True)
class Checked:
    data: Dataset | None  # None if the choices cannot be applied
    findings: Sequence[Finding] = ()
    problem: str = ""  # why it cannot be analysed yet
    questions: Sequence[Finding] = ()

    @property
    def is_ready(self) -> bool:
        return not (self.problem or self.questions)


def show(study: Study) -> None:
    try:
        table = cached.table(study, study.record.source)
    except InputError as error:
        st.error(literal(error))
        marking(study)
        files.more_files(study, needed=True)
        return
    if questions := open_questions(table, study.reading):
        ask(study, table, questions)
        marking(study)
        files.more_files(study, needed=False)
        return
    show_table(study, table, checked(study))


def checked(study: Study) -> Checked:
    state = Checked(None)
    try:
        data = cached.assembled(study, study.record.source, study.reading)
        guide = Guide(data, session.preparation_of(study, data))
        state = Checked(data, guide.findings)
        cached.kept(guide.check, "ready", data.digest, guide.preparation)
    except OpenQuestions as error:
        return replace(state, questions=error.questions)
    except InputError as error:
        return replace(state, problem=str(error))
    return state


def show_table(study: Study, table: Table, state: Checked) -> None:
    """Each part that may come and go has a container of its own, so that those below it keep their state."""
    data = state.data
    files.more_files(study, needed=not table.outcome_candidates and not (data and data.outcome is not None))
    with st.container():
        if data:
            st.subheader(literal(summary(data)), anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome_controls(study, table, data)
        opening_controls(study, table)
    with st.container():
        assign_classes(study, table, data)
    with st.container():
        show_findings(study, state)
    design(study, table, data)
    leave_out(study, table, data)
    with st.container():
        gene_names(study, data)
    with st.container():
        if data:
            preparation(study, data)
    raw = st.expander("Mark the table on the sheet yourself", key=f"raw-{study.id}", on_change="rerun")
    if raw.open:
        with raw:
            marking(study)
    if data:
        st.dataframe(corner(data), placeholder="")
        with suppress(InputError):  # a preparation that these data cannot take is reported above
            pictures(study, data)
    next_step("rank", session.worded("Next: rank the genes"), primary=False, disabled=not state.is_ready)


def show_findings(study: Study, state: Checked) -> None:
    """Notes need no action, so they come after the button and cannot push it out of sight."""
    apply = partial(apply_answer, study)
    findings.ask(state.questions, apply, "data")
    said = {"outcome", "positive"}  # by the controls
    if state.problem:
        said |= {"no_outcome", "tiny_class", "one_class"}
        has_no_outcome = state.data is not None and state.data.outcome is None
        (st.info if has_no_outcome else st.error)(literal(state.problem))
        for finding in state.findings:
            if finding.kind == "tiny_class":
                findings.buttons(finding, apply, "problem")
    found = [finding for finding in state.findings if finding.kind not in said]
    warnings = [finding for finding in found if finding.warning]
    findings.warn(warnings, apply, "data")
    if state.is_ready and not isinstance(study, OneCohort):
        opening.find_a_panel(study)
    findings.tell([finding for finding in found if not finding.warning and finding.answers], apply, "data")
    notes = [finding.message for finding in found if not finding.warning and not finding.answers]
    if state.is_ready and not warnings:
        notes.insert(0, "The checks found nothing to worry about.")
    if study.record.credit:
        notes.append(f"Data: {study.record.credit}")
    st.write("\n".join(f"- {literal(note)}" for note in notes))


def pictures(study: Study, data: Dataset) -> None:
    steps = session.preparation_of(study, data)
    by_batch = bool(data.batches) and st.toggle("Colour the PCA by batch")
    figures = (
        [] if data.outcome is None else [cached.kept(lambda: samples.balance(data), "balance", data.digest)]
    )
    pca = cached.kept(
        lambda: samples.principal_components(data, steps, by_batch),
        "pca",
        data.digest,
        steps,
        by_batch,
    )
    charts([*figures, pca], "data")
    charts(cached.kept(lambda: totals_figures(data, steps), "totals", data.digest, steps), "totals")


privacy = "Your data stays on this server." if session.shared() else "Your data stays on this computer."
if study := session.current():
    heading("Data", f"Check that your table was understood. {privacy}")
    if not study.record.other_cohorts:
        show(study)
    elif cohort := cohorts.pick_cohort(study):
        show(cohort)
    else:
        cohorts.together(study)
else:
    heading("Data", f"{opening.PURPOSE} {privacy}")
    opening.what_you_get()
    files.first_files()
