"""The results that cases/README.md lists."""

import numpy as np
import pytest

from fslib.errors import InputError
from fslib.reading.read import read_dataset


@pytest.mark.parametrize("name", ["clean.csv", "french-excel.csv", "awkward-names.csv", "gene-named-na.tsv"])
def test_other_spellings_give_the_clean_values_and_no_warning(cases, clean, said, name):
    data = read_dataset(cases / name)
    assert data.samples == tuple(clean.index)
    assert data.values.tolist() == clean.iloc[:, :4].to_numpy().tolist()
    assert sorted(data.class_counts.values()) == [6, 6]
    assert not said(data)


def test_names_stay_as_spelled(cases):
    data = read_dataset(cases / "gene-named-na.tsv")
    assert (data.features, data.classes) == (("NA", "nan", "NULL", "KRAS"), ("None", "Severe"))
    assert read_dataset(cases / "french-excel.csv").classes == ("léger", "sévère")
    assert read_dataset(cases / "awkward-names.csv").features[:2] == ("=1+1", "[M+H]+ <5>")


def test_gene_names_that_became_dates_are_reported_and_not_guessed(cases, said):
    data = read_dataset(cases / "excel-dates.csv")
    assert data.features == ("TP53", "1-Mar", "1-Mar", "2-Sep")
    assert "1-Mar and 2-Sep" in said(data, "excel_dates")


def test_repeated_gene_names_are_kept_and_told_apart(cases, said):
    data = read_dataset(cases / "duplicate-genes.csv")
    assert data.features == ("TP53", "HLA", "HLA", "HLA.1")
    assert len(set(data.labels)) == 4
    assert "HLA" in said(data, "duplicate_features")


def test_a_sheet_is_joined_by_sample_and_the_unmatched_are_named(cases, clean, said):
    data = read_dataset(cases / "genes-in-rows.tsv", labels=cases / "sheet-shuffled.csv")
    assert [data.classes[k] for k in data.y] == clean["class"][:11].tolist()
    assert "P12" in said(data, "missing_outcome")
    assert "P99" in said(data, "no_data")


def test_a_tiny_class_opens_and_is_named(cases, said):
    assert '"relapse" has 1 sample (P12)' in said(read_dataset(cases / "tiny-class.csv"), "tiny_class")


def test_constant_and_empty_features_stay_and_are_named(cases, said):
    data = read_dataset(cases / "constant-and-empty.csv")
    assert len(data.features) == 4
    assert "(EGFR)" in said(data, "constant")
    assert "(MYC)" in said(data, "constant")


def test_odd_cells_are_missing_and_quoted_with_their_place(cases, said):
    data = read_dataset(cases / "odd-cells.csv")
    assert not data.categories
    assert np.isnan(data.values).sum() == 2
    assert '"-Inf" (EGFR in sample P01)' in said(data, "detection_limits")
    for quoted in ['"#DIV/0!" (EGFR in sample P02)', '"n/a"']:
        assert quoted in said(data, "odd_cells")
    assert '"<LOD" (MYC in sample P03)' in said(data, "detection_limits")


def test_an_identifier_is_left_out_and_can_be_brought_back(cases, said):
    data = read_dataset(cases / "id-leak.csv")
    assert data.features == ("TP53", "EGFR", "MYC", "KRAS")
    assert "patient_no" in said(data, "left_out")
    data = read_dataset(cases / "id-leak.csv", include=["patient_no"])
    assert data.values[:, data.features.index("patient_no")].tolist() == list(range(1001, 1013))


def test_spellings_of_one_class_are_merged(cases, said):
    data = read_dataset(cases / "label-spelling.csv")
    assert data.class_counts == {"normal": 5, "tumour": 6}
    assert "TUMOUR" in said(data, "class_spelling")
    assert "P08" in said(data, "missing_outcome")


def test_a_large_offset_loses_no_digits(cases, clean):
    data = read_dataset(cases / "large-offset.csv")
    np.testing.assert_allclose(data.values - 100_000, clean.iloc[:, :4], atol=1e-10)


def test_a_truncated_row_is_refused_by_line(cases):
    with pytest.raises(InputError, match="line 7 has 3 cells") as refusal:
        read_dataset(cases / "truncated-row.csv")
    assert "Data page" not in str(refusal.value)  # That page shows this message too.
