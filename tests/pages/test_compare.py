from dataclasses import replace

import pytest

METHODS = "Run several methods"


@pytest.fixture
def study(new_study, cohort):
    made = new_study(cohort(n=20, d=6))
    made.update(compared={"methods": ["f_statistic", "info_gain"], "max_features": 2})
    return made


@pytest.mark.slow
def test_a_comparison_is_in_plain_words_replaces_no_run_and_is_never_stale(study, finish, open_page):
    own = finish(study)
    open_page("compare", study, compare=METHODS).click("Run the comparison")
    tab = open_page("compare", study, compare=METHODS)
    assert "cannot be told apart" in tab.said("info")
    assert set(tab.tables[0]["Run"]) == {"Top of F statistic", "Top of Information gain"}

    assert open_page("results", study).control("Run").value == own.folder.name

    study.update(reading=replace(study.reading, exclude=("G5",)))
    tab = open_page("compare", study, compare=METHODS)
    assert not tab.tables
    assert tab.button("Run the comparison")


def test_earlier_runs_that_are_out_of_date_are_marked(study, finish, open_page):
    finish(study, max_features=1)
    finish(study, max_features=2)
    tab = open_page("compare", study)
    assert "scored highest" in tab.said("info")
    assert not tab.said("warning")
    study.update(reading=replace(study.reading, exclude=("G5",)))
    assert "Out of date" in tab.run().said("warning")


def test_a_comparison_takes_the_users_filters_cutoff_and_banned_genes(study, open_page):
    study.update(compared={"methods": ["auto", "fss", "lasso"], "max_features": 2})
    study.choose(measures=["f_statistic", "chi_squared"], keep="3", never=["G0"], folds=2, repeats=1)
    open_page("compare", study, compare=METHODS).click("Run the comparison")
    runs = {run.order.recipe.search: run for run in study.runs()}
    for search in ("stable", "fss"):
        assert runs[search].order.recipe.measures == ("f_statistic", "chi_squared")
        assert runs[search].analysis().selection.retained == 3
    assert not any("G0" in run.analysis().selection.panel.features for run in runs.values())


@pytest.mark.slow
def test_a_run_that_held_samples_out_is_compared_once_it_is_on_the_same_folds(new_study, finish, open_page):
    study = new_study()
    finish(study, folds=3)
    finish(study, "biodiscml", models=("naive_bayes",), criteria=("auc",), modes=("fss",), folds=3)
    tab = open_page("compare", study).click("Validate on the same folds")
    assert set(tab.tables[0]["Run"]) == {"Run 1: Recommended search", "Run 2: BioDiscML"}
    assert "Validated again, on the folds of the others: Run 2" in tab.text
    assert len(tab.reloaded().tables[0]) == 2


def test_a_run_with_prices_can_be_compared(study, finish, open_page):
    finish(study)
    finish(study, "compression", criteria=("mr",), omegas=(0.0,), prices={f"G{j}": 1.0 for j in range(30)})
    assert len(open_page("compare", study).tables[0]) == 2
