"""Which search to run, what it starts from, and how large a panel it may give."""

import streamlit as st

from fslib.catalogue import SEARCHES
from fslib.catalogue.grid import MODES
from fslib.errors import counted
from fslib.evaluation.duration import analysis_seconds, in_words
from fslib.report.verdict import noun
from fslib.study.forms import SearchForm
from pages.common import session
from pages.common.glossary import GLOSSARY
from pages.common.widgets import bound
from pages.search_form.form import Form

RARE = (*MODES, "lazy_greedy")
LARGEST_PANEL = 1000


def choose_search(form: Form) -> None:
    entries = form.entries
    offered = SEARCHES.offered(form.guide.data.task)
    if not entries.list_rare_searches:
        offered = [name for name in offered if name not in RARE or name == entries.search]
    st.radio(
        "Search",
        offered,
        format_func=lambda name: SEARCHES[name].title,
        captions=[caption(form, name) for name in offered],
        help=GLOSSARY["Wrapper"],
        disabled=form.has_exact_panel,
        **form.field("search"),
    )
    st.toggle("List the rarer searches too", **form.field("list_rare_searches"))


def caption(form: Form, search: str) -> str:
    """The time is for the search's usual settings."""
    usual = SearchForm(search=search, start=form.entries.start, most=form.entries.most)
    seconds = analysis_seconds(form.guide.recipe(usual), form.guide.data)
    return f"{session.worded(SEARCHES[search].description)} Takes {in_words(seconds)}."


def choose_start(form: Form) -> None:
    data = form.guide.data
    keep = form.guide.steps.keep or "suggested"
    cut = "as suggested" if keep == "suggested" else f"at {keep}"
    labels = {
        "ranking": f"The ranking, cut {cut}",
        "all": f"All {counted(len(data.features), noun(data))}",
        "gpf": "Gradual permutation filtering (GPF)",
    }
    if form.entries.only.strip():
        labels["ranking"] = "Your list, in the order of the ranking"
        labels["all"] = "Your list"
    st.radio(
        "Start from",
        form.guide.starts(),
        format_func=labels.__getitem__,
        disabled=form.has_exact_panel,
        **bound(form.key("start"), form.guide.start(form.entries), lambda start: form.save(start=start)),
    )


def choose_size(form: Form) -> None:
    searching = form.entries.search != "none"
    st.number_input(
        session.worded("At most this many genes"),
        min_value=1,
        max_value=LARGEST_PANEL,
        value=None,
        placeholder="Let the search decide" if searching else "All that are retained",
        disabled=form.has_exact_panel,
        **form.field("most" if searching else "most_without_search"),
    )
