"""Each check finds a planted fault and names it, and is silent without one."""

import numpy as np
import pytest

from fslib import InputError
from fslib.reading.read import read_dataset


@pytest.fixture
def read(write):
    return lambda frame, **options: read_dataset(write(frame), **options)


@pytest.mark.parametrize("seed", range(10))
def test_noise_with_random_gaps_and_batches_raises_no_alarm(noise, read, said, seed):
    rng = np.random.default_rng(seed)
    noise.iloc[:, :100] = np.where(rng.random((40, 100)) < 0.1, np.nan, rng.normal(size=(40, 100)))
    assert not said(read(noise.assign(batch=rng.choice(["a", "b", "c"], 40))))


def test_an_excellent_marker_is_kept_without_alarm(noise, read, said):
    noise["G7"] += 50 * (noise["class"] == "tumour")
    data = read(noise)
    assert "G7" in data.features
    assert not said(data)


def test_a_feature_that_is_the_outcome_recoded_is_asked_about(noise, read):
    noise["G7"] = [7.5, 3.5] * 20
    with pytest.raises(InputError, match=r"match the outcome .* G7"):
        read(noise)
    assert "G7" in read(noise, include=["G7"]).features


def test_a_measured_outcome_in_other_units_is_no_feature(noise, read):
    assert "pounds" not in read(noise.assign(pounds=noise["G0"] * 2.2), target="G0").features
    with pytest.raises(InputError, match=r"match the outcome .* G7"):
        read(noise.assign(G7=noise["G0"] * 2.2), target="G0")


def test_repeated_patients_are_flagged_until_grouped(noise, read, said):
    noise["patient"] = np.repeat(np.arange(20), 2)
    assert '"patient"' in said(read(noise), "repeated_patients")
    data = read(noise, group="patient")
    assert (data.groups[:3], said(data)) == (("0", "0", "1"), "")


def test_repeated_sample_names_are_made_distinct(noise, read, said):
    data = read(noise.rename(index={"S1": "S0"}))
    assert data.samples[:2] == ("S0", "S0 [2]")
    assert "S0" in said(data, "repeated_ids")


def test_duplicate_samples_are_named(noise, read, said):
    noise.iloc[9] = noise.iloc[3]
    assert "S3 = S9" in said(read(noise), "duplicate_samples")


def test_a_batch_that_follows_the_outcome_is_validated_across(noise, read):
    noise["_plate"] = ["A", "B"] * 18 + ["B", "A"] * 2
    assert read(noise).batches == tuple(noise["_plate"])


def test_one_class_and_unequal_classes_open_with_a_finding(noise, read, said):
    assert '"tumour"' in said(read(noise.iloc[::2]), "one_class")
    frame = noise.iloc[:, :60].T.assign(**{"class": ["rare"] * 5 + ["common"] * 55})
    assert '"rare" has 5' in said(read(frame), "unequal_classes")


def test_a_misspelt_class_is_pointed_out(noise, read, said):
    noise.loc["S0", "class"] = "tumor"
    assert '"tumor" may be a misspelling of "tumour"' in said(read(noise), "tiny_class")


def test_missing_values_that_follow_the_class_are_named(noise, read, said):
    noise.loc[noise["class"] == "normal", "G5"] = np.nan
    assert 'G5: they are commonest in "normal"' in said(read(noise), "missing_by_class")


def test_an_outlying_sample_is_named(noise, read, said):
    noise.iloc[4, :100] *= 2
    assert "S4." in said(read(noise), "outliers")


def test_raw_counts_are_said_to_need_a_log(noise, read, said):
    assert not said(read(noise), "needs_log")
    noise.iloc[:, :100] = np.random.default_rng(0).poisson(np.logspace(0, 4, 100) ** 1.5 / 10, (40, 100))
    assert "raw counts" in said(read(noise), "needs_log")


def test_a_survival_status_is_flagged_only_beside_a_follow_up_time(noise, read, said):
    noise["class"] = ["Dead", "Alive"] * 20
    assert not said(read(noise), "censored")
    with pytest.raises(InputError, match='"follow_up_days" looks like a follow-up time'):
        read(noise.assign(follow_up_days=np.arange(40) * 9 + 5), target="class")


def test_a_code_for_missing_is_noticed_and_can_be_applied(noise, read, said):
    noise.iloc[3, 5] = -999
    assert "G5" in said(read(noise), "missing_code")
    assert np.argwhere(np.isnan(read(noise, missing_code=-999).values)).tolist() == [[3, 5]]


def test_a_gene_named_like_a_patient_column_raises_no_alarm(noise, read, said):
    assert not said(read(noise.round(1).rename(columns={"G3": "PID"})))


def test_an_accent_stored_in_two_ways_makes_one_class(noise, read):
    noise["class"] = ["se\u0301ve\u0300re", "mild"] + ["sévère", "mild"] * 19
    assert read(noise).class_counts == {"mild": 20, "sévère": 20}


def test_a_batch_that_follows_a_numeric_outcome_is_validated_across(noise, read, said):
    noise["_plate"] = ["A", "B"] * 20
    assert not said(read(noise, target="G0"), "batch_confounded")
    noise["G0"] = [-1, 1, 1, 3] * 10  # the plates' means are 0 and 2, so half the variance is between them
    assert read(noise, target="G0", task="regression").batches
