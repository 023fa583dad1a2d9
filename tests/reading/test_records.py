"""What an instrument records about each sample is not read as a feature in silence."""

import numpy as np
import pandas as pd
import pytest

from fslib.errors import InputError
from fslib.findings import OpenQuestions
from fslib.reading.containers import delimited
from fslib.reading.formats import tables
from fslib.reading.grid import cells
from fslib.reading.read import read_dataset

SAMPLES = 12
TAGS = [0, 1, 0, 0] * 3
SHARES = np.linspace(0.11, 0.93, SAMPLES)
ACIDS = ["Ala", "Arg", "Asn", "Asp", "Cit", "Gln", "Glu", "Gly", "His", "Ile", "Leu", "Lys", "Met", "Orn"]
VARIANTS = [f"ASV{number}" for number in range(1, 21)]


def export(features, before=None, *, counts=False):
    rng = np.random.default_rng(0)
    values = np.exp(rng.normal(5, 1.5, len(features)) + rng.normal(0, 0.3, (SAMPLES, len(features))))
    measured = dict(zip(features, values.round(0 if counts else 3).T, strict=True))
    names = [f"P{number:02}" for number in range(SAMPLES)]
    return pd.DataFrame({"sample": names, **(before or {}), **measured}).to_csv(index=False)


@pytest.mark.parametrize(
    "name",
    ["injection_order", "RIN", "Total reads", "% mapped", "UNMAPPED", "NegProbe-WTX", "diagnostics_Mean"],
)
def test_a_plain_record_of_the_run_is_left_out_and_can_be_included(write, said, name):
    path = write(export(ACIDS, {name: SHARES}))
    data = read_dataset(path)
    assert list(data.features) == ACIDS
    assert name in said(data, "left_out")
    assert name in read_dataset(path, include=[name]).features
    assert name in read_dataset(path, known_features=[name, "Ala"]).features


def test_only_redcap_has_columns_that_say_whether_a_form_is_complete(write):
    table = export(ACIDS, {"form_complete": TAGS})
    assert "form_complete" in read_dataset(write(table)).features
    assert list(read_dataset(write(table.replace("Orn", "labs_complete"))).features) == ACIDS[:-1]


@pytest.mark.parametrize(
    ("features", "records", "counts"),
    [
        (ACIDS, {"EDTA plasma": TAGS, "Low glucose": TAGS[::-1]}, False),
        (ACIDS, {"Purity": SHARES}, True),
        (ACIDS, {"Mapping quality": SHARES}, False),
        (ACIDS, {"Leucine-d3": SHARES}, False),
        (VARIANTS, {"filtered": range(900, 780, -10), "merged": range(800, 680, -10)}, True),
    ],
)
def test_columns_set_apart_from_the_block_are_asked_about(write, features, records, counts):
    path = write(export(features, records, counts=counts))
    with pytest.raises(InputError, match=next(iter(records))):
        read_dataset(path)
    assert list(read_dataset(path, exclude=list(records)).features) == features


@pytest.mark.parametrize(
    "columns",
    [
        {"age": range(40, 76, 3), "sex": TAGS, "smoker": TAGS[::-1]},
        {"class": ["case", "control"] * 6, "diabetes": TAGS, "statin": TAGS[::-1]},
        {"TP53": SHARES, "EGFR": SHARES**2},
    ],
)
def test_what_a_person_put_beside_the_measurements_is_not_asked_about(write, columns):
    data = read_dataset(write(export(VARIANTS, columns)))
    assert set(columns) < {*data.features, *data.roles}


@pytest.mark.parametrize("controls", [["QC_1", "Blank_1"], ["CCV_1", "CCB_1"], ["SRM 1950", "NIST_2"]])
def test_blanks_and_quality_controls_among_the_samples_are_asked_about(write, controls):
    path = write(export(ACIDS).replace("P03", controls[0]).replace("P07", controls[1]))
    with pytest.raises(InputError, match="named like blanks or controls"):
        read_dataset(path)
    assert len(read_dataset(path, drop_samples=controls).samples) == SAMPLES - 2


