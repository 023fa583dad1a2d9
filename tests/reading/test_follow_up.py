import numpy as np
import pandas as pd
import pytest

from fslib import InputError, read_dataset
from fslib.findings import OpenQuestions

TIMES = np.arange(1.0, 21) * 3
DIED = np.arange(20) % 3 == 0


@pytest.fixture
def read(write):
    """Reads 20 patients with two genes and these further columns."""

    def with_columns(columns, **options):
        genes = np.random.default_rng(0).normal(8, 1, (20, 2)).round(2)
        table = pd.DataFrame(genes, pd.Index([f"S{i:02}" for i in range(20)], name="sample"), ["A1", "B2"])
        return read_dataset(write(table.assign(**columns)), **options)

    return with_columns


def spelled(event, censored):
    return np.where(DIED, event, censored)


@pytest.mark.parametrize(
    "columns",
    [
        {"time": TIMES, "event": spelled(1, 0)},
        {"time": TIMES, "censored": spelled(0, 1)},
        {"time": TIMES, "CNSR": spelled(0, 1)},
        {"time": TIMES, "alive": spelled("no", "yes")},
        {"OS_MONTHS": TIMES, "OS_STATUS": spelled("1:DECEASED", "0:LIVING")},
        {"OS.time": TIMES, "OS": spelled("TRUE", "FALSE")},
        {"time": TIMES, "event": np.where(DIED, ["Dead", "Deceased"] * 10, "Alive")},
        {"futime": TIMES, "fustat": spelled(1, 0)},
        {"Follow-up (months)": TIMES, "Vital status": spelled("Dead", "Alive")},
        {"days_to_death": spelled(TIMES, np.nan), "days_to_last_follow_up": spelled(np.nan, TIMES)},
        {
            "vital_status": spelled("Dead", "Alive"),
            "days_to_death": spelled(TIMES, "'--"),
            "days_to_last_follow_up": spelled(TIMES / 2, TIMES),
        },
    ],
    ids=" ".join,
)
def test_every_usual_spelling_gives_the_same_outcome_and_no_feature(read, columns):
    data = read(columns)
    assert data.y.tolist() == np.c_[TIMES, DIED].tolist()
    assert data.features == ("A1", "B2")


def test_the_time_of_death_alone_does_not_lose_the_censored(read):
    columns = {
        "vital_status": spelled("Dead", "Alive"),
        "days_to_death": spelled(TIMES, np.nan),
        "days_to_last_followup": spelled(np.nan, TIMES),
    }
    assert read(columns, target="vital_status", time="days_to_death").y[:, 0].tolist() == TIMES.tolist()


@pytest.mark.parametrize("columns", [{"cens": spelled(1, 0)}, {"fate": spelled("B", "A")}], ids=" ".join)
def test_a_doubtful_status_must_be_named(read, columns):
    (name,) = columns
    with pytest.raises(InputError, match="not clear which value"):
        read(columns | {"time": TIMES}, target=name, time="time")
    data = read(columns | {"time": TIMES}, target=name, time="time", positive=str(columns[name][0]))
    assert data.y[:, 1].tolist() == DIED.tolist()


@pytest.mark.parametrize(
    ("name", "event", "censored"),
    [
        ("Status (0=dead, 1=alive)", 0, 1),
        ("Status (0 = alive; 1 = dead)", 1, 0),
        ("status [dead: 1, alive: 2]", 1, 2),
        ("Alive (1=yes, 0=no)", 0, 1),
        ("Death (1=yes)", 1, 0),
        ("Relapse-free", "No", "Yes"),
    ],
)
def test_the_name_of_the_status_column_is_believed(read, name, event, censored):
    data = read({name: spelled(event, censored), "time": TIMES}, target=name, time="time")
    assert data.y[:, 1].tolist() == DIED.tolist()


@pytest.mark.parametrize("name", ["Survival", "overall_survival", "Status (0=dead)"])
def test_a_name_that_leaves_the_event_open_is_asked_about(read, name):
    with pytest.raises(InputError, match="not clear which value"):
        read({name: spelled(1, 0), "time": TIMES}, target=name, time="time")


@pytest.mark.parametrize("events", [("DOD", "DOC"), ("dead, cancer", "dead, other")])
def test_several_statuses_can_be_named_as_events(read, said, events):
    columns = {"fate": np.where(DIED, events * 10, "well"), "time": TIMES}
    data = read(columns, target="fate", time="time", positive=",".join(events))
    assert data.y[:, 1].tolist() == DIED.tolist()
    assert 'mean the event and "well" (13) means censored' in said(data, "event")
    with pytest.raises(InputError, match="has no value"):
        read(columns, target="fate", time="time", positive=f"{events[0]},lost")


def test_the_code_for_missing_holds_in_the_status_too(read):
    data = read({"time": TIMES, "event": [-99, *spelled(1, 0)[1:]]}, missing_code=-99)
    assert data.y[:, 1].tolist() == DIED[1:].tolist()


def test_an_endpoint_under_its_bare_name_is_no_feature(read):
    later = {"TTP": TIMES / 2, "progressed": spelled(1, 0), "TTR": np.sqrt(TIMES)}
    assert read({"time": TIMES, "event": spelled(1, 0)} | later).features == ("A1", "B2", "TTR")


def test_other_endpoints_are_offered_and_are_never_features(read, said):
    columns = {"OS": spelled(1, 0), "OS.time": TIMES, "PFS": spelled(1, 0), "PFS.time": TIMES / 2}
    columns["EFS"] = np.sqrt(TIMES)  # the gene
    assert '"PFS" with the time "PFS.time"' in said(read(columns), "no_outcome")
    data = read(columns, time="OS.time")
    assert (data.target, data.features) == ("OS", ("A1", "B2", "EFS"))


def test_negative_missing_and_wordy_times_each_have_their_message(read, said):
    def with_first_time(cell, **options):
        return read({"time": [cell, *TIMES[1:]], "event": spelled(1, 0)}, **options)

    with pytest.raises(InputError, match=r"negative for S00 \(-4\)"):
        with_first_time(-4)
    with pytest.raises(InputError, match='holds "lost" for S00'):
        with_first_time("lost")
    assert len(with_first_time(-4, drop_samples=["S00"]).samples) == 19
    assert "1 sample, S00" in said(with_first_time(np.nan), "missing_outcome")


@pytest.mark.parametrize(("target", "fault"), [("time", "plain number"), ("event", "Taken as classes")])
def test_half_of_a_survival_outcome_is_asked_about(read, target, fault):
    with pytest.raises(OpenQuestions) as raised:
        read({"time": TIMES, "event": spelled(1, 0)}, target=target)
    (finding,) = raised.value.questions
    assert fault in finding.message
    assert (finding.answers[0]["target"], finding.answers[0]["time"]) == ("event", "time")


def test_a_diagnosis_beside_a_time_is_not_survival(read):
    assert read({"time": TIMES, "status": spelled("tumour", "normal")}).task == "classification"


def test_the_kidney_cohort_has_its_159_deaths(shared):
    folder = shared / "data" / "formats" / "cbioportal"
    sheets = [folder / "data_clinical_sample.txt", folder / "data_clinical_patient.txt"]
    data = read_dataset(folder / "data_rppa_zscores.txt", "OS_STATUS", sheets, time="OS_MONTHS")
    assert (len(data.samples), data.y[:, 1].sum(), data.follow_up.unit) == (455, 159, "months")
