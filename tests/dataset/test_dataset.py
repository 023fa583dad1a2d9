import numpy as np
import pandas as pd
import pytest

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.reading.read import read_dataset


@pytest.fixture
def data():
    frame = pd.DataFrame({"b": [1.0, 2, 3], "sex": ["m", "f", None], "a": [4, 5, 6]})
    return Dataset.from_arrays(frame, ["ill", "well", "ill"], groups=[7, 7, 8], positive="ill")


def test_a_frame_gives_its_names_and_categories(data):
    assert (data.features, data.categories) == (("b", "sex", "a"), {1: ("f", "m")})
    np.testing.assert_equal(data.values[:, 1], [1, 0, np.nan])
    assert (data.class_counts, data.model_classes) == ({"ill": 2, "well": 1}, ("well", "ill"))
    assert data.coded(["well"]).tolist() == [-1, 0, -1]


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([1, 2], [0, 1], {}, "must be a table"),
        ([[1], [np.inf]], [0, 1], {}, "infinite"),
        ([[1], [2]], [0], {}, "2 samples"),
        ([[1], [2]], [0, np.nan], {}, "y has missing"),
        ([[1], [2]], [0, 1], {"positive": 2}, "positive class"),
        ([[1], [2]], [0, 1], {"task": "survival"}, "survival"),
    ],
)
def test_arrays_that_make_no_dataset_are_refused(X, y, options, message):
    with pytest.raises(InputError, match=message):
        Dataset.from_arrays(X, y, **options)


def test_values_are_read_only_but_the_callers_array_is_not():
    values = np.ones((2, 2))
    assert not Dataset.from_arrays(values, [0, 1]).values.flags.writeable
    assert values.flags.writeable


def test_a_part_keeps_its_outcome_groups_and_categories(data):
    part = data.take(np.array([2, 1])).select(np.array([1, 2]))
    assert (part.samples, part.groups, part.y.tolist()) == (("s2", "s1"), ("8", "7"), [0, 1])
    assert (part.features, part.categories) == (("sex", "a"), {0: ("f", "m")})
    np.testing.assert_equal(part.values, [[np.nan, 6], [0, 5]])


def test_the_order_of_the_file_does_not_survive_in_order(clean, write):
    assert len({read_dataset(write(f)).in_order().digest for f in (clean, clean.iloc[::-1, ::-1])}) == 1


def test_the_digest_changes_with_one_cell_or_one_choice(clean, write):
    digests = {
        read_dataset(write(clean), **o).digest for o in ({}, {"positive": "normal"}, {"ordered": True})
    }
    clean.iloc[5, 2] += 1e-9
    assert len({*digests, read_dataset(write(clean)).digest}) == 4


def test_work_that_needs_an_outcome_says_how_to_give_one(cases):
    with pytest.raises(InputError, match="sample sheet"):
        _ = read_dataset(cases / "genes-in-rows.tsv").y
