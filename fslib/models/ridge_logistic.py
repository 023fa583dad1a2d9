"""The recommended panel's model: logistic regression that trusts no single gene or extreme value much."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from fslib.arrays import Floats, Ints
from fslib.kernels.logistic import fit_softmax
from fslib.kernels.nested_logistic import fit_nested
from fslib.models.fast import Fold, Predictor
from fslib.models.margins import from_margins

CLIP = 2.5  # standard deviations
RARITY = 25.0  # divided by a category's samples: the penalty on its log odds or hazard ratio


class Coefficients(NamedTuple):
    """A linear model's weights in X's own units.

    With two classes there is one row of weights, for the second.
    """

    weights: Floats
    intercepts: Floats
    limits: Floats  # the lowest and the highest value that each column counts as

    def probabilities(self, X: Floats) -> Floats:
        return from_margins(X.clip(*self.limits) @ self.weights.T + self.intercepts)


class Scale(NamedTuple):
    limits: Floats
    mean: Floats
    deviation: Floats

    @classmethod
    def learn(cls, X: Floats) -> Self:
        limits = X.mean(axis=0) + np.array([[-CLIP], [CLIP]]) * X.std(axis=0)
        X = X.clip(*limits)
        return cls(limits, X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf))

    def design(self, X: Floats) -> Floats:
        """Clipped and standardised, with a last column of ones."""
        return np.hstack([(X.clip(*self.limits) - self.mean) / self.deviation, np.ones((len(X), 1))])


def rarity_penalties(design: Floats, covariates: int) -> Floats:
    """For each column, a penalty that keeps a covariate's rare category from getting an extreme weight."""
    penalties = np.zeros(design.shape[1])
    for j in range(len(penalties) - covariates, len(penalties)):
        levels, counts = np.unique(design[:, j], return_counts=True)
        if len(levels) == 2:
            penalties[j] = RARITY / counts.min() * np.ptp(levels) ** 2
    return penalties


def fit_formula(X: Floats, y: Ints, classes: int, covariates: int = 0) -> Coefficients:
    """scikit-learn's LogisticRegression(C=1 / columns), on columns that are clipped and standardised."""
    scale = Scale.learn(X)
    fitted = _fit(np.ascontiguousarray(scale.design(X)), y.astype(np.int64), classes, covariates).T
    fitted = fitted[1:] - fitted[:1] if classes == 2 else fitted
    weights = fitted[:, :-1] / scale.deviation
    return Coefficients(weights, fitted[:, -1] - weights @ scale.mean, scale.limits)


def predictor(fold: Fold, covariates: int) -> Predictor:
    scale, y = Scale.learn(fold.train), fold.y.astype(np.int64)
    train, test = scale.design(fold.train), scale.design(fold.test)

    def predict(subsets: Ints) -> Floats:
        columns = ([*subset, -1] for subset in subsets.tolist())
        margins = np.array(
            [test.take(c, 1) @ _fit(train.take(c, 1), y, fold.outputs, covariates) for c in columns]
        )
        odds = np.exp(margins - margins.max(axis=2, keepdims=True))
        return odds / odds.sum(axis=2, keepdims=True)

    return predict


def predict_nested(fold: Fold, widths: Ints) -> Floats:
    """widths × test rows × 2, from the first columns, for two classes. The widths ascend or repeat."""
    scale = Scale.learn(fold.train)
    intercept_first = np.arange(-1, fold.train.shape[1])
    train = scale.design(fold.train).T.take(intercept_first, axis=0)
    test = scale.design(fold.test).T.take(intercept_first, axis=0)
    distinct, places = np.unique(widths, return_inverse=True)
    margins = (fit_nested(train, fold.y.astype(np.int64), distinct) @ test)[places]
    return expit(np.stack([-margins, margins], axis=2))


def _fit(design: Floats, y: Ints, classes: int, covariates: int) -> Floats:
    width = design.shape[1]
    penalty = np.r_[width - 1 + rarity_penalties(design[:, :-1], covariates), 0]
    if classes == 2:  # They share one weight as two halves, so each half takes twice the penalty.
        penalty *= 2
    step = np.linalg.inv(design.T @ design / 2 + np.diag(penalty))
    return fit_softmax(design, y, step, penalty, np.zeros((width, classes)))
