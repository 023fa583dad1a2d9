"""A few generated studies end rightly with default options. benchmarks/designs.py measures the rates."""

from itertools import combinations

import pytest

from benchmarks.synthetic.design import FLAWS, KINDS, MENDABLE, Design, draw_design
from benchmarks.synthetic.measurements import simulate
from benchmarks.synthetic.running import analyse
from benchmarks.synthetic.writing import write

pytestmark = pytest.mark.slow

TOGETHER = [("repeats_by_name", "batch"), ("copies", "dilution", "identifiers"), ("age", "follow_up")]


def flaws_with_seeds(names):
    studies = [*((name,) for name in names), *TOGETHER]
    return [pytest.param(flaws, seed, id="+".join(flaws)) for seed, flaws in enumerate(studies)]


@pytest.mark.parametrize(("flaws", "seed"), flaws_with_seeds(FLAWS))
def test_flawed_noise_ends_in_no_claim(flaws, seed, tmp_path):
    run = analyse(write(simulate(draw_design(seed, "none", flaws)), tmp_path))
    assert run.conclusion in ("no_signal", "explained_otherwise", "not_validated"), run


def test_a_strong_marker_is_mostly_found_in_spite_of_flaws(tmp_path):
    missed = []
    for seed, flaw in enumerate(MENDABLE):
        written = write(simulate(draw_design(seed, "strong", (flaw,))), tmp_path / flaw)
        if not analyse(written).found(written.truth.markers):
            missed.append(flaw)
    assert len(missed) <= 0.2 * len(MENDABLE), missed


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_a_sound_study_is_asked_nothing(seed, kind, tmp_path):
    run = analyse(write(simulate(Design(seed, kind, "strong")), tmp_path))
    assert not run.asked
    assert run.conclusion == "signal"


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_the_way_of_writing_does_not_change_the_numbers(seed, kind, tmp_path):
    study = simulate(Design(seed, kind, "moderate"))
    runs = [analyse(write(study, tmp_path / str(way), way=way)) for way in range(3)]
    alike = [pair for pair in combinations(runs, 2) if pair[0].class_order == pair[1].class_order]
    assert alike
    for first, second in alike:
        assert first.agrees_with(second), (first, second)
