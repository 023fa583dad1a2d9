"""Each export is read as its maker's documentation says."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from fslib import read_dataset
from fslib.evaluation.features.gene_statistics import gene_statistics
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare


@pytest.fixture
def folder(shared):
    return shared / "cases/exports/instruments"


@pytest.fixture
def read(folder):
    return lambda name, **options: read_dataset(folder / name, labels=folder / "sheet.csv", **options)


def cell(data, sample, feature):
    return data.values[data.samples.index(sample), data.features.index(feature)]


def test_cfx_writes_a_mean_of_0_for_a_well_that_never_amplified(read):
    assert cell(read("qpcr_cfx.csv", quantity="Cq Mean"), "P19", "IL6") == 40


@pytest.mark.parametrize(("controls", "samples"), [(2, 22), (12, 24)])
def test_xponents_tables_need_no_gaps_and_its_few_controls_are_no_samples(folder, write, controls, samples):
    text = (folder / "xponent_no_gaps.csv").read_text()
    for k in range(controls):
        text = text.replace(f",P{24 - k},", f",Control{k + 1},")
    data = read_dataset(write(text))
    assert (cell(data, "P01", "IL6"), len(data.samples)) == (24.63, samples)


def test_metaphlan_2_leaves_out_a_taxon_that_is_absent_so_a_perfect_marker_is_found(read):
    data = read("metaphlan2_profiles.zip")
    assert (data.feature_kind, data.missing) == ("microbes", 0)
    recipe = make_recipe(data)
    best = gene_statistics(prepare(recipe, data), recipe.preparation)["p_value"].idxmin()
    assert data.features[best].endswith("s__S0")


def test_later_metaphlan_profiles_give_their_species_and_a_new_one_lacks_none(read, folder, write):
    data = read("metaphlan_profiles.zip")
    assert (data.values.shape, data.missing) == ((24, 20), 0)
    assert cell(data, "P01", "k__Bacteria|s__S1") == 5.22433
    with zipfile.ZipFile(folder / "metaphlan_profiles.zip") as archive:
        new = read_dataset(write(archive.read("P01.txt"), "P01.txt"), known_features=data.features)
    assert cell(new, "P01", "k__Bacteria|s__S0") == cell(data, "P01", "k__Bacteria|s__S0") == 0


def test_diann_proteins_above_a_q_value_of_one_percent_are_no_candidates(read):
    assert read("diann_qvalues.parquet").features == ("P00000", "P00001", "P00002", "P00003")


def test_each_channel_of_plexdia_is_a_sample(folder):
    data = read_dataset(folder / "diann_plex.parquet")
    rows = pd.read_parquet(folder / "diann_plex.parquet")
    assert (len(data.samples), data.outcome) == (24, None)
    assert sorted(data.values.ravel()) == sorted(rows["PG.MaxLFQ"])


def test_whole_numbers_that_name_the_rows_in_r_are_kept(read, folder):
    patients = read_dataset(folder / "numbered_patients.rds", labels=folder / "numbered_patients_sheet.csv")
    assert sorted(patients.samples) == [str(number) for number in range(1001, 1025)]
    assert patients.class_counts == {"normal": 12, "tumour": 12}
    genes = read("entrez_counts.rds")
    assert (genes.values.shape, genes.features[0]) == ((24, 60), "7157")


def test_msdial_controls_go_by_the_file_type_and_not_by_an_arm_called_standard(folder):
    data = read_dataset(folder / "msdial_standard_arm.txt")
    assert data.class_counts == {"Keto": 8, "Standard": 8, "Vegan": 8}


def test_a_0_among_raw_intensities_in_perseus_was_not_quantified(folder):
    data = read_dataset(folder / "perseus_zeros.txt")
    cells = pd.read_csv(folder / "perseus_zeros.txt", sep="\t", comment="#").iloc[:, :24].to_numpy()
    np.testing.assert_array_equal(np.isnan(data.values), cells.T == 0)


def test_an_olink_assay_with_a_warning_is_set_aside_and_named(read, said):
    data = read("olink_assay_warning.csv")
    assert data.features == ("MKI67", "ESR1", "CD8A", "VIM")
    assert "failed the quality control: 1 feature (IL6)" in said(data, "platform")


def test_proteome_discoverer_gives_accessions_and_its_study_factor_without_contaminants(folder):
    data = read_dataset(folder / "proteome_discoverer.txt")
    assert data.class_counts == {"normal": 12, "tumour": 12}
    assert (data.features[0], cell(data, "F1", "P10003")) == ("P10003", 150127085.0)
