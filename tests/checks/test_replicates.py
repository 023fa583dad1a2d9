"""Repeated measurements are found without their names, and can be kept together."""

import numpy as np
import pandas as pd
import pytest

from fslib import Dataset
from fslib.dataset.near_identical import near_identical_sets
from fslib.evaluation.review.design import REPEATS
from fslib.reading.read import read_dataset


def measured(repeats, features=100, alike=0.8, seed=0):
    """Noise for as many patients as there are `repeats`, and each row's patient."""
    rng = np.random.default_rng(seed)
    patient = rng.permutation(np.arange(len(repeats)).repeat(repeats))
    own = rng.normal(size=(len(repeats), features))[patient]
    return alike**0.5 * own + (1 - alike) ** 0.5 * rng.normal(size=own.shape), patient


def table(X, patient):
    frame = pd.DataFrame(X, index=[f"S{i}" for i in range(len(X))]).add_prefix("G")
    return frame.rename_axis("sample").assign(**{"class": np.where(patient % 2, "case", "control")})


def sets_in(X):
    return near_identical_sets(Dataset.from_arrays(X, np.arange(len(X)) % 2))


@pytest.mark.parametrize("repeats", [[3] * 16, [2] * 10, [1, 2, 3, 5] * 5])
@pytest.mark.parametrize("as_counts", [False, True])
def test_the_sets_are_the_patients(repeats, as_counts):
    X, patient = measured(repeats, features=300)
    if as_counts:
        depth = np.random.default_rng(0).uniform(1, 5, (len(X), 1))
        X = np.round(np.exp(X / 2 + np.linspace(1, 9, 300)) * depth)
    patients = [np.flatnonzero(patient == p).tolist() for p, count in enumerate(repeats) if count > 1]
    assert sets_in(X) == sorted(patients)


def test_one_sample_that_was_measured_twice_is_found():
    X, patient = measured([2] + [1] * 40, alike=0.98)
    assert sets_in(X) == [np.flatnonzero(patient == 0).tolist()]


@pytest.mark.parametrize("factors", [1, 2, 5, 100])
@pytest.mark.parametrize("seed", range(3))
def test_classes_and_correlated_features_are_not_sets(factors, seed):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(60, factors)) + 5 * rng.normal(size=(3, factors)).repeat(20, axis=0)
    assert sets_in(hidden @ rng.normal(size=(factors, 100)) + rng.normal(0, 0.3, (60, 100))) == []


def doubts(data):
    return [finding for finding in data.findings if finding.warning and finding.kind in REPEATS]


def test_near_identical_sets_are_grouped_unasked(write, said):
    X, patient = measured([3] * 16)
    grouped = read_dataset(write(table(X, patient)))
    assert "16 near-identical sets" in said(grouped, "near_identical")
    assert len(set(zip(grouped.groups, patient, strict=True))) == len(set(grouped.groups)) == 16
    assert not doubts(grouped)


def test_the_rule_keeps_the_groups_of_a_column_whole(write):
    X, patient = measured([2] * 12)
    family = [f"F{p}" for p in patient // 2]
    family[0] = "unknown"
    file = write(table(X, patient).assign(_family=family))
    grouped = read_dataset(file, group="_family", patient_rule="near-identical")
    assert len(set(zip(grouped.groups, patient // 2, strict=True))) == len(set(grouped.groups)) == 6


def test_copies_are_a_doubt_only_if_the_user_parts_them(write):
    file = write(table(*measured([2] * 10, alike=1)))
    assert len(set(read_dataset(file).groups)) == 10
    assert [finding.id for finding in doubts(read_dataset(file, group="none"))] == [
        "repeated_patients.ignored"
    ]
    assert not doubts(read_dataset(file, patient_rule="near-identical"))
