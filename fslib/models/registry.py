"""The catalogue's models as scikit-learn estimators, and one way to fit and ask any of them."""

from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.tree import DecisionTreeRegressor

from fslib.arrays import Floats
from fslib.catalogue import MODELS
from fslib.models.margins import from_margins
from fslib.outcomes import kind_of, task_of


def make_model(name: str, *, task: str | None = None, seed: int = 0) -> BaseEstimator:
    """An unfitted scikit-learn estimator. It does no scaling of its own.

    Parameters
    ----------
    name : one of the models that ``fslib select --help`` lists.
    task : "classification", "regression" or "survival". By default the first of these that the model suits.
    seed : for the models that draw random numbers.

    Examples
    --------
    >>> make_model("knn_9", task="regression")
    KNeighborsRegressor(n_neighbors=9)
    """
    entry = MODELS.find(name, task)
    model = resolve_name(entry.estimators[task or entry.tasks[0]])()
    accepted = model.get_params()
    settings = {"random_state": seed, **entry.settings}
    return model.set_params(**{key: value for key, value in settings.items() if key in accepted})


def shallow_tree() -> DecisionTreeRegressor:
    """A regression tree grown to its end would have one sample in each leaf."""
    return DecisionTreeRegressor(max_depth=3)


def model_for(name: str, y: np.ndarray, seed: int, covariates: int = 0) -> BaseEstimator:
    """The estimator that suits this outcome, told how many of its last columns are covariates if it asks."""
    model = make_model(name, task=task_of(y), seed=seed)
    if hasattr(model, "covariates"):
        model.covariates = covariates
    return model


def is_learnable(X: Floats, y: np.ndarray) -> bool:
    return bool(kind_of(y).can_score(y) and (X[0] != X).any())


def fitted(model: BaseEstimator, X: Floats, y: np.ndarray) -> Any:
    """A fitted copy, which allows for the tiny or constant training sets that folds can leave."""
    if not is_learnable(X, y):
        guess = DummyClassifier() if is_classifier(model) else DummyRegressor()
        return guess.fit(X, kind_of(y).as_number(y))
    model = clone(model)
    if hasattr(model, "n_neighbors"):
        model.n_neighbors = min(model.n_neighbors, len(y))
    return model.fit(X, y)


def predictions(model: Any, X: Floats, outputs: int) -> Floats:
    """samples × outputs: the predicted value, or each class's probability."""
    if not is_classifier(model):
        return model.predict(X).reshape(-1, 1)
    result = np.zeros((len(X), outputs))
    if hasattr(model, "predict_proba"):
        result[:, model.classes_] = model.predict_proba(X)
    else:
        result[:, model.classes_] = from_margins(model.decision_function(X))
    return result
