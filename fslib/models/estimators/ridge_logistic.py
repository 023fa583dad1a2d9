"""The recommended panel's model as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fslib.arrays import Floats
from fslib.models.ridge_logistic import Coefficients, fit_formula


class RidgeLogistic(ClassifierMixin, BaseEstimator):
    """Logistic regression with clipped inputs and a ridge penalty.

    `covariates` says how many of the last columns are covariates.
    """

    def __init__(self, covariates: int = 0) -> None:
        self.covariates = covariates

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("There is only one class, and at least two are needed.")
        self.coef_, self.intercept_, self.limits_ = fit_formula(X, codes, len(self.classes_), self.covariates)
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=float)
        return Coefficients(self.coef_, self.intercept_, self.limits_).probabilities(X)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
