"""The user's own lists of genes."""

from itertools import chain
from typing import Any

import streamlit as st

from fslib.errors import listed
from fslib.genes.sets import SET_PREFIX, find_own_set, shipped_sets
from fslib.reading.features.gene_lists import features_in_file, features_in_set
from fslib.study.guide import LISTS
from fslib.study.study import Study
from fslib.study.typed_names import why_unknown
from pages.common import session
from pages.common.steps import Form
from pages.common.widgets import Dropped, bound, drop_box, literal


def show(form: Form) -> None:
    """Each list is checked as soon as it is typed."""
    guide = form.guide
    st.markdown(
        session.worded("**Your own genes**"), help="A symbol, an alias, an identifier or a description."
    )
    for (name, label), column in zip(LISTS.items(), [*st.columns(2), *st.columns(2)], strict=True):
        column.text_area(label, placeholder="One name a line", height=68, **lines_of(form, name))
    with st.container():
        for typed in guide.typed.values():
            for words, labels in typed.described.items():
                st.caption(literal(f"“{words}” is {listed(labels)}."))
        only = guide.typed["only"]
        if only.unknown and only.unknown != only.names:  # Any other list holds back the search.
            st.warning(literal(f"{why_unknown(only.unknown, guide.data.genes)} The search takes the rest."))
    box = st.expander("Search only among a file or a set", key=form.key("lists"), on_change="rerun")
    if box.open:  # The menu of sets is long, so it is sent only when it can be seen.
        with box:
            only_from_file(form)
            only_from_set(form)


def lines_of(form: Form, option: str) -> dict[str, Any]:
    """Arguments for a text area with a name on each line."""

    def save(text: str) -> None:
        form.study.choose(**{option: list(filter(None, map(str.strip, text.splitlines())))})

    return bound(form.key(option), "\n".join(getattr(form.spec, option)), save)


def only_from_file(form: Form) -> None:
    def fill(files: list[Dropped]) -> None:
        with Study.passing() as place:
            found = [features_in_file(place.path(place.upload(*file)), form.guide.data) for file in files]
        form.study.choose(only=list(dict.fromkeys(chain(*found))))

    drop_box(session.worded("The genes of a file: a list, or the next platform's table"), "only", fill)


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
        "Or a gene set",
        names,
        index=None,
        format_func=lambda name: name.replace("_", " "),
        placeholder="Type part of its name",
        **bound(form.key("only-set"), None, fill),
    )