@pytest.mark.parametrize("last", [[], ["Absolute score (sig.score)"]])
def test_the_fit_of_a_deconvolution_is_no_cell_type(write, last):
    cell_types = ["B cells naive", "T cells CD8", "Monocytes", "Neutrophils"]
    path = write(export([*cell_types, "P-value", "Correlation", "RMSE", *last]))
    assert list(read_dataset(path).features) == cell_types


def test_a_correlation_among_textures_is_a_feature(write):
    textures = ["Contrast", "Energy", "Correlation", "Entropy"]
    assert list(read_dataset(write(export(textures))).features) == textures


def test_a_row_of_chemical_classes_does_not_turn_the_metabolites_into_samples(write):
    header, *rows = export(ACIDS, {"Group": ["case", "control"] * 6}).splitlines()
    classes = ",".join(["Class", "", *["amino acids", "amines"] * 7])
    table = "\n".join([header.replace("sample", "Sample Identification"), classes, *rows])
    with pytest.raises(InputError, match="rows or in columns"):
        read_dataset(write(table))


@pytest.mark.parametrize(
    ("cell", "number", "warning"),
    [
        ("１２．５", 12.5, None),
        ("－３", -3, None),
        ("(1.5)", -1.5, "brackets"),
        ("19,265", 19265, "decimal_mark"),
    ],
)
def test_an_unusual_number_is_read_with_a_warning_if_it_has_two_meanings(write, cell, number, warning):
    data = read_dataset(write(f"sample\tA\tB\nS1\t{cell}\t2.5\nS2\t18.25\t3.5\nS3\t17.5\t4.5\n"))
    assert data.values[0, 0] == number
    kinds = {finding.kind for finding in data.findings} & {"brackets", "decimal_mark"}
    assert kinds == {warning} - {None}


def test_a_long_table_may_have_more_rows_than_any_other(write, monkeypatch):
    limits = []
    monkeypatch.setattr(tables, "MAX_SIDE", 10)
    for module in (cells, delimited):
        monkeypatch.setattr(module, "check_shape", lambda *_, most_rows=0: limits.append(most_rows))
    wide = write(export(ACIDS))
    read_dataset(wide)
    assert max(limits) == 1_000_000
    long = pd.read_csv(wide).melt("sample", var_name="analyte")
    assert read_dataset(write(long.to_csv(index=False))).values.shape == (SAMPLES, len(ACIDS))
    assert max(limits) == 7_000_000


def with_comma(value):
    return f"{value:.3f}".replace(".", ",")


@pytest.mark.parametrize(("spelling", "kind"), [("({})".format, "brackets"), (with_comma, "decimal_mark")])
def test_a_spelling_that_would_set_many_cells_apart_is_asked_about(cohort, write, spelling, kind):
    table = cohort().astype(object)
    table.loc[:9, "G3"] = [spelling(value) for value in table.loc[:9, "G3"]]
    path = write(table.to_csv(sep="\t", index=False))
    with pytest.raises(OpenQuestions) as asked:
        read_dataset(path)
    (question,) = asked.value.questions
    assert (question.kind, question.answers) == (kind, ({"layout": "guess"},))
    assert len(read_dataset(path, layout="guess").samples) == 40


def test_accounts_and_true_thousands_are_not_asked_about(cohort, write):
    change = np.linspace(-3, 3, 40).round(2)
    platelets = np.arange(700, 1100, 10)
    table = cohort().assign(
        G3=[f"({-value})" if value < 0 else value for value in change],
        G4=[f"{value:,}" for value in platelets],
    )
    data = read_dataset(write(table.to_csv(sep="\t", index=False)))
    np.testing.assert_array_equal(data.values[:, 3:5], np.c_[change, platelets])


def test_commas_part_thousands_where_a_few_counts_are_under_a_thousand(write):
    counts = np.random.default_rng(0).integers(1000, 90_000, (40, 30))
    counts[:20, :2] = np.arange(300, 340).reshape(20, 2)
    table = pd.DataFrame(counts).add_prefix("G").map("{:,}".format).rename("S{}".format)
    data = read_dataset(write(table.to_csv(sep="\t", index_label="sample")))
    np.testing.assert_array_equal(data.values, counts)
