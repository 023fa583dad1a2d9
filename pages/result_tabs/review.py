"""The Review tab: a referee's questions, the concerns first, each with its remedy."""

import streamlit as st

from fslib.errors import counted
from fslib.evaluation.review.answers import Item
from fslib.report.sections.limitations import data_checks_section, limitations_section
from fslib.report.sentences.review import STATUS_WORDS
from fslib.study.remedies import apply_remedy
from fslib.study.saving.datasets import save_dataset
from pages.common import cached, runs, sections, session
from pages.common.widgets import bound, literal
from pages.result_tabs.view import View


def show(view: View) -> None:
    result = view.result
    found = counted(len(result.concerns), "concern") if result.concerns else "no concern"
    st.write(f"Of the {len(result.review)} questions that a referee would ask, the answers raise {found}.")
    for item in result.concerns:
        with st.container(border=True):
            show_item(view, item)
    for status in ("pass", "not_checked"):
        items = [item for item in result.review if item.status == status]
        if items:
            with st.expander(f"{STATUS_WORDS[status]} ({len(items)})", key=view.key(f"review-{status}")):
                for item in items:
                    show_item(view, item)
    mark_columns(view)
    sections.show([limitations_section(result), data_checks_section(result, named=True)], "limitations")


def show_item(view: View, item: Item) -> None:
    badge = {"fail": ":red-badge[Failed] ", "warn": ":orange-badge[Concern] "}.get(item.status, "")
    st.write(f"{badge}**{item.question}** {literal(item.message)}")
    offer_remedy(view, item, "remedy")


def offer_remedy(view: View, item: Item, place: str, primary: bool = False) -> None:
    if item.remedy is None:
        return
    label = literal(item.remedy.label)
    if view.result.is_outdated:
        st.caption(f"{label}: an earlier step has changed since this run, so search again first.")
    elif not view.can_apply(item.remedy):
        st.caption(f"{label}: do that for each cohort on the Data page.")
    elif st.button(
        label,
        key=view.key(f"{place}-{item.id}"),
        help="Changes this one thing and runs the search again. This run is kept.",
        type="primary" if primary else "secondary",
    ):
        table = cached.table(view.study, view.study.record.source)
        runs.open_on(view.study, apply_remedy(view.study, table, view.run, item.remedy))
        st.rerun()


def mark_columns(view: View) -> None:
    """The review follows at once, unless the column was in the model."""
    study = view.study
    if view.result.is_outdated or view.result.data.cohorts:
        return
    data = session.data_of(study)
    if data.clinical is None or data.clinical.columns.empty:
        return

    def save(names: list[str]) -> None:
        covariates = [name for name in study.reading.covariates if name not in names]
        study.redesign(after_outcome=names, covariates=covariates)
        save_dataset(study.folder / "data", session.data_of(study))

    st.multiselect(
        "Columns that defined the outcome, or were measured after it",
        list(data.clinical.columns),
        placeholder="None",
        help="Such a column is neither a confounder nor a fair baseline, so the review sets it aside.",
        **bound(
            f"after-outcome-{study.id}",
            [name for name in study.reading.after_outcome if name in data.clinical],
            save,
        ),
    )
