"""The user's own lists of genes."""

import streamlit as st

from fslib.genes.sets import SET_PREFIX, find_own_set, shipped_sets
from fslib.reading.gene_lists import features_in_set
from fslib.study.gene_sets import features_in_upload
from pages.common import session
from pages.common.widgets import bound, guarded
from pages.search_form.form import Form

LABELS = {
    "force": "Always include these",
    "never": "Never include these",
    "only": "Search only among these",
    "panel": "Or evaluate exactly this panel",
}


def show(form: Form) -> None:
    box = st.expander(session.worded("Your own genes"), key=form.key("lists"), on_change="rerun")
    with box:
        for column, (name, label) in zip(st.columns(len(LABELS)), LABELS.items(), strict=True):
            column.text_area(label, placeholder="One name a line", **form.lines_field(name))
        if form.guide.data.genes.species:
            st.caption("Any name of a gene will do: its symbol, an alias, or an identifier.")
        # The menu of sets is long, so it is sent only when it can be seen.
        if box.open:
            left, right = st.columns(2)
            with left:
                only_from_file(form)
            with right:
                only_from_set(form)


def only_from_file(form: Form) -> None:
    key = form.key("only-file")

    def fill() -> None:
        if file := st.session_state[key]:
            form.study.choose(only=features_in_upload(file.name, file.getvalue(), form.guide.data))

    label = session.worded("Search only among the genes of a file: a list, or the next platform's table")
    st.file_uploader(label, key=key, on_change=guarded(fill))


def only_from_set(form: Form) -> None:
    data = form.guide.data
    own_sets = form.study.gene_sets()
    names = [gene_set.name for gene_set in own_sets]
    if data.genes.species:
        names += sorted(shipped_sets().names, key=lambda name: not name.startswith("HALLMARK"))
    if not names:
        return

    def fill(name: str | None) -> None:
        if own := find_own_set(name or "", own_sets):
            form.study.choose(only=features_in_set(own, data))
        elif name:
            form.study.choose(only=f"{SET_PREFIX}{name}")

    st.selectbox(
        "Search only among a gene set",
        names,
        index=None,
        format_func=lambda name: name.replace("_", " "),
        placeholder="Type part of its name",
        **bound(form.key("only-set"), None, fill),
    )
