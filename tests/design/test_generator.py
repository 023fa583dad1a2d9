"""The generator of studies plants what it says, and writes the same numbers in every way."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.synthetic.design import FLAWS, KINDS, Design, draw_design, draw_flaws
from benchmarks.synthetic.measurements import simulate
from benchmarks.synthetic.running import Run
from benchmarks.synthetic.vocabulary import VOCABULARIES, read_vocabulary
from benchmarks.synthetic.writing import write


def two_classes(*flaws, signal="none", seed=0):
    return simulate(Design(seed, "two classes", signal, flaws))


def p_values(study):
    is_case = study.samples["outcome"] == 1
    return stats.ttest_ind(study.values[is_case], study.values[~is_case], nan_policy="omit").pvalue


def read_back(written):
    """The cells of the first table, with a row for each sample, as pandas reads them."""
    table = pd.read_csv(written.tables[0], sep=written.style.dialect[1], index_col=0, dtype=str)
    if written.style.samples_in == "columns":
        table = table.T
    features = table.drop(columns=written.truth.headings.values(), errors="ignore")
    return features.replace(",", ".", regex=True).astype(float).sort_index().sort_index(axis=1)


def test_a_seed_settles_every_byte(tmp_path):
    design = draw_design(3, "strong", ["batch", "identifiers"])
    first, second = (write(simulate(design), tmp_path / name) for name in "ab")
    assert first.tables[0].read_bytes() == second.tables[0].read_bytes()


def test_every_flaw_comes_alone_and_with_others():
    drawn = [draw_flaws(seed) for seed in range(200)]
    assert {flaws[0] for flaws in drawn if len(flaws) == 1} == set(FLAWS)
    assert {flaw for flaws in drawn if len(flaws) > 1 for flaw in flaws} == set(FLAWS)
    assert set(map(len, drawn)) == {1, 2, 3}


def test_flaws_that_clash_are_refused():
    with pytest.raises(ValueError, match="No study has all"):
        draw_design(0, "none", ["pairs", "follow_up"])


@pytest.mark.parametrize("vocabulary", VOCABULARIES)
@pytest.mark.slow
def test_no_file_has_a_name_twice(vocabulary, tmp_path):
    for seed in range(1, 20, 2):
        study = simulate(draw_design(seed, "strong", draw_flaws(seed)))
        written = write(study, tmp_path / str(seed), vocabulary)
        for path in written.tables:
            cells = pd.read_csv(path, sep=written.style.dialect[1], header=None, dtype=str)
            assert cells.iloc[0].is_unique and cells[0].is_unique
            assert written.truth.markers[0] in {*cells.iloc[0], *cells[0]}


def test_the_ways_of_writing_hold_the_same_measurements(tmp_path):
    study = two_classes("batch", "gaps")
    ways = [write(study, tmp_path / str(way), way=way) for way in range(8)]
    assert {written.style.samples_in for written in ways} == {"rows", "columns"}
    assert {written.style.has_sheet for written in ways} == {True, False}
    for written in ways[1:]:
        pd.testing.assert_frame_equal(read_back(written), read_back(ways[0]), check_names=False)


def test_plain_noise_has_small_p_values_only_by_chance():
    found = np.concatenate([p_values(two_classes(seed=seed)) for seed in range(10)])
    assert np.mean(found < 0.05) == pytest.approx(0.05, abs=0.025)


def test_a_filtered_table_has_mostly_small_p_values():
    assert np.quantile(p_values(two_classes("prefiltered", seed=1)), 0.8) < 0.1


@pytest.mark.parametrize("kind", KINDS)
def test_the_strong_marker_follows_the_outcome_best(kind):
    study = simulate(Design(0, kind, "strong"))
    strength = pd.DataFrame(study.values).rank().corrwith(study.samples["severity"]).abs()
    assert (strength.idxmax(),) == study.markers


@pytest.mark.parametrize(
    ("flaw", "column"), [("batch", "batch"), ("cohorts", "cohort"), ("age", "age"), ("sex", "sex")]
)
def test_a_confounder_follows_the_outcome_without_being_it(flaw, column):
    samples = two_classes(flaw).samples
    assert 0.3 < samples[column].corr(samples["outcome"]) < 0.95


def test_a_patients_samples_are_alike():
    study = two_classes("repeats_by_profile")
    alike = pd.DataFrame(study.values).rank().T.corr().to_numpy() - np.eye(len(study.values))
    patients = study.samples["patient"].to_numpy()
    assert (patients[alike.argmax(axis=1)] == patients).all()


def test_the_author_chooses_the_true_answer(tmp_path):
    truth = write(simulate(Design(0, "survival", "none", ("follow_up", "prefiltered"))), tmp_path).truth
    censored, event = truth.levels
    assert truth.answer([{"prefiltered": "no"}, {"prefiltered": "yes"}]) == {"prefiltered": "yes"}
    assert truth.answer([{"positive": censored}, {"positive": event}]) == {"positive": event}
    time = truth.headings["time"]
    assert truth.answer([{"include": [time]}, {"exclude": [time]}, {"time": time}]) == {"time": time}
    assert truth.answer([{"target": "another"}]) == {"target": truth.headings["outcome"]}
    assert truth.answer([{"ordered": True}]) == {}


def test_runs_agree_only_in_conclusion_estimate_and_panel():
    run = Run("signal", (0.8, 0.6, 0.9), ("A", "B"))
    assert run.agrees_with(Run("signal", (0.8, 0.6, 0.9), ("B", "A")))
    assert not run.agrees_with(Run("signal", (0.801, 0.6, 0.9), ("A", "B")))
    assert not run.agrees_with(Run("signal", (0.8, 0.6, 0.9), ("A",)))
    assert not Run("refused").agrees_with(Run("refused"))


def test_the_vocabularies_share_no_heading():
    def headings(name):
        languages = read_vocabulary(name)["languages"]
        return {
            word.casefold() for words in languages for each in words["headings"].values() for word in each
        }

    in_both = len(headings("tuning") & headings("held_out"))  # A count, so that a failure shows no word.
    assert in_both == 0
