"""The Data page: files, choices that must not be lost, and doubts."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from fslib.study.study import Source, Study


@pytest.fixture
def dropped(open_page):
    """Drops files together in the first page's box for the table."""

    def drop(*paths):
        tab = open_page("data")
        box = tab.control("Your table of measurements", ["file_uploader"])
        for path in paths:
            box.upload(path.name, path.read_bytes())
        return tab.run()

    return drop


@pytest.mark.parametrize(
    "text",
    [
        "sample,class\n" + "".join(f"S{i},{'ab'[i % 2]}\n" for i in range(12)),
        "sample,sex,class\n" + "".join(f"S{i},{'FM'[i // 6]},{'ab'[i % 2]}\n" for i in range(12)),
        "sample,A,B,class\n" + "".join(f"S{i},,,{'ab'[i % 2]}\n" for i in range(12)),
        "name,city\nAnn,Oslo\nBo,Rome\nCy,Bern\n",
    ],
    ids=["only a class", "only categories", "empty columns", "only words"],
)
def test_a_csv_with_no_measurements_leaves_a_way_forward(dropped, write, text):
    tab = dropped(write(text))
    assert tab.app.file_uploader
    assert tab.said("error") or tab.said("info") or tab.said("warning") or "sex" in text


def test_a_sample_sheet_dropped_with_the_table_is_taken_as_a_sheet(dropped, cohort, saved):
    table = cohort()
    sheet = table[["sample", "class"]].assign(age=np.arange(40) % 17 + 50, sex=["F", "F", "M", "M"] * 10)
    tab = dropped(saved(sheet, "patients.csv"), saved(table.drop(columns="class"), "genes.csv"))
    assert "40 samples, 30 features" in tab.text
    assert "Sample sheet: **patients.csv**" in tab.text
    assert "40 samples, 32 features" in tab.click("It holds measurements").click("among the features").text


def test_a_workbook_that_is_its_own_sheet_can_be_removed_as_the_sheet(dropped, clean, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as writer:
        clean[["class"]].to_excel(writer, sheet_name="samples")
        clean.iloc[:, :4].to_excel(writer, sheet_name="expression")
    tab = dropped(path).upload("Add a sample sheet", path)
    source = Study.all()[0].record.source
    assert source.sheets == source.tables
    tab.click("Remove book.xlsx")
    assert Study.all()[0].record.source.tables == source.tables
    assert not Study.all()[0].record.source.sheets


def test_documents_are_refused_as_what_they_are(dropped, write, tmp_path):
    with zipfile.ZipFile(tmp_path / "paper.docx", "w") as archive:
        archive.writestr("word/document.xml", "<w:document/>")
    assert "a Word document" in dropped(tmp_path / "paper.docx").said("error")
    prose = "Dear colleague,\n\nHere are the results that you asked for.\nWe ran 12 samples in all.\n"
    assert "holds sentences, not a table" in dropped(write(prose, "letter.txt")).said("error")
    assert not Study.all()


def test_emptying_the_outcome_box_or_flipping_and_back_loses_no_choice(open_page, new_study):
    study = new_study(target="class", positive="normal", exclude=["G3"], drop_samples=["S0x001"])
    chosen = study.reading
    tab = open_page("data", study).set("Outcome", None)
    assert study.reading == chosen
    tab.click("Flip")
    assert study.reading != chosen
    tab.click("Flip")
    assert study.reading == chosen


def test_next_is_disabled_under_an_error(open_page, new_study, cohort):
    table = cohort()
    table.loc[0, "class"] = "relapse"
    tab = open_page("data", new_study(table))
    assert "relapse" in tab.said("error")
    assert tab.button("Next").disabled


def test_merged_spellings_are_offered_once_and_patients_are_counted_after_dropping(
    open_page, new_study, cohort
):
    table = cohort(n=12)
    table.loc[0, "class"] = "Normal"
    study = new_study(table, patient_rule="first-3", drop_samples=["S0x011"])
    tab = open_page("data", study)
    assert tab.control("Classes to leave out").options == ["normal", "tumour"]
    assert "11 samples from 1 patient:" in tab.text


def test_any_column_of_a_wide_table_can_be_found_and_left_out(open_page, new_study, cohort):
    study = new_study(cohort(n=10, d=2600))
    tab = open_page("data", study).set("Search all 2,600 columns", "g259")
    assert "G2599" in tab.control("Columns to leave out").options
    tab.set("Columns to leave out", ["G2599"])
    assert study.reading.exclude == ("G2599",)


def test_missing_cells_and_the_features_set_aside_are_reported(open_page, new_study, cohort):
    table = cohort(d=50)
    table.loc[:29, [f"G{j}" for j in range(6)]] = np.nan
    text = open_page("data", new_study(table)).text
    assert "9% of the cells are missing" in text
    assert "sets aside the 6 features missing in more than 50% of the samples: G0, G1" in text


def test_each_samples_file_may_be_dropped_at_once_and_another_quantity_chosen(dropped, write):
    header = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
    files = [header + "".join(f"T{j}\t9\t8\t{i + j}.5\t{100 + i * j}\n" for j in range(6)) for i in range(8)]
    sheet = write("sample,class\n" + "".join(f"S{i},{'ab'[i % 2]}\n" for i in range(8)), "sheet.csv")
    tab = dropped(*(write(text, f"S{i}.sf") for i, text in enumerate(files)), sheet)
    assert "8 samples, 6 " in tab.text
    assert "Sample sheet: **sheet.csv**" in tab.text
    assert tab.tables[-1]["T0"].iloc[0] == 100
    assert tab.set("Quantity", "TPM").tables[-1]["T0"].iloc[0] == 0.5
    assert tab.reloaded().control("Quantity").value == "TPM"


def test_a_plain_table_offers_no_quantity(dropped, cohort, saved):
    assert "Quantity" not in [box.label for box in dropped(saved(cohort())).app.selectbox]


@pytest.fixture
def two_quantities(write):
    header = ",".join(f"S{i} {quantity}" for i in range(6) for quantity in ("Area", "Height"))
    rows = [f"{name}," + ",".join(str(10**k * (i + 1.5)) for i in range(12)) for k, name in enumerate("xyz")]
    return write("\n".join([f"Compound,{header}", *rows]), "export.csv")


def test_a_question_holds_back_every_page_until_the_table_is_marked(dropped, two_quantities):
    tab = dropped(two_quantities)
    assert "several quantities" in tab.said("warning")
    assert "several quantities" in tab.go("rank").said("info")
    tab.go("data").set("Only columns with the words", "Area").click("Read it this way")
    assert "6 samples, 3 " in tab.reloaded().text


def test_the_guess_can_be_confirmed(dropped, two_quantities):
    assert "12 samples, 3 " in dropped(two_quantities).click("The guess is right").text


def test_a_study_from_before_there_were_questions_is_asked_none(open_page, two_quantities):
    study = Study.create("Old")
    study.update(source=Source((study.upload("export.csv", two_quantities.read_bytes()),)))
    path = study.folder / "study.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 1}))
    assert "12 samples, 3 " in open_page("data", study).text


def test_a_sheet_that_cannot_be_read_can_still_be_marked(dropped, write):
    text = "gene,A,B,C\n" + "".join(f"g{i},{i}.5,{i}.7,{i}.1\n" for i in range(9)) + "checked,1\nby,2,3,4,5\n"
    tab = dropped(write(text))
    assert "line 11" in tab.said("error")
    assert "3 samples, 9 " in tab.set("To row", 10).set("To column", 4).click("Read it this way").text
