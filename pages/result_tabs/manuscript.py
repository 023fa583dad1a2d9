"""The Manuscript and files tab: the Word file, the methods, the model, and what can be downloaded."""

import streamlit as st

from fslib.report.methods import titled_methods
from fslib.report.methods.material import Material
from fslib.report.model import PATIENT_DATA, describe, holds_patient_data
from pages.common.widgets import download, literal
from pages.result_tabs.view import View

LARGEST_DESCRIBED = 200


def show(view: View) -> None:
    offer_manuscript(view)
    show_methods(view)
    show_model(view)


def offer_manuscript(view: View) -> None:
    def make() -> bytes:
        from fslib.report.manuscript import manuscript_zip  # Late, since matplotlib is slow to import.

        return manuscript_zip(Material(view.result))

    st.subheader("Manuscript", anchor=False)
    st.write(
        "A Word file with this run's methods, results, tables and references, and its figures for print. "
        "What only you know is highlighted for you to fill in. It takes a few seconds to write."
    )
    download("Download the manuscript (zip)", "manuscript.zip", make)


def show_methods(view: View) -> None:
    sections, references = titled_methods(view.result)
    st.subheader("Methods", anchor=False)
    for section in sections:
        st.write(f"**{section.title}.** {literal(section.text)}")
    st.write("\n".join(f"{number}. {literal(reference)}." for number, reference in enumerate(references, 1)))


def show_model(view: View) -> None:
    panel = view.result.analysis.selection.panel
    st.subheader("The model", anchor=False)
    if len(panel.features) <= LARGEST_DESCRIBED:
        description = view.kept("model", lambda: describe(panel, undetected=bool(view.result.data.limits)))
        if description:
            st.code(description, language=None, wrap_lines=True)
    if holds_patient_data(panel):
        st.warning(literal(PATIENT_DATA))
    view.download("Download the model (JSON)", "model.json")
