"""A slip of the keyboard is named, and long tails are not mistaken for one."""

import numpy as np
import pytest

from fslib import InputError
from fslib.reading.read import read_dataset


@pytest.mark.parametrize("typed", [30, -45.5, 1e6, 1e20])
def test_a_mistyped_cell_is_named(noise, write, said, typed):
    noise.loc["S7", "G3"] = typed
    assert f"G3 is {typed:.10g} in sample S7 " in said(read_dataset(write(noise)), "mistyped_cell")


def test_a_slipped_decimal_point_is_named_among_features_in_many_units(noise, write, said):
    noise.iloc[:, :100] = (noise.iloc[:, :100] + 10) * np.logspace(-1, 1, 100)
    noise.loc["S7", "G3"] *= 10
    assert "G3 is" in said(read_dataset(write(noise)), "mistyped_cell")


@pytest.mark.parametrize("seed", range(5))
def test_long_tails_and_rarely_detected_features_are_not_called_mistakes(noise, write, said, seed):
    rng = np.random.default_rng(seed)
    noise.iloc[:, :100] = 100 * rng.lognormal(sigma=2, size=(40, 100)) * (rng.random((40, 100)) < 0.5)
    noise["G1"] = [900.0] + [0.0] * 39
    assert not said(read_dataset(write(noise)), "mistyped_cell")


@pytest.mark.parametrize("typed", [1e6, -80])
def test_a_mistyped_outcome_is_named_and_can_be_left_out(noise, write, said, typed):
    noise.loc["S7", "G0"] = typed
    data = read_dataset(write(noise), target="G0")
    (finding,) = [finding for finding in data.findings if finding.kind == "mistyped_outcome"]
    assert "sample S7 " in finding.message
    assert not said(read_dataset(write(noise), target="G0", **finding.answers[0]), "mistyped_outcome")


@pytest.mark.parametrize("options", [{}, {"target": "G3"}, {"covariates": ["G3"]}])
def test_a_value_that_would_overflow_is_refused_by_name(noise, write, options):
    noise.loc["S7", "G3"] = -1e300
    with pytest.raises(InputError, match=r'"G3" is -1e\+300 in sample S7,'):
        read_dataset(write(noise), **options)
