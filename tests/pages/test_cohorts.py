import pandas as pd

from fslib.report.lessons.travel import travel
from fslib.study.saving.archive import export_study, import_study
from fslib.study.study import Study


def test_a_second_cohort_is_added_matched_aligned_and_removed(open_page, cohort, saved):
    second = cohort(seed=1).replace({"tumour": "cancer"})
    second[second.columns[1:-1]] += 5
    tab = open_page("data").drop(saved(cohort(), "north.csv")).drop(saved(second, "south.csv"))
    assert "classes do not match" in tab.said("error")
    assert "--" not in tab.said("error")
    tab.set('"cancer" in south', "tumour")
    assert "Samples: 80 in 2 cohorts" in tab.text
    assert "They were aligned" in tab.text
    tab.set("Positive class", "normal").change("Measured").set("Alignment", "none")
    assert "Outcome: normal (40) against tumour (40)" in tab.text
    assert "not aligned, by choice" in tab.said("warning")
    assert import_study(export_study(Study.all()[0])).cohort_names == ["north", "south"]

    assert tab.go("rank").control("Agreement across cohorts")
    assert set(tab.tables[0]["feature"][:2]) == {"G0", "G1"}
    tab.go("data").remove("north.csv")
    assert tab.shape == (40, 30)
    assert Study.all()[0].cohort_names == ["south"]


def test_the_lesson_shows_that_aligning_a_cohort_needs_a_like_mix():
    alike, mostly_cases = (
        [pd.Series(points.y).mean() for points in travel(4.0, cases).figures[0].series[:3]]
        for cases in (50, 90)
    )
    assert alike[0] < 0.8 < 0.9 < alike[1]
    assert mostly_cases[1] < 0.8 < mostly_cases[2]
