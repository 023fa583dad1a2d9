"""Normalisation and detection limits, from the file to a prediction."""

import json

import numpy as np
import pandas as pd
import pytest

from fslib.checks.totals import totals_shift
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.normalisation import Normaliser
from fslib.dataset.preparing.preparation import Preparation, suggest_preparation
from fslib.errors import InputError
from fslib.reading.read import read_dataset
from fslib.report.figures.samples import totals_figures
from fslib.report.model import read_panel, write_panel
from fslib.report.result import Result
from fslib.report.sentences.preparation import formula_notes
from fslib.report.sentences.verdict import verdict
from fslib.selection.curve import compute_curve
from fslib.selection.fit import fit
from fslib.selection.recipe import make_recipe, own_panel
from tests.report.reading import methods

QUICK = {"ranker": "f_statistic", "keep": "3", "search": "none", "model": "logistic"}


def intensities(seed=0, samples=30, dilution=1.0):
    rng = np.random.default_rng(seed)
    y = np.arange(samples) % 2
    loading = rng.lognormal(0, 0.3, samples) * dilution**y
    return Dataset.from_arrays(rng.lognormal(rng.normal(5, 1, 60), 0.4, (samples, 60)) * loading[:, None], y)


def saved_panel(data, preparation, **choices):
    recipe = make_recipe(data, preparation=preparation, **(QUICK | choices))
    return read_panel(write_panel(fit(recipe, data).panel))


def test_salmons_fractional_counts_get_log_cpm_and_depth_is_no_signal(cases, run):
    data = read_dataset(cases / "lab/salmon-depth.tsv", labels=cases / "lab/samples.csv").in_order()
    assert suggest_preparation(data).transform == "log_cpm"
    result = Result(run(data), data)
    assert "no reliable signal" in verdict(result).lower()
    assert [finding.warning for finding in result.data.findings if finding.kind == "totals"] == [False]


@pytest.mark.parametrize("method", ["total", "pqn"])
def test_dilution_is_warned_of_and_is_no_signal_once_normalised(cases, run, said, method):
    data = read_dataset(cases / "lab/dilution.csv").in_order()
    assert 'times as high in "case" as in "control", and 100% of the 60' in said(data)
    assert {"normalise": "pqn"} in [answer for found in data.findings for answer in found.answers]
    analysis = run(data, preparation=Preparation("log2", normalise=method))
    assert "no reliable signal" in verdict(Result(analysis, data)).lower()


def test_a_cachexia_panel_of_five_loses_much_of_its_signal_under_pqn(shared, run, said):
    data = read_dataset(shared / "data/formats/metabolomics/human_cachexia.csv", "Muscle loss").in_order()
    assert "totals follow the outcome" in said(data)
    auc = {}
    for method in ("none", "pqn"):
        choices = QUICK | {"keep": "5", "max_features": None, "repeats": 3}
        analysis = run(data, preparation=Preparation("log2", normalise=method), **choices)
        auc[method] = analysis.nested.performance.metrics["auc"].value
    assert auc["none"] > 0.7
    # PQN in NumPy, then scikit-learn's SelectKBest(k=5) and LogisticRegression, cross-validated: 0.651.
    assert auc["pqn"] == pytest.approx(0.65, abs=0.06)


def test_totals_are_seldom_blamed_by_chance_and_a_doubling_is_found():
    assert sum(totals_shift(intensities(seed)) is not None for seed in range(200)) <= 6
    assert all(totals_shift(intensities(seed, dilution=2)) for seed in range(20))


@pytest.mark.parametrize("task", ["regression", "survival"])
def test_totals_that_follow_a_number_or_a_survival_time_are_found(task):
    values = intensities(samples=60).values
    outcome = 1e6 / values.sum(axis=1)
    if task == "survival":
        outcome = np.c_[outcome, np.arange(60) % 4 > 0]
    data = Dataset.from_arrays(values, outcome, task=task)
    assert totals_shift(data)
    assert len(totals_figures(data, Preparation(normalise="pqn"))) == 2


def test_the_figures_show_the_totals_apart_before_and_level_after():
    before, after = totals_figures(intensities(dilution=3), Preparation("log2", normalise="total"))
    assert np.median(before.series[1].y) > 2 * np.median(before.series[0].y)
    np.testing.assert_allclose([after.series[0].y, after.series[1].y], 1)


@pytest.mark.parametrize("method", ["total", "median", "pqn", "tmm", "clr", "reference:x0"])
def test_a_saved_panel_predicts_a_sample_alike_in_any_company(method):
    panel = saved_panel(intensities(), Preparation("log2", normalise=method))
    new = intensities(seed=1, dilution=5)
    np.testing.assert_allclose(panel.predict(new.take(np.array([7]))), panel.predict(new)[[7]])


def test_a_panel_says_what_it_needs_and_refuses_less():
    data = intensities()
    for method, need in {"total": "whole profile of 60 features", "reference:x0": "x0"}.items():
        panel = saved_panel(data, Preparation("log2", normalise=method))
        assert need in formula_notes(panel)[-1]
        with pytest.raises(InputError, match=need):
            panel.predict(data.select(np.flatnonzero(np.isin(data.features, panel.features))))
    enough = data.select(np.flatnonzero(np.isin(data.features, panel.needed)))
    np.testing.assert_allclose(panel.predict(enough), panel.predict(data))


def test_the_methods_text_cites_the_normalisation_and_says_what_a_prediction_needs(run):
    data = intensities().in_order()
    analysis = run(data, preparation=Preparation("log2", normalise="pqn"), validate=False, **QUICK)
    paragraph, references = methods(Result(analysis, data))
    assert "normalised by probabilistic quotients (PQN) [1]" in paragraph
    assert "whole profile of 60 features" in paragraph
    assert references[0].startswith("Dieterle")


def test_a_model_whose_profile_was_cut_short_is_refused():
    record = json.loads(write_panel(saved_panel(intensities(), Preparation(normalise="pqn"))))
    record["panel"]["normaliser"]["profile"].pop()
    with pytest.raises(InputError, match="normalisation"):
        read_panel(json.dumps(record).encode())


def test_validation_and_the_curve_learn_the_profile_in_every_fold(run, monkeypatch):
    taught_by = []
    learn = Normaliser.learn

    def watched(data, *arguments, **keywords):
        taught_by.append(frozenset(data.samples))
        return learn(data, *arguments, **keywords)

    monkeypatch.setattr(Normaliser, "learn", watched)
    data = intensities().in_order()
    preparation = Preparation("log2", normalise="pqn")
    analysis = run(data, preparation=preparation, **QUICK)
    for fold in analysis.nested.folds:
        assert frozenset(np.delete(data.samples, fold.rows).tolist()) in taught_by
    taught_by.clear()
    compute_curve(make_recipe(data, preparation=preparation, curve_models=("knn",), curve_folds=3), data)
    assert len({samples for samples in taught_by if len(samples) == 20}) == 3


def test_an_undetected_value_in_a_new_file_takes_the_panels_limit(cases, write):
    data = read_dataset(cases / "lab/luminex-oor.csv")
    panel = saved_panel(data, Preparation(), **own_panel(["IL-17A", "IL-6"]))
    new = pd.DataFrame({"IL-17A": ["OOR <", "0.1"], "IL-6": ["<LOD", "0.1"]}, ["N1", "N2"])
    for rows in (1, 2):
        samples = read_dataset(write(new.head(rows)), known_features=panel.needed)
        assert panel.inputs(samples).values[0].tolist() == [7.67 / 2, 2.06 / 2]
