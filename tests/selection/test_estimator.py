import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from fslib import InputError, PanelClassifier, PanelRegressor


@parametrize_with_checks([PanelClassifier(), PanelRegressor()])
def test_the_estimators_pass_scikit_learns_checks(estimator, check):
    check(estimator)


def test_support_and_transform_follow_the_callers_column_order(table):
    data = table()
    X = data.values[:, ::-1]
    model = PanelClassifier(max_features=3).fit(X, data.y)
    assert model.get_support(indices=True).tolist() == [27, 28, 29]
    assert (model.transform(X) == X[:, 27:]).all()


def test_probabilities_follow_the_order_of_the_classes(table):
    data = table((12, 12, 12), effect=6)
    y = np.array([10, 2, 1])[data.y]  # as text, these would sort otherwise
    model = PanelClassifier(max_features=3).fit(data.values, y)
    assert (np.array([1, 2, 10])[model.predict_proba(data.values).argmax(axis=1)] == y).all()


@pytest.mark.parametrize("columns", [["noise", "smoker", "age"], [0, 1, 2]])
def test_a_frame_may_hold_categories_and_gaps(columns):
    rng = np.random.default_rng(0)
    smoker = np.tile(["never", "former", "current"], 15)
    X = pd.DataFrame(dict(zip(columns, [rng.normal(size=45), smoker, rng.normal(size=45)], strict=True)))
    X.iloc[0, :] = np.nan
    model = PanelClassifier(max_features=1).fit(X, smoker == "current")
    assert model.get_support().tolist() == [False, True, False]
    assert pickle.loads(pickle.dumps(model)).predict(X.iloc[1:3]).tolist() == [False, True]


def test_the_regressor_predicts_held_out_values(table):
    data = table(60)
    assert (
        cross_val_score(PanelRegressor(max_features=3), data.values, data.y, cv=3).mean() > 0.8
    )  # at best 12 / 13


def test_an_unknown_method_lists_the_known_ones(table):
    with pytest.raises(InputError, match=r'"magic" is unknown.*auto'):
        PanelClassifier("magic").fit(table().values, table().y)
