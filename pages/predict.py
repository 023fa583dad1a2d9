"""A saved panel applied to a new cohort."""

from dataclasses import replace
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

import fslib
from fslib.dataset.scales import ALIGNMENTS
from fslib.errors import listed
from fslib.findings import OpenQuestions
from fslib.options import names
from fslib.report.model import read_panel
from fslib.report.prediction import prediction_report
from fslib.report.preparation import prediction_needs
from fslib.report.result import Result
from fslib.report.sections.prediction import RESEARCH_ONLY, assessment_sections
from fslib.report.tables import to_csv
from fslib.selection.panel import Panel
from fslib.study.study import Study
from pages.common import cached, findings, runs, sections, session
from pages.common.widgets import download, heading, literal, next_step, table


def trained(study: Study | None) -> tuple[Panel | Result, Any] | None:
    """What is to predict, and a key for the cache."""
    finished = study and any(run.done for run in study.runs())
    with st.expander("Use a model.json from elsewhere", not finished, key="other-model"):
        file = st.file_uploader("A model saved from the Results page or by fslib select", key="model-file")
    if file:
        return read_panel(file.getvalue()), file.file_id
    if study is None or not finished:
        st.info("There is no panel yet. Run a search first, or drop a saved model above.")
        next_step("search" if study else "data", "Go to Search" if study else "Go to Data")
        return None
    run = runs.pick_finished(study, "The panel of")
    result = cached.result(str(run.folder), study, run)
    return replace(result, origin=result.origin or study.origin), str(run.folder)


def predict_files(model: Panel | Result, spec: fslib.Spec, new: Any, sheets: list[Any], platform: Any) -> Any:
    """They belong to no study, so they are not kept."""
    with TemporaryDirectory() as folder:
        place = Study(Path(folder))

        def saved(file: Any) -> Path:
            return place.path(place.upload(file.name, file.getvalue()))

        files = {"labels": list(map(saved, sheets)), "annotation": platform and saved(platform)}
        return fslib.predict(model, fslib.Spec(saved(new), **spec.given | files))


def choose_adaptation() -> dict[str, Any]:
    with st.expander("If they are on another scale", key="other-scale"):
        st.write(
            "A cohort on another scale is aligned for you, which assumes a mix of patients like the study's. "
            "For cases only, or for one patient, name known controls that were measured with them."
        )
        left, right = st.columns(2)
        align = left.selectbox("Alignment", list(ALIGNMENTS), format_func=ALIGNMENTS.__getitem__)
        named = right.text_input("Reference samples", placeholder="Their names, with commas between")
        recalibrate = st.checkbox("Recalibrate on the samples whose outcome is known")
    return {"align": align, "reference_samples": names(named), "recalibrate": recalibrate}


def apply(model: Panel | Result, key: Any) -> None:
    panel = model if isinstance(model, Panel) else model.analysis.selection.panel
    needs = listed([*panel.features, *panel.covariates], 25)
    st.write(literal(f"It predicts {panel.target} from {needs}."))
    if also_needed := prediction_needs(panel):
        st.info(literal(also_needed))
    if panel.threshold is not None:
        st.write(
            literal(f"A sample is called {panel.classes[1]} from a probability of {panel.threshold:.3g} up.")
        )
    left, right = st.columns(2)
    new = left.file_uploader("New samples")
    sheets = right.file_uploader("Their sample sheet, if there is one", accept_multiple_files=True)
    platform = None
    options: dict[str, Any] = {}
    if panel.species:
        with st.expander("If they were measured on another platform", key="other-platform"):
            st.write("Genes are matched whatever they are called. Probes need a table of their symbols.")
            platform = st.file_uploader("The new platform's gene symbols")
            label = "Of several probes for a gene, take the one with the highest mean"
            origin = model.origin if isinstance(model, Result) else None
            one_each = st.checkbox(label, origin is not None and origin.reading.collapse == "genes")
            options["collapse"] = "genes" if one_each else "none"
    if not panel.text:
        options |= choose_adaptation()
    if new is None:
        return
    uploads = [file and file.file_id for file in (new, *sheets, platform)]
    answers = st.session_state.setdefault(f"answers-{uploads}", [])
    spec = reduce(fslib.Spec.answered, answers, fslib.Spec(**options))
    try:
        found = cached.kept(
            lambda: predict_files(model, spec, new, sheets, platform), "prediction", key, repr(spec), uploads
        )
    except OpenQuestions as error:
        findings.ask(error.questions, answers.append, "predict")
        return
    for warning in found.warnings:
        st.warning(literal(warning))
    table(found.table.head(2000), height=min(320, 38 + 35 * len(found.table)))
    for note in filter(None, [found.scale, *found.notes, RESEARCH_ONLY]):
        st.caption(literal(note))
    with st.container(horizontal=True):
        download("Download predictions (CSV)", "predictions.csv", lambda: to_csv(found.table), primary=True)
        download("Download the report", "report.html", lambda: prediction_report(panel, found).encode())
    if found.cohort is None:
        st.write(
            literal(f'To test it, give the outcomes of new patients in a column called "{panel.target}".')
        )
        return
    sections.show(assessment_sections(found), "external")


heading("Predict", "Apply a finished panel to new samples, even to one.")
if chosen := trained(session.current()):
    apply(*chosen)
next_step("studies", "Your studies", primary=False)
