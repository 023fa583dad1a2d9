"""The ensembles that Ali et al. (2018) compare with UFS. They combine positions instead of scores."""

import math

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.rank.columns import of_varying_features, scores_from_order
from fslib.rank.measures import raw_scores
from fslib.rank.ranking import best_first


@of_varying_features
def borda(data: Dataset, seed: int) -> Floats:
    """The lowest sum of positions under information gain, symmetrical uncertainty and chi-squared wins."""
    return _points(data, ["info_gain", "symmetrical_uncertainty", "chi_squared"], seed).mean(axis=0)


@of_varying_features
def gr_chi2(data: Dataset, seed: int) -> Floats:
    """The lowest sum of positions under gain ratio and chi-squared wins."""
    return _points(data, ["gain_ratio", "chi_squared"], seed).mean(axis=0)


@of_varying_features
def emffs(data: Dataset, seed: int) -> Floats:
    """How many of four filters put the feature in their top third (Osanaiye et al. 2016).

    Half of its mean points are added, to order the features with equal votes.
    """
    points = _points(data, ["info_gain", "gain_ratio", "chi_squared", "relieff"], seed)
    d = len(data.features)
    in_top_third = points > (d - math.ceil(d / 3)) / d
    return in_top_third.sum(axis=0) + points.mean(axis=0) / 2


def _points(data: Dataset, measures: list[str], seed: int) -> Floats:
    """measures × features: from 1 for a measure's first position down to 1/d for its last."""
    raw = raw_scores(data, [*measures, "f_statistic"], seed)
    return np.array([scores_from_order(best_first(raw[name], raw["f_statistic"])) for name in measures])
