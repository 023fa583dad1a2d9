"""What every kind of outcome knows.

In these methods `y` is the outcome as models take it, with a row for each sample, and `unit` numbers each
sample's independent unit, such as its patient.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints, Mask
from fslib.outcomes import metrics
from fslib.outcomes.calibration import calibrate_probabilities
from fslib.outcomes.each_feature import tables
from fslib.outcomes.each_feature.linear import Design
from fslib.outcomes.records import (
    Calibration,
    Derivatives,
    FoldPredictions,
    Folds,
    Forecasts,
    Performance,
    Predicted,
)


class Scarcest(NamedTuple):
    """The samples that limit what a study can show: its smallest class, its events, or all of them."""

    name: str
    rows: Mask
    units: int


class Kind(ABC):
    task: str  # the kind's name in recipes and in the catalogue
    metric: str  # the default one, by which folds are scored
    chance: float  # what a guess scores on that metric
    units_per_fold = 2  # of the scarcest samples
    has_level = True  # whether a score has an intercept
    is_scored_by_order = True  # whether rescaling a score leaves the default metric as it is
    shrinks_rare_categories = True  # whether the recommended model penalises a covariate's rare category
    damps_factors = True  # whether the least-angle path plays down factors that many features share

    # Templates for messages about the scarcest samples.
    too_few: str
    why_fewer_folds: str
    scarcest_phrase: str

    least_to_validate: int  # with fewer of the scarcest units, hardly any score could be told from chance
    refitting_error = 1.0  # divided by the units: how far the gain of one model over another varies by luck
    effect_name: str  # of the effect size that `test_features` gives
    effect_size: str  # its variant, in full
    feature_test: str  # the name of the test that `moderate` gives

    def outputs(self, y: np.ndarray) -> int:
        """The number of columns in a model's prediction."""
        return 1

    def as_number(self, y: np.ndarray) -> np.ndarray:
        """One number for each sample, which rises with its prediction."""
        return y

    def recast(self, y: np.ndarray, task: str) -> np.ndarray:
        """An outcome of another kind that a ranker can take in place of this one."""
        raise NotImplementedError(f"{self.task} cannot be recast as {task}")

    def within_cohorts(self, y: np.ndarray, cohort: Ints) -> np.ndarray:
        """The outcome without any difference in level between cohorts, where it has a level to take out."""
        return y

    def targets(self, y: np.ndarray, outputs: int) -> Floats:
        """The outcome as a perfect prediction: samples × outputs."""
        return self.as_number(y)[:, None].copy()

    def path_targets(self, y: np.ndarray, outputs: int, given: Floats) -> Floats:
        """What a least-angle path should explain, when the columns `given` are in the model already."""
        return self.targets(y, outputs)

    def can_score(self, y: np.ndarray) -> bool:
        """Whether these samples differ enough in outcome to fit a model to, or to judge its ordering."""
        return bool(np.ptp(y) > 0)

    def least_units(self, least: int) -> int:
        """How many of the scarcest units stand for `least` samples in each of two classes."""
        return 4 * least - 2

    def group_gap(self, y: np.ndarray, folds: Folds) -> float | None:
        """A statistic of how far held-out risk groups lie apart, for an outcome that has such groups."""
        return None

    def groups(self, y: np.ndarray) -> Ints:
        """A number for each sample, shared by those whose features have one usual range: its class."""
        return np.zeros(len(y), int)

    def stated_scores(
        self, predictions: Floats, classes: Sequence[str], typical: Floats
    ) -> dict[str, Floats]:
        """The scores of predictions.csv. `typical` is the prediction for the average training sample."""
        return {"score": predictions[:, 0]}

    @abstractmethod
    def needed(self, tested: Predicted, value: float, width: float) -> int:
        """How many of the scarcest units would give this value of the metric an interval this wide."""

    def count_events(self, y: np.ndarray) -> int | None:
        """The number of events, for an outcome that unfolds in time."""
        return None

    def default_horizon(self, y: np.ndarray) -> float | None:
        """The time at which predictions are stated, for an outcome that unfolds in time."""
        return None

    def chance_level(self, metric: str, y: np.ndarray) -> float | None:
        """What guessing without looking at the features scores, where that is one number."""
        return self.chance if metric == self.metric else None

    @abstractmethod
    def scarcest(self, y: np.ndarray, unit: Ints, classes: Sequence[str]) -> Scarcest: ...

    @abstractmethod
    def strata(self, y: np.ndarray, unit: Ints, band: int) -> np.ndarray:
        """A number for each unit. Units that share one are spread evenly over the folds."""

    @abstractmethod
    def losses(self, y: np.ndarray, predictions: Floats) -> Floats:
        """models × samples, from models × samples × outputs. They still differ when the metric is perfect."""

    def fold_scores(self, metric: str, y: np.ndarray, rows: Ints, predictions: Floats) -> Floats:
        """Each model's score on the test `rows` of y; NaN if they cannot be scored."""
        return metrics.score(metric, y[rows], predictions)

    @abstractmethod
    def performance(self, tested: Predicted) -> Performance:
        """Every reported metric with its interval, the default one first."""

    @abstractmethod
    def weighted_scores(self, y: np.ndarray, folds: Folds, weights: Floats) -> Floats:
        """The default metric under each row of sample weights, as for a bootstrap."""

    @abstractmethod
    def outcome_columns(self, y: np.ndarray, classes: Sequence[str]) -> dict[str, np.ndarray]:
        """The outcome as a table shows it."""

    @abstractmethod
    def prediction_columns(self, tested: FoldPredictions, classes: Sequence[str]) -> dict[str, np.ndarray]:
        """The predictions as a table shows them."""

    @abstractmethod
    def test_features(
        self, values: Floats, y: np.ndarray, design: Design, classes: Sequence[str], target: str
    ) -> pd.DataFrame:
        """A row for each column of `values`, as in `each_feature/tables.py`."""

    def moderate(self, tests: pd.DataFrame, trend: bool) -> pd.DataFrame:
        """The columns `moderated_t` and `moderated_p`, from all the rows that `test_features` gave."""
        return tables.moderate_linear(tests, trend)

    @abstractmethod
    def difference_name(self, logged: bool) -> str:
        """The heading of a feature's difference."""

    def costly_ratios(self, values: Floats, y: np.ndarray, design: Design) -> dict[str, Floats]:
        """Further columns for the few features of a panel."""
        return {}

    def linear_scores(self, predictions: Floats) -> Floats:
        """Predictions on the scale on which the effects of features add up."""
        return predictions[:, :1]

    @abstractmethod
    def moments(self, y: np.ndarray, terms: Floats, scores: Floats) -> Derivatives:
        """The log likelihood's moments of the weights of samples × scores × terms, where those give these
        `linear_scores`.
        """

    def forecasts(self, y: np.ndarray, folds: Folds) -> Forecasts | None:
        """The held-out probabilities of events, if the predictions hold any."""
        return None

    def calibration(self, y: np.ndarray, folds: Folds, units: int) -> Calibration | None:
        """That of the pooled folds, which count as `units` independent samples, if it is defined."""
        forecasts = self.forecasts(y, folds)
        if forecasts is None:
            return None
        return calibrate_probabilities(forecasts, round(units * np.mean(forecasts.weight > 0)))

    @abstractmethod
    def recalibrated(self, tested: FoldPredictions, rows: Ints, y: np.ndarray) -> FoldPredictions:
        """All the predictions, corrected by the known outcomes `y` of those in `rows`."""

    def scores(self, y: np.ndarray, folds: Folds) -> Floats:
        """The default metric in each fold."""
        return np.array([self.fold_scores(self.metric, y, f.rows, f.predictions[None])[0] for f in folds])

    def mean_score(self, y: np.ndarray, folds: Folds) -> float | None:
        """The default metric over the folds that can be scored, if there are any."""
        scores = self.scores(y, folds)
        scored = ~np.isnan(scores)
        weights = np.array([fold.weight for fold in folds])
        return float(np.average(scores[scored], weights=weights[scored])) if scored.any() else None


def count_units(unit: Ints, rows: Mask) -> int:
    return len(np.unique(unit[rows]))
