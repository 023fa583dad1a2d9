"""The encoder's short cuts give what the long way gives."""

import numpy as np
import pytest

from fslib import Dataset
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.outliers import usual_range, winsorise, winsorise_own
from fslib.dataset.preparing.preparation import Preparation


@pytest.mark.parametrize("samples", [1, 2, 11, 12, 41])
def test_judging_only_the_doubted_columns_finds_every_wild_value(samples):
    values = np.random.default_rng(0).standard_cauchy((samples, 500)).round()
    expected = values.copy()
    usual = usual_range(expected)
    winsorise(expected, usual)
    assert np.array_equal(winsorise_own(values), usual)
    assert np.array_equal(values, expected)


def test_a_gap_that_only_a_test_sample_has_takes_the_training_median():
    values = np.array([[1, 5], [2, np.nan], [9, 7], [np.nan, 8]])
    data = Dataset.from_arrays(values, [0, 1, 0, 1])
    encoder, train = Encoder.learn(data, Preparation(scale="none"), train=np.arange(3))
    assert train.tolist() == [[1, 5], [2, 6], [9, 7]]
    assert encoder.apply(data.take(np.array([3]))).tolist() == [[2, 8]]
