"""Runs side by side, on the same folds."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fslib.catalogue import METHODS, RANKERS, SEARCHES
from fslib.errors import InputError, listed
from fslib.evaluation.comparison import Comparison, same_folds
from fslib.evaluation.several import across_datasets
from fslib.report.comparison import best_of_several, compare_runs, comparison_section, require_comparable
from fslib.report.sentences.names import column_title
from fslib.report.tables import to_csv
from fslib.serial import to_json
from fslib.spec import OPTIONS, Spec
from fslib.study.run import JobRequest, Run
from fslib.study.study import Study
from pages.common import cached, runs, sections, session
from pages.common.runs import watch_or_resume
from pages.common.steps import Plan
from pages.common.widgets import bound, download, heading, literal, next_step, table, tabs, titled

FIRST_METHODS = ("auto", "uefs")
MOST_TICKED_AT_FIRST = 6
LARGEST_PANEL = 1000


def comparison(study: Study, chosen: dict[str, Run]) -> Comparison:
    def make() -> Comparison:
        analyses = {name: run.analysis() for name, run in chosen.items()}
        seconds = {name: run.seconds for name, run in chosen.items()}
        data, _ = study.data_of(next(iter(chosen.values())))
        return compare_runs(analyses, data, seconds)

    return cached.kept(make, "comparison", [(name, str(run.folder)) for name, run in chosen.items()])


def show(comparisons: dict[str, Comparison], key: str) -> None:
    """Show the comparisons. `comparisons` has one for each study, by its name."""
    rows, tests = across_datasets(comparisons)
    for number, (name, found) in enumerate(comparisons.items()):
        if len(comparisons) > 1:
            st.subheader(literal(name), anchor=False)
        st.info(literal(best_of_several(found)))
        sections.show([comparison_section(found)], f"{key}-{number}")
    download("Download the comparison (CSV)", f"comparison-{key}.csv", lambda: to_csv(rows))
    if tests is not None:
        st.write("t-tests, not corrected for their number:")
        table(tests.assign(measure=tests["measure"].map(column_title)))


def on_the_same_folds(chosen: dict[str, Run]) -> dict[str, Run] | None:
    """Each run, or its twin on the folds of the others. None, with the way on, while a twin is lacking."""
    recipes = same_folds([run.order.recipe for run in chosen.values()])
    started = {to_json(run.order): run for run in study.runs()}  # A recipe with prices has no hash.
    wanted = {
        name: run.order if recipe == run.order.recipe else replace(run.order, recipe=recipe)
        for (name, run), recipe in zip(chosen.items(), recipes, strict=True)
    }
    if lacking := [name for name, order in wanted.items() if to_json(order) not in started]:
        st.write(
            literal(f"Validated on other folds than the rest, or with samples held out: {listed(lacking)}.")
        )
        if st.button("Validate on the same folds", type="primary"):
            keep_opening(study)
            for name in lacking:
                study.repeat(chosen[name], wanted[name].recipe)
            st.rerun()
        return None
    twins = {name: started[to_json(order)] for name, order in wanted.items() if order != chosen[name].order}
    for run in twins.values():
        if not run.done:
            watch_or_resume(run)
            return None
    if twins:
        st.caption(literal(f"Validated again, on the folds of the others: {listed(twins)}."))
    # A run and its twin may both have been chosen.
    return {name: run for run, name in {run: name for name, run in (chosen | twins).items()}.items()}


def earlier_runs() -> None:
    names = runs.names(study)
    titles = {run.folder.name: title for run, title in runs.titles(study).items()}
    validated = [run for run in names if run.done and run.order.recipe.validate]
    of_this_data = [run for run in validated if run.order.data == data.digest]
    ticked = st.multiselect(
        "Runs",
        default=[run.folder.name for run in of_this_data[:MOST_TICKED_AT_FIRST]],
        key=f"compared-runs-{study.id}",
        **titled(titles, [run.folder.name for run in validated]),
    )
    chosen = {names[run]: run for run in map(study.run, ticked)}
    if len(chosen) < 2:
        st.write("Choose two validated runs or more. Make them on the Search page, or under the other tab.")
        return
    if stale := [name for name, run in chosen.items() if session.out_of_date(study, run)]:
        st.warning(literal(f"Out of date, since an earlier step has changed: {listed(stale)}."))
    if len({run.order.data for run in chosen.values()}) > 1:
        raise InputError(
            "These runs are of different data or outcomes, so their folds differ. Choose others."
        )
    alike = on_the_same_folds(chosen)
    if alike and len(alike) < 2:
        st.write("On the same folds these are one run. Choose another too.")
    elif alike:
        show({study.record.name: comparison(study, alike)}, "runs")


def method_titles() -> dict[str, str]:
    """A method that brings its own filter or cutoff says so."""
    titles = {}
    for name in METHODS.offered(data.task):
        method = METHODS[name]
        own = "from all" if method.keep == "all" and method.ranker != "gpf" else "with its own filter"
        titles[name] = method.title if method.ranker == "ufs" else f"{method.title}, {own}"
    for name in RANKERS.offered(data.task):
        titles[name] = f"Top of {RANKERS[name].title}"
    for name in SEARCHES.offered(data.task):
        if name not in ("none", "stable", *titles):
            titles[name] = SEARCHES[name].title
    return titles


def plans_of(one: Study, methods: dict[str, str], most: int | str) -> dict[str, Plan]:
    """Each method by its title, on the study's data as it is now."""
    guide = session.guide_of(one)
    require_comparable(guide.data)
    return {title: Plan(one, guide, guide.contender(name, most)) for name, title in methods.items()}


