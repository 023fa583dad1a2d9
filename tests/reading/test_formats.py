"""Containers, layouts and joins, on tables small enough to check by eye."""

import csv
import datetime
import zipfile

import numpy as np
import pandas as pd
import pytest

from fslib.errors import InputError
from fslib.reading.read import load, read_dataset

ARFF = """% a comment
@RELATION\tr
@ATTRIBUTE id integer
@ATTRIBUTE 'the colour' {red, green, blue}
@ATTRIBUTE day date "yyyy-MM-dd"
@ATTRIBUTE result {yes, unused, no}
@DATA
1.5,blue,2020-01-02,no
?,red,2020-01-01,yes
{0 3, 2 2020-01-01, 3 no}
"""


def assert_same(data, frame):
    assert (data.samples, data.features) == (tuple(frame.index), tuple(frame.columns[:-1]))
    np.testing.assert_array_equal(data.values, frame.iloc[:, :-1])
    assert [data.classes[k] for k in data.y] == frame["class"].tolist()


def test_parquet_keeps_its_index_as_the_sample_names(clean, write):
    assert_same(read_dataset(write(clean.rename_axis(None).to_parquet(), "mislabelled.csv")), clean)


def test_a_zip_of_one_table_opens(clean, tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data.csv", clean.to_csv())
    assert_same(read_dataset(tmp_path / "data.zip"), clean)


def test_excel_reads_the_largest_sheet_unless_told_another(clean, tmp_path):
    path = tmp_path / "data.xlsx"
    with pd.ExcelWriter(path) as writer:
        clean[:6].to_excel(writer, sheet_name="pilot")
        clean.to_excel(writer, sheet_name="all", startrow=2, startcol=1)
    assert (load(path).sheets, load(path).sheet) == (("pilot", "all"), "all")
    assert_same(read_dataset(path), clean)
    assert_same(read_dataset(path, sheet="pilot"), clean[:6])
    with pytest.raises(InputError, match="pilot and all"):
        read_dataset(path, sheet="third")


def test_a_real_date_among_gene_names_is_reported(clean, tmp_path, said):
    clean.rename(columns={"MYC": datetime.datetime(2021, 3, 1)}).to_excel(tmp_path / "data.xlsx")
    assert "2021-03-01" in said(read_dataset(tmp_path / "data.xlsx"), "excel_dates")


@pytest.mark.parametrize("layout", ["dense", "sparse"])
def test_files_written_by_anndata_open(cases, clean, layout):
    data = read_dataset(cases / f"anndata-{layout}.h5ad", covariates=["age"])
    assert_same(data, clean)
    assert data.annotation["symbol"][0] == "p53"
    np.testing.assert_equal(data.covariates["age"].tolist()[:2], [60, np.nan])


def test_arff_is_taken_as_declared(write):
    data = read_dataset(write(ARFF))
    assert (data.features, data.classes) == (("id", "the colour", "day"), ("yes", "unused", "no"))
    assert data.categories[1] == ("red", "green", "blue")
    np.testing.assert_equal(data.values, [[1.5, 2, 1], [np.nan, 0, 0], [3, 0, 0]])
    assert (data.y.tolist(), data.positive) == ([2, 0, 2], "yes")


def test_annotation_columns_are_never_samples(write):
    text = "id,Gene Symbol,Length,note,A,B\n1_at,TP53,900,x y,1,2\n2_at,MYC,800,z,3,4\n3_at,,700,w,5,6\n"
    data = read_dataset(write(text))
    assert (data.samples, data.labels) == (("A", "B"), ("TP53 (1_at)", "MYC (2_at)", "3_at"))
    assert data.annotation["Length"].tolist() == ["900", "800", "700"]


def test_a_guessed_orientation_is_flagged_and_can_be_flipped(write, said):
    path = write(",a,b,c\nx,1,2,3\ny,4,5,7\n")
    assert "guess" in said(read_dataset(path), "orientation")
    assert read_dataset(path, samples_in="columns").values.tolist() == [[1, 4], [2, 5], [3, 7]]


def test_feature_names_may_stand_in_any_column_or_be_absent(write):
    data = read_dataset(write("P1,P2,gene\n1.5,2,A\n3,4,B\n5,7,C\n"))
    assert (data.samples, data.features) == (("P1", "P2"), ("A", "B", "C"))
    assert read_dataset(write("P1,P2\n1.5,2\n3,4\n5,7\n"), samples_in="columns").samples == ("P1", "P2")


def test_a_table_without_names_keeps_every_column(clean, write):
    data = read_dataset(write(clean.to_csv(index=False)))
    assert (data.features[0], data.samples[:2]) == ("TP53", ("row 01", "row 02"))


def test_text_features_are_categories_in_name_order(clean, write):
    data = read_dataset(write(clean.assign(stage=["II", "I", "NA", "None"] * 3)))
    assert data.categories == {4: ("I", "II", "None")}
    np.testing.assert_equal(data.values[:4, 4], [1, 0, np.nan, 2])


def test_maxquant_zeros_are_missing_and_decoys_are_dropped(write):
    rows = ["Protein IDs,Gene names,Intensity a,LFQ intensity a,LFQ intensity b,Reverse", "P1,ALB,9,5,0,"]
    data = read_dataset(write("\n".join([*rows, "REV__P2,,9,1,1,+", "P3,APOE,9,7,8,"])))
    assert (data.samples, data.labels) == (("a", "b"), ("ALB (P1)", "APOE (P3)"))
    np.testing.assert_equal(data.values, [[5, 7], [np.nan, 8]])


def test_a_geo_platform_gives_symbols(write):
    platform = write(
        "^PLATFORM = GPL1\n!Platform_title = chip\n#ID = probe\n#Gene Symbol = symbol\n"
        "!platform_table_begin\n"
        "ID\tGene Title\tGene Symbol\n2_at\tMYC proto-oncogene\tMYC\n1_at\ttumor protein\tTP53\n3_at\n"
        "!platform_table_end\n",
        "GPL1.soft",
    )
    data = read_dataset(write("probe,A,B\n1_at,1,2\n2_at,3,4\n3_at,5,7\n"), annotation=platform)
    assert data.labels == ("TP53 (1_at)", "MYC (2_at)", "3_at")
    assert data.annotation["description"][0] == "tumor protein"


@pytest.mark.parametrize(
    ("labels", "first"), [("1 0", "ALL"), ("0 1", "ALL"), ("1 1", "AML"), ("AML ALL", "AML"), ("b a", "ALL")]
)
def test_cls_labels_are_names_or_take_them_in_order_of_appearance(write, labels, first):
    data = read_dataset(
        write("gene,A,B\nx,1,2\ny,3,5\n"), labels=write(f"2 2 1\n# ALL AML\n{labels}", "a.cls")
    )
    assert data.classes[data.y[0]] == first


def test_tables_are_joined_by_sample_whatever_their_order_and_orientation(clean, write, said):
    first, second = clean[["TP53", "EGFR", "class"]], clean[["MYC", "KRAS"]][:11][::-1].T
    data = read_dataset([write(first), write(second, "more.csv")], layers="none")
    assert_same(data, clean[:11])
    assert "P12" in said(data, "unmatched_samples")


def test_a_table_of_other_samples_is_pointed_to_cohorts(clean, write):
    other = clean.rename(index=lambda name: f"other {name}")
    with pytest.raises(InputError, match=r"shares no sample.*another cohort"):
        read_dataset([write(clean), write(other, "more.csv")])


def test_tables_that_disagree_on_the_outcome_are_refused(clean, write):
    other = clean.assign(**{"class": ["normal", *clean["class"][1:]]})
    with pytest.raises(InputError, match=r"disagrees.*P01"):
        read_dataset([write(clean), write(other, "more.csv")])


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("sample,class\nQ1,a\nQ2,b\n", "No sample in sheet.csv"),
        ("sample,class\nP01,a\nP02,b\nP01,b\n", "P01 twice"),
        ("P01,a\nP02,b\nP03,a\n", "no header"),
        ("class\na\nb\na\n", "No sample in sheet.csv"),
        ("3 2 1\n# a b\n0 1 0\n", "3 labels, but the data has 12"),
    ],
)
def test_a_sheet_that_cannot_be_joined_is_refused(cases, write, sheet, cause):
    with pytest.raises(InputError, match=cause):
        read_dataset(cases / "genes-in-rows.tsv", labels=write(sheet, "sheet.csv"))


