"""Cox's proportional hazards model, with Efron's handling of ties. `y` is as in `follow_up.py`."""

from types import ModuleType

import numpy as np
import scipy

from fslib.arrays import Floats, Ints
from fslib.outcomes.records import Derivatives
from fslib.outcomes.survival.follow_up import Steps, comparable, events, kaplan_meier, strata, times

# Too slight to shrink a standardised covariate, but it keeps a category without events from diverging.
SLIGHT_PENALTY = 0.01
# A feature that all but orders the events has no finite hazard ratio. Past this one, per SD, it is penalised.
LARGEST_LOG_RATIO = 5.0
ENDLESS_PENALTY = 1.0


class RiskSets:
    """Who was still followed at each event. X has a row for each sample, in the order of y."""

    def __init__(self, y: Floats) -> None:
        # Within a tie the censored come first, since they are known to have outlasted its events.
        self.order = np.lexsort((events(y), -times(y), strata(y)))
        self.y = y[self.order]
        self.event = events(self.y).astype(float)
        new_stratum = np.r_[True, np.diff(strata(self.y)) != 0]
        new_block = new_stratum | np.r_[True, np.diff(times(self.y)) != 0]
        self.edges = np.append(np.flatnonzero(new_block), len(y))
        self.opens = new_stratum[new_block]

    def sorted(self, X: Floats) -> Floats:
        return np.ascontiguousarray(X[self.order], float)

    def fit(self, X: Floats, penalty: Floats | float = 0.0) -> Floats:
        """The weights that maximise the log likelihood less half of penalty × weight², summed."""
        every_column = np.arange(X.shape[1])[None]
        return self.fit_subsets(self.sorted(X - X.mean(axis=0)), every_column, penalty)[0]

    def fit_subsets(self, sorted_X: Floats, subsets: Ints, penalty: Floats | float) -> Floats:
        """The weights that `fit` gives for each of subsets × width columns of a centred and `sorted` X."""
        if not subsets.size:
            return np.zeros(subsets.shape)
        ridge = np.zeros(subsets.shape[1]) + penalty
        return _kernels().cox_subsets(sorted_X, self.event, self.edges, self.opens, ridge, subsets)

    def residuals(self, covariates: Floats | None = None) -> Floats:
        """Martingale residuals: each sample's events less those that its time and covariates predict."""
        expected = self._sums(np.empty((len(self.y), 0)), self._risk_of(covariates))[0]
        residuals = np.empty(len(expected))
        residuals[self.order] = self.event - expected
        return residuals

    def moments(self, X: Floats, risk: Floats) -> Derivatives:
        Z = self.sorted(X - X.mean(axis=0))
        expected, means = self._sums(Z, risk)
        return Derivatives((self.event - expected) @ Z, (Z.T * expected) @ Z - means.T @ means)

    def score_tests(self, X: Floats, covariates: Floats | None = None) -> Floats:
        """For each column of X, the signed z statistic of the test that it adds to the covariates."""
        risk = self._risk_of(covariates)
        Z = self.sorted(X - X[0])
        expected, means = self._sums(Z, risk)
        squares = expected @ Z**2
        variance = squares - (means**2).sum(axis=0)
        if covariates is not None and covariates.size:
            C = self.sorted(covariates - covariates.mean(axis=0))
            shared = (C.T * expected) @ Z - self._sums(C, risk)[1].T @ means
            inverse = np.linalg.pinv(self.moments(covariates, risk).information, 1e-10, hermitian=True)
            variance -= (shared * (inverse @ shared)).sum(axis=0)
        varies = variance > 1e-9 * squares
        return (self.event - expected) @ Z / np.sqrt(np.where(varies, variance, np.inf))

    def log_hazard_ratios(self, X: Floats, covariates: Floats | None = None) -> Floats:
        """For each column of X, its weight per standard deviation in a model of it and the covariates."""
        count = X.shape[1]
        Z = _standardised(X if covariates is None else np.c_[X, covariates])
        subsets = np.c_[np.arange(count), np.tile(np.arange(count, Z.shape[1]), (count, 1))]
        covariates_penalty = np.full(Z.shape[1] - count, SLIGHT_PENALTY)
        ratios = self.fit_subsets(self.sorted(Z), subsets, np.r_[1e-8, covariates_penalty])[:, 0]
        endless = np.abs(ratios) > LARGEST_LOG_RATIO
        penalty = np.r_[ENDLESS_PENALTY, covariates_penalty]
        ratios[endless] = self.fit_subsets(self.sorted(Z), subsets[endless], penalty)[:, 0]
        return ratios

    def log_hazard_limits(self, feature: Floats, covariates: Floats) -> Floats:
        """The 95% Wald interval around one of `log_hazard_ratios`."""
        Z = _standardised(np.c_[feature, covariates])
        penalty = np.r_[1e-8, np.full(covariates.shape[1], SLIGHT_PENALTY)]
        weights = self.fit(Z, penalty)
        if abs(weights[0]) > LARGEST_LOG_RATIO:
            penalty[0] = ENDLESS_PENALTY
            weights = self.fit(Z, penalty)
        information = self.moments(Z, Z @ weights).information + np.diag(penalty)
        error = np.sqrt(np.abs(np.linalg.inv(information)[0, 0]))
        return np.clip(weights[0] + 1.96 * error * np.array([-1, 1]), -20, 20)

    def concordance(self, risks: Floats) -> Floats:
        """Harrell's C for each row of models × samples. Tied risks count a half. NaN without any pair."""
        failed = np.flatnonzero(self.event)
        block = np.searchsorted(self.edges, failed, side="right") - 1
        stratum_start = np.searchsorted(strata(self.y), strata(self.y)[failed])
        first_tied_event = failed[np.searchsorted(block, block)]
        pairs = (first_tied_event - stratum_start).sum()
        if not pairs:
            return np.full(len(risks), np.nan)
        ordered = np.ascontiguousarray(risks[:, self.order], float)
        return 0.5 + _kernels().net_wins(ordered, failed, stratum_start, first_tied_event) / (2 * pairs)

    def losses(self, risks: Floats) -> Floats:
        """models × samples, whose mean is 1 − C and whose spread gives its standard error.

        The likelihood would also punish a panel for being too sure, though it orders patients as well.
        """
        pairs = comparable(self.y)
        losses = np.zeros(risks.shape)
        if not pairs.any():
            return losses
        for model, risk in enumerate(risks[:, self.order]):
            lost = pairs * (1 - np.sign(risk[:, None] - risk)) / 2
            discordance = lost.sum() / pairs.sum()
            excess = lost - discordance * pairs
            influence = (excess.sum(axis=0) + excess.sum(axis=1)) / pairs.sum()
            losses[model, self.order] = discordance + len(risk) * influence
        return losses

    def proportional_hazards_p(self, risk: Floats) -> float:
        """Grambsch and Therneau's test that a score's effect is constant in time, as R's cox.zph gives it."""
        score = _standardised(risk[:, None])
        Z = self.sorted(np.c_[score, score**2])
        means = self._sums(Z, score @ self.fit(score))[1]
        failed = self.event > 0
        schoenfeld = Z[failed, 0] - means[:, 0]
        variance = means[:, 1] - means[:, 0] ** 2
        if variance.sum() <= 1e-12:
            return 1.0
        progress = 1 - kaplan_meier(self.y).before(times(self.y)[failed])
        progress -= np.average(progress, weights=variance)
        information = variance @ progress**2
        if information <= 0:
            return 1.0
        return float(scipy.special.chdtrc(1, (progress @ schoenfeld) ** 2 / information))

    def _risk_of(self, covariates: Floats | None) -> Floats:
        if covariates is None or not covariates.size:
            return np.zeros(len(self.y))
        standardised = _standardised(covariates)
        return standardised @ self.fit(standardised, SLIGHT_PENALTY)

    def _sums(self, sorted_X: Floats, risk: Floats) -> tuple[Floats, Floats]:
        """Each sample's expected events, and X's mean in each event's risk set, both in sorted order."""
        return _kernels().risk_set_sums(sorted_X, self.sorted(risk), self.event, self.edges, self.opens)[1:]


def baseline_survival(y: Floats, risk: Floats) -> Steps:
    """The survival curve of a patient with a risk of 0, as R's survfit gives it. Strata are pooled."""
    weight = np.exp(risk)
    event_times = np.unique(times(y)[events(y)])
    hazard = np.empty(len(event_times))
    for k, time in enumerate(event_times):
        tied = weight[events(y) & (times(y) == time)]
        gone = np.arange(len(tied)) / len(tied)
        hazard[k] = (1 / (weight[times(y) >= time].sum() - gone * tied.sum())).sum()
    return Steps(event_times, np.exp(-hazard.cumsum()))


def _standardised(X: Floats) -> Floats:
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)


def _kernels() -> ModuleType:
    """Imported late, since numba is slow to import and a saved panel predicts without it."""
    from fslib.kernels import survival

    return survival
