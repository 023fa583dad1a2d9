"""Each study of shared/cases/design gets the result that its README gives, under default settings."""

import json
import zipfile

import pandas as pd
import pytest

import fslib
from fslib import read_dataset


@pytest.fixture
def select(shared, cli, tmp_path, monkeypatch):
    """Runs `select` in a case's folder. It gives result.json, or the message if `status` is not 0."""

    def run(folder, *arguments, status=0):
        monkeypatch.chdir(shared / "cases" / "design" / folder)
        run.out = tmp_path / f"out{len(list(tmp_path.glob('out*')))}"
        printed = cli("select", *arguments, "--out", run.out, status=status)
        return printed.err if status else json.loads((run.out / "result.json").read_text("utf-8"))

    return run


def test_repeated_patients_are_grouped_unasked_and_that_can_be_undone(select):
    grouped = select("repeated-patients", "t.csv")
    assert grouped["conclusion"] == "no_signal"
    assert grouped["estimate"]["value"] == pytest.approx(0.46, abs=0.1)
    split = select("repeated-patients", "t.csv", "--group", "none", "--repeats", 1)
    assert split["estimate"]["value"] > 0.9
    assert {item["id"]: item["status"] for item in split["review"]}["patients"] == "fail"


def test_pairs_are_compared_within_the_patient(select):
    select("paired", "t.csv", "--no-validate")
    assert (pd.read_csv(select.out / "all_features.csv")["fdr"] < 1e-3).sum() == 5


def test_the_estimate_across_batches_is_the_headline(select):
    result = select("batch", "t.csv")
    assert result["conclusion"] == "no_signal"
    assert result["estimate"]["value"] < 0.7
    assert "batch" not in pd.read_csv(select.out / "all_features.csv")["feature"].tolist()


def test_patients_in_two_cohorts_are_never_on_both_sides(select):
    assert select("shared-patients", "c0.csv", "c1.csv")["conclusion"] == "no_signal"


def test_they_are_found_by_profile_under_other_names(select, shared, tmp_path):
    second = pd.read_csv(shared / "cases/design/shared-patients/c1.csv").sample(frac=1, random_state=0)
    second.assign(sample=[f"X{i}" for i in range(40)]).to_csv(tmp_path / "c1.csv", index=False)
    assert select("shared-patients", "c0.csv", tmp_path / "c1.csv")["conclusion"] == "no_signal"


def test_nor_are_they_in_a_test_file(select):
    result = select("shared-patients", "c0.csv", "--test", "c1.csv", "--repeats", 1)
    assert result["conclusion"] == "no_signal"
    assert "30 of the 40 samples of the test file" in " ".join(result["notes"])


def test_it_asks_which_value_is_the_event(select):
    assert "--positive verstorben" in select("time-as-feature", "t.csv", status=2)
    result = select("time-as-feature", "t.csv", "--positive", "verstorben", "--repeats", 1)
    assert (result["estimate"]["metric"], result["conclusion"]) == ("c_index", "no_signal")


def test_a_follow_up_time_is_no_feature_even_of_classes(select):
    status = ("english.csv", "--target", "OS_STATUS")
    assert "--time OS_MONTHS" in select("time-as-feature", *status, status=2)
    result = select("time-as-feature", *status, "--task", "classification", "--repeats", 1)
    assert "OS_MONTHS" not in result["panel"]
    assert result["conclusion"] == "no_signal"


def test_a_later_event_is_no_gene(select):
    result = select("later-event", "table.csv", "--target", "OS", "--time", "OS.time")
    assert {"TP53", "EGFR"} <= set(result["panel"])
    assert len(pd.read_csv(select.out / "all_features.csv")) == 60
    assert result["conclusion"] == "signal"


def test_it_asks_which_of_two_outcomes(select):
    asked = select("stage-or-survival", "table.csv", status=2)
    assert "--target stage" in asked
    assert "--time OS.time" in asked
    data = read_dataset("table.csv", covariates=["stage"])
    assert (data.task, data.y[:, 1].sum(), len(data.features)) == ("survival", 62, 60)


def test_an_unusual_status_is_survival(shared):
    data = read_dataset(shared / "cases/design/unusual-status/series_matrix.txt")
    assert (data.task, data.y[:, 1].sum(), len(data.samples)) == ("survival", 25, 40)


def test_features_picked_by_the_outcome_get_a_panel_and_no_estimate(select):
    assert "--prefiltered yes" in select("prefiltered", "t.csv", status=2)
    result = select("prefiltered", "t.csv", "--prefiltered", "yes", "--test-share", 0.3)
    assert result["panel"]
    assert (result["conclusion"], result["estimate"], result["nested"]) == ("not_validated", None, None)
    assert "whole table" in result["concern"]
    assert select("prefiltered", "t.csv", "--prefiltered", "no", "--repeats", 1)["estimate"]


