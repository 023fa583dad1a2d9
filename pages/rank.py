"""Step 2: score every gene."""

from dataclasses import replace
from functools import partial
from textwrap import shorten
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fslib.catalogue import DEFAULT_MEASURES, MEASURES
from fslib.dataset.feature_kinds import noun
from fslib.errors import InputError, listed
from fslib.report.figures import ranking as figures
from fslib.report.figures.samples import one_feature
from fslib.report.plots import Plot
from fslib.report.sections.features import volcano
from fslib.report.sentences.moves import moves, what_moved
from fslib.report.sentences.prose import capitalised
from fslib.report.tables import matching, named, to_csv
from pages.common import cached, session, steps
from pages.common.widgets import (
    bound,
    chart,
    charts,
    download,
    guarded,
    heading,
    literal,
    next_step,
    table,
    tabs,
    ticked_row,
)

MOST_ROWS = 500
HEIGHT = 380


def described(measure: str) -> str:
    return session.worded(MEASURES[measure].description)


def use(measures: tuple[str, ...] | None) -> None:
    st.session_state[before_key] = recipe.measures
    study.choose(measures=measures)


def tick(measure: str, ticked: bool) -> None:
    chosen = set(recipe.measures) - {measure}
    if ticked:
        chosen.add(measure)
    measures = tuple(name for name in scoring_measures if name in chosen)
    if not measures:
        raise InputError("Keep at least one filter ticked.")
    use(measures)


def checkbox(name: str, label: str, **settings: Any) -> None:
    control = bound(f"measure-{name}-{study.id}", name in recipe.measures, partial(tick, name))
    st.checkbox(label, wrap=True, **settings, **control)


def choose_filters() -> None:
    usual = list(dict.fromkeys([*DEFAULT_MEASURES[data.task], "f_statistic"]))
    if data.cohorts:
        usual.append("agreement")
    with st.container(horizontal=True, vertical_alignment="center"):
        for name in usual:
            checkbox(name, MEASURES[name].title, help=described(name))
        unusual = [MEASURES[name].title for name in recipe.measures if name not in usual]
        label = f"More: {listed(unusual, 3)}" if unusual else "More filters"
        more = st.popover(label, type="tertiary", key=f"more-measures-{study.id}")
    with more:
        for name in scoring_measures:
            if name not in usual:
                checkbox(name, f"**{MEASURES[name].title}.** {described(name)}")
        ordering_measures = [name for name in MEASURES.offered(data.task) if name not in scoring_measures]
        alone = next((name for name in recipe.measures if name in ordering_measures), None)
        st.selectbox(
            "Or one of these on its own, since it gives an order rather than scores",
            ordering_measures,
            index=None,
            format_func=lambda name: f"{MEASURES[name].title}. {described(name)}",
            **bound(f"measure-alone-{study.id}", alone, lambda name: use((name,) if name else None)),
        )
        st.button("Back to the default filters", on_click=guarded(use), args=(None,))


def with_moves(ranked: pd.DataFrame) -> pd.DataFrame:
    """Say what the last tick did, and give the table a column for it."""
    before = st.session_state.get(before_key, recipe.measures)
    if before == recipe.measures:
        return ranked
    _, earlier = cached.ranked(
        guide, replace(guide, said=replace(guide.said, measures=before)).curve_recipe()
    )
    st.write(literal(what_moved(data, earlier.index, ranked.index)))
    return ranked.assign(moved=moves(earlier["rank"], ranked["rank"]))


def show_values(position: int, place: DeltaGenerator, key: str) -> None:
    def draw() -> Plot:
        return replace(one_feature(data, position, recipe.preparation), height=HEIGHT + 40)

    with place:
        chart(cached.kept(draw, "strip", position, data.digest, recipe.preparation), key)


def show_ranking() -> None:
    """Beside it stand the values of the ticked row, or else of the first."""
    word = noun(data)
    left, right = st.columns([2, 1])
    query = left.text_input(
        f"Find a {word}",
        placeholder=f"Find a {word} by its name or description",
        label_visibility="collapsed",
        key=f"find-{study.id}",
    )
    found = matching(shown_ranking, query, data)
    if found.empty:
        left.write(f"No {word} matches.")
        return
    shown = found.filter(["rank", "moved", "layer", "feature", "symbol", "score", "description"]).head(
        MOST_ROWS
    )
    if "description" in shown:  # A grid would cut it off in the middle of a letter.
        shown["description"] = shown["description"].map(partial(shorten, width=38, placeholder=" …"))
    key = f"ranking-{study.id}-{data.digest}-{recipe.measures}-{query}"
    with left:
        row = ticked_row(shown, key, titles={"feature": capitalised(word)}, height=HEIGHT - 40)
    part = f" These are the first {len(shown)} of {len(found):,}." if len(found) > len(shown) else ""
    left.caption(f"Tick a row to see its values.{part}")
    show_values(int(shown.index[row or 0]), right, "strip")


def show_volcano() -> None:
    """Beside it stand the values of the point that was clicked, or else of the best-ranked."""
    preparation = recipe.preparation
    statistics = cached.kept(guide.statistics, "statistics", data.digest, preparation)
    figure = cached.kept(lambda: volcano(data, statistics), "volcano", data.digest, preparation)
    key = f"volcano-point-{study.id}-{data.digest}"
    left, right = st.columns([2, 1])
    with left:
        chart(
            figure, f"volcano-{study.id}", lambda point: st.session_state.update({key: point["customdata"]})
        )
    show_values(st.session_state.get(key, int(ranked.index[0])), right, "volcano-strip")
    st.caption(
        f"Each {noun(data)} is tested alone, by the {data.kind.feature_test}. Click one to see its values."
    )
    download("Download these statistics (CSV)", "all_features.csv", lambda: to_csv(named(data, statistics)))


def show_filters() -> None:
    if len(ranking.measures) > 1:
        shares = cached.kept(lambda: figures.shares(data, ranking), "shares", data.digest, recipe)
        agreement = cached.kept(lambda: figures.agreement(data, ranking), "agreement", data.digest, recipe)
        charts([shares, agreement], "rank")
    scores = ranked.drop(columns="description", errors="ignore").head(MOST_ROWS)
    table(scores, {"feature": capitalised(noun(data))}, height=HEIGHT, row_height=28)


heading("Rank", session.worded("Tick the filters. Their average score ranks the genes."))
study, data = session.ready()
guide = session.guide_of(study)
recipe = guide.curve_recipe()
scoring_measures = [name for name in MEASURES.offered(data.task) if MEASURES[name].in_ensemble]
before_key = f"measures-before-{study.id}-{data.digest}"
steps.say_if_passed_over(study, "ranking", guide.start in ("gpf", "paper"))
choose_filters()
ranking, ranked = cached.ranked(guide, recipe)
with st.container():
    shown_ranking = with_moves(ranked)
tabs("rank", {"Ranking": show_ranking, "Volcano plot": show_volcano, "Each filter": show_filters})
with st.container(horizontal=True):
    next_step("cutoff", "Next: set the cutoff")
    download("Download the ranking (CSV)", "ranking.csv", lambda: to_csv(ranked))
