import numpy as np
import pytest

from fslib.outcomes.meta_analysis import Effect, random_effects, summarise
from fslib.outcomes.records import Estimate

# metafor 3.8-1: r = rma(y, sei=s, method="REML", test="adhoc"); p = predict(r)
# c(r$b, r$ci.lb, r$ci.ub, p$pi.lb, p$pi.ub, r$tau2, r$I2 / 100, r$QEp)
METAFOR = [
    (
        [2.1, 0.9, 1.6, 0.4, 1.3],
        [0.4, 0.25, 0.3, 0.35, 0.2],
        [1.241546, 0.476600, 2.006491, -0.352838, 2.835930, 0.253860, 0.759781, 0.008202],
    ),
    ([1.0, 1.1, 0.95], [0.3, 0.4, 0.25], [0.994754, 0.249823, 1.739685, 0.249823, 1.739685, 0, 0, 0.950477]),
    (
        [4.9, 1.2, 2.0],
        [1.1, 0.3, 0.45],
        [2.469496, -2.094731, 7.033722, -5.860555, 10.799546, 2.622916, 0.913716, 0.003083],
    ),
]


@pytest.mark.parametrize(("effects", "errors", "expected"), METAFOR)
def test_the_random_effects_summary_equals_metafor(effects, errors, expected):
    found = random_effects("auc", list(map(Effect, effects, errors)), "its own scale", float)
    average, further = found.average, found.next_cohort
    limits = [average.value, average.low, average.high, further.low, further.high]
    heterogeneity = [found.tau_squared, found.i_squared, found.heterogeneity_p]
    assert limits + heterogeneity == pytest.approx(expected, abs=2e-6)


def test_a_perfect_cohort_is_pooled_half_a_sample_short_of_1():
    estimates = [
        Estimate("auc", 1, 0.93, 1),
        Estimate("auc", 0.9, 0.8, 0.953),
        Estimate("auc", 0.8, 0.7, 0.87),
    ]
    summary = summarise(estimates, [50, 60, 80])
    assert summary.effects[0].value == pytest.approx(np.log(99))
    assert 0.8 < summary.average.value < 0.99
    assert summary.next_cohort.low < summary.average.low < summary.average.high < summary.next_cohort.high < 1


def test_numbers_are_pooled_on_the_logarithm_of_their_error():
    estimates = [Estimate("r2", 1 - error, 1 - 2 * error, 1 - error / 2) for error in (0.2, 0.4, 0.8)]
    assert summarise(estimates, [50] * 3).average.value == pytest.approx(0.6)


def test_two_cohorts_get_no_summary():
    assert summarise([Estimate("auc", 0.8, 0.7, 0.9)] * 2, [50, 50]) is None
