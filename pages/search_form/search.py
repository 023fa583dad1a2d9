"""Which search to run, what it starts from, and how large a panel it may give."""

from dataclasses import replace

import streamlit as st

from fslib.catalogue import SEARCHES
from fslib.catalogue.grid import MODES
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted
from fslib.evaluation.duration import analysis_seconds, in_words
from fslib.spec import NO_LIMIT, CurveOptions, RankingOptions, Spec
from pages.common import session
from pages.common.glossary import GLOSSARY
from pages.common.widgets import bound
from pages.search_form.form import Form

RARE = (*MODES, "lazy_greedy")
LARGEST_PANEL = 1000


def choose_search(form: Form) -> None:
    lists_rare = form.study.record.list_rare_searches
    offered = form.guide.searches
    if not lists_rare:
        offered = [name for name in offered if name not in RARE or name == form.guide.search]
    st.radio(
        "Search",
        offered,
        format_func=lambda name: SEARCHES[name].title,
        captions=[caption(form, name) for name in offered],
        help=GLOSSARY["Wrapper"],
        disabled=form.has_exact_panel,
        **form.field("search", form.guide.search),
    )
    rare = bound(form.key("rare"), lists_rare, lambda new: form.study.update(list_rare_searches=new))
    st.toggle("List the rarer searches too", **rare)


def caption(form: Form, search: str) -> str:
    """The time is for the search's usual settings."""
    said = form.spec.given_of(RankingOptions, CurveOptions)
    usual = Spec(**said, keep=form.spec.keep, search=search, max_features=form.spec.max_features)
    seconds = analysis_seconds(replace(form.guide, said=usual).recipe(), form.guide.data)
    return f"{session.worded(SEARCHES[search].description)} Takes {in_words(seconds)}."


def choose_start(form: Form) -> None:
    data = form.guide.data
    keep = form.spec.keep or f"{form.guide.default_count:,}"
    cut = "as suggested" if keep == "suggested" else f"at {keep}"
    labels = {
        "ranking": f"The ranking, cut {cut}",
        "all": f"All {counted(len(data.features), noun(data))}",
        "gpf": "Gradual permutation filtering (GPF)",
    }
    if form.spec.only:
        labels["ranking"] = "Your list, in the order of the ranking"
        labels["all"] = "Your list"
    st.radio(
        "Start from",
        form.guide.starts(),
        format_func=labels.__getitem__,
        disabled=form.has_exact_panel,
        **bound(form.key("start"), form.guide.start, lambda start: form.study.update(start=start)),
    )


def choose_size(form: Form) -> None:
    def save(most: int | None) -> None:
        form.study.choose(max_features=most or NO_LIMIT)

    searching = form.guide.search != "none"
    most = form.spec.max_features or SEARCHES[form.guide.search].max_features
    st.number_input(
        session.worded("At most this many genes"),
        min_value=1,
        max_value=LARGEST_PANEL,
        value=None,
        placeholder="Let the search decide" if searching else "All that are retained",
        disabled=form.has_exact_panel,
        **bound(form.key("max_features"), None if most == NO_LIMIT else most, save),
    )
