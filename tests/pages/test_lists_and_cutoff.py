"""The Cutoff page's list is the one that a search gets, whatever else the user has said."""


def test_the_retained_list_has_no_banned_gene_and_is_the_panel_without_a_search(study, open_page):
    study.choose(keep="4", never=["G0"], search="none", repeats=1, curve_folds=2)
    retained = open_page("cutoff", study).tables[0]
    assert "G0" not in set(retained["feature"])
    open_page("search", study).click("Start the search")
    panel = study.result(study.runs()[0]).panel
    assert panel[["feature", "rank"]].to_numpy().tolist() == retained[["feature", "rank"]].to_numpy().tolist()


def test_the_retained_genes_are_never_all_because_another_search_started_from_all(study, open_page):
    study.choose(keep="4", repeats=1)
    tab = open_page("search", study).set("Start from", "all").set("What do you need?", "none")
    tab.click("Start the search")
    assert len(study.result(study.runs()[0]).panel) == 4


def test_a_clinical_column_among_the_genes_is_said_to_be_set_aside(new_study, cohort, open_page):
    study = new_study(cohort().assign(age=lambda table: 40 + table.index % 17))
    assert "Set aside: 1 clinical column (age)" in open_page("data", study).text


def test_the_caveat_on_forced_genes_names_them(study, finish, open_page):
    finish(study, force=("G5",))
    assert "The forced features (G5) were held fixed" in open_page("results", study).text
