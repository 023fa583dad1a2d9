import pytest

from fslib.study.run import Run


@pytest.fixture
def study(study):
    study.choose(folds=2, repeats=1, validate=False)
    return study


def panel_of(study):
    return set(study.runs()[0].analysis().selection.panel.features)


def test_a_reload_keeps_the_form(study, open_page):
    entries = {
        "from the papers": "grid",
        "At most this many": 4,
        "Always include": "G7",
        "Let this many": 3,
        "Stepwise modes": ["fss"],
        "Seed": 11,
    }
    tab = open_page("search", study)
    for label, value in entries.items():
        tab.set(label, value)
    again = tab.reloaded()
    assert {label: again.control(label).value for label in entries} == entries


def test_a_table_of_costs_and_a_test_table_survive_a_reload(study, open_page, write, saved, cohort):
    costs = write("feature,cost\n" + "".join(f"G{j},{j + 1}\n" for j in range(30)), "costs.csv")
    tab = open_page("search", study).set("What do you need", "greedy").set("cost is its", "table")
    assert "Drop your table of costs" in tab.said("error")
    tab.upload("column of costs", costs).upload("test on other samples", saved(cohort(seed=1), "second.csv"))
    tab = tab.set("At most this many", 2).set("Weights on cost", [0.0]).reloaded().click("Start the search")
    assert "test set of 40 untouched samples" in tab.text
    assert "The panel costs 1." in tab.open_tab("Features").text


def test_one_studys_form_does_not_pass_to_another(study, new_study, open_page):
    other = new_study(name="Other")
    tab = open_page("search", study).set("At most this many", 4)
    tab.app.query_params["study"] = other.id
    assert tab.run().control("At most this many").value == 10


def test_entries_that_no_longer_suit_the_outcome_are_dropped(new_study, open_page):
    numeric = new_study(target="G0")
    numeric.choose(model="logistic", metric="auc", sensitivity=0.9, validate=False)
    assert open_page("search", numeric).click("Start the search").page == "results"


@pytest.mark.parametrize("cutoff", ["45%", "2"])
def test_a_cutoff_takes_nothing_from_a_list_to_search_among(study, open_page, cutoff):
    study.choose(keep=cutoff)
    tab = open_page("search", study).set("Search only among", "G0, G1 G2\nG3;G4")
    assert tab.control("Start from").options[0] == "Your list"
    tab.click("Start the search")
    assert study.runs()[0].analysis().selection.retained == 5


def test_an_exact_panel_drops_no_other_entry_silently(study, open_page):
    tab = open_page("search", study).set("Always include", "G5").set("exactly this panel", "G0\nG1")
    assert "“Always include” cannot apply" in tab.said("error")
    tab.set("Always include", "")
    assert all(
        tab.control(label).disabled for label in ("What do you need", "Start from", "At most this many")
    )
    tab.click("Test your panel")
    assert panel_of(study) == {"G0", "G1"}


def test_a_gene_can_be_kept_out(study, open_page):
    open_page("search", study).set("Never include", "g0").click("Start the search")
    assert "G1" in panel_of(study)
    assert "G0" not in panel_of(study)


def test_a_symbol_that_rank_finds_is_accepted_on_search(open_page):
    tab = open_page("rank", demo="golub").set("Find a gene", "CD33")
    probe = tab.tables[0]["feature"].iloc[0]
    tab.go("search").set("Validate the whole", False).set("exactly this panel", "CD33")
    assert tab.click("Test your panel").tables[0].iloc[:, 0].tolist() == [probe]


def test_runs_of_one_search_are_told_apart(study, finish, open_page):
    finish(study, max_features=2, validate=False)
    finish(study, max_features=3, seed=4, validate=False)
    assert open_page("results", study).control("Run").options == [
        "Run 2: Recommended search (at most 3, no cross-validation, seed 4)",
        "Run 1: Recommended search (at most 2, no cross-validation)",
    ]


