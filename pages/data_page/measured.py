"""The Data page's Measured line: what the features are, and how their values are prepared."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.normalisation import NORMALISATIONS, by_references, method_of, references_of
from fslib.dataset.preparing.preparation import ENCODINGS, IMPUTATIONS, SCALINGS, TRANSFORMS
from fslib.genes.identifiers import KINDS, STATED_KINDS
from fslib.reading.choices import NONE
from fslib.reading.read import Table
from fslib.report.sentences.prose import capitalised
from fslib.study.study import Study
from pages.common import cached, session
from pages.common.widgets import bound, guarded, literal, titled
from pages.data_page.controls import choice, reopen
from pages.data_page.files import encoding_control
from pages.data_page.how_to_open import opening_controls
from pages.data_page.marking import marking

NOT_GENES = ("metabolites", "microbes")
MOST_LISTED = 5000


def show(study: Study, table: Table, data: Dataset | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        opening_controls(study, table)
        encoding_control(study)
        _gene_names(study, data)
    with st.container():
        if data:
            _preparation(study, data)
    if st.toggle("Mark the table on the sheet yourself", key=f"raw-{study.id}"):
        marking(study)


def _preparation(study: Study, data: Dataset) -> None:
    whole = session.preparation_of(study, data)
    suggestion = cached.suggestion(data.digest, data)
    layer = st.radio("Layer", data.layer_names, format_func=literal, horizontal=True) if data.layers else ""
    steps = whole.of(layer)
    data = data.layer(layer) if layer else data

    def save(**changes: Any) -> None:
        study.update(preparation=whole.changed(layer, **changes))

    def step(name: str) -> dict[str, Any]:
        return bound(f"prepare-{name}", getattr(steps, name), lambda new: save(**{name: new}))

    def choose(label: str, name: str, titles: Mapping[str, str]) -> None:
        st.selectbox(label, **titled(titles), **step(name))

    st.caption("These steps were suggested from the data. What they learn, they learn again in each fold.")
    if not data.text or steps.normalise != "none":
        _normalisation(data, steps.normalise, lambda method: save(normalise=method))
    if not (data.platform or data.text or data.cohorts or layer):
        _cycles_control(study, data)
    left, right = st.columns(2)
    with left:
        choose("Values", "transform", _transforms_for(data, steps.transform))
        choose("Scale for the models", "scale", SCALINGS)
        label = "Keep features detected in at least this share of samples"
        st.slider(label, 0.0, 1.0, step=0.005, format="%.3f", **step("min_detected"))
    with right:
        choose("Fill missing values with", "impute", IMPUTATIONS)
        choose("Categories", "encode", ENCODINGS)
        label = "Keep features missing in at most this share of samples"
        st.slider(label, 0.0, 1.0, step=0.05, **step("max_missing"))
    if whole != suggestion:
        st.button("Back to the suggestion", on_click=guarded(lambda: study.update(preparation=None)))


def _normalisation(data: Dataset, normalise: str, save: Callable[[str], None]) -> None:
    """References are chosen by naming them, so the list of methods offers them only once that is done."""
    method, chosen = method_of(normalise), references_of(normalise)
    methods = [name for name in NORMALISATIONS if name != "reference" or name == method]
    left, right = st.columns(2)
    left.selectbox(
        "Normalise each sample by",
        help="Evens out depth, dilution or loading. A prediction then needs the sample's whole profile.",
        **titled(NORMALISATIONS | {"none": "nothing"}, methods),
        **bound("prepare-normalise", method, save),
    )
    offered = data.labels if len(data.features) <= MOST_LISTED else ()
    right.multiselect(
        "Or by reference features",
        list(dict.fromkeys([*chosen, *offered])),
        accept_new_options=not offered,
        placeholder="Such as GAPDH, or creatinine",
        help="Ct values become ΔCt. A reference never enters the panel, but is measured beside it.",
        **bound("prepare-references", chosen, lambda names: save(by_references(names) if names else "none")),
    )


def _cycles_control(study: Study, data: Dataset) -> None:
    def choose(are_cycles: bool) -> None:
        reopen(study, quantity="Ct" if are_cycles else NONE)

    if data.quantity is None or data.falls_with_abundance:
        st.checkbox(
            "The values are Ct or ΔCt, so lower means more",
            **bound("prepare-cycles", data.falls_with_abundance, choose),
        )


def _transforms_for(data: Dataset, chosen: str) -> dict[str, str]:
    """Documents have a transform of their own, and no other."""
    return {
        name: title
        for name, title in TRANSFORMS.items()
        if (name == "tf_idf") == bool(data.text) or name == chosen
    }


def _gene_names(study: Study, data: Dataset | None) -> None:
    """What the features' names are, and whether each gene keeps one feature."""
    reading = study.reading
    chosen = bool(reading.identifiers or reading.collapse)
    if data and not chosen and (data.text or data.ordered or data.feature_kind in NOT_GENES):
        return

    def collapse(ticked: bool) -> None:
        study.redesign(collapse="genes" if ticked else None)

    st.selectbox(
        "The features' names are",
        STATED_KINDS,
        index=None,
        format_func=lambda kind: capitalised(KINDS[kind].title) if kind in KINDS else "Not genes",
        placeholder="Work it out",
        help="Human and mouse genes are known. For probes, drop their platform's table of symbols above.",
        width=240,
        **choice(study, "identifiers"),
    )
    if reading.collapse or (data and data.genes.places):
        st.checkbox(
            "Keep one feature for each gene",
            help="Of a gene's probes, the one with the highest mean. The outcome plays no part.",
            **bound("reading-collapse", reading.collapse == "genes", collapse),
        )
