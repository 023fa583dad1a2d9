import json

import pandas as pd

from fslib.dataset.preparing.preparation import Preparation


def test_one_click_answers_the_warning_about_totals(cases, new_study, open_page):
    study = new_study(pd.read_csv(cases / "lab/dilution.csv"))
    tab = open_page("data", study)
    assert "totals follow the outcome" in tab.said("warning")
    tab.click("Normalise the samples")
    assert study.record.preparation.normalise == "pqn"
    assert "totals follow the outcome" not in tab.said("warning")
    assert "evens out the samples" in tab.text


def test_references_are_chosen_by_name_and_a_lacking_one_leaves_the_page_usable(cases, new_study, open_page):
    study = new_study(pd.read_csv(cases / "lab/qpcr-undetermined.csv"))
    tab = open_page("data", study).change("Measured").set("reference features", ["GAPDH"])
    assert study.record.preparation.normalise == "reference:GAPDH"
    study.update(preparation=Preparation(normalise="reference:ACTB"))
    assert 'no feature "ACTB"' in tab.run().said("error")
    tab.set("reference features", [])
    assert study.record.preparation.normalise == "none"
    assert not tab.said("error")


def test_results_and_predict_say_what_a_new_sample_needs(study, finish, open_page):
    finish(study, preparation=Preparation(normalise="median"))
    for page in ("results", "predict"):
        assert "needs its whole profile of 30 features" in open_page(page, study).text


def test_a_first_release_study_keeps_the_preparation_of_its_run(study, finish, open_page):
    earlier = Preparation("log2")
    finish(study, preparation=earlier)
    (run,) = study.runs()
    for path in (run.work / "run.json", study.folder / "study.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 1}))
    assert "Out of date" not in open_page("results", study).text
    open_page("data", study).change("Measured").click("Back to the suggestion")
    assert study.record.preparation is None
