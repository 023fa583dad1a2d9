import numpy as np
import pandas as pd
import pytest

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
    path = write(noise.rename(columns={"G0": "clotting time"}))
    assert not said(read_dataset(path), "time_column")
    assert "clotting time" in read_dataset(path, ordered=True).features


def test_a_series_keeps_the_order_of_the_file(noise, write):
    assert read_dataset(write(noise[::-1]), ordered=True).in_order().samples == tuple(noise.index[::-1])
