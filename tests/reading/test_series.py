import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from fslib.findings import OpenQuestions
from fslib.reading.read import read_dataset

CLOCKS = {
    "time_s": np.arange(40) / 2,
    "Timestamp": np.arange(40),
    "t": np.arange(40) // 2,
    "when": pd.date_range("2024-01-01", periods=40, freq="min"),
}


@pytest.mark.parametrize("name", CLOCKS)
def test_a_time_column_is_offered_and_then_left_out(noise, write, said, name):
    path = write(noise.assign(**{name: CLOCKS[name]}))
    plain, series = read_dataset(path), read_dataset(path, ordered=True)
    assert f'"{name}"' in said(plain, "time_column")
    assert (plain.ordered, series.ordered, said(plain), said(series, "time_column")) == (False, True, "", "")
    assert name not in series.features
    assert name in read_dataset(path, ordered=True, include=[name]).features


def test_a_time_that_does_not_rise_is_a_measurement(noise, write, said):
    path = write(noise.filter(regex=r"^(G[0-3]|class)$").rename(columns={"G0": "clotting time"}))
    assert not said(read_dataset(path), "time_column")
    assert "clotting time" in read_dataset(path, ordered=True).features


def test_a_series_keeps_the_order_of_the_file(noise, write):
    assert read_dataset(write(noise[::-1]), ordered=True).in_order().samples == tuple(noise.index[::-1])


def drifting(classes, memory=0.9, seed=0):
    """Noise in which each row keeps `memory` of the one before it. Nothing names a time."""
    steps = np.random.default_rng(seed).normal(size=(len(classes), 20))
    values = lfilter([1], [1, -memory], steps, axis=0)
    return pd.DataFrame(values.round(3)).add_prefix("G").assign(outcome=np.array(["well", "ill"])[classes])


def test_drifting_rows_with_a_lasting_outcome_are_a_time_series_unasked(saved):
    path = saved(drifting(np.arange(120) // 20 % 2))
    data = read_dataset(path)
    (found,) = [finding for finding in data.findings if finding.id == "ordered.found"]
    assert (data.ordered, data.settled, found.level) == (True, {"ordered": True}, "note")
    assert not read_dataset(path, **found.answers[0]).ordered


def test_drifting_rows_whose_class_changes_once_are_asked_about(saved):
    path = saved(drifting(np.arange(120) // 60))
    with pytest.raises(OpenQuestions) as asked:
        read_dataset(path)
    (question,) = asked.value.questions
    assert [read_dataset(path, **answer).ordered for answer in question.answers] == [True, False]


@pytest.mark.parametrize(
    ("classes", "memory"), [(np.arange(120) // 60, 0), (np.arange(120) % 2, 0.9)], ids=["sorted", "mixed"]
)
def test_rows_that_are_only_sorted_or_whose_classes_are_mixed_are_no_series(saved, classes, memory):
    table = drifting(classes, memory)
    table.iloc[:, :15] += 5 * classes[:, None] * (-1) ** np.arange(15)
    assert not read_dataset(saved(table)).ordered
