"""Escape in every box and a double click on every button, on every page."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from fslib.progress import SILENT
from fslib.reading.read import StudyDesign, assemble
from fslib.report.sentences.study_lines import TOPICS
from fslib.selection.recipe import make_recipe
from fslib.study.run import Run
from fslib.study.saving.archive import export_study
from fslib.study.study import Source, Study

BOXES = "input:is([type=text], [type=number], [role=combobox]):visible:enabled, textarea:visible:enabled"
BUTTONS = ":is(.stButton, .stDownloadButton, .stFormSubmitButton) button:visible:enabled"
NAMES = """controls => controls.map(
    e => [location.pathname, e.closest(".stElementContainer").className, e.ariaLabel, e.innerText].join()
)"""
# The server hears nothing, so that every button stays in its place, and what it would have heard is counted.
COUNT_REQUESTS = """() => {
    window.requests = 0
    window.send ??= WebSocket.prototype.send
    WebSocket.prototype.send = () => window.requests++
}"""
# A click is sent on a timer, which a busy machine may run late.
REQUESTS_AFTER = "wait => new Promise(done => setTimeout(() => done(window.requests), wait))"


@pytest.fixture
def study(server, cohort, monkeypatch):
    """It has a choice in every kind of box, and a finished run."""
    monkeypatch.setenv("FSLIB_HOME", str(server.home))
    monkeypatch.setattr(Run, "start", lambda run: None)
    rows = np.arange(40)
    table = cohort(d=8).rename(columns={"class": "status"})
    table = table.assign(months=5 + rows % 13, patient=rows // 2, site=rows // 20, age=50 + rows % 7)
    study = Study.create("Slips")
    reading = StudyDesign(
        target="status", time="months", positive="tumour", group="patient", batch="site", covariates=("age",)
    )
    source = Source((study.upload("slips.csv", table.to_csv(index=False).encode()),))
    study.update(source=source, reading=reading)
    study.choose(keep="6", never=["G5"], max_features=3, horizon=9, model="cox", curve_folds=2)
    data = assemble(study.table(source), reading).in_order()
    study.select(make_recipe(data, repeats=1, shuffles=0), data).execute(data, None, jobs=1, progress=SILENT)
    return study


def untried(user, selector, tried):
    """A control that several views of a page share is tried in the first."""
    controls = user.main.locator(selector)
    names = controls.evaluate_all(NAMES)
    fresh = [
        handle for handle, name in zip(controls.element_handles(), names, strict=True) if name not in tried
    ]
    tried.update(names)
    return fresh


def slip_everywhere(user, boxes_tried, buttons_tried):
    page = user.page
    if folded := user.main.locator("details:not([open]) > summary:visible").element_handles():
        for summary in folded:
            summary.click()
        user.settle()
    page.evaluate(COUNT_REQUESTS)
    for box in untried(user, BOXES, boxes_tried):
        value = box.input_value()
        half_typed = "z" if box.get_attribute("role") == "combobox" else "End"
        for key in ("Escape", half_typed, "Escape", "Escape"):
            box.press(key)
        assert (box.input_value(), page.evaluate("requests")) == (value, 0), box.get_attribute("aria-label")
    for button in untried(user, BUTTONS, buttons_tried):
        page.evaluate(COUNT_REQUESTS)
        button.dblclick(force=True)
        assert page.evaluate(REQUESTS_AFTER, 20) <= 1, button.inner_text()
    page.evaluate(REQUESTS_AFTER, 400)
    page.evaluate("() => { WebSocket.prototype.send = window.send }")


def test_escape_changes_no_box_and_a_double_click_asks_for_nothing_twice(study, server, visit):
    saved = study.record
    user = visit(f"{server.url}/?study={study.id}")
    user.page.set_viewport_size({"width": 1366, "height": 1200})
    boxes, buttons = set(), set()
    for topic in TOPICS:
        user.change(topic)
        slip_everywhere(user, boxes, buttons)
    for page in ("Rank", "Cutoff", "Search", "Compare", "Predict", "Learn", "Studies", "Results"):
        user.go(page)
        slip_everywhere(user, boxes, buttons)
    for tab in ("Features", "Review", "Manuscript and files"):
        user.open_tab(tab)
        slip_everywhere(user, boxes, buttons)
    assert min(len(boxes), len(buttons)) > 30
    assert study.record == saved


def test_a_double_click_removes_one_cohort_and_an_import_makes_one_study(server, visit, study, write):
    user = visit(f"{server.url}/?demo=breast_cohorts")
    user.main.get_by_role("button", name="Remove").first.dblclick(delay=150)
    user.sees("in 2 cohorts")
    user.settle()
    user.main.get_by_role("button", name="Undo").dblclick(delay=150)
    user.sees("in 3 cohorts")
    user.go("Studies")
    before = len(Study.all())
    user.main.get_by_text("Import a study").dblclick()
    user.upload("A zip exported", write(export_study(study), "study.zip"))
    expect(user.main.get_by_role("button", name=re.compile("^Open$"))).to_have_count(before + 1)
    expect(user.main.get_by_test_id("stAlertContentError")).to_have_count(0)
