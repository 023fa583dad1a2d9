"""Fitted models in forms that outlive library upgrades and hold no code.

XGBoost is imported only where it is used, so that a linear model predicts without it.
"""

from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from fslib.arrays import Floats
from fslib.models.margins import from_margins
from fslib.models.registry import fitted, is_learnable, model_for, predictions
from fslib.outcomes import kind_of


class Linear(Struct, tag="linear"):
    """A row of weights for each class, or a single row for the second of two classes or for a value."""

    weights: np.ndarray
    intercepts: np.ndarray
    classifies: bool
    limits: np.ndarray | None = None  # the lowest and the highest value that each column counts as

    def predict(self, X: Floats) -> Floats:
        X = X if self.limits is None else X.clip(*self.limits)
        margins = X @ self.weights.T + self.intercepts
        return from_margins(margins) if self.classifies else margins


class Boosted(Struct, tag="xgboost", dict=True):
    """XGBoost's own JSON."""

    booster: str
    margins: bool = False  # whether it predicts a log hazard, which XGBoost would exponentiate

    @cached_property
    def _loaded(self) -> Any:
        from fslib.models.estimators.boosted import xgboost

        return xgboost().Booster({"nthread": 1}, model_file=bytearray(self.booster.encode()))

    def predict(self, X: Floats) -> Floats:
        from fslib.models.estimators.boosted import booster_predictions

        return booster_predictions(self._loaded, X, self.margins)


class Refitted(Struct, tag="refitted", dict=True):
    """Any other model, kept as its training rows. So it holds patient data."""

    model: str
    seed: int
    X: np.ndarray
    y: np.ndarray
    covariates: int = 0  # how many of the last columns

    @cached_property
    def _loaded(self) -> Any:
        return fitted(model_for(self.model, self.y, self.seed, self.covariates), self.X, self.y)

    def predict(self, X: Floats) -> Floats:
        return predictions(self._loaded, X, kind_of(self.y).outputs(self.y))


SavedModel = Linear | Boosted | Refitted


def train_model(name: str, X: Floats, y: np.ndarray, seed: int, covariates: int = 0) -> SavedModel:
    from fslib.models.ridge_logistic import fit_formula  # Late, so that predicting needs no numba.

    # A default analysis fits these hundreds of times, and an estimator's checks take longer than its fit.
    if name == "cautious_logistic" and is_learnable(X, y):
        classes, codes = np.unique(y, return_inverse=True)
        weights, intercepts, limits = fit_formula(X, codes, len(classes), covariates)
        return Linear(weights, intercepts, True, limits)
    if name == "ridge" and is_learnable(X, y) and X.shape[1] <= len(X):
        centred = X - X.mean(axis=0)
        weights = np.linalg.solve(centred.T @ centred + np.eye(X.shape[1]), (y - y.mean()) @ centred)[None]
        return Linear(weights, y.mean() - weights @ X.mean(axis=0), False)
    general = Refitted(name, seed, X, y, covariates)
    model = general._loaded
    if hasattr(model, "booster_"):
        return Boosted(model.booster_.save_raw("json").decode(), model.margins)
    if hasattr(model, "coef_"):
        weights = np.atleast_2d(model.coef_)
        intercepts = np.atleast_1d(model.intercept_)
        return Linear(weights, intercepts, hasattr(model, "classes_"), getattr(model, "limits_", None))
    return general
