"""The catalogue's models as scikit-learn estimators, and one way to fit and ask any of them.

scikit-learn is imported where it is used, since that is slow and the default analysis needs none of it.
"""

from pkgutil import resolve_name
from typing import Any

import numpy as np

from fslib.arrays import Floats
from fslib.catalogue import MODELS
from fslib.models.margins import from_margins
from fslib.outcomes import kind_of, task_of


def make_model(name: str, *, task: str | None = None, seed: int = 0) -> Any:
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


def shallow_tree() -> Any:
    """A regression tree grown to its end would have one sample in each leaf."""
    from sklearn.tree import DecisionTreeRegressor

    return DecisionTreeRegressor(max_depth=3)


def takes_gaps(name: str, task: str) -> bool:
    from sklearn.utils import get_tags

    return get_tags(make_model(name, task=task)).input_tags.allow_nan


def model_for(name: str, y: np.ndarray, seed: int, covariates: int = 0) -> Any:
    """The estimator that suits this outcome, told how many of its last columns are covariates if it asks."""
    model = make_model(name, task=task_of(y), seed=seed)
    if hasattr(model, "covariates"):
        model.covariates = covariates
    return model


def is_learnable(X: Floats, y: np.ndarray) -> bool:
    return bool(kind_of(y).can_score(y) and (X[0] != X).any())


def fitted(model: Any, X: Floats, y: np.ndarray) -> Any:
    """A fitted copy, which allows for the tiny or constant training sets that folds can leave."""
    from sklearn.base import clone, is_classifier
    from sklearn.dummy import DummyClassifier, DummyRegressor

    if not is_learnable(X, y):
        guess = DummyClassifier() if is_classifier(model) else DummyRegressor()
        return guess.fit(X, kind_of(y).as_number(y))
    model = clone(model)
    if hasattr(model, "n_neighbors"):
        model.n_neighbors = min(model.n_neighbors, len(y))
    return model.fit(X, y)


def predictions(model: Any, X: Floats, outputs: int) -> Floats:
    """samples × outputs: the predicted value, or each class's probability."""
    from sklearn.base import is_classifier

    if not is_classifier(model):
        return model.predict(X).reshape(-1, 1)
    result = np.zeros((len(X), outputs))
    if hasattr(model, "predict_proba"):
        result[:, model.classes_] = model.predict_proba(X)
    else:
        result[:, model.classes_] = from_margins(model.decision_function(X))
    return result
