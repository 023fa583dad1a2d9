import pytest

from fslib.report.lessons import pitfalls


@pytest.fixture(autouse=True)
def few_cohorts(monkeypatch):
    monkeypatch.setattr(pitfalls, "COHORTS", 2)


@pytest.mark.parametrize(
    ("lesson", "control", "value"),
    [
        ("1 Noise", "Genes measured", 20),
        ("2 Filters", "Follow the leukaemia gene", 1600),
        ("3 Cutoff", "genes retained", 1),
        ("4 Search", "Step", 1),
        ("5 Stability", "Samples in each cohort", 320),
        ("6 Replicates", "How alike", 0.0),
    ],
)
def test_a_lessons_control_changes_its_answer_and_keeps_its_place(open_page, lesson, control, value):
    tab = open_page("learn", lesson=lesson)
    before = tab.said("info")
    after = tab.set(control, value).said("info")
    assert after not in ("", before)
    assert tab.set("Lesson", "Glossary").set("Lesson", lesson).said("info") == after


def test_the_class_links_warn_unless_the_server_is_shared(open_page, monkeypatch):
    warning = "can open and delete every study"
    assert warning in open_page("learn", lesson="Glossary").text
    monkeypatch.setenv("FSLIB_SHARED", "1")
    assert warning not in open_page("learn", lesson="Glossary").text
