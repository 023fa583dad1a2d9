"""Numbers such as -999, which stand for a missing value."""

import numpy as np
import pytest

from fslib import read_dataset


@pytest.fixture
def coded(cohort):
    table = cohort()
    table.loc[[3, 5], "G7"] = -999
    return table


def test_a_code_far_below_every_value_is_missing_unasked(coded, saved):
    data = read_dataset(saved(coded))
    assert np.argwhere(np.isnan(data.values)).tolist() == [[3, 7], [5, 7]]
    (taken,) = [finding for finding in data.findings if finding.id == "missing_code"]
    assert (taken.level, taken.facts) == ("note", {"code": -999, "names": ["G7"]})
    assert read_dataset(saved(coded), **taken.answers[0]).values[3, 7] == -999


def test_a_code_gives_the_same_dataset_as_a_blank(coded, saved):
    coded.loc[8, "G2"] = -99
    blank = read_dataset(saved(coded.replace([-99, -999], np.nan), "blank.csv"))
    np.testing.assert_array_equal(read_dataset(saved(coded)).values, blank.values)


def test_a_code_in_the_outcome_or_a_covariate_is_missing_too(cohort, saved):
    table = cohort().drop(columns="class").assign(outcome=np.linspace(40, 60, 40), _age=np.arange(30, 70))
    table.loc[2, "outcome"] = -999
    table.loc[4, "_age"] = -999
    data = read_dataset(saved(table), "outcome", covariates=["_age"])
    assert (len(data.samples), data.y.min()) == (39, 40)
    assert data.covariates["_age"].isna().sum() == 1


def test_the_lowest_of_many_negative_values_is_no_code(cohort, saved):
    table = cohort().assign(G7=np.linspace(-99, 20, 40))
    assert not np.isnan(read_dataset(saved(table)).values).any()


def test_a_given_code_spares_the_classes_and_the_patients_of_that_name(cohort, saved):
    table = cohort().assign(**{"class": np.arange(40) % 2, "patient": 80 + np.arange(40) // 2})
    table.loc[0, "G7"] = 0
    assert np.isnan(read_dataset(saved(table), missing_code=0).values).sum() == 1
    assert read_dataset(saved(table), missing_code=0).class_counts == {"0": 20, "1": 20}
    assert read_dataset(saved(table), group="patient", missing_code=99).groups[-2:] == ("99", "99")
