"""Values beyond detection are low or high, and never missing."""

import numpy as np
import pytest

from fslib.dataset.preparing.detection import undetected
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.preparation import Preparation, usable_features
from fslib.reading.grid.bounds import parse_bounds
from fslib.reading.read import read_dataset
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import rank_features
from fslib.study.saving.datasets import load_dataset, save_dataset

LOW = ["<LOD", "< LLOQ", "OOR <", "BLQ", "bdl", "ND", "n.d.", "Not Detected", "Below detection limit", "<min"]
HIGH = ["OOR >", ">ULOQ", "Undetermined", "No Ct", "no Cq", "Above range"]
STATED = {"<0.5": 0.5, "≤ 2": 2, ">=1,000": 1000, "*0.41": 0.41, "<5 pg/mL": 5, "3": 3}


@pytest.fixture
def marker(write):
    """Reads a table whose first feature holds these cells."""

    def read(cells, separator=","):
        rows = [["sample", "class", "marker", "other"]]
        rows += [[f"S{i}", "ab"[i % 2], cell, str(i * i + 3)] for i, cell in enumerate(cells)]
        return read_dataset(write("\n".join(map(separator.join, rows))))

    return read


def test_each_spelling_is_low_high_or_its_stated_number(marker):
    assert (parse_bounds(LOW) == -np.inf).all()
    assert (parse_bounds(HIGH) == np.inf).all()
    assert marker(list(STATED), "\t").values[:, 0].tolist() == list(STATED.values())
    assert np.isnan(parse_bounds(["", "NA", "***", "tumour", "Inf"])).all()


def test_a_stated_limit_follows_the_files_decimal_mark(marker):
    data = marker(["<0,5", "1,25", ">10.000", "7,5"], separator=";")
    assert data.values[:, 0].tolist() == [0.5, 1.25, 10_000, 7.5]


def test_luminex_markers_that_are_mostly_out_of_range_stay_numbers(cases, said):
    data = read_dataset(cases / "lab/luminex-oor.csv")
    assert data.values.shape == (24, 5)
    assert not data.categories and not data.missing
    il17, il4, mcp1 = data.values.T[2:]
    assert il17[:15].tolist() == [7.67 / 2] * 15
    assert il4[9] == 0.41
    assert mcp1[5] > 1106.65
    assert '"OOR <" (IL-17A in sample S01, and 34 more)' in said(data, "detection_limits")
    assert usable_features(data, Preparation(max_missing=0.1, min_detected=0.5)).all()


def test_an_undetermined_ct_is_the_last_cycle_and_its_gene_ranks_first(cases, said):
    data = read_dataset(cases / "lab/qpcr-undetermined.csv").in_order()
    krt19 = data.features.index("KRT19")
    assert data.values[:6, krt19].tolist() == [40] * 6
    assert "Undetermined" in said(data, "detection_limits")
    for normalise in ("none", "reference:GAPDH"):
        recipe = make_recipe(data, preparation=Preparation(normalise=normalise))
        assert rank_features(recipe, data).order[0] == krt19


def test_a_limit_is_learnt_from_the_training_samples_alone(marker):
    data = marker(["<LOD", "8", "10", "9", "1", "<LOD"])
    learnt = LearntPreparation.learn(data.take(np.arange(4)), Preparation())
    assert learnt.apply(data).values[:, 0].tolist() == [4, 8, 10, 9, 1, 4]


def test_a_measured_zero_is_not_taken_for_an_undetected_value_even_after_saving(marker, tmp_path):
    data = marker(["ND", "0", "3", "ND"])
    save_dataset(tmp_path, data)
    saved = load_dataset(tmp_path, data.digest)
    assert saved.digest == data.digest
    assert undetected(saved)[:, 0].tolist() == [True, False, False, True]


def test_an_undetected_value_does_not_follow_its_samples_size(marker):
    data = marker(["ND", "ND", "ND", "300", "ND", "900"])
    preparation = Preparation("log2", normalise="reference:other")
    prepared = LearntPreparation.learn(data, preparation).apply(data)
    np.testing.assert_allclose(prepared.values[[0, 1, 2, 4], 0], np.log2(151))


@pytest.mark.parametrize(
    "cells",
    [["Positive", "Negative", "Undetermined"], ["<40", "40-60", ">60"], ["*1", "*4", "*17"]],
)
def test_categories_that_resemble_limits_stay_categories(marker, cells):
    data = marker(cells * 4)
    assert set(data.categories[0]) == set(cells)
