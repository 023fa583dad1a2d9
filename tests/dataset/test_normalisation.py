"""Normalisation, against edgeR and sums done by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.learnt import LearntPreparation, prepared_alone
from fslib.dataset.preparing.normalisation import Normaliser, by_references, holds_logarithms, references_of
from fslib.dataset.preparing.preparation import (
    Preparation,
    check_preparation,
    suggest_preparation,
    usable_features,
)
from fslib.errors import InputError
from fslib.reading.read import read_dataset

METHODS = ["total", "median", "pqn", "tmm", "clr", "reference:x0,x1"]


def dataset(values):
    return Dataset.from_arrays(values, np.arange(len(values)) % 2)


def tied_counts():
    """In R: m <- outer(1:300, 1:6, function(i, j) <the same formula>)."""
    j, i = np.mgrid[1:7, 1:301]
    return ((i * i * j + 7 * i) % 23 + i % 5 * j) * (1 + (i % 10 == 0) * j) * (i % 7 != j)


def tmm_factors(data):
    normaliser = Normaliser.learn(data, "tmm", linear=True)
    relative_sizes = normaliser.sizes(data) / normaliser.typical_size
    return relative_sizes * normaliser.typical_total / data.values.sum(axis=1)


def test_tmm_gives_edgers_factors_and_counts_per_million():
    data = dataset(tied_counts())
    # edgeR 3.40.2: calcNormFactors(m), and cpm(calcNormFactors(DGEList(m)))[10, ]
    factors = [0.976828011903, 0.991642792533, 0.980340051232, 1.03629642416, 0.973508367351, 1.04382141147]
    per_million = [5072.11395342, 10827.3283345, 0, 8064.30605938, 14417.0180658, 2798.88481023]
    np.testing.assert_allclose(tmm_factors(data), factors, atol=1e-9)
    prepared = prepared_alone(data, Preparation("log_cpm", normalise="tmm"))
    np.testing.assert_allclose(2 ** prepared.values[:, 9] - 1, per_million, rtol=1e-9)


def test_tmm_gives_edgers_factors_for_sparse_counts():
    j, i = np.mgrid[1:7, 1:301]
    sparse = tied_counts() * (((i + j) % 9 == 0) | (i <= 30))
    factors = [0.985956446983, 0.949900684567, 0.959786986975, 0.974622118469, 0.975773119801, 1.16977974578]
    np.testing.assert_allclose(tmm_factors(dataset(sparse)), factors, atol=1e-9)


def test_tmm_gives_edgers_factors_for_the_airway_counts(shared):
    data = read_dataset(shared / "data/formats/rnaseq/airway_rawcounts.csv")
    factors = [1.05535671, 1.02919474, 0.98326905, 0.94900813, 1.02558710, 0.97290220, 1.03087851, 0.95920546]
    np.testing.assert_allclose(tmm_factors(data), factors, atol=1e-7)


def test_normalising_counts_by_their_total_is_plain_log_cpm():
    data = dataset(tied_counts())
    by_total = prepared_alone(data, Preparation("log_cpm", normalise="total"))
    np.testing.assert_allclose(by_total.values, prepared_alone(data, Preparation("log_cpm")).values)


def test_pqn_is_not_moved_by_one_large_change_but_the_total_is():
    usual = np.array([100.0, 200, 300, 400, 500])
    train = dataset(np.array([usual, usual * 4, usual / 4]))
    new = dataset(np.array([usual * 3 * [1, 1, 1, 1, 10]]))
    by_pqn = LearntPreparation.learn(train, Preparation(normalise="pqn")).apply(new)
    by_total = LearntPreparation.learn(train, Preparation(normalise="total")).apply(new)
    np.testing.assert_allclose(by_pqn.values, [[100, 200, 300, 400, 5000]])
    np.testing.assert_allclose(by_total.values, [[25, 50, 75, 100, 1250]])


def test_clr_is_the_log_ratio_to_the_geometric_mean_with_half_the_least_value_for_zero():
    data = dataset(np.array([[2.0, 8, 32], [0, 64, 4096]]))
    for transform in ("none", "log2", "log_cpm"):
        prepared = prepared_alone(data, Preparation(transform, normalise="clr"))
        np.testing.assert_allclose(prepared.values, [[-2, 0, 2], [-6, 0, 6]], atol=1e-12)


def test_references_give_delta_ct_and_cannot_be_chosen():
    data = dataset(pd.DataFrame({"GAPDH": [18, 20, 19], "ACTB": [16, 18, np.nan], "MYC": [25, 26, 30]}))
    preparation = Preparation(normalise="reference:gapdh, ACTB")
    np.testing.assert_allclose(prepared_alone(data, preparation).values[:, 2], [8, 7, 12])
    assert usable_features(data, preparation).tolist() == [False, False, True]


def test_a_linear_reference_divides():
    data = dataset(pd.DataFrame({"creatinine": [2.0, 8, 32], "urea": [10.0, 40, 80], "sex": list("fmf")}))
    prepared = prepared_alone(data, Preparation(normalise="reference:creatinine"))
    np.testing.assert_allclose(prepared.values[:, 1:], [[40, 0], [40, 1], [20, 0]])


def test_a_reference_may_hold_a_comma():
    names = ["1,3-diaminopropane", "urea"]
    assert references_of(by_references(names)) == names


@pytest.mark.parametrize("method", ["total", "median", "pqn", "reference:x0,x1", "clr"])
def test_diluting_a_sample_changes_nothing(method):
    rng = np.random.default_rng(1)
    data = dataset(rng.lognormal(5, 1, (12, 40)))
    learnt = LearntPreparation.learn(data, Preparation("log2", normalise=method))
    concentrated = replace(data, values=data.values * rng.uniform(1, 9, (12, 1)))
    np.testing.assert_allclose(learnt.apply(concentrated).values, learnt.apply(data).values, atol=1e-9)


@pytest.mark.parametrize("method", ["median", "pqn", "reference:x0,x1", "clr"])
def test_shifting_a_sample_of_logarithms_changes_nothing(method):
    rng = np.random.default_rng(2)
    data = dataset(rng.normal(rng.uniform(18, 30, 40), 1, (12, 40)))
    learnt = LearntPreparation.learn(data, Preparation(normalise=method))
    shifted = replace(data, values=data.values + rng.normal(0, 2, (12, 1)))
    np.testing.assert_allclose(learnt.apply(shifted).values, learnt.apply(data).values, atol=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_a_sample_is_prepared_alike_in_any_company_and_column_order(method):
    rng = np.random.default_rng(3)
    values = rng.poisson(rng.lognormal(4, 2, 200), (20, 200)) + (np.arange(200) < 2)
    data = dataset(np.where((rng.random(values.shape) < 0.05) & (np.arange(200) > 0), np.nan, values))
    learnt = LearntPreparation.learn(data.take(np.arange(12)), Preparation("log2", normalise=method))
    alone = learnt.apply(data.take(np.array([15])).select(np.arange(200)[::-1]))
    np.testing.assert_allclose(alone.values[0, ::-1], learnt.apply(data).values[15], atol=1e-9)


def test_logarithms_are_told_from_concentrations_and_proportions():
    rng = np.random.default_rng(4)
    linear = rng.lognormal(rng.normal(1, 1, 60), 0.6, (30, 60))
    assert holds_logarithms(dataset(np.log2(linear)))
    assert holds_logarithms(dataset(30 - np.log2(linear)))
    assert not holds_logarithms(dataset(linear))
    assert not holds_logarithms(dataset(linear / linear.sum(axis=1, keepdims=True)))
    assert not holds_logarithms(dataset(linear * 100 - 50))


@pytest.mark.parametrize(
    ("choice", "complaint"),
    [
        ("quantile", "Choose from: none, total"),
        ("pqn:a", "Choose from"),
        ("reference", "Name the features"),
        ("reference:GAPDH", 'no feature "GAPDH"'),
        ("reference:sex", "holds text"),
        ("reference:b", "no measured value of b in s1"),
        ("total", "as logarithms are"),
    ],
)
def test_a_normalisation_that_cannot_be_done_is_refused_with_its_cause(choice, complaint):
    data = dataset(pd.DataFrame({"a": [-1, 2, 1], "b": [1, np.nan, 3], "sex": list("fmf")}))
    with pytest.raises(InputError, match=complaint):
        check_preparation(data, Preparation(normalise=choice))


@pytest.mark.parametrize(("kind", "method"), [("proteins", "median"), ("microbes", "clr"), ("genes", "none")])
def test_the_suggested_normalisation_follows_what_was_measured(kind, method):
    data = dataset(np.random.default_rng(5).lognormal(8, 2, (10, 80)))
    assert suggest_preparation(replace(data, feature_kind=kind)).normalise == method


@pytest.mark.parametrize("decimals", [1, 2, 3])
def test_rounded_intensities_are_not_taken_for_estimated_counts(decimals):
    values = np.random.default_rng(6).lognormal(4, 2, (10, 300)).round(decimals)
    assert suggest_preparation(dataset(values)).transform == "log2"