def test_real_differentially_expressed_genes_are_asked_about(shared, cli):
    folder = shared / "data/public/prefiltered"
    files = (folder / "RA_DEGs_data.csv", "--labels", folder / "clinical_data.xlsx")
    assert "--prefiltered" in cli("select", *files, status=2).err
    findings = json.loads(cli("inspect", *files, "--json").out)["findings"]
    assert [found["id"] for found in findings if found["level"] == "question"] == ["prefiltered"]


def test_a_dilution_gives_no_estimate(select):
    result = select("dilution-with-lod", "t.csv")
    assert (result["conclusion"], result["estimate"]) == ("explained_otherwise", None)
    assert "Performance on held-out samples" not in (select.out / "report.html").read_text("utf-8")


def test_normalising_makes_no_marker_of_a_detection_limit(select):
    result = select("dilution-with-lod", "t.csv", "--normalise", "pqn")
    assert result["conclusion"] == "no_signal"
    assert result["estimate"]["value"] < 0.65


def test_an_age_with_its_unit_is_a_number(select):
    options = ("--target", "class", "--covariates", "age")
    with_unit = select("age-with-unit", "t.csv", *options)
    assert (
        with_unit["added_by_features"]
        == select("age-with-unit", "numbers.csv", *options)["added_by_features"]
    )
    assert with_unit["added_by_features"]["value"] == pytest.approx(-0.02, abs=0.02)
    assert with_unit["conclusion"] == "explained_otherwise"


def test_letter_case_makes_no_category_in_training_or_in_predict(select, cli, tmp_path):
    select("letter-case", "t.csv", "--covariates", "sex", "--no-validate")
    assert read_dataset("t.csv", covariates=["sex"]).covariates["sex"].nunique() == 2
    cli("predict", select.out, "new.csv", "--out", tmp_path / "new")
    predicted = pd.read_csv(tmp_path / "new" / "predictions.csv").select_dtypes("number").iloc[:, -1]
    by_sex = predicted.groupby(pd.read_csv("new.csv")["sex"].str.upper()).nunique()
    assert by_sex[["F", "M"]].tolist() == [1, 1]
    assert predicted[0] != predicted[2]


def test_the_infected_are_the_cases(select):
    result = select("which-is-the-case", "t.csv", "--sensitivity", 0.95, "--repeats", 1)
    assert result["nested"]["classes"] == ["uninfected", "infected"]


def test_identifiers_are_never_modelled_described_or_copied(select, cli, tmp_path):
    select("identifiers", "t.csv", "--labels", "sheet.csv", "--target", "class", "--repeats", 1)
    cli("manuscript", select.out, "--out", select.out / "paper")
    sheet = pd.read_csv("sheet.csv", dtype=str)
    private = ["date_of_birth", "NHS number", "MRN", "SSN", "postcode", "full name"]
    secrets = sheet[private].to_numpy().ravel().tolist()
    texts = {}
    for file in [
        file for file in select.out.rglob("*") if file.suffix in (".json", ".html", ".csv", ".docx")
    ]:
        is_word = file.suffix == ".docx"
        texts[file.name] = (
            zipfile.ZipFile(file).read("word/document.xml") if is_word else file.read_bytes()
        ).decode()
    for name, text in texts.items():
        assert not [secret for secret in secrets if f'"{secret}' in text or f" {secret}" in text], name
    for name in ("report.html", "result.json", "manuscript.docx"):
        assert "Zzname" not in texts[name]
    assert "NHS" not in texts["manuscript.docx"]
    roles = read_dataset("t.csv", "class", "sheet.csv").roles
    assert {roles[name] for name in [*private, "zip"]} == {"identifier"}
    assert roles["age"] == "clinical"


def test_a_signature_that_follows_the_grade_is_still_a_signal(shared):
    assert fslib.select(shared / "data/demo/breast_survival_sorlie.csv.gz").conclusion == "signal"


def test_the_alzheimer_workbook_is_validated_across_its_sites(shared):
    path = shared / "data/formats/proteomics/Alzheimer.xlsx"
    result = fslib.select(path, target="_primary biochemical AD classification")
    assert (result.conclusion, len(set(result.data.batches))) == ("signal", 4)


def test_tumours_and_their_neighbours_are_kept_together_by_patient(shared):
    path = shared / "data/formats/geo/GSE14520-GPL571_series_matrix.txt.gz"
    classes = fslib.inspect(path, target="Tissue")["classes"]
    result = fslib.select(path, target="Tissue", drop_classes=[name for name in classes if "donor" in name])
    assert result.conclusion == "signal"
    assert len(set(result.data.groups)) == 22
