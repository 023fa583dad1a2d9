"""Each gene's statistics against limma 3.54.1 and survival 3.5, whose calls stand beside their numbers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fslib import Dataset
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.preparation import Preparation
from fslib.evaluation.features.gene_statistics import gene_statistics, panel_ratios
from fslib.selection.stages import Prepared

SHOWN = [0, 1, 7, 59]


def study(classes=2, gaps=False, equal_variances=False):
    """24 samples of 60 genes, whose spread falls as their mean rises. The first two follow the class."""
    rng = np.random.default_rng(1)
    y = np.arange(24) % classes
    means = rng.uniform(2, 12, 60)
    spread = 1 if equal_variances else rng.lognormal(0, 0.4, 60) * 4 / means
    values = means + spread * rng.normal(size=(24, 60))
    if equal_variances:
        values /= values.std(axis=0)
    values[:, :2] += np.outer(y, [1, -0.7])
    if gaps:
        values[rng.random(values.shape) < 0.2] = np.nan
    return Dataset.from_arrays(values.round(4), y)


def with_design(data):
    rng = np.random.default_rng(2)
    age = (60 + 5 * (np.arange(24) % 2) + rng.normal(0, 8, 24)).round()
    covariates = pd.DataFrame({"age": age, "sex": rng.choice(["f", "m"], 24)})
    return replace(data, covariates=covariates, batches=tuple(rng.choice(["a", "b", "c"], 24)))


def paired(data):
    return replace(data, groups=tuple(f"p{i // 2:02}" for i in range(24)))


def replicated(data):
    return replace(data, groups=tuple(f"p{i % 12:02}" for i in range(24)))


def numeric(data):
    return replace(data, outcome=data.y + np.linspace(0, 1, 24).round(3), classes=(), positive=None)


def survival(data):
    times = np.random.default_rng(3).exponential(np.exp(-data.y) * 10).round() + 1
    return replace(data, outcome=np.c_[times, np.arange(24) % 5 > 0], classes=(), positive=None)


def prepared(data):
    return Prepared(data, np.ones(len(data.features), bool), len(data.features), LearntPreparation())


def described(data, transform="none"):
    return gene_statistics(prepared(data), Preparation(transform)).iloc[SHOWN]


STUDIES = {
    # eBayes(lmFit(x, model.matrix(~ y))), and its t and p.value for y
    "two classes": lambda: study(),
    "missing values": lambda: study(gaps=True),
    "equal variances": lambda: study(equal_variances=True),
    "a number": lambda: numeric(study()),
    # model.matrix(~ y + age + sex + batch)
    "covariates and batches": lambda: with_design(study(gaps=True)),
    # model.matrix(~ y + age + sex + batch + patient)
    "pairs": lambda: paired(with_design(study())),
    # lmFit(avearrays(x, patient), ...)
    "replicates": lambda: replicated(study()),
}
LIMMA = {
    "two classes": (
        [4.036553, -4.499215, 0.5080391, -1.086471],
        [0.0004580787, 0.0001393143, 0.6159244, 0.2877401],
    ),
    "missing values": (
        [3.003776, -4.115767, 0.3215535, -0.5270986],
        [0.007398298, 0.0005059105, 0.7513608, 0.6043285],
    ),
    "equal variances": (
        [3.053048, -2.289726, -0.6406702, 1.195144],
        [0.002310595, 0.02219442, 0.5218482, 0.2322454],
    ),
    "a number": (
        [3.366836, -3.489154, 0.6605785, -2.113262],
        [0.002484617, 0.001832807, 0.5149841, 0.04483627],
    ),
    "covariates and batches": (
        [2.708415, -3.865294, 0.5259824, -0.3400164],
        [0.01653196, 0.001298055, 0.6068304, 0.7387062],
    ),
    "pairs": ([3.222971, -3.176061, 1.625076, -0.828978], [0.009198899, 0.009958499, 0.1353941, 0.426576]),
    "replicates": (
        [3.753921, -5.340787, 0.4514036, -0.9879131],
        [0.002541982, 0.0001498437, 0.6593798, 0.3418106],
    ),
}


@pytest.mark.parametrize("name", STUDIES)
def test_moderated_t_equals_limmas(name):
    found = described(STUDIES[name]())
    t, p = LIMMA[name]
    assert found["moderated_t"].tolist() == pytest.approx(t, rel=1e-5)
    assert found["moderated_p"].tolist() == pytest.approx(p, rel=1e-5)


def test_the_variance_of_counts_follows_a_trend_in_their_mean():
    found = described(study(), "log_cpm")
    # topTable(eBayes(lmFit(x, model.matrix(~ y)), trend = TRUE), 2, Inf, sort.by = "none")
    assert found["moderated_t"].tolist() == pytest.approx(
        [3.965268, -4.919467, 0.4977696, -0.9328475], rel=1e-5
    )
    assert found["moderated_fdr"].tolist() == pytest.approx(
        [0.01247472, 0.001722896, 0.8682534, 0.8682534], rel=1e-5
    )


def test_several_classes_get_the_moderated_f():
    found = described(with_design(study(classes=3)))
    # topTable(eBayes(lmFit(x, model.matrix(~ factor(y) + age + sex + batch))), 2:3, Inf, sort.by = "none")
    assert found["moderated_f"].tolist() == pytest.approx([24.76057, 42.74813, 2.63029, 1.852223], rel=1e-5)
    assert found["moderated_p"].tolist() == pytest.approx(
        [4.260322e-06, 6.954001e-08, 0.0972272, 0.1832487], rel=1e-5
    )


def test_there_is_one_test_and_the_difference_allows_for_covariates():
    found = described(with_design(study(gaps=True)))
    for name, moderated in {
        "statistic": "moderated_t",
        "p_value": "moderated_p",
        "fdr": "moderated_fdr",
    }.items():
        assert found[name].tolist() == found[moderated].tolist()
    # coef(summary(lm(gene ~ y + age + sex + batch)))["y", ]
    assert found["mean_difference"].tolist() == pytest.approx(
        [0.8983669, -0.614222, 0.176444, -0.08470273], rel=1e-5
    )


def test_survival_gets_the_score_test_and_the_hazard_ratio():
    found = described(survival(study(gaps=True)))
    # coxph(Surv(time, event) ~ I(gene / population SD)): its score, and exp(coef)
    assert (found["moderated_t"] ** 2).tolist() == pytest.approx(
        [5.117283, 1.668671, 6.205057, 0.2835545], rel=1e-5
    )
    assert found["hazard_ratio"].tolist() == pytest.approx(
        [2.282388, 0.7065716, 1.928265, 0.8665712], rel=1e-4
    )


def test_a_hazard_ratio_allows_for_covariates_and_batches():
    found = described(survival(with_design(study())))
    # The same with + age + sex + strata(batch). A slight penalty keeps our covariates from diverging.
    assert found["hazard_ratio"].tolist() == pytest.approx(
        [2.027575, 0.5780566, 1.989682, 1.033106], rel=5e-3
    )


def test_an_odds_ratio_is_firths_and_stays_finite_when_the_classes_separate():
    # For a yes-or-no feature Firth's estimate adds a half to each cell of the 2 × 2 table.
    y = np.repeat([0, 1], 10)
    mixed = np.repeat([0, 1, 0, 1], [7, 3, 2, 8])
    data = Dataset.from_arrays(np.c_[mixed, y], y)
    ratios = panel_ratios(prepared(data), np.array([0, 1]))["odds_ratio"]
    assert ratios[0] == pytest.approx((7.5 * 8.5 / (3.5 * 2.5)) ** mixed.std())
    assert ratios[1] == pytest.approx((10.5 * 10.5 / 0.25) ** 0.5)
