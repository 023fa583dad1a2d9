"""Large studies open, and files that only stand for something huge are refused, all within a memory cap."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from fslib import read_dataset
from fslib.reading.containers import delimited

CAPPED = """
import resource, sys
from fslib import InputError, read_dataset
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
for path in sys.argv[1:]:
    try:
        print(read_dataset(path).values.shape)
    except InputError as error:
        print(error)
"""


def olink_ht(path, samples, assays=5420):
    """With the columns of an Explore HT export, and a row for each sample and assay."""
    sample = np.arange(samples, dtype=np.int32).repeat(assays)
    assay = np.tile(np.arange(assays, dtype=np.int32), samples)

    def named(codes, pattern):
        return pa.DictionaryArray.from_arrays(codes, [pattern.format(k) for k in range(codes.max() + 1)])

    npx = (sample % 7 + assay % 11 + sample * assay % 13) / 4
    columns = {
        "SampleID": named(sample, "P{:04}"),
        "SampleType": named(0 * sample, "SAMPLE"),
        "PlateID": named(sample // 86, "plate{}"),
        "OlinkID": named(assay, "OID4{:04}"),
        "Assay": named(assay, "A{}"),
        "AssayType": named(0 * assay, "assay"),
        "NPX": npx,
        "AssayQC": named(0 * assay, "PASS"),
        "SampleQC": named(0 * assay, "PASS"),
    }
    pyarrow.parquet.write_table(pa.table(columns), path, store_schema=False)
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_olink_explore_ht_opens_and_small_files_of_huge_tables_are_refused_under_a_cap(shared, tmp_path):
    huge = shared / "cases/exports/small-but-huge"
    paths = [olink_ht(tmp_path / "npx.parquet", 1000), huge / "dict.parquet", huge / "seq.rds"]
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    shape, *refusals = done.stdout.splitlines()
    assert shape == "(1000, 5420)"
    assert ["too large" in refusal for refusal in refusals] == [True, True]


@pytest.mark.parametrize("odd", ["NA", "", "-Inf", "<LOD", '"1,234.5"', "#DIV/0!"])
def test_a_large_table_reads_the_same_by_the_quick_way_as_cell_by_cell(write, monkeypatch, odd):
    values = np.random.default_rng(0).normal(8, 2, (3000, 12)).round(3)
    table = pd.DataFrame(values, [f"{k:05}" for k in range(3000)], [f"S{i}" for i in range(12)]).astype(str)
    table.iloc[2500, 6] = "odd"
    path = write(table.rename_axis("gene").to_csv().replace("odd", odd))
    slow = read_dataset(path)
    monkeypatch.setattr(delimited, "edge_of", lambda height, width: 2)
    monkeypatch.setattr("fslib.reading.grid.cells.edge_of", lambda height, width: 2)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 20_000)
    monkeypatch.setattr(delimited, "_PLAIN_BLOCK_CHARACTERS", 50_000)
    quick = read_dataset(path)
    assert (quick.features, quick.findings) == (slow.features, slow.findings)
    np.testing.assert_array_equal(quick.values, slow.values)
    np.testing.assert_array_equal(quick.values[:6], values.T[:6])
