"""Measures of one feature's bearing on censored times."""

from collections.abc import Iterator

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.outcomes.survival.cox import RiskSets
from fslib.rank.columns import as_numbers


def cox_score(data: Dataset, seed: int) -> Floats:
    """The chi-squared statistic of Cox's score test."""
    risk_sets = RiskSets(data.y)
    return np.concatenate([risk_sets.score_tests(block) ** 2 for block in _blocks(data)])


def c_index(data: Dataset, seed: int) -> Floats:
    """Harrell's C of the feature or of its negative, whichever is higher."""
    risk_sets = RiskSets(data.y)
    concordance = np.concatenate([risk_sets.concordance(block.T) for block in _blocks(data)])
    concordance = np.nan_to_num(concordance, nan=0.5)
    return np.maximum(concordance, 1 - concordance)


def _blocks(data: Dataset) -> Iterator[Floats]:
    """Each stays in the processor's cache."""
    return map(as_numbers, data.recast("regression").blocks(cells=max(60_000, 16 * len(data.samples))))
