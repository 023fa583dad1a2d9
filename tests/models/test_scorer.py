"""Subset scores and the fast predictors, beside XGBoost and scikit-learn."""

import numpy as np
import pytest
import xgboost
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.preprocessing import StandardScaler

import fslib
from fslib.catalogue import MODELS
from fslib.models.registry import make_model
from fslib.models.saved import train_model
from fslib.models.scorer import CrossValidated, HeldOut, Pooled
from fslib.models.splitter import Split, splits_of
from fslib.search.problem import best_of

SUBSETS = [(0,), (5,), (1, 0), (2, 3, 7, 9), tuple(range(12))]
FAST = [(name, task) for name, model in MODELS.items() if model.fast for task in model.tasks]


def table(classes, rows=60, columns=30):
    """With no classes, the outcome is a number."""
    rng = np.random.default_rng(classes)
    y = rng.permutation(np.arange(rows) % (classes + 1) % classes) if classes else rng.normal(size=rows)
    X = rng.normal(size=(rows, columns)) * rng.uniform(0.5, 2, columns) + rng.normal(size=columns)
    X[:, :3] += y[:, None]
    return X, y, y.argsort(kind="stable").argsort() % 5


def as_outcome(y, task):
    """For survival, a high number becomes an early event, and every fourth patient is censored."""
    return np.c_[np.exp(-y), np.arange(len(y)) % 4 > 0] if task == "survival" else y


def library_auc(X, y, folds):
    settings = {"objective": "multi:softprob", "num_class": int(y.max()) + 1, "tree_method": "exact"}
    areas = []
    for test in (folds == fold for fold in np.unique(folds)):
        train, tested = xgboost.DMatrix(X[~test], y[~test], nthread=1), xgboost.DMatrix(X[test], nthread=1)
        chances = xgboost.train(settings | {"base_score": 0.5, "nthread": 1}, train, 5).predict(tested)
        classes = range(int(y.max() == 1), y.max() + 1)
        areas.append(np.mean([roc_auc_score(y[test] == c, chances[:, c]) for c in classes]))
    return np.mean(areas)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("decimals", [0, 6])
@pytest.mark.slow
def test_boosting_has_the_auc_of_xgboost_train(classes, decimals):
    X, y, folds = table(classes, rows=90)
    X, rng = X.round(decimals), np.random.default_rng(0)
    subsets = [sorted(rng.choice(30, 4, replace=False)) for _ in range(25)]
    theirs = [library_auc(X[:, subset], y, folds) for subset in subsets]
    assert np.isclose(fslib.score_subsets(X, y, subsets, folds=folds), theirs, rtol=0, atol=1e-9).sum() >= 24


def test_xgboost_takes_missing_values():
    X, y, folds = table(2)
    X[::7, 0] = np.nan
    assert fslib.score_subsets(X, y, [(0, 1)], folds=folds) == pytest.approx(library_auc(X[:, :2], y, folds))


@pytest.mark.parametrize(("name", "task"), FAST)
def test_a_fast_predictor_answers_as_its_estimator_does(name, task):
    model = fslib.make_model(name, task=task)
    tolerance = 5e-3 if isinstance(model, LogisticRegression) else 1e-6  # its solver stops early
    for classes in (2, 3) if task == "classification" else (0,):
        X, y, folds = table(classes)
        y = as_outcome(y, task)
        train, test = split = splits_of(folds)[0]
        found = HeldOut(X, y, [split], name, 0).fold_of_any(0, [tuple(sorted(s)) for s in SUBSETS])
        for subset, ours in zip(map(sorted, SUBSETS), found, strict=True):
            model.fit(X[train][:, subset], y[train])
            theirs = (model.predict_proba if classes else model.predict)(X[test][:, subset])
            np.testing.assert_allclose(ours, theirs.reshape(ours.shape), atol=tolerance)


