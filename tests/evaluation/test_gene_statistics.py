from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.features.gene_statistics import gene_statistics, stand_ins
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare


@pytest.fixture(autouse=True)
def unmoderated(monkeypatch):
    """The ordinary tests, which SciPy has too. test_moderated.py holds their moderation against limma."""

    def ordinary(tests, trend):
        return tests[["statistic", "p_value"]].set_axis(["moderated_t", "moderated_p"], axis=1)

    monkeypatch.setattr("fslib.outcomes.each_feature.tables.moderate_linear", ordinary)


def described(data, transform="none"):
    """The values count as already transformed."""
    prepared = prepare(make_recipe(data, preparation=Preparation()), data)
    found = gene_statistics(prepared, Preparation(transform))
    return {name: column.to_numpy() for name, column in found.items()}


def test_two_classes_get_students_test_cohens_d_and_benjamini_hochberg(table):
    data = table((25, 15))
    found, cases, controls = described(data, "log2"), data.values[25:], data.values[:25]
    test = stats.ttest_ind(cases, controls)
    assert found["statistic"] == pytest.approx(test.statistic)
    assert found["p_value"] == pytest.approx(test.pvalue)
    assert found["fdr"] == pytest.approx(stats.false_discovery_control(test.pvalue))
    assert found["effect_size"] == pytest.approx(test.statistic * np.sqrt(1 / 25 + 1 / 15))
    assert found["log2_fold_change"] == pytest.approx(cases.mean(axis=0) - controls.mean(axis=0))
    assert found["direction"][0] == "higher in 1"
    assert described(replace(data, positive="0"))["direction"][0] == "lower in 0"


def test_several_classes_get_an_anova_and_the_most_distinct_class(table):
    data = table((10, 15, 20), effect=3)
    found = described(data)
    assert found["p_value"] == pytest.approx(stats.f_oneway(*np.split(data.values, [10, 25])).pvalue)
    assert found["direction"][:3].tolist() == ["higher in 0", "higher in 1", "higher in 2"]


def test_a_numeric_outcome_gets_a_straight_line(table):
    data = table(30)
    found, lines = described(data), [stats.linregress(data.y, gene) for gene in data.values.T]
    assert found["p_value"] == pytest.approx([line.pvalue for line in lines])
    assert found["slope"] == pytest.approx([line.slope for line in lines])
    assert found["effect_size"] == pytest.approx([line.rvalue for line in lines])


def test_pairs_get_the_paired_test(table):
    data = table(groups=tuple(f"p{i % 20}" for i in range(40)))
    assert described(data)["statistic"] == pytest.approx(
        stats.ttest_rel(data.values[20:], data.values[:20]).statistic
    )


def test_replicates_count_once(table):
    data = table(groups=tuple(f"p{i // 2}" for i in range(40)))
    means = data.values.reshape(20, 2, -1).mean(axis=1)
    assert described(data)["p_value"] == pytest.approx(stats.ttest_ind(means[10:], means[:10]).pvalue)


def test_batches_are_terms_of_the_linear_model(table):
    batch = np.repeat([0, 1, 0, 1], [15, 5, 5, 15])
    data = table(batches=tuple(map(str, batch)))
    data = replace(data, values=data.values + 5 * batch[:, None])
    design = np.c_[data.y, batch, np.ones(40)]
    slopes, residuals, _, _ = np.linalg.lstsq(design, data.values)
    t = slopes[0] / np.sqrt(residuals / 37 * np.linalg.inv(design.T @ design)[0, 0])
    assert described(data)["p_value"] == pytest.approx(2 * stats.t.sf(np.abs(t), 37))


def test_the_direction_agrees_with_the_test_when_a_batch_reverses_it(table):
    batch = np.repeat([0, 1, 0, 1], [15, 5, 5, 15])
    data = table(batches=tuple(map(str, batch)))
    found = described(replace(data, values=data.values - 20 * batch[:, None]))
    assert found["statistic"][0] > 0 and found["effect_size"][0] > 0
    assert found["direction"][0] == "higher in 1"
    assert found["mean_difference"][0] == pytest.approx(2, abs=0.7)


def test_gaps_are_left_out_and_dead_genes_do_not_count_in_the_fdr(table):
    values = table().values.copy()
    values[::5, 0], values[:, 28], values[:, 29] = np.nan, 0.1, np.nan
    found = described(table(values=values))
    p = stats.ttest_ind(values[20:, :28], values[:20, :28], nan_policy="omit").pvalue
    assert found["fdr"][:28] == pytest.approx(stats.false_discovery_control(p))
    assert np.isnan(found["p_value"][28:]).all()
    assert np.isnan(found["fdr"][28:]).all()


def test_a_categorical_feature_names_its_most_telling_category(table):
    values = table().values.copy()
    values[:, 5] = np.r_[np.arange(20) % 2, np.full(18, 2), 0, 1]
    found = described(table(values=values, categories={5: ("never", "former", "current")}))
    assert found["direction"][5] == "current: higher in 1"
    assert found["fdr"][5] < 1e-6


def test_stand_ins_are_the_closely_correlated_genes_closest_first(table):
    values = table(planted=0).values.copy()
    values[:, 7], values[:, 9] = values[:, 0] + 0.4 * values[:, 7], 0.1 * values[:, 9] - values[:, 0]
    data, r = table(values=values), np.corrcoef(values.T)[0]
    first, second = stand_ins(prepare(make_recipe(data), data), np.array([0, 1]))
    assert first == [(9, pytest.approx(r[9])), (7, pytest.approx(r[7]))]
    assert second == []


def test_nothing_is_claimed_when_the_batches_are_the_classes(table):
    found = described(table(batches=("a",) * 20 + ("b",) * 20))
    assert set(found["p_value"]) == {1} and set(found["direction"]) == {""}
