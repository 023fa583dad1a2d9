"""The app acts, asks and withholds as the command does."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def case(shared, new_study):
    return lambda name: new_study(pd.read_csv(shared / "cases" / name))


def test_a_question_is_answered_by_a_button_before_any_work(case, open_page):
    study = case("design/prefiltered/t.csv")
    tab = open_page("data", study)
    assert "Find a panel" not in [button.label for button in tab.app.button]
    assert "prefiltered=" not in tab.text + open_page("search", study).text
    assert "and validated" not in tab.click("Yes, they were picked").text
    assert not tab.click("Find a panel").go("results").app.metric
    assert "AUC" not in tab.said("warning") + tab.said("success")
    assert study.result(study.runs()[0]).conclusion == "not_validated"


def test_the_choice_between_two_outcomes_is_a_button(case, open_page):
    study = case("design/stage-or-survival/table.csv")
    open_page("data", study).click("Survival")
    assert study.reading.time


def test_patients_are_kept_together_unasked_and_that_can_be_undone(cohort, new_study, open_page):
    table = cohort().sort_values("class").assign(patient=[f"P{i // 2}" for i in range(40)])
    study = new_study(table)
    tab = open_page("data", study).change("Samples")
    assert tab.control("Patient or group column").value == "patient"
    assert "40 from 20 patients" in tab.text
    tab.click("Treat each sample as a different patient")
    assert study.reading.group == tab.control("Patient or group column").value == "none"


def test_a_withheld_estimate_is_on_no_page(case, open_page, finish):
    study = case("design/dilution-with-lod/t.csv")
    for seed in range(2):
        run = finish(study, max_features=10 + seed)
    hidden = f"{run.analysis().estimate.value:.2f}"
    for page in ("results", "search", "compare"):
        tab = open_page(page, study)
        assert hidden not in tab.text.replace(f"gives AUC {hidden}", "").replace(f"to {hidden})", "")
        assert not tab.app.metric
    assert "cannot be compared" in tab.said("error")
    assert "No reliable signal" in open_page("results", study).click("Normalise the samples").text


def test_predict_asks_about_footer_rows(study, cohort, saved, open_page, finish):
    finish(study)
    new = cohort(seed=5).drop(columns="class").set_index("sample")
    new.loc["Mean"], new.loc["SD"] = new.mean(), new.std()
    tab = open_page("predict", study).upload("New samples", saved(new.reset_index(), "new.csv"))
    assert "Mean" in tab.said("warning")
    assert not tab.tables
    assert len(tab.click("Leave out").tables[0]) == 40


def test_a_series_that_was_found_is_ticked_and_can_be_unticked(new_study, open_page):
    walks = np.random.default_rng(0).normal(size=(600, 7)).cumsum(axis=0)
    tab = open_page("data", new_study(pd.DataFrame(walks, columns=[*"abcdef", "y"]), target="y"))
    assert tab.change("Samples").control("a time series").value
    assert not tab.set("a time series", False).control("a time series").value
