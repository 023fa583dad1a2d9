"""Quick scorers for linear and logistic models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from fslib.arrays import Floats, Ints
from fslib.kernels.newton import logistic_subsets
from fslib.models.fast import Fold, Predictor, refitting
from fslib.models.splitter import Split

WIDEST = 40  # past this, scikit-learn's solver is quicker than Newton's
_ONES = -2  # the column that LeastSquares adds for the intercept; the outcome follows it


def logistic(fold: Fold, model: Any) -> Predictor | None:
    if fold.outputs != 2:
        return None
    train = fold.train.T.copy()
    test = fold.test.T.copy()

    def predict(subsets: Ints) -> Floats:
        if subsets.shape[1] > WIDEST:
            return refitting(fold, model)(subsets)
        weights = logistic_subsets(train, fold.y, 1 / model.C, subsets)
        margins = np.einsum("sj,sji->si", weights[:, :-1], test[subsets]) + weights[:, -1:]
        return expit(np.stack([-margins, margins], axis=2))

    return predict


class LeastSquares:
    """Least squares on any columns of a tall table, from sums of products that are taken once."""

    def __init__(self, X: Floats, y: Floats, splits: Sequence[Split]) -> None:
        table = np.c_[X, np.ones(len(y)), y - y.mean()]
        self._train = np.array([table[split.train].T @ table[split.train] for split in splits])
        self._test = np.array([table[split.test].T @ table[split.test] for split in splits])
        self._total = self._test[:, -1, -1].sum()

    def r2(self, columns: Ints) -> Floats:
        """The R² of the pooled test rows, for each of subsets × width."""
        used = np.c_[columns, np.full(len(columns), _ONES)]
        train = self._train[:, used[:, :, None], used[:, None]]
        test = self._test[:, used[:, :, None], used[:, None]]
        # This is a view, so adding to it lets a repeated or constant column be solved for.
        diagonal = np.einsum("fsii->fsi", train)
        diagonal += 1e-10 * diagonal + 1e-12
        weights = np.linalg.solve(train, self._train[:, used, -1:])
        explained = weights.mT @ (2 * self._test[:, used, -1:] - test @ weights)
        return explained.sum(axis=0).ravel() / self._total
