"""A choice made after seeing a score spends that score, and every sentence is true of its run."""

import json
from dataclasses import replace

import pytest

from fslib.evaluation.analysis import analyse
from fslib.evaluation.comparison import compare
from fslib.outcomes.intervals import Estimate
from fslib.report.comparison import best_of_several, compare_runs, comparison_section
from fslib.report.files.exports import exports
from fslib.report.result import Result
from fslib.report.sentences.verdict import is_good_news, lead
from fslib.selection.recipe import settings_of


def verdict(analysis, data):
    """With any concern that stands beside it."""
    return " ".join(lead(Result(analysis, data)))


def is_reassuring(analysis, data):
    return is_good_news(Result(analysis, data))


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


def test_the_verdict_leaves_the_search_score_to_the_tab(analysis, data):
    selection = replace(analysis.selection, search_score=0.12)
    assert "0.12" not in verdict(replace(analysis, selection=selection), data)


def test_compare_gives_each_run_its_own_estimate_and_label(table, run):
    data = table(effect=1.2)
    test = table(effect=0.3, seed=1, samples=tuple(f"t{i:02}" for i in range(40)))
    runs = {
        "tested": run(data, test=test),
        "picked": run(data, picked=True, picked_size=1),
        "plain": run(data),
    }
    comparison = compare_runs(runs, data, {})
    shown = next(block for block in comparison_section(comparison).blocks if hasattr(block, "rows"))
    expected = {row[0]: row[shown.headings.index("Expected AUC")] for row in shown.rows}
    for name, label in {"tested": ", in the test set", "picked": ", optimistic", "plain": ""}.items():
        own = Result(runs[name], data).estimate
        assert expected[name] == f"{own.value:.2f} ({own.low:.2f} to {own.high:.2f}){label}"
        assert comparison.table.set_index("method")["estimate"][name] == own.value
    assert runs["tested"].estimate.value < runs["plain"].estimate.value - 0.05
    assert "still optimistic: picked" in best_of_several(comparison)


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
    weak = table(effect=1.5)
    analysis = run(weak)
    assert 0.2 < analysis.nested.performance.metrics["sensitivity"].value < 0.95

    def requiring(sensitivity):
        return replace(analysis, recipe=replace(analysis.recipe, sensitivity=sensitivity))

    found = analysis.nested.performance.confusion[1, 1]
    assert "sensitivity of 0.95 was asked for" in verdict(requiring(0.95), weak)
    assert f"“1” found, {found:g} of 20" in verdict(requiring(0.95), weak)
    assert not is_reassuring(requiring(0.95), weak)
    assert "asked for" not in verdict(requiring(0.2), weak)


def test_a_comparison_says_which_methods_differ(analysis, data, run):
    alike = {"Good": analysis, "Twin": analysis}
    assert "The methods cannot be told apart" in best_of_several(compare(alike, data))
    useless = run(data, only=("g0020", "g0021"))
    sentence = best_of_several(compare(alike | {"Useless": useless}, data))
    assert "clearly better than Useless, but cannot be told apart from Twin" in sentence


@pytest.mark.parametrize(("share", "said"), [(1.0, False), (0.4, True)])
def test_a_low_stability_is_bad_news_unless_the_panel_itself_always_returned(analysis, data, share, said):
    frequency = dict.fromkeys(analysis.selection.columns, share)
    unstable = replace(analysis, stability=0.39, shuffled_stability=0.46, frequency=frequency)
    assert ("do not rely" in verdict(unstable, data)) == said
    assert is_reassuring(unstable, data) == (share == 1)
