"""What the features' names are, and whether each gene keeps one feature."""

from dataclasses import replace

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.genes.identifiers import KINDS, STATED_KINDS
from fslib.report.sentences.names import capitalised
from fslib.study.study import Study
from pages.common.widgets import bound
from pages.data_page.controls import choice

NOT_GENES = ("metabolites", "microbes")


def gene_names(study: Study, data: Dataset | None) -> None:
    reading = study.reading
    chosen = bool(reading.identifiers or reading.collapse)
    if data and not chosen and (data.text or data.ordered or data.feature_kind in NOT_GENES):
        return

    def collapse(ticked: bool) -> None:
        study.update(reading=replace(study.reading, collapse="genes" if ticked else None))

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