def test_row_numbers_never_join_a_sheet_by_position(clean, write):
    table, sheet = clean.reset_index(drop=True), clean[["class"]][::-1].reset_index(drop=True)
    with pytest.raises(InputError, match="No sample in"):
        read_dataset(write(table.iloc[:, :4]), labels=write(sheet, "sheet.csv"))


def test_names_that_r_rewrote_are_joined_with_a_warning(write, said):
    sheet = write("sample,class\n2-b,y\n1-a,x\n", "sheet.csv")
    data = read_dataset(write("gene,X1.a,X2.b\ng,1,2\nh,3,5\n"), labels=sheet)
    assert data.y.tolist() == [0, 1]
    assert "punctuation" in said(data)


def test_a_sheet_may_have_its_samples_in_columns(cases, clean, write):
    assert_same(read_dataset(cases / "genes-in-rows.tsv", labels=write(clean[["class"]][::-1].T)), clean)


def test_a_sheet_column_does_not_leave_its_namesake_among_the_features(clean, write):
    table = clean.rename(columns={"class": "response"})
    data = read_dataset(write(table), "response", write(table[["response"]], "sheet.csv"))
    assert data.features == ("TP53", "EGFR", "MYC", "KRAS")


@pytest.mark.parametrize(
    "spell",
    [
        lambda sheet: sheet.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_ALL),
        lambda sheet: "#SampleID\tclass\n#q2:types\tcategorical\n" + sheet.to_csv(sep="\t", header=False),
    ],
    ids=["write.table", "qiime"],
)
def test_sheets_open_as_r_and_qiime_write_them(cases, clean, write, said, spell):
    data = read_dataset(cases / "genes-in-rows.tsv", labels=write(spell(clean[["class"]][::-1])))
    assert_same(data, clean)
    assert not said(data)


