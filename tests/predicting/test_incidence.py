"""Competing events. The expected values are those of R's survfit and coxph, on the same numbers."""

import numpy as np
import pytest

import fslib
from fslib.outcomes.survival.cox import RiskSets
from fslib.outcomes.survival.follow_up import censoring_weights, other_cause
from fslib.outcomes.survival.incidence import Baselines, cumulative_incidence
from fslib.outcomes.times import failed_by
from fslib.report.files.document import html_report

NUMBERS = np.arange(1, 41)
STATUS = np.select([NUMBERS * 7 % 10 < 4, NUMBERS * 7 % 10 < 7], [1, -1], 0)
TIED = np.c_[NUMBERS * 37 % 23 + 1.0, STATUS]


def test_the_curve_and_its_error_are_aalen_johansens():
    value, _, high = cumulative_incidence(TIED).at(np.array([5, 12, 22]))
    assert value == pytest.approx([0.1, 0.1804333192, 0.6209585620], abs=1e-8)
    error = np.log(np.log1p(-high) / np.log1p(-value)) / 1.959964 * (value - 1) * np.log1p(-value)
    assert error == pytest.approx([0.04743416490, 0.06201066255, 0.09595042327], abs=1e-8)


def test_a_patients_chances_are_those_of_a_multi_state_cox_model():
    y, x = np.c_[NUMBERS * 37 % 53 + 1.0, STATUS], np.sin(NUMBERS**2)[:, None]
    weights = np.r_[RiskSets(y).fit(x), RiskSets(other_cause(y)).fit(x)]
    found = Baselines.learn(y, x * weights).chances(np.array([[-1], [1]]) * weights, 30)
    assert found.ravel() == pytest.approx([0.24046341, 0.34561636, 0.37890518, 0.1383157], abs=1e-6)


@pytest.mark.parametrize("horizon", [5, 12, 20])
def test_the_weights_for_censoring_give_the_cumulative_incidence(horizon):
    weights = censoring_weights(TIED, horizon)
    assert weights.sum() == pytest.approx(40)
    assert weights[failed_by(TIED, horizon)].sum() / 40 == pytest.approx(
        cumulative_incidence(TIED).at(horizon)[0]
    )


def read(cohort, saved, statuses, **options):
    table = cohort(n=60).drop(columns="class").assign(time=np.arange(60) + 1, status=np.resize(statuses, 60))
    return fslib.read_dataset(saved(table), target="status", time="time", **options)


@pytest.mark.parametrize(
    ("statuses", "options", "codes"),
    [
        (["DOD", "DOC", "NED", "AWD"], {"positive": "DOD"}, [1, -1, 0, 0]),
        (["relapse", "died", "alive"], {"positive": "relapse"}, [1, -1, 0]),
        (["DOD", "DOC", "NED"], {"positive": "DOD,DOC"}, [1, 1, 0]),
        (["DOD", "DOC", "NED"], {"positive": "DOD", "competing": "none"}, [1, 0, 0]),
        ([1, 2, 0], {"competing": "2"}, [1, -1, 0]),
        ([2, 1], {"positive": "2"}, [1, 0]),
    ],
)
def test_statuses_that_compete_are_recognised_or_named(cohort, saved, statuses, options, codes):
    assert read(cohort, saved, statuses, **options).y[: len(codes), 1].tolist() == codes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": "1"}, "can no longer happen"),
        ({"positive": "1", "competing": "1"}, "cannot be both"),
        ({"positive": "1", "competing": "7"}, 'no value "7"'),
    ],
)
def test_an_unknown_third_status_is_asked_about(cohort, saved, options, message):
    with pytest.raises(fslib.InputError, match=message):
        read(cohort, saved, [0, 1, 2], **options)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_new_cohort_may_write_its_statuses_with_a_decimal_and_leave_some_blank(cohort, saved):
    def followed(seed):
        return (
            cohort(n=60, seed=seed)
            .drop(columns="class")
            .assign(time=np.arange(60) + 1, status=[0, 1, 2] * 20)
        )

    result = fslib.select(followed(0), target="status", time="time", competing="2", validate=False)
    new = followed(1).astype({"status": float})
    new.loc[:5, "status"] = np.nan
    found = result.predict(saved(new), recalibrate=True)
    assert found["competing_chance"].mean() == pytest.approx(found["event_chance"].mean(), abs=0.1)


def test_a_single_competing_event_which_some_folds_lack_is_reported(cohort):
    table = cohort(n=60).drop(columns="class").assign(time=np.arange(60) + 1, status=[2, 1] + [0, 1] * 29)
    result = fslib.select(table, target="status", time="time", competing="2", max_features=2, repeats=1)
    assert "1 competing event," in html_report(result)
    assert len(result.held_out) == 60
