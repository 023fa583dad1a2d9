"""A Ct falls as its transcript rises, and every direction says what the transcript does."""

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib import read_dataset
from fslib.errors import InputError
from fslib.evaluation.features.gene_statistics import gene_statistics
from fslib.report.figures.panel import heat_map
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare


@pytest.fixture
def cycles():
    """MKI67 crosses three cycles earlier in tumours, whose patients are also older."""
    rng = np.random.default_rng(0)
    sick = np.arange(24) % 2
    table = pd.DataFrame(rng.normal(28, 0.3, (24, 3)).round(2), columns=["MKI67", "ESR1", "IL6"])
    table["MKI67"] -= 3 * sick
    table["class"] = np.where(sick, "tumour", "normal")
    return table.set_axis([f"P{i:02}" for i in range(24)]).rename_axis("sample")


def statistics(data):
    recipe = make_recipe(data)
    return gene_statistics(prepare(recipe, data), recipe.preparation).set_axis(data.features)


def test_an_earlier_cycle_is_higher_in_the_panel_the_ranking_and_the_figures(shared, tmp_path):
    folder = shared / "cases/exports/instruments"
    result = fslib.select(
        folder / "qpcr_cfx.csv", labels=folder / "sheet.csv", force=["MKI67"], validate=False, jobs=1
    )
    row = result.panel.set_index("feature").loc["MKI67"]
    assert row["direction"] == "higher in tumour"
    assert row["log2_fold_change"] == pytest.approx(4, abs=0.5)
    result.save(tmp_path / "out")
    assert (tmp_path / "out/ranking.rnk").read_text().startswith("MKI67")
    shades = heat_map(result).series[0].shades[list(result.panel["feature"]).index("MKI67")]
    assert shades[0] < 0 < shades[-1]  # The tumours are drawn last.


@pytest.mark.parametrize("sign", ["stated", "headings", "undetermined"])
def test_a_plain_table_is_of_cycles_if_anything_says_so(cycles, write, sign):
    assert not read_dataset(write(cycles)).falls_with_abundance
    if sign == "headings":
        cycles.columns = ["MKI67 Ct", "ESR1 Ct", "IL6 Ct", "class"]
    if sign == "undetermined":
        cycles["IL6"] = ["Undetermined", *cycles["IL6"][1:]]
    data = read_dataset(write(cycles), quantity="Ct" if sign == "stated" else None)
    assert statistics(data)["direction"].iloc[0] == "higher in tumour"
    assert not read_dataset(write(cycles), quantity="none").falls_with_abundance


@pytest.mark.parametrize("cell", ["ND", "<LOD", "0"])
def test_too_little_to_detect_is_the_last_cycle_and_not_the_first(cycles, write, cell):
    data = read_dataset(write(cycles.assign(IL6=[cell, *cycles["IL6"][1:]])), quantity="Ct")
    assert data.values[0, data.features.index("IL6")] == 40


def test_what_stands_beside_the_cycles_keeps_its_direction(cycles, write):
    sick = (cycles["class"] == "tumour").to_numpy()
    rising = np.random.default_rng(1).normal(10, 1, (24, 3)).round(2) + 3 * sick[:, None]
    proteins = pd.DataFrame(rising[:, :2], cycles.index, ["CRP", "CEA"])
    files = [write(cycles.assign(age=rising[:, 2] * 5)), write(proteins, "proteins.csv")]
    found = statistics(read_dataset(files, quantity="Ct"))["direction"]
    assert set(found[["data:MKI67", "data:age", "proteins:CRP", "proteins:CEA"]]) == {"higher in tumour"}


def test_cycles_are_not_pooled_with_values_that_may_rise(cycles, write):
    undetermined = cycles.assign(IL6=["Undetermined", *cycles["IL6"][1:]]).rename(lambda name: f"Q{name}")
    with pytest.raises(InputError, match="plate are Ct"):
        fslib.select([write(undetermined, "plate.csv"), write(cycles, "array.csv")], jobs=1)
