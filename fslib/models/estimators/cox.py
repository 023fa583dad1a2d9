"""Cox regression as an estimator, and its fast scorers. A prediction is a log relative hazard."""

from typing import Any, Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from fslib.arrays import Floats, Ints
from fslib.models.fast import Fold, Predictor
from fslib.models.ridge_logistic import Scale, rarity_penalties
from fslib.outcomes.metrics import score_one
from fslib.outcomes.survival.cox import SLIGHT_PENALTY, RiskSets
from fslib.outcomes.survival.follow_up import survival_outcome


class RiskMixin:
    """The scoring for a survival estimator whose `predict` gives a risk."""

    def score(self: Any, X: Any, y: Any) -> float:
        """Harrell's C-index."""
        return score_one("c_index", survival_outcome(y), self.predict(X)[:, None])


class CoxRegression(RiskMixin, BaseEstimator):
    """Ridge Cox regression with Efron's ties, on columns that are clipped at 2.5 SD and standardised.

    Parameters
    ----------
    alpha : the ridge penalty. With more features than that, their number is used instead.
    covariates : how many of the last columns are covariates, of which only rare categories are penalised.
    """

    def __init__(self, alpha: float = 50.0, covariates: int = 0) -> None:
        self.alpha = alpha
        self.covariates = covariates

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the model. `y` is a structured array of (event, time), or a table of time and event."""
        X = validate_data(self, X, dtype=float)
        scale = Scale.learn(X)
        design = _design(scale, X)
        weights = RiskSets(survival_outcome(y)).fit(design, self.penalties(design))
        self.coef_ = weights / scale.deviation
        self.intercept_ = -self.coef_ @ scale.mean
        self.limits_ = scale.limits
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=float)
        return X.clip(*self.limits_) @ self.coef_ + self.intercept_

    def penalties(self, design: Floats) -> Floats:
        features = design.shape[1] - self.covariates
        ridge = np.repeat([max(self.alpha, features), SLIGHT_PENALTY], [features, self.covariates])
        return ridge + rarity_penalties(design, self.covariates)


def predictor(fold: Fold, model: CoxRegression) -> Predictor:
    scale = Scale.learn(fold.train)
    risk_sets = RiskSets(fold.y)
    train = risk_sets.sorted(_design(scale, fold.train))
    test = _design(scale, fold.test).T.copy()

    def predict(subsets: Ints) -> Floats:
        weights = risk_sets.fit_subsets(train, subsets, model.penalties(train[:, subsets[0]]))
        return np.einsum("sj,sji->si", weights, test[subsets])[:, :, None]

    return predict


def predict_prefixes(fold: Fold, widths: Ints, model: CoxRegression) -> Floats:
    """widths × test rows × 1, from the first columns.

    A ridge fit depends only on the samples' inner products, so a prefix with more columns than samples is
    replaced by the square factor of those.
    """
    scale = Scale.learn(fold.train)
    train = _design(scale, fold.train)
    test = _design(scale, fold.test)
    risk_sets = RiskSets(fold.y)
    samples = len(train)
    gram = 1e-8 * np.eye(samples) if widths[-1] > samples else None
    cross = np.zeros((len(test), samples))
    summed = 0
    risks = []
    for width in widths:
        penalty = model.penalties(train[:, :width])[0]
        if gram is None or width <= samples:
            risks.append(test[:, :width] @ risk_sets.fit(train[:, :width], penalty))
            continue
        added = train[:, summed:width]
        gram += added @ added.T
        cross += test[:, summed:width] @ added.T
        summed = width
        factor = cholesky(gram, lower=True)
        risks.append(cross @ solve_triangular(factor.T, risk_sets.fit(factor, penalty)))
    return np.array(risks)[:, :, None]


def _design(scale: Scale, X: Floats) -> Floats:
    """Cox's model has no intercept."""
    return scale.design(X)[:, :-1]
