"""The whole selection as scikit-learn estimators."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset
from fslib.execution.cores import steady_numerics
from fslib.outcomes.metrics import score_one
from fslib.outcomes.survival.follow_up import survival_outcome
from fslib.selection.fit import fit
from fslib.selection.preflight import check_selection
from fslib.selection.recipe import make_recipe

_STAGES = ("ranker", "measures", "keep", "search", "model", "metric", "max_features")


@dataclass(eq=False, repr=False)
class _PanelEstimator(SelectorMixin, BaseEstimator):
    """Selects a panel, and predicts with it.

    Fitting does not validate: pass the estimator to scikit-learn's cross-validation for that. An argument
    that is None takes the method's own choice, and ``fslib select --help`` lists the names.

    Parameters
    ----------
    method : a preset of every stage. By default "auto". Naming a stage changes only that stage.
    max_features : the largest panel: by default 10, except in the papers' methods. "auto" sets no limit.
    ranker : what orders the features.
    measures : the measures whose ensemble orders them, in place of a ranker.
    keep : how many go on to the search: a count, a share such as "20%", "auto", "suggested" or "all".
    search : what picks the panel from those.
    model : the model that the search judges by, and that predicts.
    metric : what the search maximises.
    random_state : the seed.

    Attributes
    ----------
    support_ : for each column, whether it is in the panel.
    search_score_ : the score that the search maximised. It is optimistic, so do not report it.
    """

    method: str | None = None
    _: KW_ONLY
    max_features: int | str | None = None
    ranker: str | None = None
    measures: tuple[str, ...] | None = None
    keep: str | int | None = None
    search: str | None = None
    model: str | None = None
    metric: str | None = None
    random_state: Any = 0

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

    def _checked_outcome(self, X: Any, y: Any) -> np.ndarray:
        return validate_data(self, X, y, **_accepting(X), ensure_min_samples=2)[1]

    def _select(self, X: Any, y: Any, groups: Any, task: str) -> None:
        data = Dataset.from_arrays(self._table(X), y, groups=groups, task=task)
        choices = {name: getattr(self, name) for name in _STAGES}
        recipe = make_recipe(data, self.method, seed=self._seed(), validate=False, test_share=0.0, **choices)
        check_selection(recipe, data)
        with steady_numerics():
            selection = fit(recipe, data.in_order())
        self._panel = selection.panel
        self.search_score_ = selection.search_score
        self.support_ = np.isin(np.arange(len(data.features)), data.name_order()[1][list(selection.columns)])

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _table(self, X: Any) -> Any:
        """X under the names that it was fitted with."""
        names = getattr(self, "feature_names_in_", None)
        if names is None and not isinstance(X, pd.DataFrame):
            return np.asarray(X, float)
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X))
        return frame.set_axis([f"x{j}" for j in range(frame.shape[1])] if names is None else names, axis=1)

    def _predictions(self, X: Any) -> Floats:
        check_is_fitted(self)
        rows = len(validate_data(self, X, reset=False, **_accepting(X)))
        return self._panel.predict(Dataset.from_arrays(self._table(X), np.zeros(rows)))

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_


def _accepting(X: Any) -> dict[str, Any]:
    """Missing values are allowed, and so are categories in a DataFrame."""
    return {"dtype": None if isinstance(X, pd.DataFrame) else float, "ensure_all_finite": "allow-nan"}


class PanelClassifier(ClassifierMixin, _PanelEstimator):
    __doc__ = f"""{_PanelEstimator.__doc__}
    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 20))
    >>> PanelClassifier(max_features=1).fit(X, X[:, 7] > 0).get_support(indices=True)
    array([7])
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """X is samples × features, y each sample's class, and `groups` its patient."""
        y = self._checked_outcome(X, y)
        check_classification_targets(y)
        self._select(X, y, groups, "classification")
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`."""
        return self._predictions(X)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class."""
        best = self._predictions(X).argmax(axis=1)
        return self.classes_[best]


class PanelRegressor(RegressorMixin, _PanelEstimator):
    __doc__ = f"""{_PanelEstimator.__doc__}
    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 20))
    >>> PanelRegressor(max_features=2).fit(X, X[:, 3] - X[:, 7]).get_support(indices=True)
    array([3, 7])
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """X is samples × features, y each sample's value, and `groups` its patient."""
        self._select(X, self._checked_outcome(X, y), groups, "regression")
        return self

    def predict(self, X: Any) -> Floats:
        return self._predictions(X)[:, 0]


class PanelSurvival(_PanelEstimator):
    __doc__ = f"""{_PanelEstimator.__doc__}
    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 20))
    >>> y = np.rec.fromarrays([X[:, 0] < 1, np.exp(-X[:, 7])], names=["event", "time"])
    >>> PanelSurvival(max_features=1).fit(X, y).get_support(indices=True)
    array([7])
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """X is samples × features, y a structured array of (event, time), and `groups` each one's patient."""
        validate_data(self, X, **_accepting(X), ensure_min_samples=2)
        self._select(X, y, groups, "survival")
        return self

    def predict(self, X: Any) -> Floats:
        """The risk, as a log relative hazard: higher is worse."""
        return self._predictions(X)[:, 0]

    def score(self, X: Any, y: Any) -> float:
        """Harrell's C-index."""
        return score_one("c_index", survival_outcome(y), self._predictions(X))