@pytest.mark.parametrize("name", ["naive_bayes", "lda", "linear", "ridge"])
@pytest.mark.parametrize("subset", [(0, 1, 28), (0, 1, 29), tuple(range(28))], ids=["copy", "flat", "wide"])
def test_copies_constants_and_more_genes_than_samples_get_scikit_learns_score(name, subset):
    X, y, folds = table(2 if name in ("naive_bayes", "lda") else 0, rows=30)
    X[:, 28], X[:, 29] = X[:, 0], 0.1
    scoring = "roc_auc" if y.dtype == int else "r2"
    # On some processors scikit-learn's LDA takes the rounding error of a constant for a feature.
    given = [j for j in subset if (name, j) != ("lda", 29)]
    theirs = cross_val_score(
        fslib.make_model(name), X[:, given], y, cv=PredefinedSplit(folds), scoring=scoring
    )
    assert fslib.score_subsets(X, y, [subset], name, folds) == pytest.approx(theirs.mean(), abs=1e-6)


@pytest.mark.parametrize(("name", "classes"), [("lda", 2), ("lda", 3), ("linear", 0), ("ridge", 0)])
@pytest.mark.parametrize("width", [10, 25, 90])
def test_a_bootstrap_with_fewer_distinct_samples_than_genes_gets_scikit_learns_answer(name, classes, width):
    X, y, _ = table(classes, columns=width)
    train, test = split = Split(np.arange(40) // 2, np.arange(40, 60))
    ours = HeldOut(X, y, [split], name, 0).fold_of_any(0, [tuple(range(width))])[0]
    model = fslib.make_model(name).fit(X[train], y[train])
    theirs = (model.predict_proba if classes else model.predict)(X[test])
    np.testing.assert_allclose(ours, theirs.reshape(ours.shape), atol=1e-6)


@pytest.mark.parametrize("name", ["xgboost", "naive_bayes", "knn", "lda", "cautious_logistic", "logistic"])
def test_a_constant_gene_scores_a_half(name):
    X, y, folds = table(2)
    assert fslib.score_subsets(X * 0 + 0.1, y, [(0,)], name, folds) == pytest.approx(0.5)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_cautious_model_is_scikit_learns_logistic_regression_on_clipped_columns(classes):
    X, y, _ = table(classes, columns=5)
    X[0, 0] = 40
    clipped = X.clip(X.mean(axis=0) - 2.5 * X.std(axis=0), X.mean(axis=0) + 2.5 * X.std(axis=0))
    Z = StandardScaler().fit_transform(clipped)
    theirs = LogisticRegression(C=1 / 5, tol=1e-10).fit(Z, y).predict_proba(Z)
    ours = fslib.make_model("cautious_logistic").fit(X, y).predict_proba(X)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize(
    ("classes", "model", "metric", "scoring"),
    [
        (2, LogisticRegression(), None, "roc_auc"),
        (3, "naive_bayes", None, "roc_auc_ovr"),
        (2, "knn", "accuracy", "accuracy"),
        (0, "linear", None, "r2"),
        (0, "knn", "mae", "neg_mean_absolute_error"),
    ],
)
def test_scores_equal_cross_val_score(classes, model, metric, scoring):
    X, y, folds = table(classes)
    task = "classification" if classes else "regression"
    peer = fslib.make_model(model, task=task) if isinstance(model, str) else model
    theirs = [cross_val_score(peer, X[:, s], y, cv=PredefinedSplit(folds), scoring=scoring) for s in SUBSETS]
    ours = fslib.score_subsets(X, y, SUBSETS, model, folds, metric=metric)
    assert ours == pytest.approx(np.mean(theirs, axis=1) * (-1 if scoring.startswith("neg") else 1))


def test_the_order_within_a_subset_does_not_matter():
    X, y, _ = table(2)
    assert len(set(fslib.score_subsets(X.round(), y, [(3, 1, 8), (8, 3, 1), np.array([1, 3, 8])]))) == 1


def test_a_fold_with_one_class_is_left_out_of_the_auc():
    X, y, folds = table(2)
    folds[(folds == 0) & (y == 1)] = 1
    areas = cross_val_score(
        LogisticRegression(), X[:, :2], y, cv=splits_of(folds)[1:], scoring="roc_auc", error_score="raise"
    )
    assert fslib.score_subsets(X, y, [(0, 1)], "logistic", folds) == pytest.approx(areas.mean())


@pytest.mark.parametrize(
    ("classes", "model", "metric"), [(2, "xgboost", "auc"), (3, "knn", "mcc"), (0, "linear", "rmse")]
)
def test_abandoning_hopeless_subsets_changes_no_winner(classes, model, metric):
    X, y, folds = table(classes, columns=200)
    hasty, patient = (CrossValidated(HeldOut(X, y, splits_of(folds), model, 0), metric) for _ in range(2))
    for chosen in [(), (0,), (0, 1)]:
        trials = [(*chosen, j) for j in range(2, 200)]
        scores = patient(trials)
        for bar in (scores.max(), np.median(scores), -np.inf):
            winner = (trials[scores.argmax()], scores.max()) if bar < scores.max() else None
            assert best_of(trials, hasty, bar) == winner
        assert np.isinf(hasty(trials, scores.max())).any()
        assert (hasty(trials) == scores).all()


def test_criteria_share_one_fit_of_each_subset(monkeypatch):
    X, y, folds = table(2)
    held_out, fitted = HeldOut(X, y, splits_of(folds), "lda", 0), []
    predict = held_out.pooled
    monkeypatch.setattr(held_out, "pooled", lambda subsets: fitted.extend(subsets) or predict(subsets))
    pooled = Pooled(held_out, ["auc", "ber"])
    assert pooled.scorer("auc")([(0, 1)]) == pytest.approx(roc_auc_score(y, predict([(0, 1)])[0, :, 1]))
    assert pooled.scorer("ber")([(1, 0)]) == -pooled.value((0, 1), "ber")
    assert fitted == [(0, 1)]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("name", "task"), [(name, task) for name in MODELS for task in MODELS[name].tasks])
