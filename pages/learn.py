"""Short lessons, each with one idea and a live figure."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fslib.execution.cores import steady_numerics
from fslib.reading.demos import DEMOS
from fslib.report.lessons import LessonAnswer, pitfalls, steps
from fslib.report.lessons.travel import ratios, travel
from pages.common import cached, session
from pages.common.glossary import GLOSSARY
from pages.common.widgets import charts, heading, literal, next_step

T = TypeVar("T")


def answer(lesson: Callable[..., LessonAnswer], *settings: Any) -> None:
    with st.spinner("Computing…"), steady_numerics():
        found = cached.kept(lambda: lesson(*settings), "lesson", lesson.__name__, settings)
    st.info(literal(found.sentence))
    charts(found.figures, f"lesson-{lesson.__name__}")


def slider(place: DeltaGenerator, label: str, options: Sequence[T], first: T, variant: Any = None) -> T:
    """A slider that keeps its value, one for each `variant`, while another lesson or page is open."""
    key = f"lesson-{label}-{variant}"
    return place.select_slider(
        label, options, first, format_func=str, help=GLOSSARY.get(label), key=key, persist_state="session"
    )


def noise() -> str:
    st.write(
        "These cohorts are random numbers. Among thousands of genes, a few will match the outcome by luck. "
        "If they are picked on all the samples, cross-validation afterwards cannot tell luck from biology."
    )
    left, right = st.columns(2, gap="large")
    genes = slider(left, "Genes measured", [20, 100, 500, 2000, 5000], 2000)
    samples = slider(right, "Samples", [20, 40, 60, 100], 40)
    answer(pitfalls.noise, genes, samples)
    return "Ask of any published panel: were the genes chosen again inside each fold? In fslib they are."


def filters() -> str:
    st.write(
        "Each filter first cuts a gene into levels, then scores how well the levels match the classes. "
        "They reward different things, in different units, so the ensemble scales each from 0 to 1 and "
        "averages."
    )
    places = [1, 2, 3, 5, 10, 20, 50, 100, 200, 400, 800, 1600]
    answer(steps.filters, slider(st.container(), "Follow the leukaemia gene ranked", places, 50))
    return "Filters agree on the very best genes and differ below them. A gene's exact rank means little."


def cutoff() -> str:
    st.write(
        "Read the curve from all the genes towards one. While it stays level, the genes being dropped added "
        "nothing. The band shows how much of any bump is chance."
    )
    with st.spinner("Computing…"), steady_numerics():
        sizes = steps.leukaemia_curve().sizes.tolist()
    answer(steps.cutoff, slider(st.container(), "Leukaemia genes retained", sorted(set(sizes)), 100))
    return "Cut where the level part ends, not at the highest point, and distrust the dashed line."


def search() -> str:
    st.write(
        "A wrapper tries panels on a model, here naive Bayes on the Alzheimer's demo. It maximises LCM, "
        "a blend of the AUC and a reward for being small. Go back through the steps; then change the gain."
    )
    left, right = st.columns(2, gap="large")
    price = slider(right, "AUC that doubling the panel must gain", [0.005, 0.01, 0.02, 0.04], 0.02)
    with st.spinner("Computing…"), steady_numerics():
        last = len(steps.search_path(price))
    step = slider(left, "Step", range(1, last + 1), last, price) if last > 1 else last
    answer(steps.search, price, step)
    return "Every step was chosen to suit these samples, so the last AUC is a search score, not an estimate."


def stability() -> str:
    st.write(
        f"{pitfalls.COHORTS} hospitals study one disease, in which {pitfalls.TRUE_GENES} of "
        f"{pitfalls.GENES:,} genes truly differ. Each publishes its own top ten."
    )
    left, right = st.columns(2, gap="large")
    samples = slider(left, "Samples in each cohort", pitfalls.SIZES, 40)
    effect = slider(right, "Effect size", [0.25, 0.5, 0.75, 1.0, 1.5], 0.75)
    answer(pitfalls.stability, effect, samples)
    return "Lists from small cohorts hardly overlap even when the biology is the same. Report stability."


def design() -> str:
    st.write(
        "Samples of one patient, or of one batch, resemble each other. If they land on both sides of a "
        "split, a model can recognise them without learning anything about the disease."
    )
    left, right = st.columns(2, gap="large")
    kinds = {
        "Three replicates of each patient": pitfalls.replicates,
        "Batches that follow the outcome": pitfalls.batches,
    }
    kind = left.radio("The trap", list(kinds), key="lesson-trap", persist_state="session")
    likeness = slider(right, "How alike they are (correlation)", [0.0, 0.1, 0.3, 0.6, 0.9], 0.6)
    answer(kinds[kind], likeness)
    return "Name the patient and the batch on the Data page, and validation will respect them."


def splits() -> str:
    st.write(
        "Split patients into high and low by one gene, and two survival curves appear. Try many genes and "
        "many cuts, and some pair of curves will lie far apart by luck alone."
    )
    left, right = st.columns(2, gap="large")
    genes = slider(left, "Genes tried", [1, 10, 100, 1000], 100)
    cuts = slider(right, "Cuts tried for each", [1, 5, 20], 20)
    answer(pitfalls.best_split, genes, cuts)
    return "Fix the cut before you look. fslib cuts at the training median, and draws held-out patients only."


def travelling() -> str:
    st.write(
        "Another laboratory measures each gene a little higher or lower. The biology is the same, but the "
        "panel's threshold is now in the wrong place. Aligning the new cohort mends that, if its mix of "
        "patients is like the old one. Here the panel was trained where half were cases."
    )
    left, right = st.columns(2, gap="large")
    shift = slider(left, "Shift of each gene (standard deviations)", [0.0, 0.5, 1.0, 2.0, 4.0], 2.0)
    cases = slider(right, "Cases in the new cohort (%)", [10, 30, 50, 70, 90], 50)
    answer(travel, shift, cases)
    return (
        "Choose genes on several cohorts and test on one left out. Measure known controls with new patients."
    )


def one_patient() -> str:
    st.write(
        "One patient brings no cohort to be aligned with. But a laboratory that reads one gene higher "
        "mostly reads the others higher too, so their ratio stays. Here gene A is above gene B in cases, "
        "and below it in controls."
    )
    left, right = st.columns(2, gap="large")
    level = slider(left, "The new laboratory reads both genes higher by", [0.0, 1.0, 2.0, 4.0], 2.0)
    offset = slider(right, "And gene A higher still by", [0.0, 0.5, 1.0, 2.0], 0.5)
    answer(ratios, level, offset)
    return "A ratio survives any shared shift, and a gene's own shift if that is smaller than the flip."


def glossary() -> str:
    st.write("\n\n".join(f"**{term}.** {meaning}" for term, meaning in GLOSSARY.items()))
    return ""


def class_links() -> None:
    links = " · ".join(f"[{demo.title}](./?demo={key})" for key, demo in DEMOS.items())
    st.write(f"These links each open a demo, ready to run: {links}")
    if session.shared():
        st.write("Give one to a class, and each student gets a study that the others cannot see.")
    else:
        st.write(
            "**Before you give one to a class,** restart fslib as a shared server, as the manual describes. "
            "As it is now, whoever reaches this app can open and delete every study on this computer."
        )


LESSONS = {
    "1 Noise": ("A perfect biomarker from pure noise", noise),
    "2 Filters": ("Why filters disagree", filters),
    "3 Cutoff": ("Reading the curve", cutoff),
    "4 Search": ("A wrapper search, step by step", search),
    "5 Stability": ("Why another cohort gives other genes", stability),
    "6 Replicates": ("Replicates and batches: two ways to fool yourself", design),
    "7 Survival": ("The best-looking split of a survival plot", splits),
    "8 Cohorts": ("Why panels fail to travel", travelling),
    "9 Ratios": ("Why ratios travel", one_patient),
    "Glossary": ("The terms that the pages use", glossary),
}

heading("Learn", "Short experiments. Move a control, and the figure is computed again.")
chosen = st.radio(
    "Lesson",
    list(LESSONS),
    horizontal=True,
    label_visibility="collapsed",
    key="lesson",
    bind="query-params",
)
title, lesson = LESSONS[chosen]
st.subheader(title, anchor=False)
if moral := lesson():
    st.write(f"**To take away.** {moral}")
with st.expander("For teachers", key="teachers"):
    class_links()
next_step("data", "Try it on data", primary=False)