def test_a_run_without_a_search_keeps_that_name_and_says_how_it_was_ranked(study, open_page):
    tab = open_page("search", study).set("What do you need", "none")
    assert "No search (default cutoff" in tab.text
    tab.click("Start the search").go("search")
    study.choose(measures=["f_statistic"])
    assert tab.run().click("Start the search").control("Run").options == [
        "Run 2: No search (default cutoff, ranked by F statistic, no cross-validation)",
        "Run 1: No search (out of date, default cutoff, no cross-validation)",
    ]


def test_a_cancelled_run_is_at_the_top_even_after_a_reload(study, finish, open_page, monkeypatch):
    finish(study, validate=False)
    monkeypatch.setattr(Run, "start", lambda run: (run.work / "cancel").touch())
    tab = open_page("search", study).click("Start the search").reloaded()
    assert "This run was cancelled" in tab.said("info")
    assert tab.app.button[0].label == "Resume"
    assert "Run 1" in tab.go("results").control("Run").format_func(tab.control("Run").value)


@pytest.mark.parametrize(
    ("search", "settings"),
    [
        ("grid", {"models": ["naive_bayes"], "criteria": ["auc"], "modes": ["fss"]}),
        ("greedy", {"criteria": ["mr"], "omega": [0.0]}),
        ("stable", {}),
    ],
)
def test_start_from_all_searches_them_all(new_study, cohort, open_page, search, settings):
    study = new_study(cohort(n=24, d=230))
    study.choose(search=search, keep="9", max_features=2, validate=False, **settings)
    tab = open_page("search", study)
    assert tab.control("Start from").options[:2] == ["The 9 genes retained", "All 230 genes"]
    tab.set("Start from", "all").click("Start the search")
    assert study.runs()[0].analysis().selection.retained == 230


def test_a_papers_own_cutoff_gives_its_published_method(study, open_page):
    study.choose(search="grid", models=["naive_bayes"], criteria=["auc"], modes=["fss"])
    open_page("search", study).set("Start from", "paper").click("Start the search")
    recipe = study.runs()[0].order.recipe
    assert (recipe.method, recipe.test_share) == ("biodiscml", 1 / 3)


def test_a_gene_that_rank_finds_by_its_description_is_accepted_on_search(open_page):
    tab = open_page("rank", demo="golub").set("Find a gene", "amyloid angiopathy")
    probe = tab.tables[0]["feature"].iloc[0]
    tab.go("search").set("Validate the whole", False).set("exactly this panel", "amyloid angiopathy")
    assert f"“amyloid angiopathy” is CST3 ({probe})" in tab.text
    assert tab.click("Test your panel").tables[0].iloc[:, 0].tolist() == [probe]
    assert "describes several" in tab.go("search").set("exactly this panel", "kinase").said("error")
    assert "Not in the table: CD3." in tab.set("exactly this panel", "CD3").said("error")


def test_a_mistyped_name_is_reported_as_soon_as_it_is_typed(study, open_page):
    tab = open_page("search", study).set("Search only among", "G0 G1 GG12")
    assert "Not in the table: GG12. Did you mean G12" in tab.said("warning")
    assert "“Never include”. Not in the table: G99" in tab.set("Never include", "G99").said("error")
    assert "Start the search" not in tab.buttons
    assert "Find a panel" not in tab.go("data").buttons


def test_a_test_set_may_come_as_several_files_and_its_removal_can_be_undone(study, open_page, saved, cohort):
    other = cohort(seed=1)
    parts = {
        "a.csv": other.columns[:20],
        "b.csv": ["sample", *other.columns[20:-1]],
        "c.csv": ["sample", "class"],
    }
    tab = open_page("search", study)
    tab.upload("test on other samples", *(saved(other[columns], name) for name, columns in parts.items()))
    assert "tested on a.csv and b.csv" in tab.text
    tab.click("Remove").click("Undo").click("Start the search")
    assert "test set of 40 untouched samples" in tab.text
