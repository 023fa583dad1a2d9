"""Measures that ask a classifier: a rule on one feature, or a forest on all of them."""

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.kernels.one_r import correct_rows
from fslib.rank.columns import filled, levels_of, of_varying_features, varying
from fslib.rank.forest import forest_importance


def one_r(data: Dataset, seed: int) -> Floats:
    """The percentage of the samples that a rule on the feature alone gets right (Holte 1993).

    A constant or empty feature scores the share of the largest class, which is the least possible.
    """
    columns = data.values.T.copy()
    y = data.y.astype(np.int64)
    correct = correct_rows(columns, columns.argsort(), levels_of(data), y, len(data.classes))
    return 100 * np.where(varying(data), correct, np.bincount(y).max()) / len(y)


@of_varying_features
def permutation(data: Dataset, seed: int) -> Floats:
    """One forest's out-of-bag permutation importance (Breiman 2001)."""
    return forest_importance(filled(data), data.y, seed=seed)
