"""The default runs through the ensemble, the cutoff and the recommended search."""

from dataclasses import replace

import numpy as np
import pytest

from fslib import Dataset
from fslib.search.paths.least_angle import LeastAngle
from fslib.selection.cutoffs import default_cutoff
from fslib.selection.fit import fit
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import rank_features


def study(task="classification", genes=1200):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, genes))
    score = X[:, 0] + X[:, 1]
    outcomes = {
        "classification": score > 0,
        "regression": score,
        "survival": np.rec.fromarrays([rng.random(40) < 0.8, np.exp(-score)]),
    }
    return Dataset.from_arrays(X, outcomes[task], task=task).in_order()


@pytest.mark.parametrize(
    ("total", "samples", "retained"),
    [(30, 40, 30), (500, 40, 500), (800, 40, 500), (3051, 38, 1372), (200_000, 1000, 10_000)],
)
def test_the_default_cutoff_is_45_percent_of_any_but_a_small_or_huge_table(total, samples, retained):
    assert default_cutoff(total, samples) == retained


@pytest.mark.parametrize("task", ["classification", "regression", "survival"])
def test_the_default_panel_comes_from_the_top_45_percent_of_the_ensemble(task):
    data = study(task)
    recipe = make_recipe(data)
    found = fit(recipe, data)
    assert (recipe.method, recipe.ranker, found.retained) == ("auto", "ufs", 540)
    assert rank_features(recipe, data).order[np.array(found.ranks) - 1].tolist() == list(found.columns)
    assert found.columns == fit(make_recipe(data, keep="45%"), data).columns


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"measures": ["chi_squared"]}, ("chi_squared", "auto", "stable")),
        ({"measures": ["chi_squared", "relieff"]}, ("ufs", "auto", "stable")),
        ({"keep": 50}, ("ufs", "50", "stable")),
        ({"search": "forward"}, ("ufs", "auto", "forward")),
        ({"search": "ratios"}, ("f_statistic", "all", "ratios")),
        ({"search": "none"}, ("ufs", "suggested", "none")),
        ({"ranker": "gpf"}, ("gpf", "all", "stable")),
    ],
)
def test_a_change_to_one_step_leaves_the_others_unless_it_makes_its_own_cut(change, stages):
    recipe = make_recipe(study(genes=10), **change)
    assert (recipe.ranker, recipe.keep, recipe.search) == stages


def test_a_cut_does_not_make_the_outcomes_own_factor_look_stronger(monkeypatch):
    shares = []
    monkeypatch.setattr(
        "fslib.search.paths.stable.LeastAngle", lambda *given: shares.append(given[3]) or LeastAngle(*given)
    )
    data = study()
    recipe = make_recipe(data, keep="50%")
    fit(recipe, data)
    fit(replace(recipe, damps_as_uncut=False), data)
    assert list(dict.fromkeys(shares)) == [0.1, 0.05]


@pytest.mark.parametrize("shared_from", [0, 10**9])
def test_the_panel_and_nearly_its_score_are_the_same_if_the_inner_folds_share_a_scaling(
    monkeypatch, shared_from
):
    data = study()
    apart = fit(make_recipe(data, max_features=2, shares_scaling=False), data)
    monkeypatch.setattr("fslib.search.paths.stable.SHARED_FROM", shared_from)
    found = fit(make_recipe(data, max_features=2), data)
    assert found.columns == apart.columns
    assert found.search_score == pytest.approx(apart.search_score, abs=0 if shared_from else 0.05)
