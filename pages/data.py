"""Step 1: drop the files, and confirm how they were understood."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.findings import Finding
from fslib.report.figures import samples
from fslib.report.plots import Plot
from fslib.report.sections.cohorts import mix_table
from fslib.report.tables import corner
from fslib.study.cohorts import each_cohort
from fslib.study.study import Study
from pages.common import cached, findings, opening, session
from pages.common.widgets import charts, heading, literal, next_step, table
from pages.data_page import files, lines
from pages.data_page.controls import apply_answer
from pages.data_page.how_to_open import ask
from pages.data_page.marking import marking
from pages.data_page.state import State, state_of

IN_THE_LINES = {"outcome", "positive"}
IN_A_PROBLEM = {"no_outcome", "tiny_class", "one_class"}


def show(study: Study) -> None:
    """Each part that may come and go has a container of its own, so that those below it keep their state."""
    files.show(study)
    if not study.record.source.tables:
        st.info("There is no table of measurements now. Drop one above.")
        return
    if study.record.other_cohorts:
        parts = [state_of(cohort) for cohort in each_cohort(study)]
        names = study.cohort_names
    else:
        parts, names = [state_of(study)], [""]
    for part, name in zip(parts, names, strict=True):
        if part.table is None or part.is_in_doubt:
            settle_table(part, name)
            return
    with st.container():
        for part, name in zip(parts, names, strict=True):
            show_obstacles(part, name)
        whole = parts[0] if len(parts) == 1 else state_of(study)
        if len(parts) > 1 and all(part.is_ready for part in parts):
            show_obstacles(whole, "")
    said = IN_THE_LINES | (set() if whole.is_ready else IN_A_PROBLEM)
    found = [finding for finding in whole.findings if finding.kind not in said]
    with st.container():
        findings.warn([finding for finding in found if finding.warning], partial(apply_answer, study), "data")
    lines.show(whole, parts)
    with st.container(horizontal=True, vertical_alignment="center"):
        if whole.is_ready:
            opening.find_a_panel(study)
        next_step("rank", session.worded("Next: rank the genes"), primary=False, disabled=not whole.is_ready)
    if whole.data:
        show_details(study, whole.data, [finding for finding in found if not finding.warning])


def settle_table(part: State, cohort: str) -> None:
    """Nothing else is offered until the table can be read, and the user has confirmed it or marked it."""
    st.subheader(literal(f"Is this the right table{cohort and ' in '}{cohort}?"), anchor=False)
    if part.table is None:
        st.error(literal(part.problem))
        files.encoding_control(part.study)
    else:
        ask(part.study, part.table, part.questions)
    marking(part.study)


def show_obstacles(part: State, cohort: str) -> None:
    apply = partial(apply_answer, part.study)
    findings.ask(part.questions, apply, f"data-{cohort}", cohort)
    if part.problem:
        st.error(literal(f'In "{cohort}": {part.problem}' if cohort else part.problem))
        with st.container(horizontal=True):
            for finding in part.findings:
                if finding.kind == "tiny_class":
                    findings.buttons(finding, apply, f"problem-{cohort}")


def show_details(study: Study, data: Dataset, notes: Sequence[Finding]) -> None:
    """What was done unasked stays in sight, with the way to undo it. Other notes are folded away."""
    with st.container():
        findings.tell([note for note in notes if note.answers], partial(apply_answer, study), "data")
    box = st.expander("How the files were read, and the samples in pictures", key="read", on_change="rerun")
    with box:
        sentences = [note.message for note in notes if not note.answers]
        if study.record.credit:
            sentences.append(f"Data: {study.record.credit}")
        st.write("\n".join(f"- {literal(sentence)}" for sentence in sentences))
        if data.cohorts:
            table(mix_table(data), height="content")
        st.dataframe(corner(data, columns=7), placeholder="")
        if box.open:
            with suppress(InputError):  # a preparation that these data cannot take is reported above
                pictures(study, data)


def pictures(study: Study, data: Dataset) -> None:
    steps = session.preparation_of(study, data)
    by_batch = bool(data.batches) and not data.cohorts and st.toggle("Colour the samples by batch")

    def draw() -> list[Plot]:
        if data.cohorts:
            return samples.before_and_after(data, steps)
        balance = [] if data.outcome is None else [samples.balance(data)]
        components = samples.principal_components(data, steps, by_batch)
        return [*balance, components, *samples.totals_figures(data, steps)]

    charts(cached.kept(draw, "pictures", data.digest, steps, by_batch), "data")


privacy = "Your data stays on this server." if session.shared() else "Your data stays on this computer."
if study := session.current():
    heading("Data", f"Check that your files were understood. {privacy}")
    show(study)
    st.button("Start a new study", type="tertiary", on_click=session.close_study)
else:
    heading("Data", f"{opening.PURPOSE} {privacy}")
    opening.what_you_get()
    files.first_files()
