import pytest

from fslib.evaluation import analysis, final_panel, validation
from fslib.evaluation.duration import selections
from fslib.selection.fit import fit
from fslib.selection.recipe import make_recipe


@pytest.mark.parametrize(
    ("sizes", "design", "choices"),
    [
        ((10, 10), {}, {"repeats": 2}),
        ((10, 10), {}, {"folds": 3, "permutations": 1}),
        ((10, 4), {}, {}),
        ((10, 10), {}, {"validate": False}),
        ((10, 10), {"batches": ("a", "b") * 10}, {}),
        (30, {"ordered": True}, {"folds": 4, "repeats": 3}),
    ],
)
def test_the_announced_number_of_selections_is_the_number_that_run(
    table, monkeypatch, sizes, design, choices
):
    ran = []

    def counting_fit(*arguments):
        ran.append(arguments)
        return fit(*arguments)

    monkeypatch.setattr(final_panel, "fit", counting_fit)
    monkeypatch.setattr(validation, "fit", counting_fit)
    data = table(sizes, genes=5, **design)
    recipe = make_recipe(
        data, **({"ranker": "f_statistic", "keep": 2, "search": "none", "repeats": 1} | choices)
    )
    analysis.analyse(recipe, data)
    assert selections(recipe, data) == len(ran)
