from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from fslib import InputError
from fslib.catalogue import MODELS, SEARCHES
from fslib.catalogue.grid import Grid
from fslib.models import resampling
from fslib.serial import to_json

GRID = Grid(("naive_bayes", "lda"), ("auc", "mcc"), "average_mcc", ("fss", "bssfse"))


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(resampling, "DRAWS", 5)


def through(run, data, search, **choices):
    grid = Grid(("knn",), ("auc",), "cv10_auc", ("fss",)) if data.classes else None
    extra = {"grid": grid} if search == "grid" else {}
    if search == "ratios":
        extra = {"keep": "all", "max_features": 6}
    return run(data, ranker="f_statistic", search=search, **({"folds": 3, "keep": 4} | extra | choices))


@pytest.mark.parametrize("search", SEARCHES.offered("regression"))
def test_every_search_predicts_a_numeric_outcome(table, run, search):
    analysis = through(run, table(40), search)
    assert set(analysis.nested.performance.metrics) == {"r2", "mae", "rmse", "correlation"}
    assert analysis.estimate.value > 0.7


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.slow
def test_every_search_takes_unequal_classes_with_categories_and_gaps(table, run, search):
    data = table((24, 12, 8), effect=4)
    values = data.values.copy()
    values[:, 0] = np.where(data.y == 0, 2, np.arange(44) % 2)
    values[np.random.default_rng(0).random(values.shape) < 0.03] = np.nan
    analysis = through(run, replace(data, values=values, categories={0: ("a", "b", "c")}), search)
    assert analysis.estimate.value > (0.7 if search == "ratios" else 0.8)  # A category has no ratio.
    assert analysis.nested.performance.confusion.sum(axis=1).tolist() == [24, 12, 8]


@pytest.mark.parametrize(
    ("search", "sizes"),
    [*product(SEARCHES, [(3, 3), (3, 3, 3)]), *product(SEARCHES.offered("regression"), [10])],
)
@pytest.mark.slow
def test_every_search_runs_on_the_fewest_samples_allowed(table, run, search, sizes):
    choices = {"sensitivity": 0.9} if sizes == (3, 3) else {}
    estimate = through(run, table(sizes), search, **choices).estimate
    assert estimate.low <= estimate.value <= estimate.high


@pytest.mark.parametrize("sizes", [(20, 20), 40])
def test_the_suggested_cutoff_keeps_the_planted_genes(table, run, sizes):
    analysis = run(table(sizes, 200), "uefs", validate=False, max_features=None)
    assert set(analysis.selection.columns) & {0, 1, 2}
    assert len(analysis.selection.columns) <= 20


def test_the_test_set_never_influences_a_choice(table, run):
    data, test = table(effect=1), table(effect=1, seed=1)
    first, second = (
        run(data, "biodiscml", test=t, grid=GRID, validate=False)
        for t in (test, replace(test, outcome=1 - test.y))
    )

    def choices(analysis):
        return [
            (c.features, c.model, c.score, {k: v for k, v in c.details.items() if not k.startswith("test_")})
            for c in analysis.selection.candidates
        ]

    assert choices(first) == choices(second)
    assert to_json(first.selection.panel) == to_json(second.selection.panel)
    assert first.estimate.value == pytest.approx(1 - second.estimate.value)
    assert first.selection.candidates[0].details["test_auc"] == pytest.approx(first.estimate.value)


def test_the_values_of_a_held_out_share_play_no_part(table, run):
    data = table((21, 21), effect=1)
    first = run(data, "biodiscml", grid=GRID, validate=False)
    held = np.isin(data.samples, first.test.samples)
    changed = replace(data, values=np.where(held[:, None], -5 * data.values, data.values))
    second = run(changed, "biodiscml", grid=GRID, validate=False)
    assert held.sum() == 14
    assert to_json(first.selection.panel) == to_json(second.selection.panel)


def test_a_vote_is_the_mean_of_its_members_on_their_own_features(table, run):
    data, grid = table(effect=1), replace(GRID, models=("naive_bayes",), vote=5)
    selection = run(data, "biodiscml", grid=grid, validate=False, test_share=0.0, max_features=30).selection
    subsets = [list(candidate.features) for candidate in selection.candidates[:5]]
    votes = [GaussianNB().fit(data.values[:, s], data.y).predict_proba(data.values[:, s]) for s in subsets]
    assert len({tuple(subset) for subset in subsets}) > 1
    assert set(selection.columns) == set().union(*subsets)
    assert selection.panel.predict(data) == pytest.approx(np.mean(votes, axis=0), abs=1e-6)


def test_a_failing_model_is_reported_and_skipped(table, run, monkeypatch):
    monkeypatch.setitem(MODELS, "svm", replace(MODELS["svm"], settings={"C": -1}))
    analysis = run(table(), "biodiscml", grid=replace(GRID, models=("svm", "lda")), validate=False)
    assert {candidate.model for candidate in analysis.selection.candidates} == {"lda"}
    assert any("linear SVM failed and was skipped" in note for note in analysis.notes)
    with pytest.raises(InputError, match="No model in the grid could be fitted"):
        run(table(), "biodiscml", grid=replace(GRID, models=("svm",)), validate=False)
