"""The Biology tab: what the panel's genes are, and which gene sets follow the outcome."""

from functools import partial
from typing import Any

import streamlit as st

from fslib.reading.features.gene_lists import read_gene_sets
from fslib.report.sections.features import gene_sets_section
from fslib.report.sentences import biology
from fslib.report.sentences.prose import capitalised
from pages.common import sections, undo
from pages.common.widgets import Dropped, drop_box, literal, without_repeated_symbols
from pages.result_tabs.view import View

MOST_GENES = 200


def show(view: View) -> None:
    result = view.result
    if result.data.genes.species:
        show_genes(view)
    with st.spinner("Testing gene sets…"):
        found = result.enrichment
    if found is None:
        st.info(biology.why_untested(result.data, bool(result.gene_sets)))
    else:
        sections.show([gene_sets_section(result)], "biology")
        view.download("Download every set (CSV)", "enrichment.csv")
    show_own_sets(view, expanded=found is None)
    if credit := biology.credit(result.data):
        st.caption(literal(credit))


def show_genes(view: View) -> None:
    links = biology.gene_links(view.result.data, view.result.columns[:MOST_GENES])
    columns: dict[str, Any] = {
        "feature": capitalised(view.result.noun),
        "symbol": "Symbol",
        "description": "Full name",
        "NCBI Gene": st.column_config.LinkColumn(display_text="Open"),
        "UniProt": st.column_config.LinkColumn(display_text="Open"),
    }
    links = without_repeated_symbols(links)
    st.dataframe(links, column_config=columns, hide_index=True, placeholder="", row_height=28)
    st.caption("A link opens another site, and tells it only which gene you clicked.")


def show_own_sets(view: View, expanded: bool) -> None:
    study = view.study
    uploads = study.record.gene_sets

    def add(files: list[Dropped]) -> None:
        for file in files:
            upload = study.upload(*file)
            read_gene_sets([study.path(upload)])  # It refuses a file that cannot be read.
            study.update(gene_sets=tuple(dict.fromkeys([*study.record.gene_sets, upload])))

    def remove(upload: str) -> None:
        study.update(gene_sets=tuple(other for other in study.record.gene_sets if other != upload))

    with st.expander("Your own gene sets", expanded or bool(uploads), key=view.key("own-sets")):
        label = "A GMT file: each line has a set's name, a description and its members, parted by tabs"
        drop_box(label, "gene-sets", add)
        for upload in uploads:
            name = study.path(upload).name
            undo.removable(study, name, name, partial(remove, upload), view.key(upload))
        undo.offer(study)
