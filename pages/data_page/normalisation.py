"""The Data page's choice of how to even out the samples."""

from collections.abc import Callable

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.normalisation import NORMALISATIONS, by_references, method_of, references_of
from pages.common.widgets import bound

_MOST_LISTED = 5000


def choose_method(normalise: str, save: Callable[[str], None]) -> None:
    """References are chosen by naming them, so the list offers them only once that is done."""
    method = method_of(normalise)
    methods = [name for name in NORMALISATIONS if name != "reference" or name == method]
    st.selectbox(
        "Normalise each sample by",
        methods,
        format_func=lambda name: "nothing" if name == "none" else NORMALISATIONS[name],
        help="Evens out depth, dilution or loading. A prediction then needs the sample's whole profile.",
        **bound("prepare-normalise", method, save),
    )


def choose_references(data: Dataset, normalise: str, save: Callable[[str], None]) -> None:
    chosen = references_of(normalise)
    listed = len(data.features) <= _MOST_LISTED
    offered = data.labels if listed else ()
    st.multiselect(
        "Or by reference features",
        list(dict.fromkeys([*chosen, *offered])),
        accept_new_options=not listed,
        placeholder="Such as GAPDH, or creatinine",
        help="Ct values become ΔCt. A reference never enters the panel, but is measured beside it.",
        **bound("prepare-references", chosen, lambda names: save(by_references(names) if names else "none")),
    )
