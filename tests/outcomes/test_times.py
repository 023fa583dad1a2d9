"""Survival against R's survival 3.5 and scikit-survival 0.28, whose calls stand beside their answers."""

import numpy as np
import pandas as pd
import pytest

from fslib.outcomes import kind_for
from fslib.outcomes.intervals import EXTERNAL
from fslib.outcomes.records import FoldPredictions as Fold
from fslib.outcomes.records import Predicted
from fslib.outcomes.survival.cox import RiskSets, baseline_survival
from fslib.outcomes.survival.follow_up import (
    censoring_weights,
    comparable,
    default_horizon,
    kaplan_meier,
    log_rank,
)
from fslib.reading.demos import DEMOS


@pytest.fixture(scope="module")
def breast():
    """The demo, with times rounded up to half years so that most are tied."""
    table = pd.read_csv(DEMOS["breast_survival"].path, usecols=["time", "event", "ABCA3", "ANLN", "AGR3"])
    return table.assign(time=np.ceil(table["time"] / 6), site=np.arange(1, len(table) + 1) % 2)


@pytest.fixture(scope="module")
def y(breast):
    return breast[["time", "event"]].to_numpy(float)


def same(expected):
    return pytest.approx(expected, abs=1e-7)


def test_coefficients_and_their_errors_are_those_of_coxph(breast, y):
    X = breast[["ABCA3", "ANLN", "AGR3"]].to_numpy()
    weights = RiskSets(y).fit(X)
    errors = np.sqrt(np.linalg.inv(RiskSets(y).moments(X, X @ weights).information).diagonal())
    assert weights == same([-0.332381890899, -0.551268452781, -0.407098314464])
    assert errors == same([0.148831948356, 0.166209200951, 0.115019722509])
    # summary(survfit(fit, newdata = zeros), times = c(2, 5, 10))
    baseline = baseline_survival(y, X @ weights).at(np.array([2, 5, 10]))
    assert baseline == same([0.847630297367, 0.616303036978, 0.489317124023])


def test_a_third_column_stratifies(breast):
    risk_sets = RiskSets(breast[["time", "event", "site"]].to_numpy(float))
    assert risk_sets.fit(breast[["ABCA3", "ANLN"]].to_numpy()) == same([-0.408201979314, -0.100755299970])
    assert risk_sets.concordance(breast[["ANLN"]].to_numpy().T) == same([0.486824769433])


def test_tied_risks_count_a_half_in_the_c_index(breast, y):
    # concordance(S ~ round(ANLN), reverse = TRUE)
    assert RiskSets(y).concordance(breast[["ANLN"]].round().to_numpy().T) == same([0.49468615078])


def test_kaplan_meier_and_the_log_rank_test_are_those_of_survfit_and_survdiff(breast, y):
    assert kaplan_meier(y).at(np.array([2, 5, 10])) == same([0.875845410628, 0.692031080221, 0.595070062139])
    assert log_rank(y, breast["ANLN"].to_numpy() > -1) ** 2 == same(0.00902697995489)


def test_score_tests_residuals_and_hazard_ratios_are_those_of_coxph(breast, y):
    gene = breast[["ANLN"]].to_numpy()
    risk_sets = RiskSets(y)
    assert risk_sets.score_tests(gene) ** 2 == same([0.0164490383778])
    adjusted = risk_sets.score_tests(gene, breast[["AGR3"]].to_numpy())
    assert adjusted**2 == pytest.approx([8.81580385155], rel=1e-3)  # the covariate is slightly penalised
    assert risk_sets.residuals()[:3] == same([-0.449300367468, 0.717765455739, 0.912344411992])
    assert risk_sets.log_hazard_ratios(gene) == same([0.0208376440817])
    assert risk_sets.log_hazard_limits(gene[:, 0], gene[:, :0]).mean() == same(0.0208376440817)
    assert risk_sets.proportional_hazards_p(gene[:, 0]) == same(0.924502805762)  # cox.zph


def test_measures_at_the_horizon_are_scikit_survivals():
    rng = np.random.default_rng(0)
    risk = rng.normal(size=80)
    failure = rng.exponential(size=80) * np.exp(-risk)
    leaving = rng.exponential(2, 80)
    y = np.c_[np.minimum(failure, leaving), failure < leaving]
    fold = Fold(0, "", np.arange(80), np.c_[risk, 0.4 ** np.exp(risk)], (risk > 0) * 1, horizon=1.0)
    found = kind_for("survival").performance(Predicted(y, np.arange(80), (), [fold], EXTERNAL)).metrics
    assert list(found) == ["c_index", "uno_c", "auc_at_horizon", "brier_at_horizon"]
    assert [estimate.value for estimate in found.values()][1:] == same([0.7568152045, 0.88956023, 0.14009501])
    assert all(estimate.low < estimate.value < estimate.high for estimate in found.values())


@pytest.mark.parametrize("seed", range(20))
def test_the_c_index_is_a_count_over_pairs_whatever_the_ties(seed):
    rng = np.random.default_rng(seed)
    y = np.c_[rng.integers(0, 4, 15), rng.integers(0, 2, 15), rng.integers(0, 2, 15)].astype(float)
    risk = rng.integers(0, 3, 15)
    wins = (1 + np.sign(risk[:, None] - risk)) / 2
    assert RiskSets(y).concordance(risk[None]) == same([wins[comparable(y)].mean()])


@pytest.mark.parametrize(("per_year", "expected"), [(1, 5), (12, 60), (365, 1825)])
def test_the_default_horizon_is_whole_years_in_any_unit(per_year, expected):
    y = np.c_[per_year * np.linspace(0.1, 9, 90), np.arange(90) % 4 == 0]
    assert default_horizon(y) == expected


def test_the_losses_average_to_the_discordance(breast, y):
    risks = breast[["ANLN", "AGR3"]].to_numpy().T
    assert RiskSets(y).losses(risks).mean(axis=1) == same(1 - RiskSets(y).concordance(risks))


@pytest.mark.parametrize("seed", range(10))
def test_patients_weighted_for_censoring_give_kaplan_meiers_risk_whatever_the_ties(seed):
    rng = np.random.default_rng(seed)
    y = np.c_[rng.integers(1, 7, 60), rng.random(60) < 0.5]
    weights = censoring_weights(y, 4.0)
    failed = (y[:, 1] == 1) & (y[:, 0] <= 4)
    assert weights.sum() == pytest.approx(60)
    assert weights[failed].sum() / 60 == pytest.approx(1 - kaplan_meier(y).at(4.0))


def test_an_event_comes_before_a_censoring_at_the_same_time():
    y = np.array([[1, 1], [1, 0], [2, 1], [3, 0]], float)
    assert censoring_weights(y, 3.0) == pytest.approx([1, 0, 1.5, 1.5])
