"""What format 1 could hold and no saved fixture does. Each test edits the record of format 1's study."""

import json
from pathlib import Path

import pytest

from fslib import InputError
from fslib.reading.read import assemble
from fslib.study.saving.archive import import_study

SAVED = Path(__file__).with_name("format-1")


@pytest.fixture
def study():
    return import_study((SAVED / "study.zip").read_bytes())


def edit(path, change):
    record = json.loads(path.read_text("utf-8"))
    change(record)
    path.write_text(json.dumps(record), "utf-8")


def with_table(study, path, **reading):
    def change(record):
        record["source"]["tables"] = [study.upload(path.name, path.read_bytes())]
        record["reading"] |= {"covariates": [], **reading}

    edit(study.folder / "study.json", change)
    return assemble(study.table(study.record.source), study.reading)


def test_opening_a_study_changes_none_of_its_files(study):
    before = {path: path.read_bytes() for path in study.folder.rglob("*.json")}
    assert all(study.result(run).panel.size for run in study.runs())
    assert study.record.format == 3
    assert {path: path.read_bytes() for path in before} == before


def test_samples_that_were_named_by_their_headings_are_still_found(study, cases):
    samples = tuple(f"S{number:02}" for number in range(1, 13))
    assigned = [[f"{sample}.AVG_Beta", "ab"[i % 2]] for i, sample in enumerate(samples)]
    dropped = ["S01.AVG_Beta", "S02.Detection Pval"]
    table = cases / "lab" / "methylation-avg-beta.tsv"
    data = with_table(study, table, target=None, assigned=assigned, drop_samples=dropped)
    assert (data.samples, data.class_counts) == (samples[1:], {"a": 5, "b": 6})


def test_a_table_that_its_user_went_on_with_is_not_questioned(study, noise, write):
    noise.loc["Mean"] = noise.mean(numeric_only=True)
    noise.loc["Mean", "class"] = "tumour"
    assert len(with_table(study, write(noise)).samples) == 41


def test_a_study_keeps_the_preparation_that_its_runs_had(study):
    for path in study.folder.glob("runs/select-*/work/run.json"):
        edit(path, lambda record: record["order"]["recipe"]["preparation"].update(transform="log2"))
    edit(study.folder / "study.json", lambda record: record.update(name="Logged"))
    assert study.record.preparation.transform == "log2"
    study.update(preparation=None)
    assert study.record.preparation is None


def test_a_repeated_identifier_that_was_forced_is_still_the_same_column(study):
    genes = ["ENSG00000141510"] * 2 + ["ENSG00000141736", "ENSG00000091831", "ENSG00000146648"]
    genes += ["ENSG00000136997", "ENSG00000171862", "ENSG00000012048", "ENSG00000039068"]
    genes += ["ENSG00000026025", "ENSG00000087586", "ENSG00000171791"]
    (description,) = study.folder.glob("data/*.json")
    edit(description, lambda record: record.update(features=genes))
    work = study.runs()[0].work
    edit(
        work / "run.json", lambda record: record["order"]["recipe"].update(force=["ENSG00000141510 [2 of 2]"])
    )
    assert study.runs()[0].order.recipe.force == ("TP53 (ENSG00000141510) [2 of 2]",)


def test_an_earlier_record_that_lacks_a_part_is_called_damaged(study):
    edit(study.folder / "study.json", lambda record: record.pop("source"))
    with pytest.raises(InputError, match="damaged"):
        study.update(name="x")