def test_a_workbook_can_be_its_own_sample_sheet(clean, tmp_path):
    path = tmp_path / "data.xlsx"
    with pd.ExcelWriter(path) as writer:
        clean[["class"]][::-1].to_excel(writer, sheet_name="samples")
        clean.iloc[:, :4].T.to_excel(writer, sheet_name="expression")
    assert_same(read_dataset(path, labels=path), clean)


def test_classes_may_stand_above_the_sample_names(clean, write):
    text = ",".join(["", *clean["class"]]) + "\n" + clean.iloc[:, :4].T.rename_axis("gene").to_csv()
    assert_same(read_dataset(write(text)), clean)


def test_a_first_row_of_coded_classes_puts_the_samples_in_columns(noise, write):
    table = noise.iloc[:, :100].T.rename_axis("Sample")
    data = read_dataset(write(table.to_csv().replace("\n", "\nDiet" + ",0,1" * 20 + "\n", 1)), "Diet")
    assert (data.samples, data.class_counts) == (tuple(noise.index), {"0": 20, "1": 20})


@pytest.mark.parametrize("name", ["N.Sequences", "MW [kDa]", "# PSMs", "mzmed", "A.Detection Pval"])
def test_numbers_that_instruments_add_about_features_are_not_samples(write, name):
    assert read_dataset(write(f"gene,{name},A,B\nx,9,1,2\ny,8,3,5\n")).samples == ("A", "B")


def test_annotation_needs_no_header_and_ignores_ensembl_versions(write):
    symbols = write("ENSG02\tMYC\nENSG01\tTP53\n", "symbols.txt")
    data = read_dataset(write("gene,A,B\nENSG01.7,1,2\nENSG02.1,3,5\n"), annotation=symbols)
    assert data.labels == ("TP53 (ENSG01.7)", "MYC (ENSG02.1)")


def test_sample_names_may_look_like_decimals(write):
    assert read_dataset(write("sample,A,class\n1.1,5,x\n1.10,6,y\n")).samples == ("1.1", "1.10")


@pytest.mark.parametrize(("cell", "quoted"), [("#DIV/0!", "#DIV/0!"), ("=1+1", "uncalculated formula")])
def test_a_workbook_cell_without_a_value_is_reported(clean, tmp_path, cell, quoted):
    faulty = clean.astype(object)
    faulty.iloc[2, 1] = cell
    with pd.ExcelWriter(path := tmp_path / "data.xlsx", engine="openpyxl") as writer:
        clean.to_excel(writer, sheet_name="sound")
        faulty.to_excel(writer, sheet_name="faulty")
    data = read_dataset(path, sheet="faulty")
    assert np.argwhere(np.isnan(data.values)).tolist() == [[2, 1]]
    assert f'"{quoted}" ({clean.columns[1]} in sample {clean.index[2]})' in data.findings[0].message
    assert_same(read_dataset(path, sheet="sound"), clean)


@pytest.mark.parametrize(("name", "kind"), [("record_id", "numeric"), ("patient", "string")])
def test_an_identifier_in_an_arff_file_is_no_feature_unless_it_is_included(write, name, kind):
    rows = "".join(f"{100 + i},{i % 7}.5,{'ab'[i // 10]}\n" for i in range(20))
    declared = f"@relation r\n@attribute {name} {kind}\n@attribute x numeric\n@attribute class {{a,b}}\n"
    path = write(f"{declared}@data\n{rows}", "data.arff")
    data = read_dataset(path)
    assert (data.features, data.roles[name], data.class_counts) == (("x",), "identifier", {"a": 10, "b": 10})
    assert read_dataset(path, include=[name]).features == ("x", name)
