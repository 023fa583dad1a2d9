"""The time that the Search page announces. Its constants are a machine's, so only its shape is tested."""

import math

import pytest

from fslib.catalogue import METHODS
from fslib.evaluation.duration import analysis_seconds, in_words, selections, working_seconds
from fslib.selection.recipe import make_recipe


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0.1, "2 seconds"), (7.4, "7 seconds"), (43, "45 seconds"), (180, "3 minutes"), (10_800, "3 hours")],
)
def test_a_time_is_said_no_more_exactly_than_it_is_known(seconds, words):
    assert in_words(seconds) == f"about {words}"


def test_the_count_of_selections_is_the_final_one_and_one_for_each_fold_of_each_outcome(table):
    data = table()
    assert selections(make_recipe(data, validate=False), data) == 1
    assert selections(make_recipe(data, shuffles=0, permutations=0), data) == 1 + 5 * 3
    assert selections(make_recipe(data, repeats=2, permutations=9), data) == 1 + 5 * 2 * (1 + 9)


@pytest.mark.parametrize("sizes", [(20, 20), (15, 15, 15), 40])
def test_every_method_is_expected_to_take_longer_with_more_to_do(table, sizes):
    narrow = table(sizes, genes=50)
    wide = table(sizes, genes=5000)
    for method in METHODS.offered(narrow.task):
        unvalidated = working_seconds(make_recipe(narrow, method, validate=False), narrow)
        validated = working_seconds(make_recipe(narrow, method), narrow)
        assert 0 < unvalidated < validated < working_seconds(make_recipe(wide, method), wide)
        assert math.isfinite(analysis_seconds(make_recipe(wide, method), wide))
