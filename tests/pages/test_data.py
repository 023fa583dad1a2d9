"""The Data page: files, choices that must not be lost, and doubts."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from fslib.findings import question
from fslib.reading.layout_checks.guess import about_columns
from fslib.study.study import Source, Study


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sample,class\n" + "".join(f"S{i},{'ab'[i % 2]}\n" for i in range(12)), "No features remain"),
        ("sample,A,B,class\n" + "".join(f"S{i},,,{'ab'[i % 2]}\n" for i in range(12)), "is empty: A and B"),
        ("name,city\nAnn,Oslo\nBo,Rome\nCy,Bern\n", "The outcome is not known"),
    ],
    ids=["only a class", "empty columns", "only words"],
)
def test_a_csv_with_no_measurements_says_why_and_can_be_replaced(dropped, write, text, reason):
    tab = dropped(write(text))
    assert reason in tab.text
    assert tab.app.file_uploader
    assert "Find a panel" not in [button.label for button in tab.app.button]


def test_a_table_of_one_category_and_a_class_can_be_analysed(dropped, write):
    text = "sample,sex,class\n" + "".join(f"S{i},{'FM'[i // 6]},{'ab'[i % 2]}\n" for i in range(12))
    tab = dropped(write(text))
    assert "Measured: 1 feature" in tab.text
    assert not tab.button("Find a panel").disabled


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
    tab = open_page("data", study).change("Outcome").set("Outcome", None)
    assert study.reading == chosen
    tab.change("Measured").click("Flip")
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
    table.loc[[2, 3, 4], "class"] = "polyp"
    study = new_study(table, patient_rule="first-3", drop_samples=["S0x011"])
    tab = open_page("data", study)
    assert tab.change("Outcome").control("Classes to leave out").options == ["normal", "polyp", "tumour"]
    assert "Samples: 11 from 1 patient." in tab.text


def test_any_column_of_a_wide_table_can_be_found_and_left_out(open_page, new_study, cohort):
    study = new_study(cohort(n=10, d=2600))
    tab = open_page("data", study).change("Set aside").set("Search all 2,600 columns", "g259")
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
    assert tab.shape == (8, 6)
    assert tab.roles == {"sheet.csv": "Sample sheet"}
    assert tab.tables[-1]["T0"].iloc[0] == 100
    assert tab.change("Measured").set("Quantity", "TPM").tables[-1]["T0"].iloc[0] == 0.5
    assert tab.reloaded().change("Measured").control("Quantity").value == "TPM"


def test_a_plain_table_offers_no_quantity(dropped, cohort, saved):
    assert "Quantity" not in [box.label for box in dropped(saved(cohort())).change("Measured").app.selectbox]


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
    assert tab.reloaded().shape == (6, 3)


def test_the_guess_can_be_confirmed(dropped, two_quantities):
    assert dropped(two_quantities).click("The guess is right").shape == (12, 3)


def test_a_study_from_before_there_were_questions_is_asked_none(open_page, two_quantities):
    study = Study.create("Old")
    study.update(source=Source((study.upload("export.csv", two_quantities.read_bytes()),)))
    path = study.folder / "study.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 1}))
    assert open_page("data", study).shape == (12, 3)


def test_a_sheet_that_cannot_be_read_can_still_be_marked(dropped, write):
    text = "gene,A,B,C\n" + "".join(f"g{i},{i}.5,{i}.7,{i}.1\n" for i in range(9)) + "checked,1\nby,2,3,4,5\n"
    tab = dropped(write(text))
    assert "line 11" in tab.said("error")
    assert tab.set("To row", 10).set("To column", 4).click("Read it this way").shape == (3, 9)


def test_the_study_is_said_in_five_lines_and_one_line_is_changed_at_a_time(open_page, new_study, cohort):
    table = cohort().sort_values("class", ignore_index=True)
    table = table.assign(patient=[f"P{i // 2}" for i in range(40)], _age=np.arange(40) // 2 + 50)
    tab = open_page("data", new_study(table, drop_samples=table["sample"][:2].tolist(), exclude=["G9"]))
    assert (
        "Samples: 38 from 19 patients. Each patient's samples stay together. "
        "Outcome: tumour (20) against normal (18). "
        "Measured: 29 features, taken as they are. "
        "Allowed for: nothing. The files also have age. "
        "Set aside: 2 samples (by the authors' choice); 1 unused column (G9)."
    ) in tab.text
    assert not tab.app.multiselect
    assert "Allowed for: age." in tab.change("Allowed for").set("Covariates", ["_age"]).text
    assert "Covariates" not in [box.label for box in tab.change("Samples").app.multiselect]


def test_every_question_is_shown_with_its_own_answers_before_the_guess(dropped, cohort, saved, monkeypatch):
    asked = tuple(
        question("bookkeeping", *about_columns([name]), file="data.csv", names=[name])
        for name in ("G3", "G4", "G5", "G6")
    )
    read = Study.table
    monkeypatch.setattr(Study, "table", lambda *arguments: replace(read(*arguments), questions=asked))
    tab = dropped(saved(cohort(seed=77)))
    assert len(tab.app.warning) == 4
    answers = [label for label in tab.buttons if label != "Remove"]
    assert answers[:8:2] == [f'Leave out "{name}"' for name in ("G3", "G4", "G5", "G6")]
    assert answers[8].startswith("The guess is right")


def test_the_samples_are_pictured_only_once_that_is_asked_for(open_page, study):
    tab = open_page("data", study)
    assert not tab.app.get("plotly_chart")
    tab.app.session_state["read"] = True
    assert len(tab.run().app.get("plotly_chart")) >= 2
