import numpy as np
import pytest

from fslib.report.files.document import html_report
from fslib.study.saving.archive import export_study, import_study


@pytest.fixture
def confounded(new_study, finish, cohort):
    """A finished study whose only genes that follow the class follow age."""
    table = cohort(n=60, shift=0)
    age = np.random.default_rng(1).normal(55, 5, 60) + 10 * (table["class"] == "tumour")
    table[["G0", "G1"]] = table[["G0", "G1"]].add(0.4 * (age - 60), axis=0) + 10
    study = new_study(table.assign(_age=age.round()))
    finish(study)
    return study


def test_a_remedy_reruns_and_shows_the_estimate_before_and_after(open_page, confounded):
    tab = open_page("results", confounded, tab="Review")
    assert 'Main concern: The outcome follows "age"' in tab.said("warning")
    assert not tab.said("success")
    tab.click('Adjust for "_age"')
    assert confounded.reading.covariates == ("_age",)
    assert 'Adjust for "_age". The AUC was' in tab.said("info")
    assert "That includes the covariates" in tab.said("info")
    assert "The study has 2 validated runs" in tab.text
    assert tab.control("Run").options[0].startswith('Run 2: Recommended search (after “Adjust for "_age"”')


def test_marking_a_column_as_after_the_outcome_needs_no_rerun(open_page, confounded):
    tab = open_page("results", confounded, tab="Review")
    tab.set("Columns that defined the outcome", ["_age"])
    assert "The outcome follows" not in tab.text
    assert "Out of date" not in tab.text
    assert len(confounded.runs()) == 1


def test_performance_shows_the_baselines_and_calibration_with_its_caveat(open_page, confounded):
    tab = open_page("results", confounded, tab="Performance")
    cells = " ".join(str(table.to_numpy().tolist()) for table in tab.tables)
    assert "The clinical model" in cells and "Brier score" in tab.text
    assert "as common as in this study" in tab.text


@pytest.mark.slow
def test_an_exported_study_keeps_its_before_and_after_and_so_does_its_report(open_page, confounded):
    open_page("results", confounded, tab="Review").click('Adjust for "_age"')
    copy = import_study(export_study(confounded))
    assert "before, and is" in open_page("results", copy).said("info")
    assert "before, and is" in html_report(copy.result(copy.runs()[0]))
