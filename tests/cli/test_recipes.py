"""A table and its recipe.json repeat the job."""

import json
import shutil
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from fslib.cli import main
from fslib.reading.choices import StudyDesign
from fslib.reading.opening import ReadOptions

QUICK = ("--search", "none", "--ranker", "f_statistic", "--keep", 10, "--model", "knn", "--repeats", 1)


def json_in(folder, name="result.json"):
    return json.loads((folder / name).read_text("utf-8"))


@pytest.fixture(scope="module")
def replicated(cohort):
    """Noise, with each of 20 patients measured three times."""
    table = cohort(n=20, d=60, shift=0).rename(columns={"sample": "patient"})
    table = table.loc[table.index.repeat(3)].reset_index(drop=True)
    genes = table.filter(like="G").columns
    table[genes] += np.random.default_rng(1).normal(0, 0.05, (60, 60))
    table.insert(0, "sample", [f"array{i:02}" for i in range(60)])
    return table.assign(site=["north"] * 30 + ["south"] * 30, age=np.arange(20, 40).repeat(3))


@pytest.fixture(scope="module")
def finished(replicated, tmp_path_factory):
    """A folder with a table, and a run that was told much about it."""
    folder = tmp_path_factory.mktemp("finished")
    replicated.to_csv(folder / "data.csv", index=False)
    reading = ("--target", "class", "--positive", "normal", "--group", "patient", "--covariates", "age")
    left_out = ("--exclude", "G3,site", "--drop-samples", "array07", "--samples-in", "rows")
    command = ("select", folder / "data.csv", *reading, *left_out, *QUICK, "--jobs", 1)
    assert main([*map(str, command), "--out", str(folder / "first")]) == 0
    return folder


@pytest.fixture
def first(finished, tmp_path):
    """The test's own copy of that run, with the table beside it."""
    return shutil.copytree(finished, tmp_path, dirs_exist_ok=True) / "first"


@pytest.mark.parametrize("name", ["recipe.json", "result.json"])
def test_the_table_and_the_recipe_alone_repeat_the_job(cli, first, tmp_path, name):
    command = ["select", tmp_path / "data.csv", "--recipe", first / name, "--out", tmp_path / "again"]
    if name == "result.json":  # It names no sample, so the one that was left out must be named again.
        assert "made to be shared" in cli(*command, status=2).err
        command += ["--drop-samples", "array07"]
    printed = cli(*command)
    assert json_in(tmp_path / "again") == json_in(first)
    assert "The recipe" not in printed.err


def test_a_recipe_holds_every_choice_about_reading(first):
    record = json_in(first, "recipe.json")
    assert record["reading"].keys() == {field.name for field in fields(StudyDesign)}
    assert record["opening"].keys() == {field.name for field in fields(ReadOptions)}
    assert str(first.parent) not in json.dumps(record)


@pytest.mark.slow
def test_an_option_beside_a_recipe_has_the_last_word(cli, first, tmp_path):
    options = ("--recipe", first / "recipe.json", "--positive", "tumour", "--out", tmp_path / "again")
    cli("select", tmp_path / "data.csv", *options)
    data = json_in(tmp_path / "again")["data"]
    assert (data["positive"], data["groups"], data["samples"]) == ("tumour", True, 59)


def test_a_recipe_whose_covariate_was_renamed_stops_and_names_it(cli, shared):
    folder = shared / "cases" / "design" / "lost-covariate"
    command = ("select", folder / "renamed.csv", "--recipe", folder / "recipe.json")
    printed = cli(*command, status=2)
    assert ('"age"' in printed.err, "--covariates" in printed.err, printed.out) == (True, True, "")
    assert "age at diagnosis" in cli(*command, "--covariates", "age at diagnosis,sex").out


def test_an_old_recipe_that_had_groups_is_grouped_again(cli, shared, tmp_path):
    folder = shared / "cases" / "design" / "old-recipe"
    cli("select", folder / "t.csv", "--recipe", folder / "recipe.json", "--out", tmp_path / "again")
    assert json_in(tmp_path / "again")["data"]["groups"]


