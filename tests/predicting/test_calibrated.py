"""The recommended model's weights, and the scale of its score."""

import numpy as np
import pytest
from scipy.special import expit

import fslib
from fslib.outcomes import kind_for, records
from fslib.outcomes.recalibration import fit_line


def outcome(rng, task, score):
    if task == "survival":
        return np.c_[rng.exponential(np.exp(-score)), rng.random(len(score)) < 0.8]
    if task == "regression":
        return score + rng.normal(size=len(score))
    return (rng.random(len(score)) < expit(score)).astype(int)


@pytest.mark.parametrize("task", ["classification", "regression", "survival"])
@pytest.mark.parametrize("choices", [{}, {"keep": "10", "ranker": "f_statistic"}])
def test_the_slope_in_new_samples_is_near_one(run, task, choices):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3200, 60))
    data = fslib.Dataset.from_arrays(X, outcome(rng, task, X[:, :3].sum(axis=1)), task=task)
    train, new = data.take(np.arange(200)).in_order(), data.take(np.arange(200, 3200))
    panel = run(train, validate=False, max_features=6, **choices).selection.panel
    scores = data.kind.linear_scores(panel.predict(new))[:, :, None]
    assert fit_line(data.kind, new.y, scores, 100).slopes[0] == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("choices", [{}, {"keep": "20", "ranker": "f_statistic"}])
def test_noise_states_about_the_base_rate_even_after_a_ranking(run, choices):
    spreads = []
    for seed in range(9):
        X = np.random.default_rng(seed).normal(size=(200, 500))
        data = fslib.Dataset.from_arrays(X, np.arange(200) % 4 == 0)
        panel = run(
            data.take(np.arange(100)).in_order(), validate=False, max_features=10, **choices
        ).selection.panel
        spreads.append(np.abs(panel.predict(data.take(np.arange(100, 200)))[:, 1] - 0.25).mean())
    assert np.median(spreads) < 0.04


@pytest.mark.parametrize("task", ["classification", "regression", "survival"])
@pytest.mark.parametrize("seed", range(4))
def test_weights_follow_directions_and_a_near_copy_takes_no_place(run, task, seed):
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(80, 1))
    X = rng.normal(size=(80, 30)) + shared
    X[:, 1:3] = X[:, :1] + 0.1 * rng.normal(size=(80, 2))
    data = fslib.Dataset.from_arrays(X, outcome(rng, task, 2 * X[:, 0] - shared[:, 0]), task=task).in_order()
    selection = run(data, validate=False, max_features=8).selection
    values = data.values[:, list(selection.columns)]
    directions = np.sign((values - values.mean(axis=0)).T @ data.kind.as_number(data.truth))
    assert (np.sign(selection.panel.members[0].model.weights[0]) == directions).all()
    assert np.abs(np.corrcoef(values.T) - np.eye(len(directions))).max() < 0.95


@pytest.mark.parametrize("slope", [0.25, 2.0])
def test_recalibration_finds_a_survival_slope(slope):
    rng = np.random.default_rng(1)
    risk = rng.normal(size=800)
    y = np.c_[rng.exponential(np.exp(-slope * risk)), np.ones(800)]
    tested = records.FoldPredictions(
        0, "", np.arange(800), np.c_[risk, np.full(800, 0.5)], risk > 0, horizon=0.5
    )
    found = kind_for("survival").recalibrated(tested, np.arange(800), y).predictions[:, 1]
    assert np.abs(found - np.exp(-0.5 * np.exp(slope * risk))).mean() < 0.03
