"""Step 3: choose how many genes go on."""

from dataclasses import replace

import streamlit as st

from fslib.catalogue import METRICS, MODELS
from fslib.catalogue.metrics import CURVE_METRICS
from fslib.dataset.dataset import Dataset
from fslib.dataset.feature_kinds import noun
from fslib.errors import counted
from fslib.evaluation.duration import curve_seconds, in_words
from fslib.evaluation.several import average_curves
from fslib.report.figures import ranking as figures
from fslib.report.names import capitalised
from fslib.report.tables import to_csv
from fslib.selection.curve import Curve
from fslib.selection.cutoffs import PAPER_PERCENT
from fslib.selection.recipe import Recipe
from fslib.study.guide import passed_on
from fslib.study.study import Study
from pages.common import cached, session, steps
from pages.common.glossary import GLOSSARY
from pages.common.watch import watch_or_resume
from pages.common.widgets import bound, chart, download, guarded, heading, literal, next_step, problems

MOST_SECONDS_IN_THE_PAGE = 20
CURVE_HEIGHT = 360  # On a laptop's screen this leaves the controls and the Next button in sight.


def curve_of(study: Study, data: Dataset, recipe: Recipe) -> Curve | None:
    """None while it is being computed in the background."""
    seconds = 2 * curve_seconds(recipe, data)  # the optimistic curves double the work
    if seconds < MOST_SECONDS_IN_THE_PAGE:
        return cached.curve(data.digest, recipe, data)
    run = study.curve(recipe, data)
    if run.done:
        return run.curve()
    if not run.begun:
        run.start()
    name = literal(study.record.name)
    st.write(f"The curve of {name} takes {in_words(seconds)}. You need not wait for it.")
    watch_or_resume(run)
    return None


def keep(cutoff: int | str | None) -> None:
    study.choose(keep=None if cutoff is None else str(cutoff))


def show_curve(curve: Curve) -> None:
    line_at = passed_on(curve) if guide.spec.keep == "suggested" else guide.fixed_count or guide.default_count
    ranked_once = st.session_state.get("ranked-once", True)
    training = st.session_state.get("training-curve", False)
    figure = figures.curve(curve, data, line_at, ranked_once, training)
    figure.update_layout(height=CURVE_HEIGHT)
    chart(figure, f"curve-{study.id}", lambda point: keep(round(point["x"])))
    for note in curve.notes:
        st.write(literal(note))


def show_controls(curve: Curve | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            f"{capitalised(noun(data))}s to retain",
            min_value=1,
            max_value=len(data.features),
            value=None,
            width=190,
            placeholder="As suggested" if guide.spec.keep == "suggested" else f"{guide.default_count:,}",
            help=session.worded(GLOSSARY["Cutoff"]),
            **bound(f"keep-{study.id}", guide.fixed_count, keep),
        )
        st.button(
            f"Use the suggestion ({passed_on(curve):,})" if curve else "Use the suggestion",
            key=f"keep-suggested-{study.id}",
            on_click=guarded(keep),
            args=("suggested",),
        )
        st.button(
            f"Use the paper's {PAPER_PERCENT}%",
            key=f"keep-paper-{study.id}",
            on_click=guarded(keep),
            args=(f"{PAPER_PERCENT}%",),
            help="Ali et al. read it by eye from eight other datasets. It is not validated for yours.",
        )


def explain_cutoff(curve: Curve | None) -> None:
    if count := guide.fixed_count:
        st.write(
            f"**Retaining {counted(count, noun(data))}**, in every fold. "
            "The results will say that you chose this after seeing the curve."
        )
    elif curve:
        st.write(suggestion(curve))


def suggestion(curve: Curve) -> str:
    margin = "one standard error of the best" if curve.wide else "one point of using them all"
    opening = f"**Suggested: {counted(passed_on(curve), noun(data))}**"
    if passed_on(curve) == curve.suggested:
        text = f"{opening}, the fewest within {margin}."
    else:
        text = (
            f"{opening}, so that a search has a choice. The curve is within {margin} with as few as "
            f"{curve.suggested:,}, which is what “No search” takes."
        )
    return f"{text} Validation works a suggestion out afresh in each fold."


def show_settings() -> None:
    def set_metric(name: str) -> None:
        study.choose(curve_metric=name)

    def set_models(names: list[str]) -> None:
        study.choose(curve_models=names)

    with st.expander("Curve settings", key=f"curve-settings-{study.id}"):
        left, right = st.columns([1, 3])
        left.selectbox(
            "Measure of performance",
            CURVE_METRICS[data.task],
            format_func=lambda name: METRICS[name].title,
            **bound(f"curve-metric-{study.id}", recipe.curve_metric, set_metric),
        )
        right.multiselect(
            "Models",
            MODELS.offered(data.task),
            format_func=lambda name: MODELS[name].title,
            **bound(f"curve-models-{study.id}", list(recipe.curve_models), set_models),
        )
        st.checkbox(
            "Show the paper's curve, which ranks once on all samples and so is optimistic",
            value=True,
            key="ranked-once",
            persist_state="session",
        )
        st.checkbox(
            "Show the training-set curve, which also tests on the samples that it trained on",
            key="training-curve",
            persist_state="session",
        )


def average_with_others(curve: Curve) -> None:
    names = session.study_names()
    others = [identifier for identifier in names if identifier != study.id]
    if not others:
        return
    with st.expander("Average this curve with other studies", key=f"average-{study.id}"), problems():
        chosen = st.multiselect(
            "Studies", others, format_func=names.__getitem__, placeholder="None", key=f"others-{study.id}"
        )
        curves = {names[study.id]: curve}
        for identifier in chosen:
            other = Study.find(identifier)
            theirs = session.guide_of(other)
            alike = replace(recipe, preparation=theirs.preparation)
            alike.check_names(theirs.data.task)
            if found := curve_of(other, theirs.data, alike):
                curves[names[identifier]] = found
        if chosen and len(curves) == len(chosen) + 1:
            table = average_curves(curves)
            chart(figures.several_curves(table), "curves")
            download("Download these curves (CSV)", "curves.csv", lambda: to_csv(table))


heading("Cutoff", session.worded("See how performance changes as fewer genes are retained."))
study, data = session.ready()
guide = session.guide_of(study)
recipe = guide.curve_recipe()
steps.what_follows(study, guide)

# The way on is drawn first, so that nobody has to wait for the curve.
curve_place = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    controls_place = st.container()
    next_step("search", "Next: search for a panel")
with curve_place:
    curve = curve_of(study, data, recipe)
    if curve:
        show_curve(curve)
with controls_place:
    show_controls(curve)
explain_cutoff(curve)
show_settings()
if curve:
    average_with_others(curve)
    curve_table = curve.table()
    download("Download the curve (CSV)", "curve.csv", lambda: to_csv(curve_table))
