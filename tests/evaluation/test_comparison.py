from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from fslib import InputError
from fslib.evaluation.comparison import bias_corrected, compare


@pytest.mark.parametrize("sizes", [(20, 20), (15, 15, 15), 40])
def test_methods_are_ranked_with_paired_differences_from_the_best(table, run, sizes):
    data = table(sizes, effect=3)
    analyses = {"blind": run(data, only=("g0010", "g0011")), "auto": run(data)}
    found = compare(analyses, data)
    best, worst = found.table.to_dict("records")
    assert (best["method"], best["difference"]) == ("auto", 0)
    assert worst["difference"] == pytest.approx(worst["estimate"] - best["estimate"])
    assert worst["difference_high"] < 0
    assert found.overlap.loc["auto"].tolist() == [3, 0]
    assert found.winner.value == pytest.approx(best["estimate"], abs=0.03)


def test_a_perfect_winner_is_no_surer_for_having_won(table, run):
    data = table((12, 12), effect=9)
    found = compare({"a": run(data), "b": run(data, max_features=2)}, data)
    assert found.winner.value == 1
    assert found.winner.low == found.table["low"][0] < 0.9


def test_runs_on_different_folds_are_not_compared(table, run):
    with pytest.raises(InputError, match="same folds"):
        compare({"a": run(table()), "b": run(table(), seed=1)}, table())


@pytest.mark.slow
def test_the_best_of_many_guesses_is_corrected_to_chance(table, run):
    cohort, rng = run(table((30, 30))).nested, np.random.default_rng(0)
    naive, corrected = [], []
    for _ in range(10):
        guesses = [
            [replace(fold, predictions=rng.dirichlet([1, 1], len(fold.rows))) for fold in cohort.folds]
            for _ in range(20)
        ]
        aucs = [[roc_auc_score(cohort.y[f.rows], f.predictions[:, 1]) for f in folds] for folds in guesses]
        naive.append(np.mean(aucs, axis=1).max())
        corrected.append(
            bias_corrected([replace(cohort, folds=f) for f in guesses], np.arange(60), "auc").value
        )
    assert np.mean(naive) > 0.6
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.05)