def run_of(plan: Plan) -> Run | None:
    """The run that does what is planned, if it has been started. One that is out of date does not count."""
    order = JobRequest(plan.recipe, plan.guide.data.digest)
    return next((run for run in plan.study.runs() if run.order == order and plan.guide.is_current(run)), None)


def keep_opening(one: Study) -> None:
    """Keep the run that Results opens on, so that a comparison's runs do not take its place."""
    shown = runs.opens_on(one)
    if shown and not one.record.opens_on:
        one.update(opens_on=shown.folder.name)


def choose_plans(study_names: dict[str, str]) -> list[tuple[str, Plan]]:
    def save(**changes: Any) -> None:
        study.update(compared=study.record.compared | changes)

    said = Spec(**study.record.compared)
    most = said.max_features or OPTIONS["max_features"].default
    titles = method_titles()
    ticked = said.methods if "methods" in study.record.compared else FIRST_METHODS
    methods = {name: titles[name] for name in ticked if name in titles}
    left, right = st.columns([3, 1])
    control = bound(f"compared-methods-{study.id}", list(methods), lambda names: save(methods=names))
    left.multiselect("Methods", **titled(titles), **control)
    right.number_input(
        session.worded("At most this many genes"),
        min_value=1,
        max_value=LARGEST_PANEL,
        **bound(f"compared-size-{study.id}", most, lambda new: save(max_features=new)),
    )
    others = st.multiselect(
        "Also on these studies",
        placeholder="None",
        key=f"compared-studies-{study.id}",
        persist_state="session",
        **titled(study_names, [identifier for identifier in study_names if identifier != study.id]),
    )
    st.caption("Each takes your lists and folds, and your filters and cutoff unless it says otherwise.")
    if len(methods) < 2:
        st.write("Choose two methods or more.")
        return []
    studies = [study, *map(Study.find, others)]
    return [entry for one in studies for entry in plans_of(one, methods, most).items()]


def several_methods() -> None:
    study_names = session.study_names()
    entries = [(title, plan, run_of(plan)) for title, plan in choose_plans(study_names)]
    to_start = [plan for _, plan, run in entries if run is None]
    if to_start and st.button("Run the comparison", type="primary", key=f"compare-{study.id}"):
        for plan in to_start:
            keep_opening(plan.study)
            plan.start()
        st.rerun()

    finished: dict[Study, dict[str, Run]] = {}
    unfinished: dict[Run, str] = {}
    for title, plan, run in entries:
        if run and run.done:
            finished.setdefault(plan.study, {})[title] = run
        elif run:
            unfinished[run] = title
    for run, title in unfinished.items():
        st.write(f"**{literal(title)}**")
        watch_or_resume(run)
    if entries and not to_start and not unfinished:
        show({study_names[one.id]: comparison(one, chosen) for one, chosen in finished.items()}, "methods")


heading("Compare", "Put methods side by side, each validated on the same folds.")
study, data = session.ready()
tabs("compare", {"Earlier runs": earlier_runs, "Run several methods": several_methods})
next_step("results", "Back to the results", primary=False)
