"""The model, and how the selection is validated."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from fslib.catalogue import METRICS, MODELS
from fslib.errors import listed
from fslib.findings import Finding, OpenQuestions
from fslib.reading.opening import Layout
from fslib.study.files import source_of
from pages.common import steps, undo
from pages.common.findings import ask
from pages.common.glossary import GLOSSARY
from pages.common.steps import Form
from pages.common.widgets import Dropped, drop_box, titled

LARGEST_COUNT = 10_000


def show(form: Form) -> None:
    with st.expander("Model and validation", key=form.key("validation")):
        model_and_metric(form)
        counts(form)
        st.checkbox(
            "Validate the whole selection on untouched samples",
            help=GLOSSARY["Nested validation"],
            **form.field("validate"),
        )
        left, right = st.columns(2)
        left.number_input(
            "Also hold out this share as a test set",
            min_value=0.0,
            max_value=0.5,
            step=0.05,
            disabled=form.study.record.test_files is not None,
            **form.field("test_share", form.guide.usual_test_share),
        )
        with right:
            second_table(form)


def model_and_metric(form: Form) -> None:
    data = form.guide.data
    first, second, third = st.columns(3)
    if form.guide.takes_one_model:
        models = titled(MODELS, MODELS.offered(data.task))
        first.selectbox(
            "Model", index=None, placeholder="The search's usual one", **models, **form.field("model")
        )
    reported = [name for name in METRICS.offered(data.task) if METRICS[name].reported]
    second.selectbox("Metric", **titled(METRICS, reported), **form.field("metric", reported[0]))
    if data.positive:
        third.number_input(
            "Required sensitivity",
            min_value=0.05,
            max_value=1.0,
            value=None,
            step=0.05,
            placeholder="None: balance it with specificity",
            **form.field("sensitivity"),
        )
    if horizon := form.guide.usual_horizon:
        third.number_input(
            "State risks at this time",
            min_value=0.0,
            value=None,
            step=1.0,
            format="%g",
            placeholder=f"{horizon:g}, in the units of the time column",
            **form.field("horizon"),
        )


def counts(form: Form) -> None:
    first, second, third = st.columns(3)
    first.number_input("Folds", 2, LARGEST_COUNT, help=GLOSSARY["Fold"], **form.field("folds"))
    second.number_input("Repeats", 1, LARGEST_COUNT, **form.field("repeats"))
    third.number_input("Seed", 0, LARGEST_COUNT, **form.field("seed"))
    first.number_input(
        "Permutations", 0, LARGEST_COUNT, help=GLOSSARY["Permutation test"], **form.field("permutations", 0)
    )
    second.number_input("Random panels to compare with", 0, LARGEST_COUNT, **form.field("random_panels", 0))


def second_table(form: Form) -> None:
    study = form.study

    def save(files: list[Dropped]) -> None:
        """Keep the files, but only if they can serve as a test set."""
        source = source_of(study, files)
        with suppress(OpenQuestions):  # It is asked in place of the button that starts the search.
            steps.test_set(study, source, form.guide.data)
        study.update(test_files=source)

    if saved := study.record.test_files:
        names = listed(study.path(upload).name for upload in saved.tables)
        remove = partial(study.update, test_files=None)
        undo.removable(study, f"The panel will be tested on {names}.", names, remove, form.key("remove-test"))
    else:
        drop_box("Or test on other samples: their table, with any sheet or other layer", "test", save)


def ask_about_test_set(form: Form, questions: Sequence[Finding]) -> None:
    source = form.study.record.test_files
    assert source is not None
    ask(
        questions, lambda *_: form.study.update(test_files=replace(source, layout=Layout())), form.key("test")
    )
