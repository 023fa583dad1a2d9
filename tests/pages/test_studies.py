import pytest

from fslib.study.saving.archive import export_study
from fslib.study.study import Study


@pytest.fixture
def three(new_study):
    return [new_study(name=name) for name in ("First", "Second", "Third")]


def names(tab):
    return [box.value for box in tab.app.text_input]


def test_a_second_click_on_delete_deletes_no_other_study(three, open_page):
    tab = open_page("studies")
    button = tab.app.button(key=f"delete-{three[1].id}").click()
    clicks = tab.app._tree.get_widget_states()
    tab.run()
    tab.app._run(clicks)
    assert button.key not in [other.key for other in tab.app.button]
    assert set(Study.all()) == {three[0], three[2]}


def test_each_popover_belongs_to_one_study_so_that_none_stays_open_on_the_next(three, open_page):
    identities = [popover.proto.id for popover in open_page("studies").app.get("popover")]
    assert len(identities) == 6
    assert all(sum(study.id in identity for identity in identities) == 2 for study in three)


def test_a_renamed_study_keeps_its_row(three, open_page):
    tab = open_page("studies")
    tab.app.text_input(key=f"name-{three[0].id}").set_value(" *Renamed* ")
    assert names(tab.run()) == ["Third", "Second", "*Renamed*"]
    tab.app.text_input(key=f"name-{three[0].id}").set_value("  ")
    assert names(tab.run().reloaded()) == ["Third", "Second", "*Renamed*"]


def test_deleting_the_open_study_closes_it(study, open_page):
    tab = open_page("studies", study).click("Delete for good")
    assert "There are no studies yet" in tab.text
    assert not tab.go("data").said("error")


def test_a_damaged_study_hides_no_other_and_can_be_deleted(three, open_page):
    (three[2].folder / "study.json").write_text("{")
    tab = open_page("studies")
    assert names(tab) == ["Second", "First"]
    tab.app.button(key=f"delete-{three[2].id}").click()
    tab.run()
    assert len(Study.all()) == 2


def test_an_export_is_imported_as_a_new_study_that_opens_on_its_results(study, finish, open_page, write):
    finish(study, validate=False)
    tab = open_page("studies").upload("A zip exported", write(export_study(study), "study.zip"))
    assert len(tab.run().app.text_input) == len(Study.all()) == 2
    assert tab.click("Open").page == "results"


def test_a_shared_server_lists_only_what_this_tab_has_opened(three, open_page, monkeypatch, home):
    monkeypatch.setenv("FSLIB_SHARED", "1")
    tab = open_page("studies", three[1])
    assert names(tab) == ["Second"]
    assert str(home) not in tab.text
