"""R, SPSS and Stata files, AnnData's other matrices, and zips of one table. See cases/r/make.R for R's."""

import gzip
import os
import random
import zipfile

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from fslib import read_dataset
from fslib.errors import InputError
from fslib.reading.read import load

GENES = ("TP53", "EGFR", "MYC", "KRAS")
COUNTS = np.arange(1.0, 25).reshape(4, 6).T
COUNTS[2, 1] = np.nan


@pytest.mark.parametrize("file", ["matrix.rds", "list.rds", "workspace.RData"])
def test_an_r_matrix_is_found_alone_in_a_list_or_in_a_workspace(cases, file):
    data = read_dataset(cases / "r" / file)
    assert (data.features, data.samples[0]) == (GENES, "S1")
    np.testing.assert_array_equal(data.values, COUNTS)


def test_an_r_data_frame_keeps_its_factor_and_leaves_out_its_dates(cases):
    data = read_dataset(cases / "r" / "frame.rds")
    assert (data.features, data.classes[data.y[0]]) == (GENES, "tumour")
    np.testing.assert_array_equal(data.values, COUNTS / 2)


@pytest.mark.parametrize("file", ["list.rds", "workspace.RData"])
def test_an_r_file_may_be_its_own_sample_sheet(cases, file):
    data = read_dataset(cases / "r" / file, labels=cases / "r" / file)
    assert data.class_counts == {"normal": 3, "tumour": 3}


@pytest.mark.parametrize(
    ("file", "message"), [("function.rds", "no data frame"), ("repeated.rds", 'several columns called "a"')]
)
def test_an_r_file_without_a_whole_table_is_refused(cases, file, message):
    with pytest.raises(InputError, match=message):
        read_dataset(cases / "r" / file)


def test_an_r_file_that_unpacks_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr("fslib.reading.containers.statistical.MAX_PARSED_BYTES", 10**5)
    with pytest.raises(InputError, match="too large"):
        read_dataset(write(gzip.compress(b"RDX3\n" + bytes(10**6)), "a.RData"))


@pytest.fixture
def patients():
    return pd.DataFrame(
        {
            "id": [f"P{i}" for i in range(6)],
            "diagnosis": np.array([1, 2] * 3, "int8"),
            "pain": np.array([1, 2, 3, 4, 5, 3], "int8"),
            "crp": np.array([5.1, 0.3, np.nan, 2.2, 7.7, 1.9], "float32"),
        }
    )


LABELS = {"diagnosis": {1: "healthy", 2: "ill"}, "pain": {1: "none", 5: "worst"}}


def test_a_stata_column_takes_its_labels_only_if_every_value_has_one(patients, tmp_path):
    patients.to_stata(tmp_path / "a.dta", write_index=False, value_labels=LABELS, version=114)
    data = read_dataset(tmp_path / "a.dta")
    assert (data.features, data.class_counts) == (("pain", "crp"), {"healthy": 3, "ill": 3})
    np.testing.assert_array_equal(data.values[:3], [[1, 5.1], [2, 0.3], [3, np.nan]])


def test_an_spss_file_may_be_the_sample_sheet_and_its_missing_codes_are_missing(patients, tmp_path, write):
    import pyreadstat

    sheet = tmp_path / "a.sav"
    pyreadstat.write_sav(patients, sheet, variable_value_labels=LABELS, missing_ranges={"pain": [5]})
    table = load(write("gene,P4,P1\nTP53,1,2\nMYC,3,4\n"), sheet)
    assert (table.clinical["diagnosis"], table.clinical["pain"]) == (["healthy", "ill"], ["", "2"])


def test_a_damaged_r_file_is_read_or_refused_but_never_crashes(cases, write):
    dice = random.Random(0)
    refused = 0
    for _ in range(60):
        content = bytearray((cases / "r" / "frame.rds").read_bytes())
        content[dice.randrange(len(content))] = dice.randrange(256)
        try:
            load(write(bytes(content[: dice.choice([len(content), dice.randrange(len(content))])]), "bad"))
        except InputError:
            refused += 1
    assert refused > 20


@pytest.mark.skipif(os.name == "nt", reason="the Windows build of ReadStat survives this file")
def test_an_spss_file_that_crashes_its_library_is_refused(cases):
    with pytest.raises(InputError, match="looks like a data file of SPSS, but is damaged"):
        load(cases / "damaged.sav")


def test_a_stata_file_past_the_limit_is_refused_by_its_stated_length(tmp_path):
    pd.DataFrame({"a": np.zeros(1_000_001, "int8")}).to_stata(tmp_path / "a.dta", write_index=False)
    with pytest.raises(InputError, match="too large: it is at least 1,000,001 rows"):
        load(tmp_path / "a.dta")


def test_an_h5ad_offers_raw_and_its_layers_and_takes_symbols_from_feature_name(cases, tmp_path):
    plain = read_dataset(cases / "anndata-dense.h5ad")
    with pd.option_context("future.infer_string", False):  # anndata 0.12 cannot write the text of pandas 3
        adata = anndata.read_h5ad(cases / "anndata-dense.h5ad")
        adata.layers["counts"] = plain.values * 2
        genes = pd.DataFrame({"feature_name": ["ALB", "APOE"]}, ["E1", "E2"])
        adata.raw = anndata.AnnData(sparse.csr_matrix(np.ones((len(plain.samples), 2))), var=genes)
        adata.write_h5ad(path := tmp_path / "a.h5ad")
    assert load(path).quantities == ("X", "raw", "counts")
    np.testing.assert_array_equal(read_dataset(path, quantity="counts").values, plain.values * 2)
    assert read_dataset(path, quantity="raw").labels == ("ALB (E1)", "APOE (E2)")


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.xlsx", "a.parquet"])
def test_one_table_in_a_zip_opens_beside_its_paperwork(cases, tmp_path, name):
    frame = pd.read_csv(cases / "clean.csv")
    writers = {"a.xlsx": frame.to_excel, "a.parquet": frame.to_parquet}
    writers.get(name, frame.to_csv)(tmp_path / name, index=False)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / name, f"delivery/{name}")
        archive.writestr("delivery/README.txt", "Hello")
        archive.writestr("MD5_checksum.txt", "0f")
    assert read_dataset(tmp_path / "a.zip").digest == read_dataset(cases / "clean.csv").digest
