"""The Data page's one box: what each file is taken for, and changing, replacing and removing it."""

import re

import numpy as np
import pandas as pd
import pytest

from fslib.reading.opening import Layout
from fslib.study.study import Study


@pytest.fixture
def genes(cohort, saved):
    return saved(cohort().drop(columns="class"), "genes.csv")


@pytest.fixture
def sheet(cohort, saved):
    columns = {"age": np.arange(40) % 17 + 50, "sex": ["F", "F", "M", "M"] * 10}
    return saved(cohort()[["sample", "class"]].assign(**columns), "patients.csv")


@pytest.fixture
def proteins(cohort, saved):
    table = cohort(d=12, seed=3).drop(columns="class").rename(columns=lambda name: name.replace("G", "Q"))
    return saved(table.assign(sample=cohort()["sample"]), "proteins.csv")


@pytest.fixture
def symbols(write):
    rows = "".join(f"G{j},ABC{j},{'a long description ' * 30}\n" for j in range(30))
    return write("probe,symbol,description\n" + rows, "platform.csv")


def test_each_file_of_one_drop_is_taken_for_what_it_is(dropped, genes, sheet, proteins, symbols):
    tab = dropped(symbols, sheet, proteins, genes)
    assert tab.roles == {
        "genes.csv": "Measurements",
        "proteins.csv": "Another layer",
        "patients.csv": "Sample sheet",
        "platform.csv": "Annotation",
    }
    assert re.search("Measured: genes: 30 .* proteins: 12 ", tab.text)
    assert Study.all()[0].record.name == "genes"


def test_a_sheet_that_came_first_gives_way_to_its_table(dropped, genes, sheet):
    tab = dropped(sheet).drop(genes)
    assert tab.roles == {"genes.csv": "Measurements", "patients.csv": "Sample sheet"}


def test_a_role_can_be_changed_and_one_that_does_not_fit_changes_nothing(dropped, genes, sheet):
    tab = dropped(genes, sheet).set("role of patients", "Annotation")
    assert "describes none of the features" in tab.said("error")
    assert tab.roles["patients.csv"] == "Sample sheet"
    assert tab.set("role of patients", "Another layer").roles["patients.csv"] == "Another layer"
    assert tab.click("Undo").roles["patients.csv"] == "Sample sheet"


def test_three_cohorts_dropped_together_are_pooled_and_a_removal_can_be_undone(dropped, cohort, saved):
    tab = dropped(*(saved(cohort(n=40 - 2 * seed, seed=seed), f"site{seed}.csv") for seed in range(3)))
    assert list(tab.roles.values()) == ["Measurements", "Another cohort", "Another cohort"]
    assert "Samples: 114 in 3 cohorts" in tab.text
    assert "Samples: 74 in 2 cohorts" in tab.remove("site0.csv").text
    assert "Samples: 114 in 3 cohorts" in tab.click("Undo").text


def test_cohorts_that_number_their_samples_alike_are_not_joined_as_layers(dropped, cohort, saved):
    names = [f"S{i}" for i in range(40)]
    tab = dropped(*(saved(cohort(seed=seed).assign(sample=names), f"site{seed}.csv") for seed in range(2)))
    assert "Samples: 80 in 2 cohorts" in tab.text


def test_one_sheet_serves_every_cohort_and_one_choice_names_their_outcome(dropped, cohort, saved):
    tables = [cohort(seed=seed) for seed in range(3)]
    paths = [saved(table.drop(columns="class"), f"site{k}.csv") for k, table in enumerate(tables)]
    sheet = pd.concat(tables)[["sample"]].assign(arm=["a", "b"] * 60, smoker=["y", "y", "n", "n"] * 30)
    tab = dropped(*paths[:2], saved(sheet, "all.csv")).drop(paths[2])
    tab.change("Outcome").set("Outcome", "arm")
    assert "Samples: 120 in 3 cohorts" in tab.text
    assert "Find a panel" in tab.buttons


