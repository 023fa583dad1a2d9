from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fslib import Dataset
from fslib.errors import InputError
from fslib.evaluation.features.biology import enrichment
from fslib.genes import reference
from fslib.genes.sets import GeneSet, find_shipped_set, parse_gmt, shipped_sets
from fslib.report.sentences.biology import conclusion, leading_sets, standing_out

SAMPLES = 40
SICK = np.arange(SAMPLES) % 2


def members(name):
    rows = shipped_sets().holds[[find_shipped_set(name)]].indices
    return reference.shipped("human_genes")["symbol"].take(rows).to_pylist()


def enriched(values, names, own_sets=(), y=SICK, task="classification"):
    data = replace(Dataset.from_arrays(values, y, task=task), features=tuple(names))
    p_values = stats.ttest_ind(values[SICK == 0], values[SICK == 1]).pvalue
    statistics = pd.DataFrame({"p_value": p_values, "fdr": stats.false_discovery_control(p_values)})
    return enrichment(data, np.ones(len(names), bool), statistics, [0, len(names) - 1], own_sets)


@pytest.fixture(scope="module")
def planted():
    """Sixty interferon genes that are higher in the sick, among the genes of four other sets."""
    raised = members("HALLMARK_INTERFERON_ALPHA_RESPONSE")[:60]
    others = {
        gene
        for name in ("MYOGENESIS", "HYPOXIA", "DNA_REPAIR", "PEROXISOME")
        for gene in members(f"HALLMARK_{name}")
    }
    names = raised + sorted(others - set(raised))
    values = np.random.default_rng(0).normal(size=(SAMPLES, len(names)))
    values[:, :60] += 2 * SICK[:, None]
    return values, names


def test_a_planted_set_comes_first_with_scipys_p_value_and_similar_sets_are_folded(planted):
    values, names = planted
    found = enriched(values, names)
    p_values = stats.ttest_ind(values[SICK == 0], values[SICK == 1]).pvalue
    differing = set(np.array(names)[stats.false_discovery_control(p_values) < 0.05])
    for row in found.table.iloc[[0, 5, 300]].itertuples():
        measured = set(members(row.set)) & set(names)
        overlap = len(measured & differing)
        assert row.overlap == overlap
        assert row.p_value == pytest.approx(
            stats.hypergeom.sf(overlap - 1, len(names), len(measured), len(differing))
        )
    best = leading_sets(found).iloc[0]
    assert (best["set"], best["panel_genes"]) == ("HALLMARK_INTERFERON_ALPHA_RESPONSE", names[0])
    assert best["shuffled_p"] == 1 / 200
    assert found.table.set_index("set").loc["HALLMARK_INTERFERON_GAMMA_RESPONSE", "repeats"] == best["set"]
    assert "Interferon alpha response" in conclusion(found)


@pytest.mark.parametrize(
    ("task", "y"),
    [
        ("regression", SICK + 0.5),
        ("survival", np.c_[10 - 5 * SICK + np.arange(SAMPLES) / 99, np.ones(SAMPLES)]),
    ],
)
def test_numbers_and_survival_times_are_tested_too(planted, task, y):
    assert "HALLMARK_INTERFERON_ALPHA_RESPONSE" in set(
        standing_out(enriched(*planted, y=y, task=task))["set"]
    )


def test_two_probes_of_a_gene_count_once(planted):
    values, names = planted
    once = enriched(values, names).table
    twice = enriched(np.hstack([values, values]), names + names).table
    pd.testing.assert_series_equal(twice["p_value"], once["p_value"])


def test_sets_that_only_move_together_fool_the_usual_test_but_not_the_shuffles():
    names = [f"m{j}" for j in range(400)]
    sets = [GeneSet(f"module {k}", "own.gmt", tuple(names[20 * k : 20 * k + 20])) for k in range(20)]
    by_fdr = 0
    by_shuffles = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(SAMPLES, 400)) + rng.normal(size=(SAMPLES, 20)).repeat(20, axis=1)
        found = enriched(values, names, sets)
        by_fdr += (found.table["fdr"] < 0.05).any()
        by_shuffles += not standing_out(found).empty
    assert by_fdr >= 30
    assert by_shuffles <= 5


def test_nothing_is_tested_without_genes_or_sets():
    assert enriched(np.random.default_rng(0).normal(size=(SAMPLES, 80)), [f"m{j}" for j in range(80)]) is None


def test_a_gmt_file_is_read_as_spreadsheets_save_it_and_a_wrong_one_is_explained():
    assert parse_gmt("a\t\tTP53\tESR1\t\t\r\n\r\n", "f.gmt") == (GeneSet("a", "f.gmt", ("TP53", "ESR1")),)
    with pytest.raises(InputError, match=r"Line 2 of f\.gmt"):
        parse_gmt("a\tna\tTP53\nb,na,ESR1\n", "f.gmt")


def test_select_writes_the_enrichment_with_the_users_sets(cli, planted, saved, write, tmp_path):
    values, names = planted
    table = pd.DataFrame(values, columns=names).assign(**{"class": np.where(SICK, "ill", "well")})
    own = write("\t".join(["mine", "na", *names[50:70]]), "mine.gmt")
    cli("select", saved(table), "--gene-sets", own, "--no-validate", "--jobs", 1, "--out", tmp_path / "o")
    found = pd.read_csv(tmp_path / "o" / "enrichment.csv")
    assert list(found)[:5] == ["set", "source", "overlap", "p_value", "fdr"]
    assert found.set_index("set").loc["mine", ["source", "overlap", "set_size"]].tolist() == [
        "mine.gmt",
        10,
        20,
    ]
    report = (tmp_path / "o" / "report.html").read_text("utf-8")
    assert "Interferon alpha response" in report
    assert "MSigDB 7.5.1" in report
