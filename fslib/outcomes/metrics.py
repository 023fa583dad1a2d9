"""Metrics for a batch of predictions: models × samples × classes, or × 1 for a number or a risk.

With two classes the second is the positive one. With more, a per-class metric is the mean over the
classes present, each against the rest.

Each metric of the catalogue is the function here that has its name. One that the catalogue marks as
`counted` takes confusion matrices; any other takes the truth and the predictions.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from fslib.arrays import Floats, Ints, Mask
from fslib.catalogue import METRICS
from fslib.outcomes.survival.cox import RiskSets

PARTIAL_RATE = 0.3


class _Tallies(NamedTuple):
    """Each is models × classes."""

    hits: Floats
    members: Floats
    called: Floats
    samples: Floats  # the same for every class


def score(metric: str, y: np.ndarray, predictions: Floats) -> Floats:
    """The metric of each model in the batch; NaN where it is undefined."""
    if METRICS[metric].counted:
        return of_counts(metric, confusion(y, predictions.argmax(axis=-1), predictions.shape[-1]))
    return globals()[metric](y, predictions)


def score_one(metric: str, y: np.ndarray, predictions: Floats) -> float:
    return float(score(metric, y, predictions[None])[0])


def of_counts(metric: str, tables: Floats) -> Floats:
    return globals()[metric](tables)


def confusion(y: Ints, called: Ints, classes: int) -> Floats:
    """models × true class × called class."""
    cells = (np.arange(len(called))[:, None] * classes + y) * classes + called
    return np.bincount(cells.ravel(), minlength=len(called) * classes**2).reshape(-1, classes, classes) * 1.0


def auc(y: Ints, predictions: Floats) -> Floats:
    from fslib.kernels.subsets import auc_rows  # Late, since numba is slow to import.

    return _against_the_rest(lambda scores, case: auc_rows(scores, scores.argsort(), case), y, predictions)


def auprc(y: Ints, predictions: Floats) -> Floats:
    """Average precision: the mean, over cases, of the precision at that case's score."""

    def area(scores: Floats, case: Mask) -> Floats:
        return (_ranks(-scores[:, case], "max") / _ranks(-scores, "max")[:, case]).mean(axis=1)

    return _against_the_rest(area, y, predictions)


def partial_auc(y: Ints, predictions: Floats) -> Floats:
    """The area under the ROC curve up to a false-positive rate of 0.3, as a share of the most it can be."""

    def area(scores: Floats, case: Mask) -> Floats:
        start = _share_of_controls_ahead(scores, case, ties="min")
        end = _share_of_controls_ahead(scores, case, ties="max")
        # Each case lifts the curve evenly over the false-positive rates of the controls that tie with it.
        rising = np.clip(PARTIAL_RATE - start, 0, end - start)
        of_each_case = _ratio(rising**2 / 2, end - start) + np.maximum(PARTIAL_RATE - end, 0)
        return of_each_case.mean(axis=1) / PARTIAL_RATE

    return _against_the_rest(area, y, predictions)


def _share_of_controls_ahead(scores: Floats, case: Mask, ties: str) -> Floats:
    """For each case, the share of controls ahead of it. Ties count under "max", and not under "min"."""
    return (_ranks(-scores, ties)[:, case] - _ranks(-scores[:, case], ties)) / (~case).sum()


def _against_the_rest(area: Callable[[Floats, Mask], Floats], y: Ints, predictions: Floats) -> Floats:
    classes = judged_classes(y, predictions.shape[-1])
    if not classes:
        return np.full(len(predictions), np.nan)
    areas = [area(np.ascontiguousarray(predictions[:, :, c], float), y == c) for c in classes]
    return np.add.reduce(areas) / len(areas)


def judged_classes(y: Ints, classes: int) -> list[int]:
    """The classes whose scores can be compared with the rest's."""
    present = np.bincount(y).nonzero()[0].tolist()
    if len(present) < 2:
        return []
    if classes == 2:
        return [1]
    return present


def accuracy(tables: Floats) -> Floats:
    return np.trace(tables, axis1=1, axis2=2) / tables.sum(axis=(1, 2))


def balanced_accuracy(tables: Floats) -> Floats:
    hits, members, _, _ = _tallies(tables)
    return _ratio(hits, members).sum(axis=1) / (members > 0).sum(axis=1)


def sensitivity(tables: Floats) -> Floats:
    hits, members, _, _ = _tallies(tables)
    return _averaged(_ratio(hits, members), members)


recall = sensitivity


def specificity(tables: Floats) -> Floats:
    hits, members, called, n = _tallies(tables)
    return _averaged(_ratio(n - members - called + hits, n - members), members)


def precision(tables: Floats) -> Floats:
    hits, members, called, _ = _tallies(tables)
    return _averaged(_ratio(hits, called), members)


def f1(tables: Floats) -> Floats:
    hits, members, called, _ = _tallies(tables)
    return _averaged(_ratio(2 * hits, members + called), members)


def mcc(tables: Floats) -> Floats:
    hits, members, called, n = _tallies(tables)
    spread = np.sqrt(members * called * (n - members) * (n - called))
    return _averaged(_ratio(n * hits - members * called, spread), members)


def kappa(tables: Floats) -> Floats:
    _, members, called, n = _tallies(tables)
    guessed = (members * called / n**2).sum(axis=1)
    return _ratio(accuracy(tables) - guessed, 1 - guessed)


def sensitivity_plus_specificity(tables: Floats) -> Floats:
    return sensitivity(tables) + specificity(tables)


def ber(tables: Floats) -> Floats:
    return 1 - sensitivity_plus_specificity(tables) / 2


def one_minus_precision(tables: Floats) -> Floats:
    return 1 - precision(tables)


def r2(y: Floats, predictions: Floats) -> Floats:
    if not np.ptp(y):
        return np.full(len(predictions), np.nan)
    return 1 - rmse(y, predictions) ** 2 / y.var()


def mae(y: Floats, predictions: Floats) -> Floats:
    return np.abs(predictions[..., 0] - y).mean(axis=1)


def rmse(y: Floats, predictions: Floats) -> Floats:
    return np.sqrt(((predictions[..., 0] - y) ** 2).mean(axis=1))


def rae(y: Floats, predictions: Floats) -> Floats:
    return mae(y, predictions) / np.abs(y - y.mean()).mean()


def rrse(y: Floats, predictions: Floats) -> Floats:
    return rmse(y, predictions) / y.std()


def correlation(y: Floats, predictions: Floats) -> Floats:
    centred = predictions[..., 0] - predictions[..., 0].mean(axis=1, keepdims=True)
    return _ratio(centred @ (y - y.mean()) / len(y), centred.std(axis=1) * y.std())


def c_index(y: Floats, predictions: Floats) -> Floats:
    return RiskSets(y).concordance(predictions[..., 0])


def _tallies(tables: Floats) -> _Tallies:
    members = tables.sum(axis=2)
    hits = np.diagonal(tables, axis1=1, axis2=2)
    return _Tallies(hits, members, tables.sum(axis=1), members.sum(axis=1, keepdims=True))


def _averaged(by_class: Floats, members: Floats) -> Floats:
    if by_class.shape[1] == 2:
        return by_class[:, 1]
    return by_class.mean(axis=1, where=members > 0)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 0)


def _ranks(scores: Floats, ties: str) -> Floats:
    """The ranks within each row.

    SciPy loads its statistics, which is slow, only when this is first called.
    """
    return scipy.stats.rankdata(scores, ties, axis=1)
