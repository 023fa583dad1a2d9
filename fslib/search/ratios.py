"""Pairs of features whose order flips between two classes. Their log ratios need no other measurement.

This extends the top-scoring pairs of Tan et al. (2005). A pair scores the share of the cases in which its
first member is the higher, less that share of the controls, plus a reward for a wide margin on both sides of
the flip. A wide margin survives another platform's offsets.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fslib.arrays import Floats, Ints, Mask
from fslib.errors import InputError
from fslib.models.scorer import Subset
from fslib.outcomes import metrics
from fslib.search.problem import Candidate, Problem

CHANGING = 60  # of the features that rise most, and of those that fall most
FLAT = 200  # of those that change least, any of which may stand on either side
MARGIN = 2.0  # the weight of a margin, which is in ranks from 0 to 1 within a sample
LARGEST = 20
FULL_WEIGHT = 10  # samples in a cohort's smaller class, from which it counts as much as any other


class _Table(NamedTuple):
    logs: Floats
    centred: Floats  # less each sample's median, and the feature's mean for a gap
    reference: Floats  # each sample's values, sorted, with its gaps last
    case: Mask
    cohort: Ints
    forced: Ints


def search(problem: Problem) -> list[Candidate]:
    """A candidate for each number of pairs, the largest first. Its features are in pairs."""
    table = _table(problem)
    most = (
        min((LARGEST if problem.limit is None else problem.limit + len(table.forced)), table.logs.shape[1])
        // 2
    )
    pairs = _best_pairs(table, np.arange(len(table.case)), most)
    if not pairs or not set(table.forced) <= set(pairs):
        raise InputError("There are too few numeric features to make the pairs of a panel of ratios.")
    least = 1 + max(map(pairs.index, table.forced), default=0) // 2
    sizes = range(len(pairs), 2 * least - 1, -2)
    orders, by_fold = [], []
    for number, (train, test) in enumerate(splits := problem.folds()):
        problem.progress(number / len(splits), "Pairing the genes")
        orders.append(_best_pairs(table, train, len(pairs) // 2))
        scores = np.array([mean_log_ratio(table.logs[test][:, orders[-1][:size]]) for size in sizes])
        case = expit(scores)
        by_fold.append(metrics.score(problem.metric, problem.y[test], np.stack([1 - case, case], axis=2)))
    means = np.ma.masked_invalid(by_fold).mean(axis=0).filled(0)
    return [
        Candidate(
            pairs[:size],
            problem.model,
            float(mean),
            rechosen=tuple(own[:size] for own in orders),
            is_paired=True,
        )
        for size, mean in zip(sizes, means, strict=True)
    ]


def mean_log_ratio(logs: Floats) -> Floats:
    """Of each sample, from columns that are in pairs. A pair with a gap counts as 0."""
    return np.nan_to_num(logs[:, 0::2] - logs[:, 1::2]).mean(axis=1)


def _table(problem: Problem) -> _Table:
    logs = problem.logarithms().astype(np.float32)
    reference = np.sort(logs, axis=1)
    middle = (~np.isnan(logs)).sum(axis=1, keepdims=True) // 2
    centred = logs - np.take_along_axis(reference, middle, axis=1)
    gaps = np.isnan(centred)
    if gaps.any():
        centred = np.where(gaps, np.ma.array(centred, mask=gaps).mean(axis=0).filled(0), centred)
    cohort = np.unique(problem.data.batches or [""] * len(logs), return_inverse=True)[1]
    return _Table(logs, centred, reference, problem.y == 1, cohort, np.arange(problem.count, logs.shape[1]))


def _best_pairs(table: _Table, rows: Ints, most: int) -> Subset:
    """Up to `most` pairs that share no feature, one after the other. Those of forced features come first."""
    cohorts = _cohorts(table, rows)
    change = np.sum([weight * _standardised_difference(table.centred, *both) for weight, *both in cohorts], 0)
    measured = np.flatnonzero(~np.isnan(table.logs[rows]).all(axis=0))
    by_change = measured[np.argsort(-change[measured], kind="stable")]
    flat = measured[np.argsort(np.abs(change[measured]), kind="stable")[:FLAT]]
    above = np.unique(np.r_[by_change[:CHANGING], flat, table.forced])
    below = np.unique(np.r_[by_change[-CHANGING:], flat, table.forced])
    scores = np.sum([weight * _flips(table, above, below, *both) for weight, *both in cohorts], 0)
    scores[above[:, None] == below] = -np.inf
    chosen: list[int] = []
    while len(chosen) < 2 * most:
        allowed = scores
        if waiting := [j for j in table.forced if j not in chosen]:
            allowed = np.where(np.isin(above, waiting)[:, None] | np.isin(below, waiting), scores, -np.inf)
        if allowed.max() == -np.inf:
            break
        row, column = np.unravel_index(allowed.argmax(), scores.shape)
        chosen += [int(above[row]), int(below[column])]
        scores[np.isin(above, chosen)] = -np.inf
        scores[:, np.isin(below, chosen)] = -np.inf
    return tuple(chosen)


def _cohorts(table: _Table, rows: Ints) -> list[tuple[float, Ints, Ints]]:
    """The weight, cases and controls of each cohort or batch that has both; or else of all the rows."""
    parts = [rows[table.cohort[rows] == number] for number in np.unique(table.cohort[rows])]
    parts = [part for part in parts if 0 < table.case[part].mean() < 1] or [rows]
    classes = [(part[table.case[part]], part[~table.case[part]]) for part in parts]
    return [(min(len(cases), len(controls), FULL_WEIGHT), cases, controls) for cases, controls in classes]


def _standardised_difference(values: Floats, cases: Ints, controls: Ints) -> Floats:
    if not len(cases) or not len(controls):
        return np.zeros(values.shape[1])
    sick, well = values[cases], values[controls]
    spread = np.sqrt((sick.var(axis=0) + well.var(axis=0)) / 2)
    return (sick.mean(axis=0) - well.mean(axis=0)) / (spread + 1e-6)


def _flips(table: _Table, above: Ints, below: Ints, cases: Ints, controls: Ints) -> Floats:
    """above × below: each pair's score in one cohort."""
    if not len(cases) or not len(controls):
        return np.zeros((len(above), len(below)))
    ahead, leads = [], []
    for rows in (cases, controls):
        first, second = table.logs[np.ix_(rows, above)], table.logs[np.ix_(rows, below)]
        ahead.append(sum(a[:, None] > b for a, b in zip(first, second, strict=True)) / len(rows))
        ranks = _mean_ranks(table.reference, rows, np.c_[first, second])
        leads.append(ranks[: len(above), None] - ranks[len(above) :])
    return ahead[0] - ahead[1] + MARGIN * np.minimum(leads[0], -leads[1])


def _mean_ranks(reference: Floats, rows: Ints, values: Floats) -> Floats:
    """Of each column of these rows' values, from 0 to 1 within its sample. A gap counts as the lowest."""
    total = np.zeros(values.shape[1])
    for row, own in zip(rows, np.nan_to_num(values, nan=-np.inf), strict=True):
        ordered = reference[row]
        measured = max(ordered.searchsorted(np.float32(np.inf)), 1)
        total += (ordered.searchsorted(own, "left") + ordered.searchsorted(own, "right")) / (2 * measured)
    return total / len(rows)
