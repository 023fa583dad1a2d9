"""The made-up studies of ../shared/cases/predicting, and two real ones."""

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib.report.files.document import html_report

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "cases" / "predicting"


@pytest.fixture(scope="module")
def case_mix(folder):
    return fslib.select(folder / "case-mix" / "train.csv", validate=False)


def test_survival_is_near_the_truth(folder):
    result = fslib.select(folder / "shrunken-survival" / "surv.csv", horizon=24, validate=False)
    found = result.predict(folder / "shrunken-survival" / "surv_new.csv")
    assert found["survival"].tolist() == pytest.approx([0.96, 0.84, 0.45, 0.03, 0.0], abs=0.12)  # as coxph
    assert found["event_chance"].tolist() == pytest.approx(1 - found["survival"])
    assert set(found["horizon"]) == {24}


def test_other_deaths_are_counted_and_do_not_swell_the_risk(folder):
    table = folder / "competing" / "t.csv"
    result = fslib.select(table, target="status", time="time", positive="DOD", horizon=36, repeats=1)
    found = result.predict(table)
    assert found["event_chance"].mean() == pytest.approx(0.27, abs=0.02)
    assert found[["event_chance", "competing_chance", "survival"]].sum(axis=1).tolist() == pytest.approx(
        [1] * 300
    )
    assert abs(result.calibration.intercept.value) < 0.2
    report = html_report(result)
    assert "87 events, 209 competing events, 4 censored" in report
    assert "Aalen-Johansen curves" in report


def test_a_rare_category_without_events_is_like_the_others(folder):
    options = {"target": "event", "time": "time", "covariates": ["stage"], "validate": False}
    found = fslib.select(folder / "no-event" / "t.csv", **options).predict(folder / "no-event" / "new.csv")
    assert np.ptp(found["survival"]) < 0.15
    assert set(found["group"]) == {"high"}


@pytest.mark.parametrize(
    ("name", "cases", "most_wrong"), [("screen", 5, 5), ("healthy", 0, 2), ("cases", 40, 7)]
)
def test_another_scale_gets_scores_until_the_mix_is_given(folder, case_mix, name, cases, most_wrong):
    new = folder / "case-mix" / f"{name}.csv"
    untold = case_mix.predict(new)
    assert untold["score"].notna().all()
    assert untold[["prediction", "p_case", "p_control"]].isna().all(axis=None)
    told = case_mix.predict(new, prevalence=cases / len(untold))
    assert ((told["prediction"] == "case") != (told.index < cases)).sum() <= most_wrong


def test_reference_samples_stand_for_the_mix(folder, case_mix):
    references = [f"N{i:03}" for i in range(80, 100)]
    found = case_mix.predict(folder / "case-mix" / "screen.csv", reference_samples=references)
    assert ((found["prediction"] == "case") != (found.index < 5)).sum() <= 6


def test_probabilities_say_their_share_of_cases_and_follow_another(folder):
    result = fslib.select(folder / "screening" / "train.csv", validate=False)
    new = folder / "screening" / "screen.csv"
    plain, screened = fslib.predict(result, new), fslib.predict(result, new, prevalence=0.02)
    assert 'hold where 50% of the samples are "case"' in " ".join(plain.notes)
    assert set(plain.table["prevalence"]) == {0.5}
    assert screened.table["p_case"].mean() == pytest.approx(0.02, abs=0.012)
    assert screened.table["prediction"].equals(plain.table["prediction"])


@pytest.mark.parametrize(("train", "new"), [("train", "new"), ("train_symbols", "new_underscores")])
def test_names_that_r_changed_are_matched(folder, train, new):
    train, new = (folder / "renamed-by-r" / f"{name}.csv" for name in (train, new))
    found = fslib.predict(fslib.select(train, samples_in="rows", validate=False), new)
    assert "had another name here" in " ".join(found.warnings)
    assert found.cohort.performance.metrics["c_index"].value > 0.7
    assert fslib.select(train, test=new, samples_in="rows", validate=False).estimate.value > 0.7


def test_a_perfect_order_has_a_finite_hazard_ratio_inside_its_interval(folder):
    first = fslib.select(folder / "perfect-order" / "table.csv", validate=False).panel.iloc[0]
    assert 1 < first["hazard_ratio_low"] < first["hazard_ratio"] < first["hazard_ratio_high"] < 1e4


def test_the_bladder_study_asks_what_its_third_status_is_and_reaches_a_manuscript(shared, cli, tmp_path):
    study = ["select", shared / "data/public/competing/bladder.rds", "--target", "status", "--time", "time"]
    assert "--competing 2" in cli(*study, "--positive", 1, status=2).err
    printed = cli(*study, "--competing", 2, "--repeats", 1, "--jobs", 1, "--out", tmp_path / "run")
    assert "74 events, 33 competing events, 194 censored" in printed.err
    cli("manuscript", tmp_path / "run", "--out", tmp_path / "paper")
    assert "33 competing" in (tmp_path / "paper/figures/figure-1-flow.svg").read_text("utf-8")


def test_a_marker_outside_its_range_is_named_in_a_file_of_the_panel_alone(shared):
    labour = shared / "data/layers/labour"
    result = fslib.select(labour / "CyTOF.csv.gz", labels=labour / "DOS.csv", target="DOS", validate=False)
    new = pd.read_csv(labour / "CyTOF_validation.csv.gz", index_col=0)[result.panel["feature"]]
    found = fslib.predict(result, new.reset_index())
    assert found.table["prediction"].isna().all()
    assert any(f"In most of them, {name}" in " ".join(found.warnings) for name in new)
