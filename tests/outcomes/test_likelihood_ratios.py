import numpy as np
import pytest

from fslib.outcomes.intervals import EXTERNAL, count_interval, likelihood_ratios


def ratios_of(hits, misses, false_alarms, cleared):
    table = np.array([[cleared, false_alarms], [misses, hits]], float)
    rates = (
        count_interval(name, table, table.sum(axis=1), EXTERNAL) for name in ("sensitivity", "specificity")
    )
    return likelihood_ratios(*rates)


def test_in_a_large_study_the_interval_is_the_usual_one_on_the_log_scale():
    ratios = ratios_of(400, 100, 100, 900)
    error = np.sqrt(1 / 400 - 1 / 500 + 1 / 100 - 1 / 1000)
    positive = ratios.positive
    expected = 8 * np.exp([0, -1.96 * error, 1.96 * error])
    assert [positive.value, positive.low, positive.high] == pytest.approx(expected, rel=0.02)
    assert ratios.negative.value == pytest.approx(0.2 / 0.9)


def test_a_perfect_test_has_an_infinite_ratio_with_a_finite_lower_limit():
    ratios = ratios_of(20, 0, 0, 20)
    assert ratios.positive.value == np.inf
    assert 1 < ratios.positive.low < 20
    assert ratios.negative.value == 0
    assert 0.05 < ratios.negative.high < 1


def test_a_call_that_was_never_made_has_no_ratio():
    assert np.isnan(ratios_of(0, 20, 0, 20).positive.value)
