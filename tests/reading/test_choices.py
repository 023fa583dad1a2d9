import numpy as np
import pytest

from fslib.dataset.patients import derive_patients, suggest_patient_rules
from fslib.errors import InputError
from fslib.reading.read import (
    StudyDesign,
    assemble,
    load,
    read_dataset,
)
from fslib.serial import plain


def test_a_reading_survives_json_and_can_be_a_cache_key():
    reading = StudyDesign(
        target="y", exclude=["a"], merge_classes={"G2": "low", "G1": "low"}, missing_code=-9
    )
    assert {reading: 1}[StudyDesign(**plain(reading))]


def test_with_two_possible_outcomes_neither_is_taken(clean, write, said):
    data = read_dataset(write(clean.rename(columns={"class": "tissue"}).assign(drug=["a", "a", "b"] * 4)))
    assert data.outcome is None
    assert '"tissue" and "drug"' in said(data, "no_outcome")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "clas"}, 'no column "clas". Choose from: class'),
        ({"positive": "x"}, 'no class "x"'),
        ({"exclude": ["x"]}, 'no column "x"'),
        ({"drop_samples": ["x"]}, 'no sample "x"'),
        ({"drop_classes": ["tumour", "normal"]}, "No samples remain"),
        ({"exclude": ["TP53", "EGFR", "MYC", "KRAS"]}, "No features remain"),
        ({"target": "class", "group": "class"}, "is the outcome"),
        ({"task": "regression"}, "not a measurement"),
        ({"patient_rule": "x"}, "drop-last-letter"),
        ({"samples_in": "x"}, "rows, columns"),
    ],
)
def test_a_wrong_choice_is_named(cases, options, message):
    with pytest.raises(InputError, match=message):
        read_dataset(cases / "clean.csv", **options)


@pytest.mark.parametrize(
    ("positive", "other"),
    [("AD", "control"), ("Cancer", "Non-cancer"), ("1", "0"), ("KO", "WT"), ("+", "-"), ("b", "a")],
)
def test_the_positive_class_is_the_disease_in_any_row_order(clean, write, positive, other):
    for pair in ([positive, other], [other, positive]):
        assert read_dataset(write(clean.assign(**{"class": pair * 6}))).positive == positive


def test_classes_and_samples_can_be_merged_and_dropped(noise, write):
    path = write(noise.assign(**{"class": ["G1", "G2", "G3", "GX"] * 10}))
    options = {"merge_classes": {"G1": "low", "G2": "low"}, "drop_classes": ["GX"], "drop_samples": ["S0"]}
    data = read_dataset(path, positive="low", exclude=["G0"], **options)
    assert (data.class_counts, data.positive) == ({"G3": 10, "low": 19}, "low")
    assert (data.samples[:3], data.values[2, 0]) == (("S1", "S2", "S4"), noise["G1"]["S4"])


def test_classes_can_be_assigned_by_hand(cases):
    table = load(cases / "genes-in-rows.tsv")
    data = assemble(table, StudyDesign(assigned={"P03": "b", "P01": "a", "P02": ""}))
    assert (data.samples, data.y.tolist()) == (("P01", "P03"), [0, 1])


def test_clinical_columns_are_features_only_on_request(clean, write):
    path = write(clean.assign(_age=range(50, 74, 2), _site=["x", "y", "z"] * 4, _sex=["f", "m"] * 6))
    assert len(read_dataset(path).features) == 4
    data = read_dataset(path, batch="site", covariates=["_age", "KRAS"], include=["_sex"])
    assert (data.features, data.categories) == (("TP53", "EGFR", "MYC", "_sex"), {3: ("f", "m")})
    assert (data.batches[:2], data.covariates.iloc[0].tolist()) == (("x", "y"), [50, 4.11])


def test_a_continuous_outcome_is_a_measurement(cases, clean, said):
    data = read_dataset(cases / "clean.csv", "TP53")
    assert (data.classes, data.outcome.tolist()) == ((), clean["TP53"].tolist())
    assert not said(data)


def test_a_few_numbers_are_classes_unless_the_task_says_otherwise(noise, write, said):
    path = write(noise.assign(**{"class": [1, 2, 3, 4] * 10}))
    assert "4 different numbers" in said(read_dataset(path), "numeric_outcome")
    assert read_dataset(path).classes == ("1", "2", "3", "4")
    assert read_dataset(path, task="regression").outcome[:2].tolist() == [1.0, 2.0]


@pytest.mark.parametrize(
    ("form", "rule"),
    [("03-21{p}{v}", "drop-last-letter"), ("NET_{p}_V{v}1", "drop-last-part"), ("{v}x_P{p}", "last-part")],
)
def test_the_suggested_rule_finds_the_patient_in_a_name(form, rule):
    names = [form.format(p=p, v=v) for p in range(5) for v in "AB"]
    assert suggest_patient_rules(names)[0] == rule
    patients = derive_patients(names, rule)
    assert patients[::2] == patients[1::2]
    assert len(set(patients)) == 5


def test_classes_in_names_are_not_taken_for_patients():
    assert not suggest_patient_rules(
        [f"{tissue}_{i}" for tissue in ("liver", "gut", "skin") for i in range(4)]
    )


@pytest.mark.parametrize(
    "text",
    [
        "sample,MYC,ID,TP53\nP1,2,7,1\n",
        "MYC,ID,TP53\n2,7,1\n",
        "gene,P1\nMYC,2\nID,7\nTP53,1\n",
        ",P1\nMYC,2\nID,7\nTP53,1\n",
        "sample;MYC;ID;TP53;class\nP1;2,0;7;1,0;\n",
    ],
)
def test_one_new_sample_is_read_by_its_known_features(write, said, text):
    data = read_dataset(write(text), "class", known_features=["TP53", "ID", "MYC"])
    assert (data.features, data.values.tolist(), data.outcome) == (("MYC", "ID", "TP53"), [[2, 7, 1]], None)
    assert not said(data)


def test_new_samples_need_only_one_column(write):
    data = read_dataset(write("TP53\n1.5\n2.5\n"), known_features=["TP53"])
    np.testing.assert_equal(data.values, [[1.5], [2.5]])


def test_new_samples_keep_their_covariates_and_blank_outcomes(cases):
    data = read_dataset(cases / "label-spelling.csv", known_features=["TP53"], covariates=["MYC"])
    assert (len(data.samples), data.covariates["MYC"][0]) == (12, 4.73)
