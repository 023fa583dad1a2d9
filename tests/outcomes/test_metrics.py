"""Every metric beside scikit-learn's, and BioDiscML's evaluations of a subset."""

import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn import metrics as sk
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import fslib
from fslib.catalogue import METRICS
from fslib.models.resampling import _resamplings, error_632plus, evaluate_subsets
from fslib.outcomes import metrics


def specificity(case, called):
    return sk.recall_score(~case, ~called)


def partial_auc(case, scores):
    """Undo McClish's rescaling, which takes the diagonal's 0.045 to a half and the most, 0.3, to 1."""
    return (0.045 + (2 * sk.roc_auc_score(case, scores, max_fpr=0.3) - 1) * (0.3 - 0.045)) / 0.3


OF_SCORES = {"auc": sk.roc_auc_score, "auprc": sk.average_precision_score, "partial_auc": partial_auc}
OF_CALLS = {
    "sensitivity": sk.recall_score,
    "recall": sk.recall_score,
    "specificity": specificity,
    "precision": sk.precision_score,
    "f1": sk.f1_score,
    "mcc": sk.matthews_corrcoef,
    "ber": lambda *pair: 1 - sk.balanced_accuracy_score(*pair),
    "one_minus_precision": lambda *pair: 1 - sk.precision_score(*pair),
    "sensitivity_plus_specificity": lambda *pair: sk.recall_score(*pair) + specificity(*pair),
}
OF_ALL_CLASSES = {
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "kappa": sk.cohen_kappa_score,
}
OF_NUMBERS = {
    "r2": sk.r2_score,
    "mae": sk.mean_absolute_error,
    "rmse": sk.root_mean_squared_error,
    "correlation": lambda y, found: pearsonr(y, found).statistic,
    "rae": lambda y, found: sk.mean_absolute_error(y, found) / sk.mean_absolute_error(y, y * 0 + y.mean()),
    "rrse": lambda y, found: np.sqrt(1 - sk.r2_score(y, found)),
}


def reference(name, y, found):
    if name in OF_ALL_CLASSES:
        return OF_ALL_CLASSES[name](y, found.argmax(axis=1))
    classes = [1] if found.shape[1] == 2 else np.unique(y)
    if name in OF_SCORES:
        return np.mean([OF_SCORES[name](y == c, found[:, c]) for c in classes])
    return np.mean([OF_CALLS[name](y == c, found.argmax(axis=1) == c) for c in classes])


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", METRICS.offered("classification"))
def test_a_metric_of_classes_equals_scikit_learns_despite_ties(name, classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=50)
    batch = (rng.random((3, 50, classes)) + 0.3 * np.eye(classes)[y]).round(1)
    assert metrics.score(name, y, batch) == pytest.approx([reference(name, y, found) for found in batch])


@pytest.mark.parametrize("name", METRICS.offered("regression"))
def test_a_metric_of_numbers_equals_the_libraries(name):
    rng = np.random.default_rng(0)
    y = rng.normal(5, size=40)
    batch = y + rng.normal(size=(3, 40))
    assert metrics.score(name, y, batch[..., None]) == pytest.approx([OF_NUMBERS[name](y, f) for f in batch])


@pytest.mark.parametrize("name", sorted({*METRICS.offered("classification"), *METRICS.offered("regression")}))
def test_a_perfect_prediction_scores_the_catalogues_ideal(name):
    y = np.arange(12) % 3
    y, found = (y * 1.0, y[:, None] * 1.0) if name in OF_NUMBERS else (y, np.eye(3)[y])
    assert metrics.score_one(name, y, found) == pytest.approx(METRICS[name].ideal)


def test_one_class_has_no_auc_and_calling_nobody_has_no_precision():
    nobody = np.tile([1.0, 0], (4, 1))
    assert np.isnan(metrics.score_one("auc", np.zeros(4, int), nobody))
    assert [metrics.score_one(name, np.arange(4) % 2, nobody) for name in ("precision", "mcc")] == [0, 0]


@pytest.mark.parametrize(
    ("out_of_bag", "expected"),
    [
        (0.3, 0.2549020),  # R = 0.2 / 0.4; w = 0.632 / (1 - 0.368 R) = 0.7745098; 0.1 + 0.2 w
        (0.05, 0.0684),  # no overfitting: 0.368 × 0.1 + 0.632 × 0.05
        (0.6, 0.5632),  # worse than a guess: 0.0368 + 0.632 × 0.6 + 0.4 × 0.368
    ],
)
def test_632plus_equals_a_sum_by_hand(out_of_bag, expected):
    y = np.array([0] * 6 + [1] * 4)
    called = np.array([0] * 5 + [1] * 5)  # the apparent error is 0.1, and a guess errs 0.6 × 0.5 + 0.4 × 0.5
    assert error_632plus(y, called, out_of_bag) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["lda", "linear"])
def test_the_evaluations_of_a_subset_equal_a_scikit_learn_loop(name):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 6)), np.arange(40) % 2
    X[:, 4] += y
    data = fslib.Dataset.from_arrays(X, y, task="classification" if name == "lda" else "regression")
    ours = evaluate_subsets(data, X, [(0,), (1, 4), (0,)], name, seed=0)[1]
    X, splits = X[:, [1, 4]], _resamplings(data, 0)
    model, metric, measure = {
        "lda": (LinearDiscriminantAnalysis(), "mcc", sk.matthews_corrcoef),
        "linear": (LinearRegression(), "mae", sk.mean_absolute_error),
    }[name]
    pairs = {
        scheme: [(y[test], model.fit(X[train], y[train]).predict(X[test])) for train, test in splits[scheme]]
        for scheme in ("bootstrap", "holdout")
    }
    theirs = {scheme: np.mean([measure(*pair) for pair in found]) for scheme, found in pairs.items()}
    theirs["cv10"] = measure(y, cross_val_predict(model, X, y, cv=splits["cv10"]))
    theirs["loo"] = measure(y, cross_val_predict(model, X, y, cv=LeaveOneOut()))
    theirs["average"] = np.mean(list(theirs.values()))
    assert {scheme: ours[f"{scheme}_{metric}"] for scheme in theirs} == pytest.approx(theirs)
    if name == "lda":
        out_of_bag = 1 - np.mean([sk.accuracy_score(*pair) for pair in pairs["bootstrap"]])
        assert ours["error_632plus"] == pytest.approx(
            error_632plus(y, model.fit(X, y).predict(X), out_of_bag)
        )


def test_no_resampling_tests_a_group_that_it_trained_on():
    groups = np.arange(60) // 3
    data = fslib.Dataset.from_arrays(np.zeros((60, 1)), groups % 2, groups=groups)
    for splits in _resamplings(data, 0).values():
        assert not any(set(groups[train]) & set(groups[test]) for train, test in splits)
