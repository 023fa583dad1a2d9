"""Real files, against the shapes and class counts that were recorded with them."""

import numpy as np
import pytest

from fslib.errors import InputError
from fslib.findings import OpenQuestions
from fslib.reading.demos import DEMOS
from fslib.reading.read import load, read_dataset

CLINICAL = ["cbioportal/data_clinical_patient.txt", "cbioportal/data_clinical_sample.txt"]
FORMATS = [
    ("geo/GSE14520-GPL571_series_matrix.txt.gz", [], "Tissue", (43, 22268), [1, 1, 19, 22]),
    ("gct/all_aml_train.gct", ["gct/all_aml_train.cls"], None, (38, 7129), [11, 27]),
    ("gct/P53_collapsed_symbols.gct", ["gct/P53.cls"], None, (50, 10100), [17, 33]),
    ("gct/test_p100.gct", [], "pert_type", (96, 96), [3, 93]),
    ("rnaseq/airway_rawcounts.csv", ["rnaseq/airway_metadata.csv"], "dex", (8, 64102), [4, 4]),
    ("rnaseq/featureCounts.txt", [], None, (6, 1378), []),
    ("metabolomics/human_cachexia.csv", [], None, (77, 63), [30, 47]),
    ("metabolomics/human_cachexia_101.csv", [], None, (101, 63), [46, 55]),
    ("metabolomics/ST000002_AN000002_clean.csv", [], None, (12, 142), [6, 6]),
    ("proteomics/Alzheimer.xlsx", [], "_clinical AD diagnosis", (137, 1542), [49, 88]),
    ("proteomics/proteinGroups.txt", [], None, (11, 339), []),
    ("biodiscml/CNS.csv", [], None, (60, 7129), [21, 39]),
    ("cbioportal/data_rppa_zscores.txt", CLINICAL, "OS_STATUS", (455, 198), [159, 296]),
    ("r_write_table/counts.rpkm", ["r_write_table/mouse_exp_design.csv"], "genotype", (12, 38828), [6, 6]),
    ("arff/medical.arff", [], "Class-4-753_0", (978, 1449), [266, 712]),
    ("semicolon/opel_corsa_02.csv", [], "drivingStyle", (4328, 14 + 2), [840, 3488]),
    ("semicolon/AirQualityUCI.csv", [], None, (9357, 13), []),
]
TABLES = {
    "ALLAML": (72, 7129), "alon": (62, 2000), "borovecki": (31, 22283), "gravier": (168, 2905),
    "pomeroy": (60, 7128), "Prostate_GE": (102, 5966), "singh": (102, 12600), "subramanian": (50, 10100),
    "arcene": (200, 10000), "Hill_valley": (1212, 100), "ionosphere": (351, 33), "madelon": (2600, 500),
    "sonar": (208, 60), "wdbc": (569, 30),
}  # fmt: skip
UCI = [
    ("arrhythmia", (452, 279), ["tiny_class", "missing_by_class"]),
    ("credit-g", (1000, 20), []),
    ("cylinder-bands", (540, 39), ["identifier", "missing_by_class"]),
    ("diabetes", (768, 8), []),
    ("glass", (214, 9), []),
    ("labor", (57, 16), ["missing_by_class"]),
    ("letter", (20000, 16), []),
    ("sonar", (208, 60), []),
    ("soybean", (683, 35), ["unequal_classes", "missing_by_class"]),
    ("vehicle", (846, 18), []),
    ("vote", (435, 16), []),
    ("waveform-5000", (5000, 40), []),
]


@pytest.fixture
def formats(shared):
    return shared / "data" / "formats"


@pytest.mark.parametrize(("name", "labels", "target", "shape", "sizes"), FORMATS, ids=[f[0] for f in FORMATS])
def test_each_format_opens_unedited(formats, name, labels, target, shape, sizes):
    data = read_dataset(formats / name, target, [formats / sheet for sheet in labels])
    assert data.values.shape == shape
    assert sorted(data.class_counts.values()) == sizes


@pytest.mark.parametrize("name", TABLES)
def test_clean_tables_raise_no_alarm(shared, said, name):
    data = read_dataset(shared / "data" / "tables" / f"{name}.csv.gz")
    assert data.values.shape == TABLES[name]
    assert not said(data)


@pytest.mark.parametrize(
    ("key", "shape", "warnings"),
    [
        ("golub", (38, 3051), []),
        ("ad_data", (333, 130), []),
        ("tissue", (189, 500), []),
        ("tau", (333, 128), []),
        ("sensors", (1500, 12), []),
    ],
)
def test_demos_open_with_only_their_known_faults(key, shape, warnings):
    demo = DEMOS[key]
    options = {name: getattr(demo, name) for name in ("annotation", "positive", "exclude", "ordered")}
    data = read_dataset(demo.path, demo.target, **options)
    assert data.values.shape == shape
    assert [finding.kind for finding in data.findings if finding.warning] == warnings
    assert key != "golub" or data.annotation["description"][0].endswith("(endogenous control)")


