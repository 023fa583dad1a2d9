import re

import numpy as np
import pytest

from fslib.report.lessons import demo, pitfalls, steps


@pytest.mark.parametrize(
    ("lesson", "settings"),
    [(pitfalls.noise, (2000, 40)), (pitfalls.replicates, (0.9,)), (pitfalls.batches, (0.6,))],
)
@pytest.mark.slow
def test_each_trap_finds_a_signal_in_noise_and_honest_validation_does_not(lesson, settings):
    wrong, right = (np.mean(trace.y) for trace in lesson(*settings).figures[0].series[:2])
    assert wrong > 0.75
    assert right == pytest.approx(0.5, abs=0.13)


@pytest.mark.slow
def test_unrelated_replicates_are_no_trap():
    assert np.mean(pitfalls.replicates(0.0).figures[0].series[0].y) == pytest.approx(0.5, abs=0.1)


def test_larger_cohorts_agree_more():
    steady = pitfalls.stability(0.75, 40).figures[0].series[0].y
    assert list(steady) == sorted(steady)
    assert steady[0] < 0.1 < 0.9 < steady[-1]


def test_the_ensemble_bar_is_the_mean_of_the_five():
    strip, scores = steps.filters(50).figures
    assert scores.series[-1].x[0] == pytest.approx(np.mean([bar.x for bar in scores.series[:5]]))
    assert strip.series[-1].mark == "dashes"
    assert "every filter gives it 0" in steps.filters(len(demo("golub").features)).sentence


def test_the_replayed_search_escapes_by_a_swap_and_a_higher_price_buys_fewer_genes():
    moves, found, _ = zip(*steps.search_path(0.02), strict=True)
    assert [one.score for one in found] == sorted(one.score for one in found)
    assert re.search("Swapping .+ for ", steps.search(0.02, moves.index("swap") + 1).sentence)
    assert len(steps.search_path(0.04)[-1][1].features) < len(steps.search_path(0.005)[-1][1].features)


def test_the_sentences_hold_at_the_ends_of_the_controls():
    assert "Every filter puts it at 1;" in steps.filters(1).sentence
    assert "a tie for place 1; the ensemble puts it at 2" in steps.filters(2).sentence
    assert steps.cutoff(3051).sentence.lower().count("keeping") == 1
    assert "stability is 0.00" in pitfalls.stability(0.25, 20).sentence
