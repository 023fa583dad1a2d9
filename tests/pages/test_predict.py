from fslib.study.saving.archive import export_study, import_study


def test_another_scale_waits_for_the_answer_to_who_the_samples_are(study, finish, open_page, cohort, write):
    finish(study, validate=False, max_features=2)
    new = cohort(seed=1).drop(columns="class")
    tab = open_page("predict", study).upload(
        "New samples", write(new.assign(**new.filter(regex="^G") + 9), "new.csv")
    )
    assert "only a score" in tab.said("warning")
    assert tab.tables[0]["prediction"].isna().all()
    tab.set("Who are these samples", "prevalence").set("The share that are tumour", 50.0)
    assert (tab.tables[0]["prediction"] == ["normal", "tumour"] * 20).mean() > 0.85


def test_every_cohort_that_was_tried_stays_with_the_run(study, finish, open_page, cohort, write):
    finish(study, max_features=2, repeats=1)
    open_page("predict", study).upload("New samples", write(cohort(seed=1, shift=0), "bad.csv"))
    open_page("predict", study).upload("New samples", write(cohort(seed=2), "good.csv")).run()
    copy = import_study(export_study(study))
    assert [one.name for one in copy.runs()[0].validations] == ["bad.csv", "good.csv"]
    assert "not clear of chance" in open_page("results", study).said("warning")


def test_one_button_selects_again_among_the_genes_that_a_cohort_has(study, finish, open_page, cohort, write):
    finish(study, validate=False, max_features=2)
    tab = open_page("predict", study).upload(
        "New samples", write(cohort(seed=1).drop(columns="G0"), "new.csv")
    )
    assert "lack 1 of" in tab.said("error")
    assert "optimistic" not in tab.click("Select again among the 29").text
    rerun = study.run(study.record.opens_on)
    assert "G0" not in study.result(rerun).panel["feature"].tolist()


def test_one_patients_typed_values_are_predicted_by_a_panel_of_ratios(study, finish, open_page):
    finish(study, "ratios", validate=False, max_features=2)
    tab = open_page("predict", study)
    tab.control("G0").set_value(1500.0)
    tab.control("G1").set_value(60.0)
    tab.click("Predict")
    assert not tab.said("error")
    assert tab.tables[0]["prediction"].tolist() == ["tumour"]
    assert "taken as raw" in tab.text


def test_a_smaller_panel_is_one_click_away_and_is_called_optimistic(new_study, finish, open_page, cohort):
    table = cohort(n=60, d=200)
    table.iloc[:, 3:9] += 2.5 * (table[["class"]] == "tumour").to_numpy()
    study = new_study(table)
    finish(study, max_features=8)
    tab = open_page("results", study, tab="Features").click("Take the panel of")
    assert "These 8" not in tab.said("warning")
    assert "optimistic" in tab.said("warning")


def test_new_samples_may_come_as_several_tables_and_a_sheet(study, finish, open_page, cohort, saved):
    finish(study, validate=False, max_features=2)
    new = cohort(seed=1)
    parts = {"a.csv": ["sample", *new.columns[2:22]], "b.csv": ["sample", "G0", *new.columns[22:-1]]}
    files = [saved(new[columns], name) for name, columns in parts.items()]
    tab = open_page("predict", study).upload("New samples", *files, saved(new[["sample", "class"]], "c.csv"))
    assert "Measurements: a.csv and b.csv. Sample sheet: c.csv." in tab.text
    assert (tab.tables[0]["prediction"] == new["class"]).mean() > 0.85
