"""A panel of ratios needs only its own genes, in any units, and one patient."""

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib.report.files.document import html_report

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
QUICK = {"target": "class", "method": "ratios", "max_features": 4, "repeats": 1, "folds": 3}


def patients(seed, n=60, effect=1.0):
    """G0 and G2 rise in cases, and G1 and G3 fall. Each sample has its own loading."""
    rng = np.random.default_rng(seed)
    case = np.arange(n) % 2
    values = rng.normal(0, 0.5, (n, 80)) + np.r_[[9] * 4, np.linspace(6, 12, 76)] + rng.normal(0, 1, (n, 1))
    values[:, :4] += np.outer(case - 0.5, [effect, -effect] * 2)
    table = pd.DataFrame(values, columns=[f"G{j}" for j in range(80)])
    return table.assign(
        sample=[f"S{seed}x{i:03}" for i in range(n)], **{"class": np.where(case, "case", "control")}
    )


@pytest.fixture(scope="module")
def result():
    return fslib.select(patients(0), **QUICK)


def genes(table, change, names=("G0", "G1", "G2", "G3")):
    return change(table[list(names)]).assign(sample=table["sample"])


def test_the_pairs_that_flip_are_found_and_the_score_is_their_mean_log_ratio(result):
    assert set(result.model.features[0::2]) == {"G0", "G2"}
    assert set(result.model.features[1::2]) == {"G1", "G3"}
    new = patients(1)
    ratio = (new["G0"] + new["G2"] - new["G1"] - new["G3"]) / 2
    found = result.predict(new)
    assert np.corrcoef(found["score"], ratio)[0, 1] == pytest.approx(1)
    assert ((found["prediction"] == "case") == (ratio > 0)).all()
    assert result.conclusion == "signal"
    assert "In case" in html_report(result)


@pytest.mark.parametrize(
    ("change", "said"),
    [(lambda v: v + 3, None), (lambda v: 2 ** (v + 6), None), (lambda v: 38 - v, "ct")],
    ids=["shifted", "raw", "ct"],
)
def test_one_patient_gets_the_same_answer_alone_and_in_other_units(result, change, said):
    new = patients(1, 6)
    expected = result.predict(new)["p_case"]
    alone = [result.predict(genes(new[i : i + 1], change), values=said)["p_case"][0] for i in range(6)]
    assert alone == pytest.approx(expected.tolist(), abs=2e-3)


def test_values_that_could_be_cts_or_logarithms_are_asked_about(result):
    with pytest.raises(fslib.InputError, match="What are they"):
        result.predict(genes(patients(1, 3), lambda v: 38 - v))


def test_a_patient_with_a_gap_gets_no_call(result):
    new = patients(1, 4)
    new.loc[1, "G2"] = np.nan
    assert result.predict(new)["prediction"].isna().tolist() == [False, True, False, False]


@pytest.mark.parametrize("value", [916.0, 0.0])
def test_one_wild_value_gives_no_call_and_changes_no_other_patients(result, value):
    new = genes(patients(1, 4), lambda v: v + 3)
    expected = result.predict(new)["p_case"]
    new.loc[1, "G2"] = value
    assert result.predict(new)["p_case"].equals(expected.mask(expected.index == 1))


def test_a_file_whose_patients_seem_to_be_in_different_units_is_asked_about(result):
    new = genes(patients(1, 4), lambda v: v)
    new.iloc[:2, :4] = 2 ** new.iloc[:2, :4]
    with pytest.raises(fslib.InputError, match="What are they"):
        result.predict(new)


def test_cts_are_not_given_to_a_panel_that_may_have_taken_cts_for_logarithms():
    table = patients(0)
    table.iloc[:, :80] = 38 - table.iloc[:, :80]
    with pytest.raises(fslib.InputError, match="reversed"):
        fslib.select(table, **QUICK, validate=False).predict(table, values="ct")


def test_counts_train_a_panel_that_needs_no_total():
    counts = patients(0)
    counts.iloc[:, :80] = (2 ** counts.iloc[:, :80]).round()
    result = fslib.select(counts, **QUICK, validate=False)
    new = patients(1)
    assert (result.predict(genes(new, lambda v: v))["prediction"] == new["class"]).mean() > 0.9


@pytest.mark.slow
def test_cohorts_on_other_scales_keep_their_ratios():
    cohorts = [patients(seed) for seed in range(3)]
    for shift, cohort in enumerate(cohorts):
        cohort.iloc[:, :80] += 3 * shift
    result = fslib.select(cohorts, **QUICK)
    assert result.data.cohorts.aligned
    assert result.analysis.nested.performance.metrics["balanced_accuracy"].value > 0.9
    new = patients(7)
    assert (result.predict(genes(new, lambda v: v))["prediction"] == new["class"]).mean() > 0.9


def test_a_forced_gene_gets_a_partner_and_a_covariate_a_weight():
    table = patients(0).assign(age=np.random.default_rng(0).normal(60, 9, 60) + 8 * (np.arange(60) % 2))
    result = fslib.select(table, **QUICK, force=["G40"], covariates=["age"])
    assert "G40" in result.model.features[:2]
    older = result.predict(table.assign(age=table["age"] + 5))["score"] - result.predict(table)["score"]
    assert older.mean() > 0


def test_each_of_several_classes_gets_its_own_pairs():
    def three(seed):
        table = patients(seed, 90, effect=0).assign(**{"class": np.resize(["a", "b", "c"], 90)})
        for c, name in enumerate("abc"):
            table.iloc[:, 30 + 2 * c : 32 + 2 * c] += np.outer((table["class"] == name) - 0.5, [2, -2])
        return table

    result = fslib.select(three(0), **QUICK | {"max_features": 6})
    assert result.model.features == tuple(f"G{j}" for j in range(30, 36))
    new = three(1)
    found = result.predict(genes(new, lambda v: 2**v * 40, result.model.features))
    assert (found["prediction"] == new["class"]).mean() > 0.95
    assert "In the rest" in html_report(result)


def test_noise_shows_no_signal():
    assert fslib.select(patients(0, effect=0), **QUICK).conclusion == "no_signal"


@pytest.mark.parametrize("options", [{"max_features": 1}, {"model": "knn"}, {"force": ["G5", "G6", "G7"]}])
def test_what_ratios_cannot_do_is_refused(options):
    with pytest.raises(fslib.InputError, match="panel of ratios"):
        fslib.select(patients(0), **(QUICK | options))
