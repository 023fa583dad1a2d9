"""Follow-up as clinics keep it: two or three dates, or a length with its unit."""

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib import InputError, read_dataset
from fslib.findings import OpenQuestions
from fslib.reading.grid.dates import parse_dates

DAYS = 40 + 37 * np.arange(20)
DEAD = np.arange(20) % 2 == 1
START = pd.date_range("2015-01-13", periods=20, freq="17D")
END = START + pd.to_timedelta(DAYS, "D")
EXPECTED = np.c_[DAYS, DEAD]


@pytest.fixture
def clinic(write):
    def make(**columns):
        values = np.random.default_rng(0).normal(8, 1, (20, 3)).round(2)
        table = pd.DataFrame(values, [f"K{i}" for i in range(20)], ["TP53", "MYC", "EGFR"])
        return write(table.rename_axis("Patient").assign(**columns))

    return make


def status():
    return np.where(DEAD, "Dead", "Alive")


def only(dates, rows):
    return np.where(rows, dates.strftime("%Y-%m-%d"), "")


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2013-04-10",
            "2013/4/10",
            "20130410",
            "2013-04-10T08:30:00Z",
            "2013年4月10日",
            "41374",
            "10/04/2013",
        ),
        *("10.4.13", "10-Apr-13", "10APR2013", "10th April 2013", "April 10, 2013", "Wed, 10 Apr 2013"),
        *("10. April 2013", "10 avril 2013", "10 de abril de 2013", "10/04/2013 14:30"),
    ],
)
def test_every_ordinary_spelling_is_the_same_day(cell):
    assert parse_dates([cell], "day-first").tolist() == [41374]  # Excel's number for that day


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%y", "%d %B %Y", "%Y%m%d"])
def test_a_status_and_two_dates_are_survival(clinic, form):
    data = read_dataset(
        clinic(Surgery_date=START.strftime(form), Last_seen_date=END.strftime(form), Status=status())
    )
    np.testing.assert_array_equal(data.y, EXPECTED)
    assert (data.features, data.follow_up.unit) == (("TP53", "MYC", "EGFR"), "days")


@pytest.mark.parametrize("has_status", [True, False])
def test_a_date_of_death_beside_that_of_the_last_visit_is_the_event(clinic, has_status):
    columns = {"Geburtsdatum": "1950-01-01", "Diagnose": START, "Todesdatum": only(END, DEAD)}
    columns |= {"Letzter Kontakt": only(END, ~DEAD)} | ({"Status": status()} if has_status else {})
    np.testing.assert_array_equal(read_dataset(clinic(**columns)).y, EXPECTED)


def test_a_relapse_takes_its_own_date_and_not_that_of_death(clinic):
    later = END + pd.Timedelta(days=50)
    path = clinic(
        diagnosed=START,
        relapse=np.where(DEAD, "yes", "no"),
        relapse_date=only(END, DEAD),
        last_visit=np.where(DEAD, later, END),
        death_date=only(later, DEAD),
    )
    np.testing.assert_array_equal(read_dataset(path).y, EXPECTED)


def test_dates_that_could_be_swapped_are_asked_about(clinic):
    ends = [f"{1 + k % 12:02}/03/{2016 + k}" for k in range(20)]
    path = clinic(Diagnosis="01/01/2015", Last_visit=ends, Status=status())
    with pytest.raises(OpenQuestions) as asked:
        read_dataset(path)
    day_first, month_first = asked.value.questions[0].answers
    assert read_dataset(path, **day_first).y[0, 0] == 365 + 31 + 29
    assert read_dataset(path, **month_first).y[0, 0] == 365 + 2


def test_of_two_possible_starts_the_user_chooses(clinic):
    path = clinic(Diagnosis=START - pd.Timedelta(days=9), Surgery=START, Last_visit=END, Status=status())
    with pytest.raises(OpenQuestions) as asked:
        read_dataset(path)
    assert asked.value.questions[0].answers == ({"start": "Diagnosis"}, {"start": "Surgery"})
    np.testing.assert_array_equal(read_dataset(path, start="Surgery").y, EXPECTED)


def test_dates_under_unknown_names_are_offered_as_follow_up(clinic):
    path = clinic(Alku=START, Loppu=END, Status=status())
    with pytest.raises(OpenQuestions) as asked:
        read_dataset(path)
    np.testing.assert_array_equal(read_dataset(path, **asked.value.questions[0].answers[0]).y, EXPECTED)


@pytest.mark.parametrize(
    ("ends", "complaint"),
    [
        (["13/01/2019", "01/13/2019"] * 10, "some the month"),
        (["31/02/2019", *END.strftime("%d/%m/%Y")[1:]], "not a whole date"),
        (["2019-03-04", "25/03/2019"] * 10, "swapped"),
        (["2001-01-01", *END.strftime("%Y-%m-%d")[1:]], "negative for K0"),
    ],
)
def test_dates_that_cannot_all_be_right_are_refused(clinic, ends, complaint):
    with pytest.raises(InputError, match=complaint):
        read_dataset(clinic(Diagnosis=START, Last_visit=ends, Status=status()))


@pytest.mark.parametrize("name", ["Follow-up", "Survival"])
def test_a_length_may_carry_its_unit(clinic, name):
    data = read_dataset(clinic(**{name: [f"{days / 10} months" for days in DAYS]}, Status=status()))
    np.testing.assert_array_equal(data.y, EXPECTED / [10, 1])
    assert data.follow_up.unit == "months"


def test_the_made_up_clinic_sheet_is_survival_with_or_without_naming_its_dates(shared):
    path = shared / "cases/exports/dates/table.csv"
    for data in (
        read_dataset(path),
        read_dataset(path, time="Date of last visit", start="Date of diagnosis"),
    ):
        assert (len(data.y), data.y[:, 1].sum()) == (60, 39)
        assert data.y[0, 0] == (pd.Timestamp("2018-09-30") - pd.Timestamp("2013-04-10")).days


def test_the_public_spreadsheet_has_317_patients_and_no_date_among_its_features(shared):
    data = read_dataset(shared / "data/public/dates/BRCA.csv")
    assert (len(data.y), data.y[:, 1].sum()) == (317, 62)
    assert [name for name in data.features if "Date" in name] == []


def test_a_status_beside_a_last_visit_without_a_start_is_not_taken_for_classes_unasked(clinic):
    with pytest.raises(OpenQuestions, match="Is this a survival outcome"):
        read_dataset(clinic(Last_visit=END, Status=status()))


def test_a_recipe_keeps_the_time_that_was_found_unasked(clinic, tmp_path):
    path = clinic(Diagnosis=START, Last_visit=END, Status=status())
    quick = {"validate": False, "jobs": 1}
    fslib.select(path, panel=["TP53"], out=tmp_path / "out", **quick)
    again = fslib.select(path, recipe=tmp_path / "out/recipe.json", **quick)
    assert sorted(again.data.y.tolist()) == EXPECTED.tolist()
