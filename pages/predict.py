"""A saved panel applied to a new cohort."""

from collections.abc import Collection
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

import fslib
from fslib.dataset.preparing.logarithms import UNITS
from fslib.errors import InputError, LackingFeatures, LackingLayers, listed
from fslib.findings import OpenQuestions
from fslib.options import names
from fslib.report.files.prediction import Prediction, prediction_report
from fslib.report.kinds.times import horizon_of
from fslib.report.model import read_panel
from fslib.report.result import Result
from fslib.report.sections.prediction import RESEARCH_ONLY, assessment_sections
from fslib.report.sentences.preparation import prediction_needs
from fslib.report.tables import to_csv
from fslib.selection.panels.panel import Panel
from fslib.study.files import source_of
from fslib.study.remedies import among_measured
from fslib.study.run import Run
from fslib.study.sorting import FileRole
from fslib.study.study import Study
from pages.common import cached, findings, runs, sections, session
from pages.common.widgets import (
    Dropped,
    download,
    go_to,
    heading,
    literal,
    next_step,
    said,
    table,
    titled,
    without_flags,
)

MOST_TYPED = 30


class Trained(NamedTuple):
    model: Panel | Result
    key: Any  # for the cache
    run: Run | None = None


def trained(study: Study | None) -> Trained | None:
    finished = study and any(run.done for run in study.runs())
    with st.expander("Use a saved model instead", not finished, key="other-model"):
        file = st.file_uploader("The model file, as the Results page saves it", key="model-file")
    if file:
        return Trained(read_panel(file.getvalue()), file.file_id)
    if study is None or not finished:
        st.info("There is no panel yet. Run a search first, or drop a saved model above.")
        next_step("search" if study else "data", "Go to Search" if study else "Go to Data")
        return None
    run = runs.pick_finished(study, "The panel of")
    result = cached.result(str(run.folder), study, run)
    return Trained(replace(result, origin=result.origin or study.origin), str(run.folder), run)


class NewPredictions(NamedTuple):
    found: Prediction
    name: str  # of the first table
    files: str  # what each file was taken for


def predict_files(model: Panel | Result, spec: fslib.Spec, files: Collection[Dropped]) -> NewPredictions:
    with Study.passing() as place:
        source = source_of(place, files)
        if not source.tables:
            raise InputError("A layout needs its table. Drop that too.")
        found = fslib.predict(model, place.spec_of(source, **spec.given))
    roles = {
        FileRole.TABLE: source.tables,
        FileRole.SHEET: source.sheets,
        FileRole.ANNOTATION: [source.annotation],
    }
    named = {role: [place.path(upload).name for upload in own if upload] for role, own in roles.items()}
    taken = [f"{role}: {listed(own)}." for role, own in named.items() if own]
    return NewPredictions(found, named[FileRole.TABLE][0], " ".join(taken) if len(files) > 1 else "")


def ask_prevalence(label: str, key: str, **settings: Any) -> dict[str, Any]:
    percent = st.number_input(f"{label} (%)", 0.0, 100.0, None, 1.0, key=f"share-{key}", **settings)
    return {"prevalence": None if percent is None else percent / 100}


def choose_adaptation(panel: Panel, key: str) -> dict[str, Any]:
    """What is known of who the new samples are."""
    known = {"nothing": "I do not know", "cohort": "A mix of patients like the study's"}
    if len(panel.classes) == 2:
        known["prevalence"] = f"I know about what share are {literal(panel.classes[1])}"
    known |= {
        "references": "Some are reference samples",
        "recalibrate": "Recalibrate on the outcomes in the file",
    }
    known["none"] = "Whoever they are, they were measured exactly as in the study"
    answer = st.radio("Who are these samples?", horizontal=True, key=f"who-{key}", **titled(known))
    if answer == "prevalence":
        return ask_prevalence(f"The share that are {literal(panel.classes[1])}", key, width=320)
    if answer == "references":
        label = literal(f"Reference samples, which must be like {panel.reference_class}")
        named = st.text_input(label, placeholder="Their names, with commas between", key=f"references-{key}")
        return {"reference_samples": names(named)}
    if answer == "recalibrate":
        return {"recalibrate": True}
    return {} if answer == "nothing" else {"align": answer}


def choose_units(panel: Panel, key: str) -> dict[str, Any]:
    """Ask for the units and the prevalence, for a panel of ratios."""
    left, right = st.columns(2)
    units = left.selectbox(
        "The values are", index=None, key=f"units-{key}", placeholder="Judge from them", **titled(UNITS)
    )
    if len(panel.classes) > 2:
        return {"values": units}
    label = f"The share of such patients who are {literal(panel.classes[1])}"
    with right:
        return {"values": units} | ask_prevalence(label, key, placeholder="As in the study")


