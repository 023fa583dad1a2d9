"""XGBoost with Shin and Oh's settings, as scikit-learn estimators."""

from types import ModuleType
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fslib.arrays import Floats
from fslib.errors import MissingLibrary
from fslib.models.estimators.cox import RiskMixin
from fslib.outcomes.survival.follow_up import events, survival_outcome, times


def xgboost() -> ModuleType:
    """The library, imported late because it needs a system package on macOS."""
    try:
        import xgboost
    except (ImportError, OSError, ValueError) as error:
        raise MissingLibrary(
            "The model XGBoost could not be loaded. On a Mac it needs OpenMP: install Homebrew from "
            'brew.sh, type "brew install libomp" in Terminal, and start fslib again. Elsewhere, install the '
            "package xgboost-cpu again. The recommended search and the other models work without it."
        ) from error
    return xgboost


def booster_predictions(booster: Any, X: Floats, margins: bool = False) -> Floats:
    return (
        booster.predict(xgboost().DMatrix(X, nthread=1), output_margin=margins)
        .reshape(len(X), -1)
        .astype(float)
    )


class _Boosted(BaseEstimator):
    margins = False

    def __init__(self, rounds: int = 5) -> None:
        self.rounds = rounds

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _train(self, X: Floats, y: np.ndarray, **objective: Any) -> Self:
        settings = {"tree_method": "exact", "nthread": 1, **objective}
        self.booster_ = xgboost().train(settings, xgboost().DMatrix(X, y, nthread=1), self.rounds)
        return self

    def _predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        return booster_predictions(self.booster_, X, self.margins)


class BoostedClassifier(ClassifierMixin, _Boosted):
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._train(X, codes, objective="multi:softprob", num_class=len(self.classes_), base_score=0.5)

    def predict_proba(self, X: Any) -> Floats:
        return self._predict(X)

    def predict(self, X: Any) -> np.ndarray:
        best = self._predict(X).argmax(axis=1)
        return self.classes_[best]


class BoostedRegressor(RegressorMixin, _Boosted):
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan", y_numeric=True)
        return self._train(X, y, objective="reg:squarederror", base_score=float(y.mean()))

    def predict(self, X: Any) -> Floats:
        return self._predict(X)[:, 0]


class BoostedSurvival(RiskMixin, _Boosted):
    """Predicts a log relative hazard."""

    margins = True

    def fit(self, X: Any, y: Any) -> Self:
        X = validate_data(self, X, ensure_all_finite="allow-nan")
        y = survival_outcome(y)
        # XGBoost marks censoring by a negative time, so the times become their order, which is never 0.
        order = 1 + np.unique(times(y), return_inverse=True)[1]
        return self._train(X, np.where(events(y), order, -order), objective="survival:cox", base_score=1.0)

    def predict(self, X: Any) -> Floats:
        return self._predict(X)[:, 0]
