"""The real exports of ../shared/data/platforms, against shapes and cells that were counted without fslib."""

import csv
import functools
import json

import numpy as np
import pytest

from fslib import read_dataset
from fslib.cli import main

# Each file's platform and kind of feature.
EXPORTS = {
    "salmon/salmon.merged.gene_counts.tsv.gz": ("Salmon", "genes"),
    "htseq/counts.zip": ("htseq-count", "genes"),
    "qpcr/data_Ct_long.txt": ("qPCR", "genes"),
    "nanostring/RCCCollector1_rat_tcdd.xls": ("NanoString nCounter", "genes"),
    "nanostring/rcc.zip": ("NanoString nCounter", "genes"),
    "methylation/GSE122909_test.xlsx": ("Illumina methylation array", "methylation"),
    "fragpipe/combined_protein.tsv": ("FragPipe", "proteins"),
    "spectronaut/SN_unit_test_subset.tsv": ("Spectronaut", "proteins"),
    "diann/PXD028735.pg_matrix.tsv.gz": ("DIA-NN", "proteins"),
    "diann/PXD028735.report.tsv": ("DIA-NN", "proteins"),
    "maxquant/billing19.proteingroups.txt": ("MaxQuant", "proteins"),
    "somascan/example_data10.adat.gz": ("SomaScan", "proteins"),
    "olink/npx_data1.xlsx": ("Olink", "proteins"),
    "olink/Example_NPX_Data_3K.zip": ("Olink", "proteins"),
    "luminex/10JAN07_plate_1.xls": ("Luminex Bio-Plex", "proteins"),
    "metabolon/atkin.metabolon.xlsx": ("Metabolon", "metabolites"),
    "msdial/HILIC_neg_sample.xlsx": ("MS-DIAL", "metabolites"),
    "mzmine/FeatureMatrix.csv": ("MZmine", "metabolites"),
    "lefse/LEfSe_crc_zeller_msb_mocat_specI.tsv": ("LEfSe", "microbes"),
    "r/feat_crc_zeller.RData": (None, "microbes"),
    "spss/iris.sav": (None, "features"),
}
read_once = functools.cache(read_dataset)


@pytest.fixture
def exports(shared):
    return shared / "data" / "platforms"


def place_of(part, names):
    """The one name that is this, or else the one that holds it."""
    found = [k for k, name in enumerate(names) if name == part]
    found = found or [k for k, name in enumerate(names) if part in name]
    assert len(found) == 1, (part, found)
    return found[0]


@pytest.mark.parametrize("file", EXPORTS)
def test_an_export_opens_unedited_with_the_shape_and_the_cell_that_were_counted(exports, file):
    with (exports / "expected.csv").open() as listing:
        expected = next(row for row in csv.DictReader(listing) if row["file"] == file)
    data = read_once(exports / file)
    assert int(expected["samples_min"]) <= len(data.samples) <= int(expected["samples_max"])
    assert int(expected["features_min"]) <= len(data.features) <= int(expected["features_max"])
    i = place_of(expected["sample"], data.samples) if expected["sample"] else 0
    j = place_of(expected["feature"], data.features)
    assert data.values[i, j] == pytest.approx(float(expected["value"]), rel=1e-9)
    assert (data.platform, data.feature_kind) == EXPORTS[file]
    assert not data.categories


@pytest.mark.parametrize(
    ("file", "target", "sizes"),
    [
        ("qpcr/data_Ct_long.txt", None, {"AAA": 40, "Control": 24}),
        ("metabolon/atkin.metabolon.xlsx", "Diabetes", {"T2DM": 40, "Control": 27}),
        ("msdial/HILIC_neg_sample.xlsx", None, dict.fromkeys(["A1", "A2", "B1", "B2"], 50)),
        ("lefse/LEfSe_crc_zeller_msb_mocat_specI.tsv", None, {"healthy": 88, "cancer": 53}),
        ("spss/iris.sav", None, dict.fromkeys(["setosa", "versicolor", "virginica"], 50)),
    ],
)
def test_the_classes_come_with_the_export(exports, file, target, sizes):
    data = read_dataset(exports / file, target) if target else read_once(exports / file)
    assert data.class_counts == sizes


@pytest.mark.parametrize(
    "file", ["olink/npx_data1.xlsx", "somascan/example_data10.adat.gz", "nanostring/rcc.zip"]
)
def test_the_instruments_own_records_are_not_taken_for_the_outcome(exports, file):
    assert read_once(exports / file).outcome is None


def test_diann_report_agrees_with_its_own_matrix(exports):
    report = read_once(exports / "diann/PXD028735.report.tsv")
    matrix = read_once(exports / "diann/PXD028735.pg_matrix.tsv.gz")
    rows = [matrix.samples.index(sample) for sample in report.samples]
    shared = [name for name in report.features if name in matrix.features]
    ours = report.values[:, [report.features.index(name) for name in shared]]
    theirs = matrix.values[np.ix_(rows, [matrix.features.index(name) for name in shared])]
    reported = ~np.isnan(ours)  # the report was cut to its first rows
    assert reported.sum() > 200
    np.testing.assert_array_equal(ours[reported], theirs[reported])


def test_a_sheet_may_use_the_clients_names_for_metabolons_samples(exports, write):
    sheet = write("sample,arm\nt0.C01,a\nt0.C02,b\n", "sheet.csv")
    data = read_dataset(exports / "metabolon/atkin.metabolon.xlsx", "arm", sheet)
    assert data.samples == ("WCQA-03145", "WCQA-03146")


def test_inspect_names_the_platform_and_the_kind(exports, capsys):
    main(["inspect", str(exports / "fragpipe/combined_protein.tsv"), "--json", "--quantity", "intensity"])
    record = json.loads(capsys.readouterr().out)
    assert (record["platform"], record["kind"], record["quantity"]) == ("FragPipe", "proteins", "Intensity")


def test_only_somascans_human_proteins_are_features(exports, said):
    data = read_once(exports / "somascan/example_data10.adat.gz")
    assert len(data.features) == 4979
    assert "not human: 228 features" in said(data, "platform")
