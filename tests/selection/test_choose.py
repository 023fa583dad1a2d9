import pytest

from fslib.errors import InputError
from fslib.evaluation.analysis import analyse, plan
from fslib.report.candidates import readable_candidates
from fslib.search.problem import Candidate
from fslib.selection.fit import fit
from fslib.selection.recipe import make_recipe, settings_of

SMALL_GRID = {"search": "grid", "models": ("naive_bayes",), "criteria": ("auc", "mcc"), "keep": "all"}


@pytest.fixture(scope="module")
def data(table):
    return table((12, 12), genes=10, effect=0.9)


@pytest.mark.parametrize(
    "choices",
    [
        {"method": "auto"},
        {"method": "auto", "max_features": 6, "force": ("g0009",)},
        {"search": "forward", "keep": "all", "model": "naive_bayes"},
        {"search": "prefix", "model": "naive_bayes", "max_features": 5},
        {"method": "compression", "criteria": ("mr", "gof"), "omegas": (0.0, 1.0), "max_features": 4},
        SMALL_GRID | {"modes": ("fss",), "vote": 2},
    ],
)
def test_the_settings_of_any_row_give_that_row(data, choices):
    recipe = make_recipe(data, **choices)
    rows = fit(recipe, data).candidates
    assert len(rows) > 1
    for row in rows:
        assert set(fit(settings_of(recipe, row), data).columns) == set(row.features)


def test_voters_stay_within_the_size_limit(data):
    rows = [Candidate(features, "naive_bayes", 1.0) for features in [(0, 1), (2, 3), (1, 4), (5,), (0,)]]
    limited = fit(make_recipe(data, vote=4, max_features=3, **SMALL_GRID), data, found=rows)
    assert limited.columns == (0, 1, 4)
    assert [row.features for row in limited.candidates[:3]] == [(0, 1), (1, 4), (0,)]
    assert "Only 3 of the 4 models" in limited.notes[0]
    assert fit(make_recipe(data, vote=4, **SMALL_GRID), data, found=rows).columns == (0, 1, 2, 3, 4, 5)


def test_a_gene_that_is_kept_out_is_in_no_panel_of_any_fold(table):
    data = table()
    analysis = analyse(make_recipe(data, never=("g0000", "G0001"), repeats=1, shuffles=0), data)
    assert 2 in analysis.selection.columns
    assert not {0, 1} & {*analysis.selection.columns, *analysis.frequency}


@pytest.mark.parametrize(
    ("choices", "message"),
    [({"never": ("g00x",)}, "g00x"), ({"never": ("g0001",), "force": ("g0001",)}, "both")],
)
def test_a_name_to_keep_out_must_exist_and_not_be_forced_in(data, choices, message):
    with pytest.raises(InputError, match=message):
        plan(make_recipe(data, **choices), data)


def test_the_table_of_candidates_marks_what_no_smaller_panel_equals(data):
    scores = {(0, 1, 2): 0.9, (0,): 0.7, (0, 1): 0.65, (3, 4): 0.8, (0, 1, 2, 3): 0.9}
    rows = [Candidate(features, "naive_bayes", score) for features, score in scores.items()]
    table = readable_candidates([*rows, rows[1]], data, "auc")
    assert table["note"].to_dict() == {
        0: "✔ Chosen",
        1: "★ Best trade-off",
        3: "★ Best trade-off",
        2: "",
        4: "",
    }
    assert set(table["model"]) == {"naive Bayes"}