def typed_patient(panel: Panel, key: Any) -> dict[str, Dropped]:
    """One patient's values as a file, once they have all been typed."""
    with (
        st.expander("Or type one patient's values", key="one-patient"),
        st.form(f"typed-{key}", border=False),
    ):
        inputs = [*panel.features, *panel.covariates]
        values: list[Any] = []
        # A new row of columns for each five, so that Tab goes through them as they are read.
        columns = (column for _ in range(0, len(inputs), 5) for column in st.columns(5))
        for j, (name, column) in enumerate(zip(inputs, columns, strict=False)):
            label, own_key = literal(name), f"typed-{key}-{j}"
            if levels := panel.encoder.categories.get(j):
                values.append(column.selectbox(label, levels, None, key=own_key))
            else:
                values.append(column.number_input(label, value=None, format="%g", step=1e-9, key=own_key))
        if st.form_submit_button("Predict", type="primary") and None in values:
            st.warning("Type every value.")
    if None in values:
        return {}
    content = pd.DataFrame([["patient", *values]], columns=["sample", *inputs]).to_csv(index=False).encode()
    return {f"typed-{values}": ("typed.csv", content)}


def offer_to_select_again(study: Study, run: Run, error: LackingFeatures) -> None:
    recipe = among_measured(study, run, error)
    label = recipe.only and f"Select again among the {len(recipe.only):,} that it has"
    if isinstance(error, LackingLayers):
        label = literal(f"Select again without {listed(error.layers)}")
    if label and st.button(label, type="primary"):
        runs.open_on(study, study.repeat(run, recipe))
        go_to("results")


def apply(study: Study | None, model: Panel | Result, key: Any, run: Run | None) -> None:
    panel = model if isinstance(model, Panel) else model.analysis.selection.panel
    needs = listed([*panel.features, *panel.covariates], 25)
    when = f" by {horizon_of(panel)}" if panel.prognosis else ""
    st.write(literal(f"It predicts {panel.target}{when} from {needs}."))
    if also_needed := prediction_needs(panel):
        st.info(literal(also_needed))
    label = "New samples, with any sample sheet, other layer or table of gene symbols"
    uploaded = st.file_uploader(label, accept_multiple_files=True)
    files = {file.file_id: (file.name, file.getvalue()) for file in uploaded}
    options: dict[str, Any] = {}
    if files and panel.species:
        label = "Of several probes for a gene, take the one with the highest mean"
        origin = model.origin if isinstance(model, Result) else None
        one_each = st.checkbox(label, origin is not None and origin.reading.collapse == "genes")
        options["collapse"] = "genes" if one_each else "none"
    if not (files or also_needed or panel.text) and len(panel.features) <= MOST_TYPED:
        files = typed_patient(panel, key)
    if not files:
        return
    uploads = list(files)
    if panel.ratios:
        options |= choose_units(panel, str(key))
    elif not panel.text:
        options |= choose_adaptation(panel, uploads[0])
    answers = st.session_state.setdefault(f"answers-{uploads}", [])
    spec = reduce(fslib.Spec.answered, answers, fslib.Spec(**options))
    try:
        found, name, taken_for = cached.kept(
            lambda: predict_files(model, spec, files.values()), "prediction", key, repr(spec), uploads
        )
    except OpenQuestions as error:
        findings.ask(error.questions, lambda answer, _: answers.append(answer), "predict")
        return
    except LackingFeatures as error:
        st.error(literal(said(error)))
        if study and run:
            offer_to_select_again(study, run, error)
        return
    for warning in found.warnings:
        st.warning(literal(without_flags(warning)))
    table(found.table.head(2000), height=min(320, 38 + 35 * len(found.table)))
    for note in filter(None, [taken_for, found.scale, *found.notes, RESEARCH_ONLY]):
        st.caption(literal(without_flags(note)))
    with st.container(horizontal=True):
        download("Download predictions (CSV)", "predictions.csv", lambda: to_csv(found.table), primary=True)
        download("Download the report", "report.html", lambda: prediction_report(panel, found).encode())
    if found.cohort is None:
        st.write(
            literal(f'To test it, give the outcomes of new patients in a column called "{panel.target}".')
        )
        return
    if run and (validation := found.validation(panel, name)):
        run.keep_validation(validation)
        st.info("This result is now kept with the search, and stands in its review and its manuscript.")
    sections.show(assessment_sections(found), "external")


heading("Predict", "Apply a finished panel to new samples, even to one.")
study = session.current()
if chosen := trained(study):
    apply(study, *chosen)
