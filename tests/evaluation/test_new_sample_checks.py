"""Predict notices logarithms in place of raw values, and its own training samples."""

import json
from dataclasses import replace

import numpy as np
import pytest

from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.new_samples.prediction import predict
from fslib.report.model import read_panel, write_panel


@pytest.fixture(scope="module")
def raw(table):
    def make(genes, seed):
        data = table(genes=genes, seed=seed)
        levels = np.random.default_rng(0).permutation(np.linspace(4, 11, genes))
        return replace(data, values=np.round(np.exp2(2 * data.values + levels)))

    return make


def logged(data):
    return replace(data, values=np.log2(data.values + 1))


def warnings(panel, data):
    return " ".join(predict(panel, data).warnings)


@pytest.mark.parametrize(("genes", "transform"), [(10, "none"), (80, "none"), (80, "log2"), (80, "log_cpm")])
def test_logarithms_given_to_a_panel_of_raw_values_get_a_warning(raw, run, genes, transform):
    panel = run(raw(genes, 0), validate=False, preparation=Preparation(transform)).selection.panel
    new = raw(genes, 1)
    assert not warnings(panel, new)
    for rows in (np.arange(40), np.arange(4), np.array([30])):
        assert "look like logarithms" in warnings(panel, logged(new).take(rows))


@pytest.mark.parametrize("genes", [10, 80])
def test_raw_values_given_to_a_panel_of_logarithms_get_a_warning(raw, run, genes):
    panel = run(logged(raw(genes, 0)), validate=False).selection.panel
    assert not warnings(panel, logged(raw(genes, 1)))
    assert "They look raw" in warnings(panel, raw(genes, 1))


@pytest.fixture
def mixed(table):
    """New samples, of which the second and the fifth were in training under other names."""
    values = table(seed=1).values.copy()
    values[[1, 4]] = table().values[[30, 7]]
    return replace(table(seed=1), values=values)


def test_training_samples_are_recognised_under_other_names(table, run, mixed):
    panel = read_panel(write_panel(run(table(), validate=False, max_features=1).selection.panel))
    assert "2 of the 40 samples helped to train this panel: s0001 and s0004." in warnings(panel, mixed)
    assert not warnings(panel, table(seed=1))


def test_coarse_scores_that_recur_by_chance_are_not_taken_for_training_samples(table, run):
    def coarse(seed):
        data = table(genes=4, seed=seed)
        return replace(data, values=(data.values > 0.5) * 1.0)

    assert not warnings(run(coarse(0), validate=False, model="knn").selection.panel, coarse(1))


def test_a_model_without_fingerprints_still_knows_what_it_can(table, run, mixed):
    linear = replace(run(table(), validate=False).selection.panel, fingerprints=None)
    assert "40 of the 40 samples helped" in warnings(linear, table())
    neighbours = replace(run(table(), validate=False, model="knn").selection.panel, fingerprints=None)
    assert "s0001 and s0004" in warnings(neighbours, mixed)


def test_a_call_against_the_largest_probability_is_explained(table, run):
    panel = run(table((40, 10, 6), effect=1), validate=False).selection.panel
    found = predict(panel, table((10, 10, 10), effect=1, seed=1))
    largest = found.table.filter(like="p_").idxmax(axis=1).str.removeprefix("p_")
    others = found.table["sample"][largest != found.table["prediction"]]
    assert f"{len(others)} samples" in found.notes[-1]
    assert others.iloc[0] in found.notes[-1]


def test_the_fingerprints_hold_neither_names_nor_values_nor_order(table, run):
    panel = run(table(), validate=False).selection.panel
    saved = json.loads(write_panel(panel))["panel"]["fingerprints"]
    assert saved.keys() == {"features", "hashes"}
    assert saved["hashes"] == sorted(saved["hashes"])
    assert [len(bytes.fromhex(mark)) for mark in saved["hashes"]] == [6] * 40
