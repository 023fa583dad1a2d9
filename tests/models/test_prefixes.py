"""The curve's models beside scikit-learn's, fitted afresh at each width."""

import numpy as np
import pytest
from scipy.special import logit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from fslib.kernels.curve import fit_dual
from fslib.models.fast import Fold
from fslib.models.prefixes import predict_prefixes

WIDTHS = np.array([1, 2, 5, 20, 150])


def fold_of(classes, rows=60):
    rng = np.random.default_rng(classes)
    y = np.arange(rows + 20) % classes if classes else rng.normal(size=rows + 20)
    X = rng.normal(size=(rows + 20, WIDTHS[-1]))
    X[:, :4] += y[:, None]
    X = StandardScaler().fit(X[:rows]).transform(X)
    return Fold(X[:rows], y[:rows], X[rows:], classes or 1)


def both(fold, name, peer, method):
    theirs = [getattr(peer.fit(fold.train[:, :w], fold.y), method)(fold.test[:, :w]) for w in WIDTHS]
    return predict_prefixes(fold, WIDTHS, [name], 0)[name], np.array(theirs)


@pytest.mark.parametrize(("classes", "rows"), [(2, 60), (3, 60), (3, 300)])
@pytest.mark.parametrize(
    ("name", "peer", "tolerance"),
    [
        ("naive_bayes", GaussianNB(), 1e-6),
        ("knn", KNeighborsClassifier(), 1e-9),
        ("logistic", OneVsRestClassifier(LogisticRegression(tol=1e-10, max_iter=1000)), 1e-4),
    ],
)
def test_probabilities_equal_scikit_learns(classes, rows, name, peer, tolerance):
    ours, theirs = both(fold_of(classes, rows), name, peer, "predict_proba")
    np.testing.assert_allclose(ours, theirs, atol=tolerance if rows < 250 else 0.02)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_svm_has_scikit_learns_margins(classes):
    ours, theirs = both(fold_of(classes), "svm", LinearSVC(tol=1e-10, max_iter=10**5), "decision_function")
    if classes == 2:
        np.testing.assert_allclose(logit(ours[..., 1]), theirs, atol=1e-4)
    else:
        np.testing.assert_allclose(np.diff(np.log(ours)), np.diff(theirs), atol=1e-4)


def test_the_svm_recovers_from_a_start_that_leaves_no_row_within_the_margin():
    x = np.array([5.0, -5.0])
    weights, _ = fit_dual(np.outer(x, x), x[:, None].copy(), np.sign(x), False, 10 * x)
    assert weights[:2] @ x == pytest.approx(20 / 101)  # the slope that minimises w² / 2 + 2 (1 - 5w)²


@pytest.mark.parametrize(("name", "peer"), [("ridge", Ridge()), ("knn", KNeighborsRegressor())])
def test_predicted_numbers_equal_scikit_learns(name, peer):
    ours, theirs = both(fold_of(0), name, peer, "predict")
    np.testing.assert_allclose(ours[..., 0], theirs, atol=1e-8)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_tree_predicts_what_scikit_learns_does_however_it_breaks_ties(classes):
    fold, kind = fold_of(classes), DecisionTreeClassifier if classes else DecisionTreeRegressor
    runs = [
        both(fold, "tree", kind(max_depth=None if classes else 3, random_state=seed), "predict")
        for seed in range(30)
    ]
    ours, theirs = runs[0][0].argmax(axis=2) if classes else runs[0][0][..., 0], [run[1] for run in runs]
    assert np.isclose(ours, theirs).any(axis=0).mean() >= 0.99
    assert np.isclose(ours[0], theirs[0][0]).all()


@pytest.mark.parametrize("name", ["naive_bayes", "knn", "svm", "logistic", "tree"])
def test_a_class_without_training_samples_is_never_predicted(name):
    fold = fold_of(2)
    found = predict_prefixes(Fold(fold.train, 2 * fold.y, fold.test, 3), WIDTHS, [name], 0)[name]
    assert not found[..., 1].any()
    np.testing.assert_allclose(found.sum(axis=2), 1)


def test_the_tree_splits_mostly_empty_columns_as_scikit_learns_does():
    fold = fold_of(0, rows=200)
    sparse = Fold(fold.train.clip(0.5), fold.y, fold.test.clip(0.5), 1)
    ours, theirs = both(sparse, "tree", DecisionTreeRegressor(max_depth=3, random_state=0), "predict")
    np.testing.assert_allclose(ours[:4, :, 0], theirs[:4])
