"""Step 2: score every gene."""

from functools import partial

import pandas as pd
import streamlit as st

from fslib.catalogue import DEFAULT_MEASURES, MEASURES
from fslib.dataset.feature_kinds import noun
from fslib.errors import InputError, counted
from fslib.report.figures import ranking as figures
from fslib.report.figures.samples import one_feature
from fslib.report.names import capitalised
from fslib.report.render.screen import to_plotly
from fslib.report.sections.features import volcano
from fslib.report.tables import matching, named, ranking_table, to_csv
from pages.common import cached, session, steps
from pages.common.glossary import GLOSSARY
from pages.common.widgets import bound, chart, charts, download, heading, next_step, table

MOST_ROWS = 500
FIRST_COLUMNS = ("rank", "feature", "symbol", "score", "description")


def described(measure: str) -> str:
    return session.worded(MEASURES[measure].description)


def tick(measure: str, ticked: bool) -> None:
    chosen = set(recipe.measures) - {measure}
    if ticked:
        chosen.add(measure)
    measures = tuple(name for name in scoring_measures if name in chosen)
    if not measures:
        raise InputError("Keep at least one measure ticked.")
    study.choose(measures=measures)


def use_alone(measure: str | None) -> None:
    study.choose(measures=(measure,) if measure else None)


def checkboxes(measures: list[str]) -> None:
    for first in range(0, len(measures), 2):
        for column, name in zip(st.columns(2), measures[first : first + 2], strict=False):
            column.checkbox(
                f"**{MEASURES[name].title}.** {described(name)}",
                wrap=True,
                **bound(f"measure-{name}-{study.id}", name in recipe.measures, partial(tick, name)),
            )


def choose_measures() -> None:
    usual = list(dict.fromkeys([*DEFAULT_MEASURES[data.task], "f_statistic"]))
    if data.cohorts:
        usual.append("agreement")
    checkboxes(usual)
    ordering_measures = [name for name in MEASURES.offered(data.task) if name not in scoring_measures]
    alone = next((name for name in recipe.measures if name in ordering_measures), None)
    label = "More measures"
    if unusual := [MEASURES[name].title for name in recipe.measures if name not in usual]:
        label += f": {', '.join(unusual)}"
    with st.expander(label, key=f"more-measures-{study.id}"):
        checkboxes([name for name in scoring_measures if name not in usual])
        st.selectbox(
            "Or one of these on its own, since it gives an order rather than scores",
            ordering_measures,
            index=None,
            format_func=lambda name: f"{MEASURES[name].title}. {described(name)}",
            **bound(f"measure-alone-{study.id}", alone, use_alone),
        )


def show_ranking(ranked: pd.DataFrame) -> int | None:
    """Gives the position in the data of the ticked row, or else of the first."""
    word = noun(data)
    query = st.text_input(
        f"Find a {word}",
        placeholder="Part of a name or description",
        help=GLOSSARY["Feature"],
        key=f"find-{study.id}",
    )
    found = matching(ranked, query, data)
    if found.empty:
        st.write(f"No {word} matches.")
        return None
    first = [name for name in FIRST_COLUMNS if name in found]
    shown = found[[*first, *found.columns.drop(first)]].head(MOST_ROWS)
    event = table(
        shown,
        titles={"feature": capitalised(word)},
        height=350,
        key=f"ranking-{study.id}-{data.digest}-{recipe.measures}-{query}",
        on_select=lambda: st.session_state.pop(clicked_key, None),
        selection_mode="single-row",
    )
    note = "Tick a row to see its values."
    if len(found) > len(shown):
        note += (
            f" These are the first {len(shown)} of {counted(len(found), word)}. "
            "The box above finds any other, and the download has them all."
        )
    st.caption(note)
    row = event.selection.rows[0] if event.selection.rows else 0
    return int(shown.index[row])


def show_volcano() -> int | None:
    """Gives the position of the point that was clicked, unless a row has been ticked since."""
    preparation = recipe.preparation
    statistics = cached.kept(guide.statistics, "statistics", data.digest, preparation)
    figure = cached.kept(lambda: to_plotly(volcano(data, statistics)), "volcano", data.digest, preparation)
    chart(
        figure,
        f"volcano-{study.id}",
        lambda point: st.session_state.update({clicked_key: point["customdata"]}),
    )
    st.caption(
        f"Each {noun(data)} is tested without the others, by the {data.kind.feature_test}. Click one to see "
        "its values."
    )
    download("Download these statistics (CSV)", "all_features.csv", lambda: to_csv(named(data, statistics)))
    return st.session_state.get(clicked_key)


heading(
    "Rank", session.worded("See which genes follow the outcome, by the average score of the ticked filters.")
)
study, data = session.ready()
guide = session.guide_of(study)
recipe = guide.curve_recipe()
scoring_measures = [name for name in MEASURES.offered(data.task) if MEASURES[name].in_ensemble]
steps.what_follows(study, guide)
choose_measures()

ranking = cached.ranking(data.digest, recipe, guide)
ranked = cached.kept(lambda: ranking_table(data, ranking), "ranking", data.digest, recipe)
left, right = st.columns([3, 2])
clicked_key = f"volcano-point-{study.id}-{data.digest}"
ranking_tab, volcano_tab = left.tabs(["Ranking", "Volcano plot"])
with ranking_tab:
    position = show_ranking(ranked)
with volcano_tab:
    if (clicked := show_volcano()) is not None:
        position = clicked
if position is not None:
    draw = partial(one_feature, data, position, recipe.preparation)
    with right:
        chart(cached.kept(draw, "strip", position, data.digest, recipe), "strip")
if len(ranking.measures) > 1:
    shares = cached.kept(lambda: figures.shares(data, ranking), "shares", data.digest, recipe)
    agreement = cached.kept(lambda: figures.agreement(data, ranking), "agreement", data.digest, recipe)
    charts([shares, agreement], "rank")
with st.container(horizontal=True):
    next_step("cutoff", "Next: set the cutoff")
    download("Download the ranking (CSV)", "ranking.csv", lambda: to_csv(ranked))
