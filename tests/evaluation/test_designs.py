"""Batches of unequal size, and rows in time order, must not turn noise into a signal."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.metrics import roc_auc_score

from fslib import Dataset
from fslib.evaluation.scoring.performance import performance
from fslib.evaluation.signal import has_signal
from fslib.evaluation.validation import mean_score, outer_folds
from fslib.models.series import independent_rows
from fslib.outcomes import records
from fslib.outcomes.intervals import EXTERNAL, NESTED, count_interval
from fslib.report.tables import meaning_of
from fslib.selection.recipe import make_recipe

TASKS = ["classification", "regression", "survival"]


def sites(task, sizes, effects, seed=0):
    """Data in batches, and held-out scores that follow the outcome as strongly as each batch's effect."""
    rng = np.random.default_rng(seed)
    site = np.arange(len(sizes)).repeat(sizes)
    hidden = np.arange(len(site)) % 2 * 2.0 - 1
    if task != "classification":
        hidden = rng.normal(size=len(site))
    score = np.take(effects, site) * hidden + rng.normal(0, 0.7, len(site))
    chance = 1 / (1 + np.exp(-score))
    y, predictions = {
        "classification": (hidden > 0, np.c_[1 - chance, chance]),
        "regression": (hidden, score[:, None]),
        "survival": (np.c_[np.exp(-hidden), np.ones(len(site))], np.c_[score, 1 - chance]),
    }[task]
    data = replace(Dataset.from_arrays(score[:, None], y, task=task), batches=tuple(map(str, site)))
    folds = []
    for number in range(len(sizes)):
        rows = np.flatnonzero(site == number)
        called = (score[rows] > 0).astype(int)
        folds.append(records.FoldPredictions(0, f"Site {number}", rows, predictions[rows], called))
    return data, folds


def measured(data, folds):
    return performance(data, data.model_classes, folds, NESTED)


def drift(rng, shape, memory):
    return lfilter([1], [1, -memory], rng.normal(size=shape), axis=0)


def series(X, y, task="classification"):
    return replace(Dataset.from_arrays(X, y, task=task), ordered=True).in_order()


def test_a_batch_weighs_what_its_samples_weigh():
    data, folds = sites("classification", [100, 100, 4], [0, 0, 9])
    each = [roc_auc_score(data.y[fold.rows], fold.predictions[:, 1]) for fold in folds]
    expected = np.average(each, weights=[100, 100, 4])
    assert measured(data, folds).metrics["auc"].value == pytest.approx(expected)
    assert mean_score(data, folds) == pytest.approx(expected)


@pytest.mark.parametrize("task", TASKS)
def test_a_tiny_lucky_batch_makes_no_signal(task):
    data, folds = sites(task, [100, 100, 4], [0, 0, 3])
    estimate = measured(data, folds).metrics[data.kind.metric]
    assert estimate.low < data.kind.chance
    assert estimate.value < data.kind.chance + 0.08


@pytest.mark.parametrize("task", TASKS)
def test_batches_that_disagree_widen_every_interval_and_are_named(task):
    agreed = measured(*sites(task, [80] * 4, [0.5] * 4))
    disputed = measured(*sites(task, [80] * 4, [1.2, 1.2, -0.4, 0]))
    for name, estimate in disputed.metrics.items():
        assert estimate.high - estimate.low > 1.2 * (agreed.metrics[name].high - agreed.metrics[name].low)
    assert "Site 2 did worst" in disputed.notes[0]
    assert not agreed.notes


def test_batches_with_one_case_each_tell_less_than_their_total_suggests():
    data, folds = sites("classification", [200, 20], [0, 0])
    y = np.zeros(220, int)
    y[[0, *range(200, 219)]] = 1
    estimate = measured(replace(data, outcome=y), folds).metrics["auc"]
    assert estimate.high - estimate.low > 0.7


def test_independent_rows_follow_bartletts_formula():
    rng = np.random.default_rng(0)
    data = series(np.zeros((50_000, 1)), drift(rng, 50_000, 0.9), "regression")
    inflation = 1 + 1.4 * 2 * 0.72 / (1 - 0.72)  # the products of the autocorrelations are 0.72 ** lag
    worth = independent_rows(data, (), drift(rng, (50_000, 1), 0.8))
    assert worth == pytest.approx(50_000 / inflation, rel=0.1)
    assert independent_rows(data, (), rng.normal(size=(50_000, 1))) > 45_000


def test_training_rows_keep_their_distance_from_a_test_stretch():
    X = np.random.default_rng(0).normal(size=(120, 2))
    for run_length, gap in [(20, 10), (1, 0)]:
        data = series(X, np.arange(120) // run_length % 2)
        train, test = outer_folds(make_recipe(data), data)[2].split
        assert np.abs(train[:, None] - test).min() == gap + 1


def test_a_class_is_not_lost_to_the_gap():
    y = np.zeros(100, int)
    y[14:26] = 1
    data = series(np.random.default_rng(0).normal(size=(100, 2)), y)
    assert all(y[fold.split.train].sum() >= 4 for fold in outer_folds(make_recipe(data), data))


def drifting(task, memory, seed):
    rng = np.random.default_rng(seed)
    y = np.arange(120) // 20 % 2 if task == "classification" else drift(rng, 120, 0.9)
    return drift(rng, (120, 20), memory), y


@pytest.mark.slow
def test_drifting_noise_is_rarely_called_a_signal(run):
    designs = product(["classification", "regression"], [0.9, 1], range(5))
    tables = [series(*drifting(task, memory, seed), task) for task, memory, seed in designs]
    assert sum(has_signal(run(data), data) for data in tables) <= 1


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_marker_among_drifting_noise_is_found(run, task):
    X, y = drifting(task, 0.9, seed=0)
    X[:, 0] = 2 * y / y.std() + np.random.default_rng(1).normal(size=120)
    data = series(X, y, task)
    assert has_signal(run(data), data)


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "specificity", "precision", "f1", "mcc"])
@pytest.mark.parametrize("widening", [NESTED, EXTERNAL])
@pytest.mark.parametrize("classes", [3, 7, 20])
def test_with_several_classes_the_interval_lies_on_both_sides_of_the_estimate(metric, widening, classes):
    table = 12 * np.eye(classes)
    table[0, 1] = table[1, 2] = 1
    estimate = count_interval(metric, table, table.sum(axis=1), widening)
    assert estimate.low < estimate.value < estimate.high <= 1


def test_with_several_classes_no_meaning_speaks_of_cases_and_controls(table, run):
    performance = run(table((10, 10, 10))).nested.performance
    meanings = pd.Series([meaning_of(name, performance) for name in performance.metrics])
    assert not meanings.str.contains("case|control|positive").any()
