import threading
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from fslib import InputError
from fslib.catalogue.grid import Grid
from fslib.evaluation import validation
from fslib.evaluation.analysis import analyse
from fslib.evaluation.validation import Shuffled
from fslib.models import splitter
from fslib.progress import Progress
from fslib.selection.recipe import Recipe, make_recipe
from fslib.serial import from_json, to_json

PATIENTS = tuple(f"p{i // 3:02}" for i in range(60))


def replicates(table, seed):
    """20 patients × 3 replicates of noise."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(20, 200)).repeat(3, axis=0) + 0.2 * rng.normal(size=(60, 200))
    return table((30, 30), 200, values=values)


def test_genes_planted_among_thousands_are_found(table, run):
    analysis = run(table((40, 40), 3000, planted=5, effect=1.5), max_features=5)
    assert sorted(analysis.selection.columns) == [0, 1, 2, 3, 4]
    assert analysis.estimate.low > 0.85
    assert analysis.stability > 0.8


def test_replicates_of_noise_validate_at_chance_only_with_groups(table, run):
    tables = [replicates(table, seed) for seed in range(4)]
    grouped = [run(replace(data, groups=PATIENTS), max_features=10).estimate for data in tables]
    assert np.mean([estimate.value for estimate in grouped]) == pytest.approx(0.5, abs=0.15)
    assert all(estimate.low < 0.5 for estimate in grouped)
    assert run(tables[0], max_features=10).estimate.low > 0.8


@pytest.mark.parametrize(
    "choices",
    [
        {"sensitivity": 0.9, "shuffles": 1, "random_panels": 1},
        {"ranker": "f_statistic", "keep": "suggested", "search": "none", "curve_models": ("knn",)},
        {"keep": 4, "search": "hts", "model": "naive_bayes"},
        {"method": "biodiscml", "grid": Grid(("lda",), ("auc",), "cv10_auc", ("fss",)), "validate": False},
    ],
)
def test_no_split_inner_or_outer_parts_a_group(table, run, monkeypatch, choices):
    made, new = [], splitter.Split.__new__
    monkeypatch.setattr(splitter.Split, "__new__", lambda *parts: made.append(parts[1:]) or new(*parts))
    run(table((30, 30), groups=PATIENTS), **choices)
    assert len(made) > 20
    # Every subset of the samples keeps their order, so a patient is always three rows from a multiple of 3.
    assert all(set(train // 3).isdisjoint(test // 3) for train, test in made if len(test) < len(train))


def test_shuffled_labels_score_high_in_the_search_but_validate_at_chance(table, run):
    choices = {"ranker": "f_statistic", "keep": 30, "search": "forward", "model": "naive_bayes"}
    found = [run(table(genes=500, planted=0, seed=seed), max_features=6, **choices) for seed in range(6)]
    assert min(analysis.selection.search_score for analysis in found) > 0.9
    assert np.mean([analysis.estimate.value for analysis in found]) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("shape", "choices", "message"),
    [
        ({"sizes": (20,), "planted": 0}, {}, "only one class"),
        ({"sizes": (20, 2)}, {}, r'class "1" has 2 samples \(s0020 and s0021\)'),
        ({"groups": ("a",) * 20 + tuple("bcde") * 5}, {}, r'class "0" has 1 group \(a\)'),
        ({"sizes": 5}, {}, "5 samples, and validation needs at least 10"),
        ({"outcome": None, "classes": ()}, {}, "No outcome"),
        ({"values": np.ones((40, 30))}, {}, "No feature is left"),
        ({"batches": ("x",) * 40}, {}, 'in the batch "x"'),
        ({"batches": ("x",) * 20 + ("y",) * 20}, {}, 'batch "x" cannot be left out'),
        ({}, {"force": ("TP53",)}, "No feature is called TP53"),
        ({}, {"only": ("TP53",)}, "None of the listed"),
        ({}, {"force": ("g0000", "g0001"), "max_features": 1}, "2 features are forced"),
        ({"sizes": (9, 9, 9)}, {"sensitivity": 0.9}, "exactly two classes"),
        ({"sizes": 30}, {"method": "gpf-hts"}, "does not apply to a numeric outcome"),
        ({}, {"keep": "120%"}, 'Cannot keep "120%"'),
    ],
)
def test_what_cannot_run_is_refused_before_any_work(table, shape, choices, message):
    data, stages = table(**shape), []
    with pytest.raises(InputError, match=message):
        analyse(make_recipe(data, **choices), data, progress=Progress(lambda _, stage: stages.append(stage)))
    assert not stages


def test_a_small_class_lowers_the_fold_count_and_says_so(table, run):
    analysis = run(table((20, 3)))
    assert len(analysis.nested.folds) == 3
    assert '3 folds were used instead of 5, because the class "1" has only 3 samples.' in analysis.notes


def test_chance_is_measured_on_panels_of_the_real_ones_sizes(table):
    data = table(genes=30)
    recipe = make_recipe(data, force=("g0029",))
    parts = [SimpleNamespace(columns=(0, 29)), SimpleNamespace(columns=(1, 29))]
    same_start = Shuffled(None, None, orders=((5, 6, 7), (5, 8, 9)))
    assert same_start.stability_like(recipe, data, parts) == 1


def test_one_lucky_shuffle_does_not_set_the_stability_by_chance(table):
    data = table(genes=30)
    lucky, unlucky, other = [(0,)] * 5, [(j,) for j in range(1, 6)], [(j,) for j in range(6, 11)]
    orders = tuple(order for turn in zip(lucky, unlucky, other, strict=True) for order in turn)
    parts = [SimpleNamespace(columns=(0,))] * 15
    found = Shuffled(None, None, orders=orders).stability_like(make_recipe(data), data, parts)
    assert found == pytest.approx((1 - 2 / 29) / 3)  # Panels that share nothing have 1 - 30 / 29.


@pytest.mark.parametrize("choices", [{"shuffles": 1}, {"keep": 5, "search": "hts"}])
@pytest.mark.slow
def test_workers_and_file_order_do_not_change_the_result(table, choices):
    data, rng = table(effect=1), np.random.default_rng(1)
    recipe = make_recipe(data, repeats=1, max_features=3, **choices)
    jumbled = data.take(rng.permutation(40)).select(rng.permutation(30))
    helper_finished = threading.Event()

    def wait_for_a_helper(share, stage):
        """Or this process would do every fold before a helper had started."""
        if threading.current_thread() is threading.main_thread():
            assert helper_finished.wait(300)
        elif stage.endswith("Done"):
            helper_finished.set()

    helped = analyse(recipe, jumbled.in_order(), jobs=2, progress=Progress(wait_for_a_helper))
    assert helper_finished.is_set()
    assert to_json(helped) == to_json(analyse(recipe, data))


def test_a_resumed_run_does_only_what_is_missing_and_gives_the_same_result(table):
    data, store, stages = table(effect=1), {}, set()
    recipe = make_recipe(data, repeats=1, max_features=3, shuffles=1, random_panels=2)
    whole = to_json(analyse(recipe, data, store=store))
    del store["fold-1-2-of-5"], store["shuffle-1"]
    progress = Progress(lambda _, stage: stages.add(stage.split(":")[0]))
    stored = from_json(to_json(recipe), Recipe)
    assert to_json(analyse(stored, data, store=store, progress=progress)) == whole
    assert stages == {"Validation 2 of 5", "Shuffled outcomes 1 of 1"}


def test_a_folds_own_outcomes_play_no_part_in_its_predictions(table):
    data = table(effect=1)
    recipe = make_recipe(data, max_features=3)
    fold = validation.outer_folds(recipe, data)[0]
    flipped = replace(data, outcome=np.where(np.isin(np.arange(40), fold.split.test), 1 - data.y, data.y))
    first, second = (validation.validate_fold(recipe, d, fold, Progress()) for d in (data, flipped))
    assert to_json(first) == to_json(second)


def test_a_strong_signal_beats_every_permutation_and_random_panel(table, run):
    analysis = run(table(genes=100), permutations=9, random_panels=4)
    assert (analysis.permutations.p, analysis.random_panels.p) == (1 / 10, 1 / 5)
    assert np.mean(analysis.permutations.scores) == pytest.approx(0.5, abs=0.12)
    assert analysis.shuffled_stability < 0.5 < analysis.stability


def test_the_p_value_counts_the_permutations_that_do_as_well(table, run):
    analysis = run(table(planted=0), permutations=7, max_features=1)
    as_good = sum(score >= analysis.estimate.value - 1e-9 for score in analysis.permutations.scores)
    assert as_good > 0
    assert analysis.permutations.p == (as_good + 1) / 8


@pytest.mark.parametrize("choices", [{}, {"keep": 5, "search": "forward"}, {"keep": 5, "search": "none"}])
def test_a_forced_gene_is_in_every_panel_and_counts_towards_the_limit(table, run, choices):
    analysis = run(table(), force=("G0020",), **choices)
    assert "g0020" in analysis.selection.panel.features
    assert analysis.frequency[20] == 1
    assert all(len(fold.columns) <= 3 for fold in analysis.nested.folds)


def test_a_pasted_list_restricts_the_search_and_unknown_names_are_reported(table, run):
    analysis = run(table(), only=("g0001", "g0010", "g0011", "g0012", "TP53"))
    assert 1 in analysis.frequency and set(analysis.frequency) <= {1, 10, 11, 12}
    assert "1 listed name matched no feature: TP53." in analysis.notes


def test_a_users_own_panel_is_validated_as_it_is(table, run):
    analysis = run(table(), only=("g0000", "g0020"), force=("g0000", "g0020"))
    assert analysis.frequency == {0: 1, 20: 1}
    assert analysis.stability is None


def test_each_batch_is_left_out_in_turn_and_one_of_only_controls_is_named(table, run):
    data = table((24, 16), batches=("c",) * 8 + ("a", "b") * 16)
    analysis = run(data)
    assert [{data.batches[i] for i in fold.rows} for fold in analysis.nested.folds] == [{"a"}, {"b"}, {"c"}]
    assert analysis.nested.performance.notes[0].startswith('The batch "c" holds only the class "0"')
    assert analysis.estimate.value > 0.9


def test_genes_add_to_covariates_that_know_nothing(table, run):
    covariates = pd.DataFrame({"age": np.random.default_rng(1).normal(size=60), "sex": ["f", "m"] * 30})
    analysis = run(table((30, 30), covariates=covariates))
    assert analysis.selection.panel.covariates == ("age", "sex")
    assert analysis.covariates_alone.low < 0.5
    assert analysis.added_by_features.low > 0
    assert analysis.added_by_features.value == pytest.approx(
        analysis.estimate.value - analysis.covariates_alone.value
    )


def test_a_gene_that_repeats_a_covariate_adds_nothing(table, run):
    data = table((30, 30), planted=1, effect=3)
    analysis = run(replace(data, covariates=pd.DataFrame({"marker": 2 * data.values[:, 0] + 1})))
    assert 0 not in analysis.frequency
    assert analysis.covariates_alone.value > 0.9
    assert analysis.added_by_features.low <= 0
