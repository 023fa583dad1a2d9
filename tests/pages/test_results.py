import io
import json
import zipfile
from dataclasses import replace
from functools import partial

import pytest

from fslib.errors import listed
from fslib.report.files.exports import exports
from fslib.serial import to_json
from fslib.study.run import Run
from tests.report.reading import read_word


def test_the_verdict_the_panel_and_its_download_come_before_the_tabs(study, finish, open_page):
    finish(study)
    tab = open_page("results", study)
    assert "tell tumour from normal" in tab.said("success")
    assert {"G0", "G1"} <= set(tab.tables[0]["Feature"])
    assert tab.downloads[0] == "Download feature list (CSV)"


def test_only_the_open_tab_is_drawn_and_the_address_names_it(study, finish, open_page):
    finish(study)
    tab = open_page("results", study)
    assert "were analysed with fslib" not in tab.text
    assert "Stand-ins" in tab.open_tab("Features").text
    tab = open_page("results", study, tab="Manuscript and files")
    assert "were analysed with fslib" in tab.text
    assert "Validation" in tab.said("subheader")
    assert "Download the manuscript (zip)" in tab.downloads


def test_no_file_is_made_until_its_download_is_asked_for(study, finish, open_page, monkeypatch):
    made = []
    monkeypatch.setattr(
        "pages.result_tabs.view.exports",
        lambda result: {name: partial(made.append, name) for name in exports(result)},
    )
    for maker in ("headline.everything", "manuscript.everything", "manuscript.to_zip"):
        monkeypatch.setattr(f"pages.result_tabs.{maker}", lambda *_, maker=maker, **__: made.append(maker))
    finish(study)
    tab = open_page("results", study)
    offered = {name for one in tab.app.tabs for name in tab.open_tab(one.label).downloads}
    assert {"Report (HTML)", "Everything (zip)", "Download the manuscript (zip)"} <= offered
    assert not made


def test_results_without_a_run_lead_to_the_search(study, open_page):
    assert open_page("results", study).click("Go to Search").page == "search"


def test_a_ticked_row_is_validated_as_that_very_panel_and_called_optimistic(study, finish, open_page):
    finish(study, "compression", criteria=("mr",), omegas=(0.0,), max_features=5, folds=2)
    tab = open_page("results", study, tab="Panels found")
    rows = tab.tables[1]
    assert rows["note"].iloc[0] == "✔ Chosen"
    largest = int(rows["size"].argmax())

    def tick_the_largest():
        tab.app.session_state[tab.app.dataframe[-1].key] = {"selection": {"rows": [largest]}}

    tick_the_largest()
    tab.run().button("Validate this row").click()
    tick_the_largest()
    tab.run()
    assert set(tab.tables[0]["Feature"]) == set(rows["panel"].iloc[largest].split(", "))
    assert "These 5 features have an optimistic AUC" in tab.said("warning")
    assert not tab.said("success")


def test_a_test_set_is_no_longer_untouched_once_another_run_has_been_scored_on_it(study, finish, open_page):
    first = finish(study, test_share=0.3, validate=False)
    tab = open_page("results", study)
    assert "untouched samples" in tab.text
    second = finish(study, test_share=0.3, validate=False, max_features=1)
    assert "untouched samples" not in tab.run().text
    assert study.result(first).other_runs == (second.analysis().estimate.value,)


@pytest.mark.slow
def test_every_download_of_an_outdated_run_says_so(study, finish, open_page, monkeypatch):
    made = {}
    monkeypatch.setattr(
        "pages.result_tabs.view.download", lambda label, name, make, **_: made.update({name: make})
    )
    finish(study)
    open_page("results", study)
    assert b"Out of date" not in made["report.html"]()
    made.clear()
    study.update(reading=replace(study.reading, exclude=("G5",)))
    assert "Out of date" in open_page("results", study).said("error")
    assert all(name.startswith("out-of-date-") for name in made)
    files = zipfile.ZipFile(io.BytesIO(made["out-of-date-fslib-results.zip"]()))
    assert b"Out of date" in files.read("report.html")
    assert files.read("README.txt").startswith(b"Out of date")
    assert "Out of date" in read_word(files.read("manuscript.docx")).text
    assert json.loads(files.read("result.json"))["out_of_date"]


def test_without_a_signal_the_main_button_is_not_the_gene_list(new_study, cohort, finish, open_page):
    study = new_study(cohort(shift=0))
    finish(study)
    tab = open_page("results", study)
    assert tab.said("warning").startswith("No reliable signal")
    main = [button.label for button in tab.app.download_button if button.proto.type == "primary"]
    assert main == ["Download every feature's statistics (CSV)"]


def test_the_panel_shows_each_members_place_in_the_ranking(study, open_page):
    study.choose(measures=["chi_squared", "gain_ratio"], force=["G7"], validate=False)
    tab = open_page("rank", study)
    places = dict(zip(tab.tables[0]["feature"], tab.tables[0]["rank"].astype(str), strict=True))
    panel = tab.go("search").click("Start the search").tables[0]
    assert panel["Rank"].tolist() == [places[name] for name in panel["Feature"]]


def test_a_papers_search_opens_on_its_table_of_panels(study, finish, open_page):
    finish(study, validate=False)
    assert open_page("results", study).app.tabs[0].label == "Performance"
    finish(study, search="prefix", model="logistic", validate=False)
    tab = open_page("results", study)
    assert tab.app.tabs[0].label == "Panels found"
    assert tab.tables[1]["note"].iloc[0] == "✔ Chosen"


def test_the_panel_is_shown_while_its_validation_runs(study, finish, open_page, monkeypatch):
    run = finish(study)
    run.pieces["panel"] = to_json(run.analysis().selection)
    running = replace(run.status(), state="running", share=0.3)
    monkeypatch.setattr(Run, "status", lambda _: running)
    text = open_page("results", study).text
    assert f"The panel is {listed(run.analysis().selection.panel.features)}." in text
    assert "Do not use it yet" in text
