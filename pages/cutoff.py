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
from fslib.report.sentences.prose import capitalised
from fslib.report.tables import to_csv
from fslib.selection.curve import Curve
from fslib.selection.cutoffs import FEWEST_RETAINED, PAPER_PERCENT, share_of
from fslib.selection.recipe import Recipe
from fslib.study.guide import passed_on
from fslib.study.study import Study
from pages.common import cached, session, steps
from pages.common.glossary import GLOSSARY
from pages.common.runs import watch_or_resume
from pages.common.widgets import (
    bound,
    chart,
    download,
    guarded,
    heading,
    literal,
    next_step,
    problems,
    table,
    titled,
)

MOST_SECONDS_IN_THE_PAGE = 20
MOST_ROWS = 5000
HEIGHT = 410  # On a laptop's screen this leaves the controls and the Next button in sight.
FURTHER_CURVES = {
    "each-model": "Show each model's curve",
    "ranked-once": "Show the paper's curve, which ranks once on all samples and so is optimistic",
    "training-curve": "Show the training-set curve, which also tests on the samples that it trained on",
}


def curve_of(study: Study, data: Dataset, recipe: Recipe) -> Curve | None:
    """The curve, or None while it is being computed in the background."""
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


def retained_count(curve: Curve | None) -> int | None:
    """The number of retained features, or None while a suggested cutoff waits for its curve."""
    return guide.retained_count or (passed_on(curve) if curve else None)


def show_curve(curve: Curve) -> None:
    each_model, ranked_once, training = (st.session_state.get(name, False) for name in FURTHER_CURVES)
    figure = figures.curve(curve, data, retained_count(curve) or 0, ranked_once, training, each_model)
    chart(replace(figure, height=HEIGHT), f"curve-{study.id}", lambda point: keep(round(point["x"])))


def show_retained(count: int) -> None:
    """Those that a search can use, since a constant feature, or one that is set aside, has no place."""
    ranking, ranked = cached.ranked(guide, replace(recipe, never=guide.banned))
    retained = ranked.head(min(count, ranking.eligible))
    without = ", without those under Never include" if guide.banned else ""
    st.markdown(f"**{counted(len(retained), noun(data))} retained**{without}")
    columns = retained.filter(["rank", "layer", "feature", "symbol", "score"])
    table(columns.head(MOST_ROWS), {"feature": capitalised(noun(data))}, height=HEIGHT - 95, row_height=28)
    download(f"Download the retained {noun(data)}s (CSV)", "retained.csv", lambda: to_csv(retained))


def show_controls(curve: Curve | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            f"{capitalised(noun(data))}s to retain",
            min_value=1,
            max_value=len(data.features),
            value=None,
            width=190,
            help=session.worded(GLOSSARY["Cutoff"]),
            **bound(f"keep-{study.id}", retained_count(curve), keep),
        )
        others = {
            "auto": f"Use the default ({guide.default_count:,})",
            "suggested": "Use the curve's suggestion" + (f" ({passed_on(curve):,})" if curve else ""),
        }
        for rule, label in others.items():
            if rule != guide.keep:
                st.button(label, key=f"keep-{rule}-{study.id}", on_click=guarded(keep), args=(rule,))


def explanation(curve: Curve | None) -> str:
    total = len(data.features)
    if guide.keep == "suggested":
        return suggestion(curve) if curve else ""
    if guide.keep != "auto":
        return "Your cutoff holds in every fold. The results will say that you chose it by the curve."
    if guide.default_count == total:
        return f"By default a table of up to {counted(FEWEST_RETAINED, noun(data))} keeps them all."
    if guide.default_count == share_of(total, PAPER_PERCENT):
        return f"The default is the top {PAPER_PERCENT}%, as in the uEFS paper."
    limit = "least" if guide.default_count == FEWEST_RETAINED else "most"
    return f"The default is the top {PAPER_PERCENT}%, but at {limit} {guide.default_count:,}."


def suggestion(curve: Curve) -> str:
    margin = "one standard error of the best" if curve.wide else "one point of using them all"
    opening = f"The curve suggests {counted(passed_on(curve), noun(data))}"
    if passed_on(curve) == curve.suggested:
        text = f"{opening}, the fewest within {margin}."
    else:
        text = (
            f"{opening}, so that a search has a choice. The curve is within {margin} with as few as "
            f"{curve.suggested:,}, which is what “No search” takes."
        )
    return f"{text} Validation works a suggestion out afresh in each fold."


def show_settings(curve: Curve | None) -> None:
    form = steps.Form(study, guide)
    with st.expander("Curve settings", key=f"curve-settings-{study.id}"):
        left, right = st.columns([1, 3])
        metrics = titled(METRICS, CURVE_METRICS[data.task])
        left.selectbox("Measure of performance", **metrics, **form.field("curve_metric", recipe.curve_metric))
        models = titled(MODELS, MODELS.offered(data.task))
        right.multiselect("Models", **models, **form.field("curve_models", recipe.curve_models))
        for name, label in FURTHER_CURVES.items():
            st.checkbox(label, key=name, persist_state="session")
        if curve:
            download("Download the curve (CSV)", "curve.csv", lambda: to_csv(curve.table()))


def average_with_others(curve: Curve) -> None:
    names = session.study_names()
    others = [identifier for identifier in names if identifier != study.id]
    if not others:
        return
    with st.expander("Average this curve with other studies", key=f"average-{study.id}"), problems():
        chosen = st.multiselect(
            "Studies", placeholder="None", key=f"others-{study.id}", **titled(names, others)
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
            average = average_curves(curves)
            chart(figures.several_curves(average), "curves")
            download("Download these curves (CSV)", "curves.csv", lambda: to_csv(average))


heading("Cutoff", session.worded("Choose how many of the best-ranked genes go on to the search."))
study, data = session.ready()
guide = session.guide_of(study)
recipe = guide.curve_recipe()
steps.say_if_passed_over(study, "cutoff", guide.start != "ranking" and not guide.spec.only)

# The list and the way on are drawn first, so that nobody has to wait for the curve.
curve_place, list_place = st.columns([3, 2], gap="medium")
with st.container(horizontal=True, vertical_alignment="bottom"):
    controls_place = st.container()
    next_step("search", "Next: search for a panel")
with list_place:
    if guide.retained_count:
        show_retained(guide.retained_count)
with curve_place:
    curve = curve_of(study, data, recipe)
    if curve:
        show_curve(curve)
with list_place:
    if curve and not guide.retained_count:
        show_retained(passed_on(curve))
with controls_place:
    show_controls(curve)
st.caption(literal(" ".join([explanation(curve), *(curve.notes if curve else ())])))
show_settings(curve)
if curve:
    average_with_others(curve)
