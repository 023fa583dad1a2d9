"""Which genes are firm, how many are enough, and how many patients would confirm them."""

import io

import pandas as pd
import pytest

import fslib
from fslib.evaluation.scoring.assessment import needed
from fslib.report.files.exports import exports
from fslib.report.sections.sizes import enough, fewer_sentence

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def result(cohort):
    return fslib.select(cohort(n=60, d=200, shift=1.6), target="class", max_features=6, repeats=1)


def test_the_planted_genes_are_firm_and_the_rest_tentative(result, cohort):
    assert set(result.panel["feature"][result.panel["firm"]]) == {"G0", "G1"}
    forced = fslib.select(cohort(n=60, d=200), target="class", force=["G7"], max_features=3, repeats=1)
    assert "2 are firm and 1 tentative" in forced.verdict


def test_a_listed_gene_is_firm_only_as_one_of_all_that_were_measured(cohort):
    table = cohort(d=300, shift=0)
    options = {"target": "class", "validate": False}
    best = fslib.select(table, **options).genes.nsmallest(3, "p_value")["feature"]
    assert not fslib.select(table, panel=list(best), **options).panel["firm"].any()


def test_each_size_has_the_estimate_of_a_run_that_is_held_to_it(result, cohort):
    sizes = pd.read_csv(io.BytesIO(exports(result)["sizes.csv"]()), index_col="size")
    one = fslib.select(cohort(n=60, d=200, shift=1.6), target="class", max_features=1, repeats=1).estimate
    assert sizes.loc[1].tolist() == pytest.approx([one.value, one.low, one.high])
    assert list(sizes.index) == [1, 2, 3, 4, 5, 6]


def test_it_is_said_when_far_fewer_genes_do_as_well(cohort):
    table = cohort(n=60, d=200)
    table.iloc[:, 3:9] += 2.5 * (table[["class"]] == "tumour").to_numpy()
    result = fslib.select(table, target="class", max_features=8, repeats=1)
    assert enough(result) <= 4
    assert "did about as well as 8" in fewer_sentence(result)


def test_a_cohort_of_the_advised_size_gives_about_the_wanted_width(result, cohort):
    count = needed(result.assessment, 0.1)
    found = fslib.predict(result, cohort(n=2 * count, d=200, shift=1.6, seed=1)).cohort.performance.metrics[
        "auc"
    ]
    assert found.high - found.low == pytest.approx(0.1, abs=0.04)
