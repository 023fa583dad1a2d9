import numpy as np
import pandas as pd
import pytest

from fslib.report.sentences.names import run_title
from fslib.study.study import Study
from tests.cli.test_layers import assays


def files(write, **settings):
    tables = zip(assays(**settings), ["rna.csv", "protein.csv", "sheet.csv"], strict=True)
    return [write(table, name) for table, name in tables]


def test_each_layer_is_described_and_prepared_on_its_own(open_page, write):
    tab = open_page("data").drop(*files(write))
    assert "protein: 30 proteins, taken as they are. rna: 120 " in tab.text
    tab.change("Measured").set("Layer", "rna").set("Normalise each sample by", "tmm")
    steps = Study.all()[0].record.preparation
    assert (steps.of("rna").normalise, steps.of("protein").normalise) == ("tmm", "none")


def test_an_answer_about_one_layer_changes_only_that_one(open_page, write):
    rna, protein, sheet = files(write, rna_effect=0, protein_effect=0)
    counts, _, outcomes = assays(seed=0, rna_effect=0)
    diluted = np.random.default_rng(1).normal(8, 1, counts.shape) + 0.5 * (outcomes == "tumour").to_numpy()
    write(pd.DataFrame(diluted, counts.index).add_prefix("Ab"), protein.name)
    open_page("data").drop(rna, protein, sheet).click("Normalise the samples")
    steps = Study.all()[0].record.preparation
    assert (steps.of("rna").normalise, steps.of("protein").normalise) == ("none", "pqn")


def test_one_click_keeps_the_panel_to_one_layer(open_page, write, finish):
    open_page("data").drop(*files(write))
    study = Study.all()[0]
    finish(study)
    tab = open_page("results", study, tab="Layers")
    assert "for all layers together" in tab.text
    assert set(tab.tables[0]["Layer"]) == {"rna", "protein"}
    tab.click("Keep to protein")
    tab = open_page("results", study)
    assert set(tab.tables[0]["Layer"]) == {"protein"}
    assert "optimistic" in tab.text
    assert "without rna" in run_title(study.runs()[0].order.recipe)


@pytest.mark.slow
def test_new_samples_without_a_layer_lead_to_a_panel_without_it(open_page, write, finish):
    open_page("data").drop(*files(write))
    study = Study.all()[0]
    finish(study)
    tab = open_page("predict", study).upload("New samples", write(assays(seed=1)[0], "new.csv"))
    tab.click("Select again without protein")
    assert set(open_page("results", study).tables[0]["Layer"]) == {"rna"}
