"""Laboratory tables that the general reader once misread."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from fslib.errors import InputError
from fslib.reading.read import read_dataset


@pytest.fixture
def lab(shared):
    return shared / "cases" / "lab"


def test_a_serial_number_with_gaps_and_a_phone_number_are_identifiers(lab, said):
    data = read_dataset(lab / "serial-and-phone.csv")
    assert data.features == ("TP53", "EGFR", "MYC", "KRAS")
    assert '"S.No" and "Phone"' in said(data, "left_out")


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_bars_within_names_part_nothing(lab, write, separator):
    data = read_dataset(write((lab / "bars-in-names.tsv").read_text().replace("\t", separator)))
    assert (data.samples, len(data.features)) == (("S05", "S06", "S07", "S08"), 14)
    assert data.features[0].endswith("|GENE1|937|protein_coding|")


def test_points_among_counts_part_thousands_with_a_warning(lab, said):
    data = read_dataset(lab / "thousands-points.tsv", labels=lab / "samples.csv")
    assert data.values[data.samples.index("S07"), 0] == 2106
    assert "thousands separator" in said(data)


@pytest.mark.parametrize("turned", [False, True])
def test_markers_with_three_decimals_beside_ages_stay_decimals(write, turned):
    cells = {"age": [str(50 + i * 5 % 23) for i in range(12)], "CRP": [f"{3 + i / 7:.3f}" for i in range(12)]}
    table = pd.DataFrame(cells | {"class": list("ab") * 6}, [f"S{i}" for i in range(12)])
    assert read_dataset(write(table.T if turned else table)).values[1].tolist() == [55, 3.143]


@pytest.mark.parametrize("name", ["russian-cp1251.csv", "russian-utf8.csv"])
def test_russian_names_are_read_and_none_is_taken_for_a_copy_of_the_outcome(lab, said, name):
    data = read_dataset(lab / name)
    assert (len(data.features), data.features[0]) == (4, "глюкоза")
    assert data.class_counts == {"норма": 6, "опухоль": 6}
    assert ("cp1251" in said(data, "encoding")) == ("cp1251" in name)


def test_a_stated_encoding_is_used_for_the_table_and_its_sheet(write):
    table = write("sample,żółć\nP1,1.5\nP2,2.5\n".encode("cp1250"))
    labels = write("sample,class\nP1,łagodny\nP2,złośliwy\n".encode("cp1250"), "sheet.csv")
    data = read_dataset(table, labels=labels, encoding="cp1250")
    assert (data.features, data.classes) == (("żółć",), ("złośliwy", "łagodny"))
    for encoding, cause in {"utf-8": "not text in the encoding", "zip": "no text encoding called"}.items():
        with pytest.raises(InputError, match=cause):
            read_dataset(table, encoding=encoding)


def test_one_greek_letter_among_numbers_stays_utf8(write):
    text = "sample,IL-1β,class\n" + "".join(f"S{i},{i / 7:.2f},{'xy'[i % 2]}\n" for i in range(40))
    assert read_dataset(write(text)).features == ("IL-1β",)


def test_a_runs_own_data_reads_back_with_signs_in_its_names(lab, cli, tmp_path):
    run = tmp_path / "run"
    quick = ["--repeats", 1, "--panel=-OH-proline,+1 isotope"]
    cli("select", lab / "plus-minus-names.csv", "--target", "genotype", *quick, "--out", run)
    data = read_dataset(run / "panel_data.csv", "genotype")
    assert (set(data.features), set(data.classes)) == ({"-OH-proline", "+1 isotope"}, {"+/+", "-/-"})
    cli("predict", run / "model.json", run / "panel_data.csv", "--out", tmp_path / "again")


def test_a_hidden_sheet_is_read_only_when_named(lab, said):
    data = read_dataset(lab / "hidden-first-sheet.xlsx")
    assert (len(data.features), data.classes[data.y[0]]) == (4, "control")
    assert "draft" in said(data, "hidden_sheet")
    assert len(read_dataset(lab / "hidden-first-sheet.xlsx", sheet="draft").features) == 6


@pytest.mark.parametrize("address", ["S1000000", "XFD900", "XFD1048576"])
def test_a_far_cell_is_left_out_with_a_note(clean, tmp_path, said, address):
    with pd.ExcelWriter(path := tmp_path / "data.xlsx", engine="openpyxl") as writer:
        clean.to_excel(writer, sheet_name="data")
        writer.sheets["data"][address] = "note"
    data = read_dataset(path)
    np.testing.assert_array_equal(data.values, clean.iloc[:, :4])
    assert address in said(data, "stray_cells")


def test_a_table_that_was_zipped_again_with_its_folder_opens(clean, tmp_path):
    clean.to_excel(tmp_path / "data.xlsx")
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.write(tmp_path / "data.xlsx", "export/data.xlsx")
        archive.writestr("__MACOSX/export/._data.xlsx", "x")
        archive.writestr("export/README.txt", "Our results.")
    assert read_dataset(tmp_path / "data.zip").samples == tuple(clean.index)


def test_a_sample_sheet_joined_as_measurements_is_warned_of(clean, write, said):
    sheet = write(clean[["class"]].assign(age=[50, 61, 47] * 4), "patients.csv")
    assert "looks like a sample sheet" in said(read_dataset([write(clean.iloc[:, :4]), sheet]))
