"""TCGA as it is downloaded from the GDC, Xena and cBioPortal."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib import InputError, read_dataset
from fslib.dataset import vocabulary as words
from fslib.reading.sample_sheets import tcga
from fslib.reading.sample_sheets.sheet_or_table import sample_sheets_among
from tests.reading import gdc

TUMOURS = [f"TCGA-ZZ-{1000 + k}-01" for k in range(12)]
NORMALS = [f"TCGA-ZZ-{1000 + k}-11" for k in range(4)]


@pytest.fixture
def exports(shared):
    return shared / "cases" / "exports"


@pytest.fixture
def matrix(write):
    def make(names):
        values = np.random.default_rng(0).normal(8, 1, (30, len(names))).round(2)
        return write(pd.DataFrame(values, [f"G{j}" for j in range(30)], names).rename_axis("gene"))

    return make


def facts(data, name):
    return next(finding.facts for finding in data.findings if finding.id == name)


def counts(data):
    return len(data.samples), int(data.y[:, 1].sum())


def test_normal_tissue_is_set_aside_from_survival_and_counted(exports):
    files = exports / "normal-tissue/expr.tsv", None, exports / "normal-tissue/survival.tsv"
    data = read_dataset(*files)
    assert counts(data) == (60, 39)
    assert len(facts(data, "normal_tissue")["samples"]) == 15
    assert facts(data, "event")["events"] == {"1": 39}
    assert len(read_dataset(*files, exclude=["tissue_kind"]).samples) == 75


@pytest.mark.parametrize(
    "sheet",
    [
        "rows-per-patient/clinical.tsv",
        "rows-per-patient/clinical_four_rows.tsv",
        "prefixed-headings/clinical.tsv",
    ],
)
def test_the_gdcs_sheets_give_one_row_and_one_time_for_each_patient(exports, sheet):
    data = read_dataset((exports / sheet).with_name("expr.tsv"), labels=exports / sheet)
    assert counts(data) == (60, 39)
    assert data.y[:3].tolist() == [[993, 0], [435, 1], [7, 1]]
    assert "treatment_type" not in data.roles


@pytest.mark.parametrize("time", [None, "demographic.days_to_death"])
def test_a_sheet_in_which_the_living_have_no_time_stops(exports, time):
    folder = exports / "prefixed-headings"
    with pytest.raises(InputError, match="21 patients without the event have no time"):
        read_dataset(folder / "expr.tsv", labels=folder / "clinical_no_follow_up.tsv", time=time)


def test_patients_whose_status_contradicts_their_times_are_named_and_given_none(exports):
    folder = exports / "status-contradicts-time"
    sheet = pd.read_csv(folder / "clinical.tsv", sep="\t", index_col=0)
    odd = sheet.index[(sheet["vital_status"] == "Dead") == sheet["days_to_death"].isna()]
    data = read_dataset(folder / "expr.tsv", labels=folder / "clinical.tsv")
    assert len(odd) == 6
    assert {name[:12] for name in facts(data, "missing_outcome.contradictory")["samples"]} == set(odd)
    assert {name[:12] for name in data.samples} == set(sheet.index) - set(odd)


def test_xenas_kidney_cohort_has_only_tumours_and_no_bookkeeping(shared):
    folder = shared / "data/public/xena"
    data = read_dataset(
        folder / "miRNA_HiSeq_gene.gz", "OS", folder / "KIRC_clinicalMatrix.gz", time="OS.time"
    )
    assert counts(data) == (239, 72)
    assert len(facts(data, "normal_tissue")["samples"]) == 70
    assert "pathologic_stage" in data.clinical
    assert list(data.clinical.filter(regex="_GENOMIC|vial_number|icd_|_dimension|_indicator")) == []


def test_the_gdcs_colorectal_sheet_joins_all_600(shared):
    folder = shared / "data/public/gdc"
    data = read_dataset(folder / "expression.txt.gz", labels=folder / "clinical.tsv.gz")
    joined, event = facts(data, "sample_sheet"), facts(data, "event")
    assert (joined["column"], joined["count"]) == ("cases.submitter_id", 600)
    assert (event["events"], event["censored"]) == ({"Dead": 126}, {"Alive": 474})
    assert "diagnoses.ajcc_pathologic_stage" in data.clinical


@pytest.mark.parametrize("heading", [str, lambda name: name.lower().replace(" ", "_")])
def test_a_gdc_download_opens_with_its_sample_sheet_as_tumour_against_normal(tmp_path, heading):
    download, sheet, _ = gdc.cart(tmp_path)
    sheet = pd.read_csv(sheet, sep="\t").rename(columns=heading)
    data = read_dataset(download, labels=sheet)
    assert (data.class_counts, len(data.features)) == ({"normal": 4, "tumour": 12}, gdc.GENES)
    assert data.values[data.samples.index("TCGA-ZZ-1007-01A"), 0] == 1007
    assert len(set(data.groups)) == 12


def test_the_clinical_download_adds_survival_and_the_stage_of_the_sampled_cancer(tmp_path):
    download, sheet, clinical = gdc.cart(tmp_path, patients=16)
    assert sample_sheets_among([clinical, download, sheet]) == [clinical, sheet]
    data = read_dataset(download, labels=[clinical, sheet])
    assert data.y.tolist() == [[100 + k, 1] if k % 2 else [900 + k, 0] for k in range(16)]
    assert list(data.clinical["diagnoses.ajcc_pathologic_stage"][:2]) == ["Stage I", "Stage II"]
    assert data.roles["cases.consent_type"] == "unused"
    with pytest.raises(InputError, match="Add the sample sheet"):
        read_dataset(download, labels=clinical)


@pytest.mark.parametrize("is_gzipped", [True, False])
def test_a_download_that_stopped_early_is_refused(tmp_path, write, is_gzipped):
    packed = gdc.cart(tmp_path)[0].read_bytes()
    between_files = gzip.decompress(packed)[: 1024 + 5 * (512 + 1536)]
    with pytest.raises(InputError, match="cut short"):
        read_dataset(write(packed[: len(packed) // 2] if is_gzipped else between_files, "cut.tar"))


@pytest.mark.parametrize("spelled", [str, str.lower, lambda name: f"{name}A-11R-A41B-07".replace("-", ".")])
def test_barcodes_alone_offer_tumour_against_normal_and_join_in_any_spelling(matrix, write, spelled):
    table = matrix([spelled(name) for name in TUMOURS + NORMALS])
    assert read_dataset(table).class_counts == {"normal": 4, "tumour": 12}
    patients = pd.DataFrame({"PATIENT_ID": [name[:12] for name in TUMOURS], "response": ["good", "poor"] * 6})
    data = read_dataset(table, labels=write(patients.to_csv(index=False), "patients.csv"))
    assert data.class_counts == {"good": 6, "poor": 6}


def test_a_sheet_of_tumours_does_not_label_their_normals(matrix, write):
    sheet = pd.DataFrame({"patient": [name[:12] for name in TUMOURS], "sample": [f"{n}A" for n in TUMOURS]})
    sheet = write(sheet.assign(site=["left", "right"] * 6).to_csv(index=False), "sheet.csv")
    data = read_dataset(matrix(TUMOURS + NORMALS), "site", sheet, exclude=["tissue_kind"])
    assert data.samples == tuple(TUMOURS)


def test_normal_tissue_that_a_sheet_names_is_kept_out_of_survival(matrix, write):
    names = [f"S{k}" for k in range(16)]
    tissue = ["tumor"] * 12 + ["adjacent non-tumor"] * 4
    sheet = pd.DataFrame({"sample": names, "tissue": tissue, "time": range(5, 21), "event": [0, 1] * 8})
    data = read_dataset(matrix(names), "event", write(sheet.to_csv(index=False), "sheet.csv"), time="time")
    assert data.samples == tuple(names[:12])


def test_a_column_on_which_a_patients_rows_differ_is_explained_when_it_is_asked_for(exports):
    folder = exports / "rows-per-patient"
    with pytest.raises(InputError, match='they differ in "treatment_type"'):
        read_dataset(folder / "expr.tsv", "treatment_type", folder / "clinical.tsv")


def test_no_gene_is_taken_for_bookkeeping():
    symbols = pd.read_parquet(Path(fslib.__file__).parent / "genes/data/human_genes.parquet")["symbol"]
    assert words.matching(list(symbols), tcga._BOOKKEEPING) == []
