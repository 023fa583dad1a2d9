from dataclasses import replace

import numpy as np
import pytest

from fslib import Dataset, InputError, score_features
from fslib.dataset.dataset import FollowUp
from fslib.dataset.preparing.preparation import Preparation
from fslib.reading.cohorts.pooling import OwnCohort, pool_cohorts

GENES = tuple(f"G{j:02}" for j in range(60))


def own(name, values=None, features=GENES, labels=None, **fields):
    if values is None:
        values = noise(ord(name))
    labels = ["ill", "well"] * (len(values) // 2) if labels is None else labels
    data = replace(Dataset.from_arrays(values, labels), features=features, **fields)
    return OwnCohort(name, data, Preparation())


def noise(seed, samples=40, features=60):
    return np.random.default_rng(seed).normal(8, 1, (samples, features))


def message(data, kind):
    return " ".join(finding.message for finding in data.findings if finding.kind == kind)


def test_cohorts_are_aligned_only_if_their_scales_differ():
    assert not pool_cohorts([own("a"), own("b")]).cohorts.aligned
    data = pool_cohorts([own("a"), own("b", 3 * noise(1) - 16)])
    second = data.values[np.array(data.batches) == "b"]
    assert second.mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert second.std(axis=0) == pytest.approx(1)


def test_alignment_depends_on_no_outcome_and_no_order():
    labels = list(np.random.default_rng(0).permutation(["ill", "well"] * 20))
    first = pool_cohorts([own("a"), own("b", noise(1) + 5)])
    second = pool_cohorts([own("b", noise(1) + 5, labels=labels), own("a")])
    assert np.array_equal(first.values, second.values)
    assert first.in_order() is first


def test_genes_are_matched_by_identity():
    symbols = ("TP53", "ESR1", "GATA3", "EGFR", "BRCA1", "MYC")
    ensembl = (
        "ENSG00000091831.7",
        "ENSG00000141510",
        "ENSG00000146648",
        "ENSG00000107485",
        "ENSG00000012048",
    )
    values = noise(1, features=5)
    data = pool_cohorts([own("a", values, ensembl), own("b", noise(2, features=6), symbols)], "none")
    assert data.features == ("BRCA1", "EGFR", "ESR1", "GATA3", "TP53")
    assert data.values[data.samples.index("a:s3")].tolist() == values[3, [4, 2, 0, 3, 1]].tolist()


def test_an_absent_microbe_counts_as_zero():
    first = own("a", noise(1, features=3), ("s__A", "s__B", "s__C"), feature_kind="microbes")
    second = own("b", noise(2, features=2), ("s__A", "s__B"), feature_kind="microbes")
    data = pool_cohorts([first, second], "none")
    assert not data.values[np.array(data.batches) == "b", 2].any()


def test_a_shared_sample_is_found_on_another_scale_and_kept_on_one_side():
    second = noise(2)
    second[5] = noise(1)[7]
    data = pool_cohorts([own("a", noise(1)), own("b", 2 * second + 3), own("c")])
    assert 's7 of "a" is s5 of "b"' in message(data, "shared_samples")
    assert len(set(data.groups)) == 119
    assert not message(pool_cohorts([own("a"), own("b")]), "shared_samples")


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (own("b", features=tuple(f"p{j}" for j in range(60))), "No gene or other feature is shared"),
        (own("b", labels=["ill"] * 40), '"b" holds only one class'),
        (own("b", labels=["case", "well"] * 20), "classes do not match"),
        (own("b", noise(ord("a"))), "neither can test the other"),
    ],
)
def test_cohorts_that_cannot_be_pooled_are_refused_with_the_cause(second, words):
    with pytest.raises(InputError, match=words):
        pool_cohorts([own("a"), second])


def test_agreement_prefers_a_steady_effect_to_one_that_a_single_cohort_shows():
    cohorts = []
    for seed, name in enumerate("abcd"):
        values = noise(seed)
        values[::2, 0] += 0.9
        values[::2, 1] += 7 if name == "a" else 0
        cohorts.append(own(name, values))
    scores = score_features(pool_cohorts(cohorts, "none"), ["agreement", "f_statistic"])
    assert scores["f_statistic"]["G01"] > 0.5 * scores["f_statistic"]["G00"]
    assert scores["agreement"]["G01"] < 0.4 * scores["agreement"]["G00"]


def test_cohorts_that_mark_the_event_differently_are_said_to():
    y = np.c_[np.arange(1.0, 41), np.arange(40) % 2]

    def followed(name, event):
        data = Dataset.from_arrays(noise(ord(name)), y, task="survival")
        return OwnCohort(name, replace(data, follow_up=FollowUp(event=event)), Preparation())

    assert not message(pool_cohorts([followed("a", "1"), followed("b", "1")]), "event_codings")
    pooled = pool_cohorts([followed("a", "1"), followed("b", "Dead")])
    assert '1 in "a" and Dead in "b"' in message(pooled, "event_codings")
