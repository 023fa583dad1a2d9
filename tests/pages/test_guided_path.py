"""One default, and choices on Rank and Cutoff that take effect."""

import io
import json
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fslib.reading.read import assemble
from fslib.selection.recipe import make_recipe
from fslib.study.saving.archive import import_study
from fslib.study.study import Study

QUICK = {"folds": 2, "repeats": 1}
RELEASED_STUDY = Path(__file__).parents[1] / "released" / "format-1" / "study.zip"


def latest(study):
    return study.runs()[0].order.recipe


def recommended(study):
    data = assemble(study.table(study.record.source), study.reading).in_order()
    return make_recipe(data, "auto", max_features=10)


def test_the_opening_screen_says_what_the_tool_does_and_what_you_get(open_page):
    text = open_page("data").text
    assert "into a short list" in text
    assert "An honest estimate" in text


def test_one_click_and_the_accepted_defaults_are_both_the_recommended_method(study, open_page):
    tab = open_page("data", study).click("Find a panel")
    assert tab.page == "results"
    assert "tell tumour from normal" in tab.said("success")
    assert latest(study) == recommended(study)

    tab.go("data").click("Next: rank")
    assert tab.click("Next: set").click("Next: search").click("Start the search").page == "results"
    assert len(study.runs()) == 1

    tab.go("cutoff").set("to retain", 5).go("results")
    assert "Out of date" in tab.said("error")
    assert not tab.go("cutoff").click("Use the default").go("results").said("error")


def test_find_a_panel_is_not_offered_for_data_that_cannot_be_validated(new_study, cohort, open_page):
    tab = open_page("data", new_study(cohort(n=4), target="class"))
    assert "Find a panel" not in [button.label for button in tab.app.button]


def test_a_tick_on_rank_makes_the_search_start_from_that_ranking(study, open_page):
    study.choose(**QUICK)
    tab = open_page("rank", study).set("F statistic", True)
    tab.go("search").click("Start the search")
    assert "f_statistic" in latest(study).measures
    assert (latest(study).ranker, latest(study).keep) == ("ufs", "auto")


def test_a_tick_shows_which_genes_moved(open_page):
    tab = open_page("rank", demo="golub")
    before = tab.tables[0].set_index("feature")
    assert "moved" not in before
    after = tab.set("F statistic", True).tables[0].set_index("feature").head(20)
    risen = before["rank"][after.index] - after["rank"]
    assert after["moved"][risen.idxmax()] == f"▲ {risen.max()}"
    assert after["moved"][risen.idxmin()] == f"▼ {-risen.min()}"
    newcomer = after[before["rank"][after.index] > 20].iloc[0]
    assert f"Into the top 20: {newcomer['symbol']}" in tab.text


def test_cutoff_lists_and_offers_the_genes_that_the_search_gets(new_study, cohort, open_page, monkeypatch):
    files = {}
    monkeypatch.setattr("pages.common.widgets.download", lambda _, name, make: files.update({name: make}))
    study = new_study(cohort(n=16, d=1200))
    study.choose(curve_models="naive_bayes", validate=False)
    tab = open_page("cutoff", study)
    assert "540 genes retained" in tab.text
    retained = pd.read_csv(io.BytesIO(files["retained.csv"]()))["feature"].tolist()
    assert retained == tab.tables[0]["feature"].tolist()
    tab.go("data").click("Find a panel")
    selection = study.runs()[0].analysis().selection
    assert selection.retained == len(retained) == 540
    assert list(selection.panel.features) == [retained[rank - 1] for rank in selection.ranks]


def test_find_a_panel_takes_the_one_step_that_was_changed_and_no_other(study, open_page):
    open_page("cutoff", study).set("to retain", 7).go("data").click("Find a panel")
    assert latest(study) == replace(recommended(study), method="custom", keep="7")


def test_cutoff_says_when_the_search_would_pass_it_over(study, open_page):
    study.choose(keep="20", **QUICK)
    tab = open_page("search", study).set("Start from", "all")
    assert "pass over this cutoff" in tab.go("cutoff").set("to retain", 7).text
    tab.click("Use it").go("search").click("Start the search")
    assert study.runs()[0].analysis().selection.retained == 7


def test_the_suggestion_is_the_number_that_the_search_gets(new_study, cohort, open_page):
    study = new_study(cohort(n=24, d=150))
    study.choose(curve_models="naive_bayes", validate=False)
    tab = open_page("cutoff", study)
    assert "100 features retained" in tab.click("suggestion (100)").text
    tab.go("search").click("Start the search")
    assert study.runs()[0].analysis().selection.retained == 100


def test_rank_says_that_it_shows_a_part_and_finds_any_gene(new_study, cohort, open_page):
    tab = open_page("rank", new_study(cohort(n=12, d=600)))
    assert "the first 500 of 600" in tab.text
    assert tab.set("Find a", "g599").tables[0]["feature"].tolist() == ["G599"]
    assert "matches" in tab.set("Find a", "no such name").text


def test_a_study_of_the_first_release_keeps_its_choices_and_its_runs_stay_current(open_page):
    study = import_study(RELEASED_STUDY.read_bytes())
    tab = open_page("search", study)
    assert tab.control("Start from").value == "ranking"
    assert "The 6 features retained" in tab.control("Start from").options
    assert "Run 3" in tab.text
    assert "out of date" not in tab.text
    assert "Download feature list (CSV)" in tab.go("results").downloads


def test_a_run_from_the_first_releases_suggested_cutoff_stays_current(study, open_page, finish):
    steps = (
        '[["info_gain","gain_ratio","symmetrical_uncertainty","chi_squared","significance"],"suggested",'
        '"accuracy",["naive_bayes","knn","svm","logistic","tree"]]'
    )
    data = assemble(study.table(study.record.source), study.reading).in_order()
    study.choose(keep="suggested")
    study.select(make_recipe(data, search="stable", validate=False), data, steps=steps)
    assert not open_page("results", study).said("error")


def test_emails_run_to_a_list_of_terms(open_page, shared, saved):
    emails = pd.read_csv(shared / "data/text/spamassassin_800.csv.gz")
    fifth = emails.groupby("class").sample(frac=0.2, random_state=0)
    tab = open_page("data").drop(saved(fifth))
    assert "spam (60) against ham (100)" in tab.text
    tab.click("Next: rank").go("cutoff").set("Terms to retain", 100).click("Next: search")
    tab.set("Repeats", 1).click("Start the search")
    (study,) = Study.all()
    assert "remov" in set(study.result(study.runs()[0]).panel["feature"])


def test_rank_cuts_off_neither_a_long_name_nor_a_filters_title(open_page):
    tab = open_page("data", demo="tau").go("rank")
    assert all(box.proto.wrap for box in tab.app.checkbox)
    columns = json.loads(tab.app.dataframe[0].proto.columns)
    assert columns["feature"]["width"] >= 7 * len("Fatty_Acid_Binding_Protein")