def test_a_layout_dropped_with_its_table_is_applied(dropped, write):
    table = write("gene,A,B,C\n" + "".join(f"g{i},{i}.5,{i}.7,{i}.1\n" for i in range(9)) + "by,A,B,C,D\n")
    edges = {"first_row": 2, "last_row": 10, "first_column": 2, "last_column": 4}
    layout = Layout(samples_in="columns", header_row=1, name_column=1, **edges)
    tab = dropped(write(layout.to_json(), "layout.json"), table)
    assert tab.shape == (3, 9)
    assert tab.control("Its role").value == "Layout"
    other = write(table.read_text().replace("A,B,C", "X,Y,Z").replace(".5", ".4"), "other.csv")
    dropped(table.with_name("layout.json"), table, other)
    assert [cohort.source.layout for cohort in Study.all()[0].cohorts] == [layout, layout]


@pytest.mark.parametrize("name", ["colon.csv", "mended.csv"])
def test_a_damaged_table_is_replaced_and_the_choices_stay(new_study, open_page, cohort, saved, name):
    study = new_study(cohort(seed=11), target="class", positive="normal")
    study.path(study.record.source.tables[0]).unlink()
    tab = open_page("data", study)
    assert "has lost its file" in tab.said("error")
    tab.drop(saved(cohort(seed=11).round(2), name))
    assert tab.roles == {name: "Measurements"}
    assert "normal (20) against tumour (20)" in tab.text


def test_a_corrected_sheet_replaces_its_namesake(dropped, genes, sheet, saved):
    tab = dropped(genes, sheet)
    corrected = pd.read_csv(sheet)
    corrected.loc[0, "class"] = "tumour"
    assert "tumour (21) against normal (19)" in tab.drop(saved(corrected, sheet.name)).text
    assert "Replaced patients.csv" in tab.text


def test_the_only_table_can_be_removed_and_another_dropped(dropped, genes, sheet):
    tab = dropped(genes, sheet).remove("genes.csv")
    assert "no table of measurements" in tab.said("info")
    assert "Go to Data" in tab.go("rank").buttons
    assert tab.go("data").drop(genes).shape == (40, 30)


def test_a_file_that_has_no_place_is_named_and_the_others_are_kept(dropped, genes, sheet, write):
    tab = dropped(genes, sheet, write(b"\x00\x01\x02" * 9, "photo.bin"))
    assert "photo.bin" in tab.said("error")
    assert "--" not in tab.said("error")
    assert list(tab.roles) == ["genes.csv", "patients.csv"]


def test_a_workbook_that_is_its_own_sheet_can_be_removed_as_the_sheet(dropped, clean, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as writer:
        clean[["class"]].to_excel(writer, sheet_name="samples")
        clean.iloc[:, :4].to_excel(writer, sheet_name="expression")
    tab = dropped(path).drop(path)
    source = Study.all()[0].record.source
    assert source.sheets == source.tables
    [button for button in tab.app.button if button.label == "Remove"][1].click()
    tab.run()
    assert Study.all()[0].record.source.tables == source.tables
    assert not Study.all()[0].record.source.sheets


def test_each_samples_own_file_shares_one_line_and_any_can_be_removed(dropped, write):
    files = [write("".join(f"G{j}\t{i * j + 1}\n" for j in range(6)), f"S{i:02}.txt") for i in range(25)]
    tab = dropped(*files[:24])
    assert tab.shape == (24, 6)
    assert tab.buttons.count("Remove") == 1
    assert tab.set("Remove one", "S23.txt").shape == (23, 6)
    assert tab.drop(files[24]).shape == (24, 6)


def test_a_file_with_only_a_number_for_each_sample_is_a_sheet_and_no_layer(dropped, genes, cohort, saved):
    days = cohort()[["sample"]].assign(DOS=np.arange(40) * 1.5)
    tab = dropped(genes, saved(days, "days.csv"))
    assert tab.roles == {"genes.csv": "Measurements", "days.csv": "Sample sheet"}
