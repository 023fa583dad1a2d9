"""A table and its recipe.json repeat the job."""

import json
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from fslib.reading.choices import Reading
from fslib.reading.opening import Opening

QUICK = ("--search", "none", "--ranker", "f_statistic", "--keep", 10, "--model", "knn", "--repeats", 1)


def json_in(folder, name="result.json"):
    return json.loads((folder / name).read_text("utf-8"))


@pytest.fixture
def replicated(cohort):
    """Noise, with each of 20 patients measured three times."""
    table = cohort(n=20, d=60, shift=0).rename(columns={"sample": "patient"})
    table = table.loc[table.index.repeat(3)].reset_index(drop=True)
    genes = table.filter(like="G").columns
    table[genes] += np.random.default_rng(1).normal(0, 0.05, (60, 60))
    table.insert(0, "sample", [f"array{i:02}" for i in range(60)])
    return table.assign(site=["north"] * 30 + ["south"] * 30, age=np.arange(20, 40).repeat(3))


@pytest.fixture
def first(cli, saved, replicated, tmp_path):
    """The folder of a run that was told much about its table."""
    reading = ("--target", "class", "--positive", "normal", "--group", "patient", "--covariates", "age")
    left_out = ("--exclude", "G3,site", "--drop-samples", "array07", "--samples-in", "rows")
    cli("select", saved(replicated), *reading, *left_out, *QUICK, "--out", tmp_path / "first")
    return tmp_path / "first"


def as_format_1(folder):
    record = json_in(folder, "recipe.json")
    del record["recipe"]["format"]
    (folder / "old.json").write_text(json.dumps({"recipe": record["recipe"], "data": record["data"]}))
    return folder / "old.json"


@pytest.mark.parametrize("name", ["recipe.json", "result.json"])
def test_the_table_and_the_recipe_alone_repeat_the_job(cli, first, tmp_path, name):
    printed = cli("select", tmp_path / "data.csv", "--recipe", first / name, "--out", tmp_path / "again")
    assert json_in(tmp_path / "again") == json_in(first)
    assert "The recipe" not in printed.err


def test_a_recipe_holds_every_choice_about_reading_and_is_marked_for_the_first_release_to_refuse(first):
    record = json_in(first, "recipe.json")
    assert record["reading"].keys() == {field.name for field in fields(Reading)}
    assert record["opening"].keys() == {field.name for field in fields(Opening)}
    assert record["format"] == record["recipe"]["format"] == 2
    assert str(first.parent) not in json.dumps(record)


def test_an_option_beside_a_recipe_has_the_last_word(cli, first, tmp_path):
    options = ("--recipe", first / "recipe.json", "--positive", "tumour", "--out", tmp_path / "again")
    cli("select", tmp_path / "data.csv", *options)
    data = json_in(tmp_path / "again")["data"]
    assert (data["positive"], data["groups"], data["samples"]) == ("tumour", True, 59)


def test_an_old_recipe_restores_what_it_recorded_and_warns_of_its_lost_groups(cli, first, tmp_path):
    command = ("select", tmp_path / "data.csv", "--recipe", as_format_1(first))
    assert "Warning: The recipe kept each patient's" in cli(*command, "--out", tmp_path / "again").err
    again = json_in(tmp_path / "again")
    assert (again["data"]["positive"], again["data"]["covariates"]) == ("normal", ["age"])
    assert any("Give --group" in note for note in again["notes"])
    assert "Give --group" in (tmp_path / "again" / "report.html").read_text("utf-8")
    assert "Give --group" not in cli(*command, "--group", "patient").out


def test_a_recipe_runs_on_another_table_and_says_what_that_lacks(cli, first, saved, cohort):
    other = saved(cohort().rename(columns={"class": "diagnosis"}), "other.csv")
    printed = cli("select", other, "--recipe", first / "recipe.json").out
    assert "Give --group" in printed
    assert "Give --covariates" in printed


def test_a_sample_sheet_is_found_beside_the_table_or_asked_for(cli, saved, replicated, tmp_path):
    table = saved(replicated.filter(regex="sample|G"))
    sheet = saved(pd.DataFrame(replicated[["sample", "class", "site"]]), "sheet.csv")
    cli("select", table, "--labels", sheet, "--batch", "site", *QUICK, "--out", tmp_path / "first")
    command = ("select", table, "--recipe", tmp_path / "first" / "recipe.json")
    cli(*command, "--out", tmp_path / "again")
    assert json_in(tmp_path / "again") == json_in(tmp_path / "first")
    sheet.unlink()
    assert "sheet.csv; give that with --labels" in cli(*command, status=2).err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"format": 3, "recipe": {"of": "another shape"}}', "newer fslib"),
        ("[" * 100_000, "not a recipe"),
        ('{"recipe": ' * 100_000, "not a recipe"),
        ('{"format": "two"}', "not a recipe"),
        ('{"recipe": []}', "not a recipe"),
    ],
    ids=["newer", "nested lists", "nested objects", "format in words", "a list"],
)
def test_what_is_no_recipe_gets_one_message(cli, saved, cohort, write, text, said):
    assert said in cli("select", saved(cohort()), "--recipe", write(text, "recipe.json"), status=2).err


def test_a_misspelt_choice_is_refused(cli, first, write, tmp_path):
    text = (first / "recipe.json").read_text("utf-8").replace('"group"', '"grup"')
    assert "grup" in cli("select", tmp_path / "data.csv", "--recipe", write(text, "r.json"), status=2).err
