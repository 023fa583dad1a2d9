"""The Data page's preparation of the values."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import ENCODINGS, IMPUTATIONS, SCALINGS, TRANSFORMS
from fslib.reading.choices import NONE
from fslib.study.study import Study
from pages.common import cached, session
from pages.common.widgets import bound, guarded, literal
from pages.data_page.normalisation import choose_method, choose_references
from pages.data_page.source import use_source


def preparation(study: Study, data: Dataset) -> None:
    whole = session.preparation_of(study, data)
    suggestion = cached.suggestion(data.digest, data)
    layer = st.radio("Layer", data.layer_names, format_func=literal, horizontal=True) if data.layers else ""
    steps = whole.of(layer)
    data = data.layer(layer) if layer else data

    def save(**changes: Any) -> None:
        study.update(preparation=whole.changed(layer, **changes))

    def step(name: str) -> dict[str, Any]:
        return bound(f"prepare-{name}", getattr(steps, name), lambda new: save(**{name: new}))

    def choose(label: str, name: str, options: Mapping[str, str]) -> None:
        st.selectbox(label, list(options), format_func=options.__getitem__, **step(name))

    def normalise_by(choice: str) -> None:
        save(normalise=choice)

    st.caption("These steps were suggested from the data. What they learn, they learn again in each fold.")
    if not data.text or steps.normalise != "none":
        method, references = st.columns(2)
        with method:
            choose_method(steps.normalise, normalise_by)
        with references:
            choose_references(data, steps.normalise, normalise_by)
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


def _cycles_control(study: Study, data: Dataset) -> None:
    def choose(are_cycles: bool) -> None:
        use_source(study, replace(study.record.source, quantity="Ct" if are_cycles else NONE))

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
