"""The Manuscript and files tab: the Word file, the files with patients' rows, the methods and the model."""

import streamlit as st

from fslib.report.files.bundle import everything, to_zip
from fslib.report.methods import methods_sections, references_section
from fslib.report.methods.bibliography import Bibliography
from fslib.report.sections.model import model_section
from pages.common import sections
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result

    def manuscript() -> bytes:
        from fslib.report.files.manuscript import (
            manuscript_files,  # Late, since matplotlib is slow to import.
        )

        return to_zip(manuscript_files(result))

    st.write(
        "The manuscript is a Word file with this run's methods, results, tables and references, and its "
        "figures for print. What only you know is highlighted for you to fill in. It takes a few seconds "
        "to write."
    )
    with st.container(horizontal=True):
        view.download("Download the manuscript (zip)", "manuscript.zip", manuscript)
        view.download("Download the model (JSON)", "model.json")
        view.download(
            "Everything, with a row for each sample (zip)",
            "fslib-results-with-patient-data.zip",
            lambda: everything(result, with_samples=True),
        )
    st.caption("The last of these names your samples. The manuscript, the report and “Everything” name none.")
    bibliography = Bibliography()
    methods = methods_sections(result, bibliography)
    model = view.kept("model", lambda: model_section(result))
    sections.show([model, *methods, references_section(bibliography)], "methods")
