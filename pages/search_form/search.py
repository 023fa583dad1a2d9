"""Which search to run, what it starts from, and how large a panel it may give."""

from dataclasses import replace

import streamlit as st

from fslib.catalogue import SEARCHES
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted, listed
from fslib.evaluation.duration import analysis_seconds, in_words
from fslib.selection.cutoffs import most_searched
from fslib.spec import NO_LIMIT, CurveOptions, RankingOptions, Spec, ValidationOptions
from pages.common import session
from pages.common.glossary import GLOSSARY
from pages.common.steps import Form
from pages.common.widgets import bound, titled

PURPOSES = {
    "stable": "A short panel that holds up in new patients",
    "ratios": "A test for one patient at a time, or for another platform",
    "greedy": "The best panel for its price or its storage",
    "none": "The retained genes, as they are",
}
LARGEST_PANEL = 1000


def choose_search(form: Form) -> None:
    guide = form.guide
    timed = {name: f"{SEARCHES[name].title}: {wait(form, name)}" for name in guide.searches}
    by_purpose = {name: session.worded(text) for name, text in PURPOSES.items() if name in timed}
    by_name = [name for name in timed if name not in by_purpose]
    st.radio(
        "What do you need?",
        index=None,
        captions=[timed[name] for name in by_purpose],
        disabled=bool(form.spec.panel),
        **titled(by_purpose),
        **form.control("search", guide.search if guide.search in by_purpose else None),
    )
    st.selectbox(
        "Or a search from the papers",
        index=None,
        placeholder=listed((SEARCHES[name].title for name in by_name), 3),
        help=GLOSSARY["Wrapper"],
        disabled=bool(form.spec.panel),
        **titled(timed, by_name),
        **form.control("search", guide.search if guide.search in by_name else None, "named-search"),
    )


def wait(form: Form, search: str) -> str:
    """The expected wait for the search's usual settings."""
    said = form.spec.given_of(RankingOptions, CurveOptions, ValidationOptions)
    usual = Spec(**said, keep=form.spec.keep, search=search, max_features=form.spec.max_features)
    return in_words(analysis_seconds(replace(form.guide, said=usual).recipe(), form.guide.data))


def choose_start(form: Form) -> None:
    guide = form.guide
    word, total = noun(guide.data), len(guide.data.features)
    labels = {
        "ranking": f"The {word}s retained by the curve",
        "all": f"All {counted(total, word)}",
        "gpf": "Gradual permutation filtering (GPF)",
    }
    if count := guide.retained_count:
        labels["ranking"] = f"The {counted(count, word)} retained"
    if guide.search == "stable" and (most := most_searched(len(guide.data.samples))) < total:
        labels["all"] = f"As many as this search can take ({most:,})"
    if guide.paper:
        labels["paper"] = f"{guide.paper.title}'s own cutoff"
    if form.spec.only:
        labels["all"] = "Your list"
    st.selectbox(
        "Start from",
        disabled=bool(form.spec.panel),
        **titled(labels, [start for start in guide.starts() if start != "ranking" or not form.spec.only]),
        **bound(form.key("start"), guide.start, lambda start: form.study.update(start=start)),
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
        disabled=bool(form.spec.panel),
        **bound(form.key("max_features"), None if most == NO_LIMIT else most, save),
    )
