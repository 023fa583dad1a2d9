import numpy as np

from fslib.report.lessons.pitfalls import best_split


def followed(cohort):
    table = cohort(n=60, d=8)
    died = table.pop("class") == "tumour"
    months = np.where(died, 5, 30) + np.arange(60) % 17
    return table.assign(OS_MONTHS=months, OS_STATUS=np.where(died, "Dead", "Alive"))


def test_a_time_taken_as_a_number_is_one_click_from_survival(open_page, new_study, cohort):
    tab = open_page("data", new_study(followed(cohort), target="OS_MONTHS"))
    assert "plain number" in tab.said("warning")
    tab.click("Survival, from")
    assert "30 events, 30 censored" in tab.text
    assert tab.change("Outcome").control("The event is").value == ["Dead"]
    assert "30 events" in tab.set("The event is", ["Alive"]).text


def test_an_unclear_event_is_chosen_on_the_page_from_several_statuses(open_page, new_study, cohort):
    table = followed(cohort).assign(OS_STATUS=["DOD", "DOC", "NED", "AWD"] * 15)
    tab = open_page("data", new_study(table))
    assert "not clear which value" in tab.said("warning")
    assert "30 events, 30 censored" in tab.set("The event is", ["DOD", "DOC"]).text


def test_every_step_works_for_survival(open_page, new_study, cohort, finish):
    study = new_study(followed(cohort))
    finish(study)
    tab = open_page("rank", study)
    assert tab.control("Cox score").value
    for page in ("cutoff", "search", "results"):
        assert not tab.go(page).said("error")
    assert "C-index" in tab.text
    assert list(tab.tables[0])[-4:] == ["Direction", "Hazard ratio per SD", "Evidence", "Rank"]
    for name in ("Features", "Performance"):
        assert not tab.open_tab(name).said("error")
    assert "horizon" in tab.text


def test_the_lessons_best_split_is_significant_only_where_it_was_chosen():
    sentence = best_split(genes=100, cuts=20).sentence
    chosen = float(sentence.split("p of ")[1].split(". In")[0])
    fresh = float(sentence.rsplit(" ", 1)[1].rstrip("."))
    assert chosen < 0.005
    assert fresh > 0.05
