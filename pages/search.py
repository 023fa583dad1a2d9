"""Step 4: search for a panel, in the background."""

from functools import partial

import streamlit as st

from fslib.catalogue import METRICS, SEARCHES
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted, listed
from fslib.evaluation.duration import in_words, model_fits
from fslib.evaluation.wording import figure
from fslib.findings import OpenQuestions
from fslib.report.candidates import readable_candidates
from fslib.report.sentences.names import run_title
from fslib.study.run import Run
from pages.common import cached, runs, session, steps, undo
from pages.common.runs import key_of, stopped, watch
from pages.common.steps import Form
from pages.common.widgets import go_to, heading, literal, next_step, problems, table
from pages.search_form import lists, search, settings, validation

LONG_SECONDS = 300


def follow(run: Run) -> None:
    """Open its results as soon as it has finished."""
    runs.open_on(study, run)
    st.session_state["awaited"] = run.folder
    st.rerun()


def show_so_far(run: Run) -> None:
    found = run.found_so_far()
    recipe = run.order.recipe
    if not found or run.order.data != data.digest:
        return
    names = listed((data.labels[j] for j in found[0].features), 12)
    score = figure(recipe.metric, found[0].score)
    st.write(f"**Best so far:** {literal(names)}, with a search score of {score}, not yet validated.")
    if recipe.grid:
        table(readable_candidates(found, data, recipe.metric).loc[:, "size":"panel"], height=220)
        if st.button("Stop, and keep the finished models", key=key_of("stop", run)):
            follow(study.stop_early(run) or run)


def show_unfinished(run: Run) -> None:
    with st.container(border=True, key=key_of("unfinished", run)):
        st.write(f"**{literal(names[run])}**")
        if run.status().active:
            watch(run, partial(show_so_far, run))
        else:
            stopped(run)


def show_plan(plan: steps.Plan) -> None:
    """What the button will do, including the entries that are folded away."""
    recipe = plan.recipe
    sentences = [f"{literal(run_title(recipe))}."]
    if not recipe.own_panel:
        sentences.append(session.worded(SEARCHES[recipe.search].description))
    if recipe.grid:
        sentences.append(f"It fits about {round(model_fits(recipe, data), -2):,} models.")
    sentences.append(f"It takes {in_words(plan.seconds)}.")
    if recipe.keep == "suggested" and plan.seconds > LONG_SECONDS:
        sentences.append("Much of that goes on drawing the curve in each fold, which a typed cutoff spares.")
    st.markdown(" ".join(sentences), width="stretch")


def offer_to_start(form: Form) -> None:
    try:
        plan = steps.plan(study, form.guide)
    except OpenQuestions as error:
        validation.ask_about_test_set(form, error.questions)
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        label = "Test your panel" if plan.recipe.own_panel else "Start the search"
        clicked = st.button(label, type="primary", key=form.key("go"))
        show_plan(plan)
    if clicked:
        follow(plan.start())


def show_form() -> None:
    form = Form(study, session.guide_of(study))
    left, right = st.columns(2, gap="large")
    with left:
        search.choose_search(form)
        first, second = st.columns([3, 2])
        with first:
            search.choose_start(form)
        with second:
            search.choose_size(form)
    with right, problems():
        lists.show(form)
    with st.container(), problems():
        offer_to_start(form)
    with st.container():
        settings.show(form)
        undo.offer(study)
    validation.show(form)


def outcome_of(run: Run) -> str:
    """A run's result in brief, such as ``4 genes, AUC 0.81``."""
    result = study.result(run)
    size = counted(len(result.columns), noun(data))
    if result.conclusion == "explained_otherwise":
        return f"{size}, explained otherwise"
    estimate = result.estimate
    if estimate is None:
        return size
    return f"{size}, {METRICS[estimate.metric].title} {figure(estimate.metric, estimate.value)}"


def show_earlier(run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True, key=key_of("earlier", run)):
        title = names[run]
        if run.done:
            title += " · " + cached.kept(partial(outcome_of, run), "outcome", str(run.folder))
        st.markdown(f"**{literal(title)}**  \n{literal(runs.particulars(study, run))}", width="stretch")
        if not run.done:
            stopped(run)
        elif st.button("Open", key=key_of("open", run)):
            runs.open_on(study, run)
            go_to("results")


heading(
    "Search",
    "Find a small panel. The whole selection is then tested on samples that it has not seen.",
)
study, data = session.ready()
names = runs.names(study)

# Asked first, so that no run ends unnoticed.
on_top = [run for run in names if run.status().active]
latest = study.run(study.record.opens_on)
if latest in on_top:
    st.session_state["awaited"] = latest.folder
elif latest.done and st.session_state.get("awaited") == latest.folder:
    go_to("results")
elif latest in names and not latest.done:
    on_top.insert(0, latest)

with st.container():
    for run in on_top:
        show_unfinished(run)
show_form()
if earlier := [run for run in names if run not in on_top]:
    st.subheader("Earlier runs", anchor=False)
    for run in earlier:
        with problems():
            show_earlier(run)
if any(run.done for run in names):
    next_step("results", "Next: read the results", primary=False)