@pytest.mark.parametrize(("design", "flag"), [("groups", "--group"), ("batches", "--batch")])
def test_an_old_recipe_stops_if_its_design_cannot_be_found(cli, first, saved, cohort, write, design, flag):
    record = json_in(first, "recipe.json")
    old = write(json.dumps({"recipe": record["recipe"], "data": {design: True}}), "old.json")
    command = ("select", saved(cohort(), "other.csv"), "--recipe", old)
    assert f"{flag} none" in cli(*command, status=2).err
    assert "G0" in cli(*command, flag, "none").out


@pytest.mark.parametrize(
    ("lost", "answer", "recorded"),
    [
        ("class", ("--target", "renamed"), "renamed"),
        ("patient", ("--group", "renamed"), "renamed"),
        ("age", ("--covariates", "none"), []),
        ("G3", ("--exclude", "site,renamed"), ["site", "renamed"]),
        ("array07", ("--drop-samples", "renamed"), ["renamed"]),
    ],
)
@pytest.mark.slow
def test_whatever_a_recipe_names_must_be_there_until_it_is_named_anew(
    cli, first, saved, replicated, lost, answer, recorded, tmp_path
):
    other = saved(replicated.rename(columns={lost: "renamed"}).replace({lost: "renamed"}), "other.csv")
    command = ("select", other, "--recipe", first / "recipe.json")
    assert f'"{lost}"' in cli(*command, status=2).err
    cli(*command, *answer, "--out", tmp_path / "anew")
    reading = json_in(tmp_path / "anew", "recipe.json")["reading"]
    assert reading[answer[0].removeprefix("--").replace("-", "_")] == recorded


def test_a_recipe_stops_if_the_class_that_it_detects_is_gone(cli, first, saved, replicated):
    other = saved(replicated.replace({"normal": "healthy"}), "other.csv")
    assert '"normal"' in cli("select", other, "--recipe", first / "recipe.json", status=2).err


@pytest.mark.slow
def test_a_recipe_stops_if_a_table_that_it_joined_is_gone(cli, saved, cohort, tmp_path):
    table = saved(cohort())
    more = saved(
        cohort().drop(columns="class").rename(columns=lambda name: name.replace("G", "M")), "more.csv"
    )
    cli("select", table, "--join", more, *QUICK, "--out", tmp_path / "first")
    more.unlink()
    assert "more.csv" in cli("select", table, "--recipe", tmp_path / "first" / "recipe.json", status=2).err


def test_a_recipe_keeps_the_event_that_was_chosen(cli, saved, cohort, tmp_path):
    table = cohort().rename(columns={"class": "state"}).assign(months=np.arange(40.0) + 1)
    data = saved(table.replace({"tumour": "left", "normal": "stayed"}))
    survival = ("--target", "state", "--time", "months", "--positive", "stayed", "--no-validate")
    cli("select", data, *survival, "--out", tmp_path / "first")
    cli("select", data, "--recipe", tmp_path / "first" / "recipe.json", "--out", tmp_path / "again")
    assert json_in(tmp_path / "again") == json_in(tmp_path / "first")


@pytest.mark.slow
def test_a_sample_sheet_is_found_beside_the_table_or_asked_for(cli, saved, replicated, tmp_path):
    table = saved(replicated.filter(regex="sample|G"))
    sheet = saved(pd.DataFrame(replicated[["sample", "class", "site"]]), "sheet.csv")
    cli("select", table, "--labels", sheet, "--batch", "site", *QUICK, "--out", tmp_path / "first")
    command = ("select", table, "--recipe", tmp_path / "first" / "recipe.json")
    cli(*command, "--out", tmp_path / "again")
    assert json_in(tmp_path / "again") == json_in(tmp_path / "first")
    sheet.unlink()
    assert "also read sheet.csv, as its labels" in cli(*command, status=2).err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"format": 99, "recipe": {"of": "another shape"}}', "newer fslib"),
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
