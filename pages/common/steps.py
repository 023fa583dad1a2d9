"""The choices of Rank, Cutoff and Search: controls that are bound to them, and the search that follows."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.evaluation.duration import analysis_seconds
from fslib.reading.features.prices import read_prices
from fslib.selection.recipe import Recipe
from fslib.spec import OPTIONS, Spec
from fslib.study.guide import Guide
from fslib.study.run import Run
from fslib.study.study import Source, Study
from pages.common import cached
from pages.common.widgets import bound, guarded


@dataclass(frozen=True)
class Form:
    """Each control saves its entry as an option of the study's Spec."""

    study: Study
    guide: Guide

    @property
    def spec(self) -> Spec:
        return self.guide.spec

    def key(self, name: str) -> str:
        return f"search-{name}-{self.study.id}"

    def control(self, name: str, shown: Any, key: str = "") -> dict[str, Any]:
        """Arguments for a control that shows this value, and saves a change as the option."""
        shown = list(shown) if isinstance(shown, tuple) else shown
        return bound(self.key(key or name), shown, lambda new: self.study.choose(**{name: new}))

    def field(self, name: str, usual: Any = None) -> dict[str, Any]:
        """Arguments for the control of an option. While that is unsaid, it shows `usual` or the default."""
        values = (self.spec.given.get(name), usual, OPTIONS[name].default)
        return self.control(name, next((value for value in values if value is not None), None))


@dataclass(frozen=True)
class Plan:
    """What Find a panel, Start the search or one method of a comparison would run."""

    study: Study
    guide: Guide
    recipe: Recipe
    test: Dataset | None = None

    @property
    def seconds(self) -> float:
        return analysis_seconds(self.recipe, self.guide.data)

    def start(self) -> Run:
        return self.study.select(self.recipe, self.guide.data, self.test, self.guide.rests_on(self.recipe))


def plan(study: Study, guide: Guide) -> Plan:
    """The run to start. Raises InputError for anything that the Search page must settle first."""
    test = None
    if source := study.record.test_files:
        test = test_set(study, source, guide.data)
        guide = replace(guide, said=replace(guide.said, test_share=0.0))
    return Plan(study, guide, guide.recipe(_prices(study, guide)), test)


def test_set(study: Study, source: Source, data: Dataset) -> Dataset:
    return cached.kept(lambda: study.test_set(source, data), "test set", source, study.reading, data.digest)


def _prices(study: Study, guide: Guide) -> dict[str, float] | None:
    """The user's costs, if the search is to use them."""
    if guide.settings != "tradeoff" or guide.spec.cost != "table":
        return None
    if study.record.prices is None:
        raise InputError("Drop your table of costs on the Search page.")
    return read_prices(study.path(study.record.prices), guide.data)


def say_if_passed_over(study: Study, step: str, is_passed_over: bool) -> None:
    """Say on Rank or Cutoff that Search is set to start elsewhere, if it is."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_passed_over:
            st.markdown(f"The Search page is set to pass over this {step}.", width="content")
            st.button("Use it", on_click=guarded(lambda: study.update(start="ranking")))
