"""The settings that only the model grid, or only a cost-aware search, has."""

from functools import partial

import streamlit as st

from fslib.catalogue import METRICS, MODELS
from fslib.catalogue.grid import MODES, WINNERS, default_grid
from fslib.catalogue.tradeoff import CRITERIA, OMEGAS, QUICK_CRITERIA
from fslib.reading.features.prices import read_prices
from fslib.report.sentences.names import column_title, criterion_title, mode_title
from pages.common import undo
from pages.common.glossary import GLOSSARY
from pages.common.steps import Form
from pages.common.widgets import Dropped, bound, drop_box, titled

COSTS = {"entropy": "entropy", "bytes": "measured bytes", "table": "price in your table of costs"}
MOST_VOTERS = 25


def show(form: Form) -> None:
    if form.guide.settings == "grid":
        grid_settings(form)
    elif form.guide.settings == "tradeoff":
        cost_settings(form)


def grid_settings(form: Form) -> None:
    def set_thorough(thorough: bool) -> None:
        form.study.choose(thorough=thorough, models=None, criteria=None)

    task = form.guide.data.task
    usual = default_grid(task, form.spec.thorough)
    with st.expander("Models, criteria and modes", key=form.key("grid")):
        st.toggle(
            "Thorough: every model, and more criteria",
            **bound(form.key("thorough"), form.spec.thorough, set_thorough),
        )
        st.multiselect("Models", **titled(MODELS, MODELS.offered(task)), **form.field("models", usual.models))
        left, right = st.columns(2)
        criteria = form.control("criteria", form.guide.criteria or usual.criteria)
        left.multiselect("Criteria", METRICS.offered(task), format_func=criterion_title, **criteria)
        right.multiselect("Stepwise modes", MODES, format_func=mode_title, **form.field("modes", usual.modes))
        left.selectbox(
            "The winner has the best (a tie goes to the smaller panel)",
            list(WINNERS[task]),
            format_func=column_title,
            **form.field("winner", usual.winner),
        )
        right.number_input(
            "Let this many of the best vote",
            min_value=1,
            max_value=MOST_VOTERS,
            help="Together they stay within the panel's largest size, so fewer may vote.",
            **form.field("vote", usual.vote),
        )


def cost_settings(form: Form) -> None:
    has_table = form.spec.cost == "table"
    left, right = st.columns(2)
    left.selectbox("A feature's cost is its", **titled(COSTS), **form.field("cost", "entropy"))
    right.number_input(
        "Budget, in the table's units" if has_table else "Budget, in bytes",
        min_value=0.0,
        value=None,
        step=1.0,
        placeholder="None",
        **form.field("budget"),
    )
    if has_table:
        table_of_costs(form)
    with st.expander("Criteria and weights", key=form.key("sweep")):
        st.multiselect(
            "Criteria",
            list(CRITERIA),
            format_func=criterion_title,
            help=" ".join(f"{entry.title}: {entry.description}" for entry in CRITERIA.values()),
            **form.control("criteria", form.guide.criteria or QUICK_CRITERIA),
        )
        st.multiselect("Weights on cost (ω)", OMEGAS, help=GLOSSARY["ω"], **form.field("omega", OMEGAS))


def table_of_costs(form: Form) -> None:
    study = form.study

    def save(files: list[Dropped]) -> None:
        upload = study.upload(*files[0])
        read_prices(study.path(upload), form.guide.data)
        study.update(prices=upload)

    if saved := study.record.prices:
        name = study.path(saved).name
        remove = partial(study.update, prices=None)
        undo.removable(study, f"Costs from {name}", name, remove, form.key("remove-prices"))
    else:
        drop_box("A table with a column of features and a column of costs", "prices", save)
