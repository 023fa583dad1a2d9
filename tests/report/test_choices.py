"""A choice made after seeing a score spends that score, and every sentence is true of its run."""

import json
from dataclasses import replace

import pytest

from fslib.evaluation.analysis import analyse
from fslib.evaluation.comparison import compare
from fslib.outcomes.intervals import Estimate
from fslib.report.exports import exports
from fslib.report.result import Result
from fslib.report.verdict import best_of_several, is_reassuring, verdict
from fslib.selection.recipe import settings_of


@pytest.fixture(scope="module")
def data(table):
    return table()


@pytest.fixture(scope="module")
def analysis(data, run):
    return run(data)


def test_a_row_picked_by_its_test_score_is_called_optimistic_and_never_untouched(table, run):
    noise = table((18, 18), planted=0)
    grid = {"models": ("naive_bayes",), "criteria": ("auc",), "modes": ("fss", "bss")}
    first = run(noise, "biodiscml", validate=False, **grid)
    assert "untouched" in verdict(first, noise)

    luckiest = max(first.selection.candidates, key=lambda row: row.details["test_auc"])
    picked = analyse(replace(settings_of(first.recipe, luckiest), folds=2), noise)
    assert picked.estimate.value == pytest.approx(luckiest.details["test_auc"])
    assert not is_reassuring(picked, noise)
    files = exports(Result(picked, noise))
    summary = json.loads(files["result.json"]())
    assert summary["picked_by_score"]
    assert "an optimistic AUC" in summary["verdict"]
    report = files["report.html"]().decode()
    assert "not corrected for that pick" in report
    assert "untouched" not in report + summary["verdict"]
    assert "influenced no choice" not in report


def test_a_held_out_share_is_not_untouched_once_the_cutoff_was_set_by_hand(data, run):
    assert "untouched" not in verdict(run(data, keep=7, test_share=0.3, validate=False), data)


@pytest.mark.parametrize(("gap", "called_optimistic"), [(0.05, True), (0.0, False), (-0.05, False)])
def test_the_search_score_is_optimistic_only_when_it_is_the_higher(analysis, data, gap, called_optimistic):
    selection = replace(analysis.selection, search_score=analysis.estimate.value + gap)
    assert ("optimistic" in verdict(replace(analysis, selection=selection), data)) == called_optimistic


def test_genes_that_may_add_nothing_to_the_covariates_are_not_good_news(analysis, data):
    assert is_reassuring(analysis, data)
    doubtful = replace(
        analysis,
        covariates_alone=Estimate("auc", 0.95, 0.9, 0.99),
        added_by_features=Estimate("auc", 0.02, -0.03, 0.07),
    )
    assert "could be nothing" in verdict(doubtful, data)
    assert not is_reassuring(doubtful, data)


def test_a_missed_sensitivity_is_said(table, run):
    weak = table(effect=0.8)
    analysis = run(weak)
    assert 0.2 < analysis.nested.performance.metrics["sensitivity"].value < 0.95

    def requiring(sensitivity):
        return replace(analysis, recipe=replace(analysis.recipe, sensitivity=sensitivity))

    assert "sensitivity of 0.95 was missed" in verdict(requiring(0.95), weak)
    assert not is_reassuring(requiring(0.95), weak)
    assert "missed" not in verdict(requiring(0.2), weak)


def test_a_comparison_says_which_methods_differ(analysis, data, run):
    alike = {"Good": analysis, "Twin": analysis}
    assert "The methods cannot be told apart" in best_of_several(compare(alike, data))
    useless = run(data, only=("g0020", "g0021"))
    sentence = best_of_several(compare(alike | {"Useless": useless}, data))
    assert "clearly better than Useless, but cannot be told apart from Twin" in sentence


@pytest.mark.parametrize(("share", "said"), [(1.0, "Every repeat chose this panel"), (0.4, "do not rely")])
def test_a_low_stability_is_bad_news_unless_the_panel_itself_always_returned(analysis, data, share, said):
    frequency = dict.fromkeys(analysis.selection.columns, share)
    unstable = replace(analysis, stability=0.39, shuffled_stability=0.46, frequency=frequency)
    assert said in verdict(unstable, data)
    assert is_reassuring(unstable, data) == (share == 1)
