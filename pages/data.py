"""Step 1: drop a file, and confirm how it was understood."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from fslib.checks.answered import with_findings_under
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import check_preparation
from fslib.errors import InputError
from fslib.findings import Finding
from fslib.models.splitter import require_outcome
from fslib.reading.assemble import open_questions
from fslib.reading.read import Table
from fslib.report.figures import samples
from fslib.report.figures.totals import totals_figures
from fslib.report.findings import answer_label
from fslib.report.tables import corner
from fslib.report.verdict import summary
from fslib.study.choices import mended
from fslib.study.cohorts import OneCohort
from fslib.study.study import Study
from pages.common import cached, opening, session
from pages.common.data_page import cohorts, files
from pages.common.data_page.design import design
from pages.common.data_page.gene_names import gene_names
from pages.common.data_page.how_to_open import ask, opening_controls
from pages.common.data_page.leave_out import leave_out
from pages.common.data_page.marking import marking
from pages.common.data_page.outcome import assign_classes, outcome_controls
from pages.common.data_page.preparation import preparation
from pages.common.widgets import charts, guarded, heading, literal, next_step


@dataclass(frozen=True)
class Checked:
    data: Dataset | None  # None if the choices cannot be applied
    problem: str = ""  # why it cannot be analysed yet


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
    data = None
    try:
        data = cached.assembled(study, study.record.source, study.reading)
        steps = session.preparation_of(study, data)
        cached.kept(partial(check_preparation, data, steps), "preparation fits", data.digest, steps)
        require_outcome(data, 3, "validation")
    except InputError as error:
        return Checked(data, str(error))
    return Checked(data)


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
        found = with_findings_under(data, session.preparation_of(study, data)).findings if data else ()
        show_problem(study, data, found, state.problem)
        unsaid = not_said_elsewhere(found, state.problem)
        show_warnings(study, unsaid)
        if not state.problem and not isinstance(study, OneCohort):
            opening.find_a_panel(study)
        show_notes(study, unsaid, state.problem)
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
    next_step("rank", session.worded("Next: rank the genes"), primary=False, disabled=bool(state.problem))


def show_problem(study: Study, data: Dataset | None, found: Sequence[Finding], problem: str) -> None:
    if not problem:
        return
    if data is not None and data.outcome is None:
        st.info(literal(problem))
    else:
        st.error(literal(problem))
    for finding in found:
        if finding.kind == "tiny_class":
            remedy(study, finding)


def not_said_elsewhere(found: Sequence[Finding], problem: str) -> list[Finding]:
    """Without what the controls or the problem's own message already show."""
    said = {"outcome", "positive"}
    if problem:
        said |= {"no_outcome", "tiny_class", "one_class"}
    return [finding for finding in found if finding.kind not in said]


def show_warnings(study: Study, found: Sequence[Finding]) -> None:
    for finding in found:
        if finding.warning:
            st.warning(literal(finding.message))
            remedy(study, finding)


def show_notes(study: Study, found: Sequence[Finding], problem: str) -> None:
    """They need no action, so they come after the button and cannot push it out of sight."""
    notes = [finding.message for finding in found if not finding.warning]
    if not problem and not any(finding.warning for finding in found):
        notes.insert(0, "The checks found nothing to worry about.")
    if study.record.credit:
        notes.append(f"Data: {study.record.credit}")
    st.write("\n".join(f"- {literal(note)}" for note in notes))


def remedy(study: Study, finding: Finding) -> None:
    if finding.answers and "normalise" in finding.answers[0]:
        mended_steps = replace(session.preparation_of(study, session.data_of(study)), **finding.answers[0])
        st.button(
            answer_label(finding.answers[0]), on_click=guarded(lambda: study.update(preparation=mended_steps))
        )
    elif finding.answers:
        st.button(
            answer_label(finding.answers[0]),
            on_click=guarded(lambda: study.update(reading=mended(study.reading, finding))),
        )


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
