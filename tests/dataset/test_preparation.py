"""Preparation and encoding, against sums done by hand and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.encoder import Encoder, with_covariates
from fslib.dataset.preparing.preparation import (
    Preparation,
    check_transform,
    suggest_preparation,
    transformed,
    usable_features,
)
from fslib.errors import InputError
from fslib.reading.read import read_dataset

NAN = np.nan
UNSCALED = Preparation(scale="none")


def dataset(values):
    table = pd.DataFrame(values)
    return Dataset.from_arrays(table, np.arange(len(table)) % 2)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("formats/rnaseq/airway_rawcounts.csv", Preparation("log_cpm", min_detected=0.1)),
        ("formats/rnaseq/featureCounts.txt", Preparation("log_cpm", min_detected=0.1)),
        ("formats/proteomics/proteinGroups.txt", Preparation("log2", max_missing=0.5, normalise="median")),
        ("formats/metabolomics/human_cachexia.csv", Preparation("log2")),
        ("formats/r_write_table/counts.rpkm", Preparation("log2")),
        ("tables/Prostate_GE.csv.gz", Preparation()),
        ("tables/wdbc.csv.gz", Preparation()),
        ("demo/golub.csv.gz", Preparation()),
    ],
)
def test_the_suggestion_fits_the_kind_of_data(shared, name, expected):
    assert suggest_preparation(read_dataset(shared / "data" / name)) == expected


@pytest.mark.parametrize("choice", [{"transform": "sqrt"}, {"impute": "knn"}, {"max_missing": 50}])
def test_an_unknown_choice_is_named(choice):
    with pytest.raises(InputError, match=next(iter(choice))):
        Preparation(**choice)


def test_log2_leaves_gaps_and_categories_alone():
    data = transformed(dataset({"a": [0, 3, NAN], "sex": ["m", "x", "f"]}), "log2")
    np.testing.assert_equal(data.values, [[0, 1], [2, 2], [NAN, 0]])


def test_log_cpm_divides_each_sample_by_its_own_total():
    data = transformed(dataset([[1, 3], [10, 30], [0, 0]]), "log_cpm")
    np.testing.assert_allclose(2**data.values - 1, [[250_000, 750_000]] * 2 + [[0, 0]])


def test_a_log_of_negative_values_is_refused_by_name():
    with pytest.raises(InputError, match='"b" is negative in sample s1'):
        check_transform(dataset({"a": [1, 2], "b": [1, -2]}), "log2")


@pytest.mark.parametrize(
    ("preparation", "kept"),
    [
        (Preparation(), ["rare", "low", "gappy"]),
        (Preparation(max_missing=0.4), ["rare", "low"]),
        (Preparation(min_detected=0.5), ["low", "gappy"]),
        (Preparation("log_cpm", min_detected=0.5), ["gappy"]),
    ],
)
def test_constant_barely_detected_and_mostly_missing_features_are_set_aside(preparation, kept):
    columns = {"flat": [7] * 4, "rare": [0, 0, 0, 90], "low": [1, 2, 3, 4], "gappy": [NAN, NAN, 20, 30]}
    data = dataset({**columns, "empty": [NAN] * 4})
    assert np.array(data.features)[usable_features(data, preparation)].tolist() == kept


def test_new_samples_are_imputed_and_scaled_by_the_training_samples_alone():
    rng = np.random.default_rng(0)
    train, test = np.where(rng.random((2, 20, 5)) < 0.2, NAN, rng.normal(3, 2, (2, 20, 5)))
    reference = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(train)
    encoder, encoded = Encoder.learn(dataset(train), Preparation())
    np.testing.assert_allclose(encoded, reference.transform(train))
    np.testing.assert_allclose(encoder.apply(dataset(test + 9)), reference.transform(test + 9))


def test_gaps_can_take_the_lowest_value():
    _, encoded = Encoder.learn(dataset([5, NAN, 2, 9]), Preparation(impute="minimum", scale="none"))
    assert encoded.ravel().tolist() == [5, 2, 2, 9]


def test_constant_and_empty_features_encode_as_zero():
    assert not Encoder.learn(dataset([[4, NAN], [4, NAN]]), Preparation())[1].any()


def test_categories_become_indicators_or_numbers():
    data = dataset({"stage": ["a", "b", "c", "c", None], "sex": ["f", "m", "f", "m", "f"]})
    one_hot = [[1, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0], [0, 0, 1, 1], [0, 0, 1, 0]]
    assert Encoder.learn(data, UNSCALED)[1].tolist() == one_hot
    ordinal = Encoder.learn(data, Preparation(scale="none", encode="ordinal"))[1]
    assert ordinal[:, 0].tolist() == [0, 1, 2, 2, 2]


def test_new_samples_match_categories_by_name_and_an_unknown_one_is_missing():
    encoder, _ = Encoder.learn(dataset({"stage": ["a", "b", "b", "c"]}), UNSCALED)
    assert encoder.apply(dataset({"stage": ["c", "z"]})).tolist() == [[0, 0, 1], [0, 1, 0]]


def test_covariates_follow_the_features(clean, write):
    inputs = with_covariates(read_dataset(write(clean.assign(_sex=["f", "m"] * 6)), covariates=["_sex"]))
    assert (inputs.features[-1], inputs.categories) == ("_sex", {4: ("f", "m")})
    assert inputs.values[:2, -1].tolist() == [0, 1]