@pytest.mark.parametrize(("name", "shape", "faults"), UCI, ids=[row[0] for row in UCI])
def test_uci_files_raise_only_the_alarms_that_they_deserve(shared, name, shape, faults):
    data = read_dataset(shared / "data" / "uci" / f"{name}.arff")
    assert data.values.shape == shape
    assert [finding.kind for finding in data.findings if finding.warning] == faults


@pytest.mark.parametrize(
    ("name", "time", "target"),
    [("carobd_long2", "ENGINE_RUN_TINE", "ENGINE_LOAD"), ("occupancy", "date", None)],
)
def test_recorded_signals_with_an_outcome_are_time_series_unasked(shared, said, name, time, target):
    path = shared / "data" / "signals" / f"{name}.csv.gz"
    data = read_dataset(path, target)
    assert data.ordered
    assert time not in data.features
    assert not said(data, "duplicate_samples")


def test_arff_attributes_are_all_kept(shared, said):
    data = read_dataset(shared / "data/uci/cylinder-bands.arff")
    assert (data.values.shape, len(data.categories), np.isnan(data.values).sum()) == ((540, 39), 21, 999)
    assert "cylinder_number" in said(data, "identifier")


def test_a_geo_series_without_a_table_says_where_the_counts_are(formats):
    with pytest.raises(InputError, match=r"table is empty.*supplementary"):
        read_dataset(formats / "geo/GSE99709_series_matrix.txt.gz")


def test_a_geo_series_serves_as_the_sheet_for_its_counts(formats, write):
    header = ",".join(f"GSM{2650749 + i}" for i in range(12))
    counts = write(f"gene,{header}\nA{',1' * 12}\nB{',2' * 12}\n")
    data = read_dataset(counts, "treated with", formats / "geo/GSE99709_series_matrix.txt.gz")
    assert list(data.class_counts.values()) == [6, 6]


def test_paired_geo_samples_are_noticed_and_can_be_grouped(formats, said):
    path = formats / "geo/GSE14520-GPL571_series_matrix.txt.gz"
    assert "03-212A becomes 03-212" in said(read_dataset(path, "Tissue"), "repeated_patients")
    data = read_dataset(path, "Tissue", group="Individual", patient_rule="drop-last-letter")
    assert data.groups[3:5] == ("03-212", "03-212")
    assert len(set(data.groups)) == 22 + 2
    assert not said(data, "repeated_patients")


def test_the_outcome_in_numeric_form_is_left_out(formats, said):
    data = read_dataset(formats / "metabolomics/human_cachexia_101.csv")
    assert "Muscle loss per 100 days" in said(data, "outcome_copy")


def test_a_survival_status_is_flagged_with_its_own_follow_up(formats, said):
    data = read_dataset(
        formats / "cbioportal/data_rppa_zscores.txt", "OS_STATUS", [formats / c for c in CLINICAL]
    )
    assert '"OS_MONTHS"' in said(data, "censored")
    assert (data.positive, np.isnan(data.values).sum()) == ("1:DECEASED", 3116)


def test_classes_are_guessed_from_sample_names(formats):
    counts, proteins = (
        load(formats / "rnaseq/featureCounts.txt"),
        load(formats / "proteomics/proteinGroups.txt"),
    )
    assert list(counts.guessed_classes.values()) == ["HBR"] * 3 + ["UHR"] * 3
    assert list(proteins.guessed_classes.values()) == ["C"] * 5 + ["D"] * 6


def test_the_log_of_zero_is_below_detection(shared):
    data = read_dataset(shared / "cases/exports/minus-inf/table.csv")
    assert data.missing == 0
    assert (data.features[0], data.values[0, 0]) == ("TP53", data.values[:, 0].min())


def test_genes_across_the_top_are_features_even_with_more_patients_than_genes(shared):
    data = read_dataset(shared / "cases/exports/orientation/table.csv")
    assert (data.values.shape, data.y[:, 1].sum()) == ((80, 60), 62)
    assert not any(finding.warning for finding in data.findings)


def test_the_public_table_of_picked_genes_is_asked_how_they_were_picked(shared):
    folder = shared / "data/public/prefiltered"
    with pytest.raises(OpenQuestions, match="Were they picked"):
        read_dataset(folder / "RA_DEGs_data.csv", labels=folder / "clinical_data.xlsx")


def test_the_public_bladder_cohort_has_three_statuses_and_1381_genes(shared):
    data = read_dataset(shared / "data/public/competing/bladder.rds", positive="1", competing="2")
    assert data.values.shape == (301, 1381)
    assert sorted(np.unique(data.y[:, 1], return_counts=True)[1]) == [33, 74, 194]
