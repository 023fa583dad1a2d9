"""Measures of one feature's bearing on censored times."""

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.outcomes.cox import RiskSets
from fslib.rank.columns import as_numbers


def cox_score(data: Dataset, seed: int) -> Floats:
    """The chi-squared statistic of Cox's score test."""
    return RiskSets(data.y).score_tests(_values(data)) ** 2


def c_index(data: Dataset, seed: int) -> Floats:
    """Harrell's C of the feature or of its negative, whichever is higher."""
    concordance = np.nan_to_num(RiskSets(data.y).concordance(_values(data).T), nan=0.5)
    return np.maximum(concordance, 1 - concordance)


def _values(data: Dataset) -> Floats:
    return as_numbers(data.recast("regression"))