def test_every_model_learns_a_plain_signal(name, task):
    X, y, _ = table(3 if task == "classification" else 0, rows=120, columns=3)
    X = StandardScaler().fit_transform(X + 4 * y[:, None])
    y = as_outcome(y, task)
    assert clone(fslib.make_model(name, task=task)).fit(X[:80], y[:80]).score(X[80:], y[80:]) > 0.7


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"subsets": [()]}, "Each subset"),
        ({"subsets": [(30,)]}, "Each subset"),
        ({"subsets": [(-1,)]}, "Each subset"),
        ({"subsets": [(0.5,)]}, "Each subset"),
        ({"subsets": [("a",)]}, "Each subset"),
        ({"subsets": [0, 1]}, "Each subset"),
        ({"model": "boost"}, '"boost" is unknown'),
        ({"model": None}, "model is a name"),
        ({"model": "linear", "metric": "auc"}, '"linear" does not apply'),
        ({"model": LogisticRegression(), "metric": "r2"}, '"r2" does not apply'),
        ({"model": "lda", "X": np.full((60, 2), np.nan)}, "missing values"),
        ({"metric": "area"}, '"area" is unknown'),
        ({"folds": 1}, "folds must be"),
        ({"folds": 2.5}, "folds must be"),
        ({"folds": np.zeros(60)}, "at least two folds"),
        ({"folds": [0, 1]}, "a fold for each row"),
        ({"folds": table(2)[1]}, "a fold whose rows differ"),
        ({"seed": -1}, "seed must be"),
        ({"y": np.zeros(60)}, "only one class"),
        ({"y": np.linspace(0, 1, 60)}, "classes are needed"),
    ],
)
def test_a_bad_argument_is_refused_for_its_own_fault(change, fault):
    X, y, _ = table(2)
    with pytest.raises(fslib.InputError, match=fault):
        fslib.score_subsets(**{"X": X, "y": y, "subsets": [(0,)]} | change)


@pytest.mark.parametrize(
    ("name", "task", "fault"),
    [
        ("j48", None, '"j48" is unknown'),
        ("c45", "regression", "does not apply to a numeric outcome"),
        ("knn", "clustering", '"clustering" is unknown'),
    ],
)
def test_a_model_that_does_not_exist_is_refused(name, task, fault):
    with pytest.raises(fslib.InputError, match=fault):
        fslib.make_model(name, task=task)


@pytest.mark.parametrize(
    ("name", "y"), [("ridge", np.arange(30.0)), ("cautious_logistic", np.arange(30) % 3)]
)
def test_a_model_that_is_trained_without_its_estimator_predicts_as_the_estimator_does(name, y):
    X = np.random.default_rng(0).normal(size=(30, 4)) + y[:, None]
    estimator = make_model(name).fit(X, y)
    expected = estimator.predict_proba(X) if name != "ridge" else estimator.predict(X)[:, None]
    assert train_model(name, X, y, 0).predict(X) == pytest.approx(expected)
