"""Pairs of features whose order flips between classes. Their log ratios need no other measurement.

This extends the top-scoring pairs of Tan et al. (2005). A pair scores the share of the cases in which its
first member is the higher, less that share of the controls. It is also rewarded for a wide margin on both
sides of the flip, which survives another platform's offsets, and for how far its members move apart.

Several classes take turns, each against the rest, so pair number k belongs to class k modulo their number.
"""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.errors import InputError
from fslib.models.margins import from_margins
from fslib.models.scorer import Subset
from fslib.outcomes import metrics
from fslib.search.problem import Candidate, Problem

CHANGING = 60  # of the features that rise most, and of those that fall most
FLAT = 200  # of those that change least, any of which may stand on either side
MARGIN = 2.0  # the weight of a margin, which is in ranks from 0 to 1 within a sample
PARTING = 0.5  # the weight of the gap between the two members' standardised differences
LARGEST = 20
FULL_WEIGHT = 10  # samples in a cohort's smaller class, from which it counts as much as any other


class _Table(NamedTuple):
    logs: Floats
    centred: Floats  # less each sample's median, and the feature's mean for a gap
    ordered: Floats  # each sample's values, sorted, with its gaps last
    targets: Mask  # a row for each score: which samples are its cases
    cohort: Ints
    measured: Ints  # the features that have any value
    forced: Ints


class _Pairs(NamedTuple):
    above: Ints
    below: Ints
    scores: Floats  # above × below


def search(problem: Problem) -> list[Candidate]:
    """A candidate for each number of pairs, the largest first. Its features are in pairs."""
    table = _table(problem)
    count = len(table.targets)
    most = max(LARGEST, 2 * count) if problem.limit is None else problem.limit + len(table.forced)
    pairs = _best_pairs(table, np.arange(len(table.logs)), most // 2)
    if len(pairs) < 2 * count or not set(table.forced) <= set(pairs):
        raise InputError("There are too few numeric features to make the pairs of a panel of ratios.")
    least = max([count, *(1 + pairs.index(j) // 2 for j in table.forced)])
    sizes = range(len(pairs), 2 * least - 1, -2)
    orders, by_fold = [], []
    for number, (train, test) in enumerate(splits := problem.folds()):
        problem.progress(number / len(splits), "Pairing the genes")
        orders.append(_best_pairs(table, train, len(pairs) // 2))
        logs = table.logs[:, list(orders[-1])][test]
        found = [from_margins(mean_log_ratios(logs[:, :size], count)) for size in sizes]
        by_fold.append(metrics.score(problem.metric, problem.y[test], np.array(found)))
    means = np.ma.masked_invalid(by_fold).mean(axis=0).filled(0)
    return [
        Candidate(
            pairs[:size],
            problem.model,
            float(mean),
            is_paired=True,
            rechosen=tuple(own[:size] for own in orders),
        )
        for size, mean in zip(sizes, means, strict=True)
    ]


def pair_weights(pairs: int, scores: int) -> Floats:
    """scores × pairs: each score is the mean of its own pairs."""
    own = np.arange(pairs) % scores == np.arange(scores)[:, None]
    return own / own.sum(axis=1, keepdims=True).clip(1)


def mean_log_ratios(logs: Floats, scores: int) -> Floats:
    """samples × scores, from columns that are in pairs. A pair with a gap counts as 0."""
    return np.nan_to_num(logs[:, 0::2] - logs[:, 1::2]) @ pair_weights(logs.shape[1] // 2, scores).T


def _table(problem: Problem) -> _Table:
    logs = problem.logarithms().astype(np.float32)
    ordered = np.sort(logs, axis=1)
    middle = (~np.isnan(logs)).sum(axis=1, keepdims=True) // 2
    centred = logs - np.take_along_axis(ordered, middle, axis=1)
    gaps = np.isnan(centred)
    if gaps.any():
        centred = np.where(gaps, np.ma.array(centred, mask=gaps).mean(axis=0).filled(0), centred)
    kind = problem.data.kind
    targets = kind.path_targets(problem.y, kind.outputs(problem.y), np.empty((len(logs), 0))).T > 0
    cohort = np.unique(problem.data.batches or [""] * len(logs), return_inverse=True)[1]
    measured = np.flatnonzero(~gaps.all(axis=0))
    return _Table(logs, centred, ordered, targets, cohort, measured, np.arange(problem.count, logs.shape[1]))


def _best_pairs(table: _Table, rows: Ints, most: int) -> Subset:
    """Up to `most` pairs that share no feature, one after the other. Those of forced features come first."""
    chosen: list[int] = []
    for above, below, scores in islice(cycle(_scored(table, rows, case) for case in table.targets), most):
        allowed = ~np.isin(above, chosen)[:, None] & ~np.isin(below, chosen) & (above[:, None] != below)
        if waiting := [j for j in table.forced if j not in chosen]:
            allowed &= np.isin(above, waiting)[:, None] | np.isin(below, waiting)
        if not allowed.any():
            break
        row, column = np.unravel_index(np.where(allowed, scores, -np.inf).argmax(), scores.shape)
        chosen += [int(above[row]), int(below[column])]
    return tuple(chosen)


def _scored(table: _Table, rows: Ints, case: Mask) -> _Pairs:
    cohorts = list(_cohorts(table, rows, case))
    weights = [min(len(cases), len(controls), FULL_WEIGHT) for cases, controls in cohorts]
    measured = table.measured
    if not cohorts:
        return _Pairs(measured[:FLAT], measured[:FLAT], np.zeros([len(measured[:FLAT])] * 2))
    change = np.average([_standardised_difference(table.centred, *both) for both in cohorts], 0, weights)
    by_change = measured[np.argsort(-change[measured], kind="stable")]
    flat = measured[np.argsort(np.abs(change[measured]), kind="stable")[:FLAT]]
    above = np.unique(np.r_[by_change[:CHANGING], flat, table.forced])
    below = np.unique(np.r_[by_change[-CHANGING:], flat, table.forced])
    flips = np.average([_flips(table, above, below, *both) for both in cohorts], 0, weights)
    return _Pairs(above, below, flips + PARTING * (change[above, None] - change[below]))


def _cohorts(table: _Table, rows: Ints, case: Mask) -> Iterator[tuple[Ints, Ints]]:
    """The cases and controls of each cohort or batch that has both; or else of all the rows, if they have."""
    parts = [rows[table.cohort[rows] == number] for number in np.unique(table.cohort[rows])]
    for part in [part for part in parts if 0 < case[part].mean() < 1] or [rows]:
        if 0 < case[part].mean() < 1:
            yield part[case[part]], part[~case[part]]


def _standardised_difference(values: Floats, cases: Ints, controls: Ints) -> Floats:
    """The typical spread is added to each one's own, so a steady feature's small change counts little."""
    means, variances = [], []
    for rows in (cases, controls):
        part = values[rows]
        means.append(part.mean(axis=0))
        part -= means[-1]
        variances.append(np.einsum("ij,ij->j", part, part) / len(rows))
    spread = np.sqrt(np.mean(variances, axis=0))
    return (means[0] - means[1]) / (spread + np.median(spread) + 1e-6)


def _flips(table: _Table, above: Ints, below: Ints, cases: Ints, controls: Ints) -> Floats:
    """above × below: each pair's flip and margin in one cohort."""
    either = np.union1d(above, below)
    ahead, leads = [], []
    for rows in (cases, controls):
        first, second = table.logs[np.ix_(rows, above)], table.logs[np.ix_(rows, below)]
        ahead.append(_share_above(first, second))
        ranks = _mean_ranks(table.ordered, rows, table.logs[np.ix_(rows, either)])
        leads.append(ranks[either.searchsorted(above), None] - ranks[either.searchsorted(below)])
    return ahead[0] - ahead[1] + MARGIN * np.minimum(leads[0], -leads[1])


def _share_above(first: Floats, second: Floats) -> Floats:
    counts = np.zeros((first.shape[1], second.shape[1]), np.int32)
    for a, b in zip(first, second, strict=True):
        counts += a[:, None] > b
    return counts / len(first)


def _mean_ranks(ordered: Floats, rows: Ints, values: Floats) -> Floats:
    """The mean rank of each column of these rows' values, from 0 to 1 within its sample.

    A gap counts as the lowest.
    """
    total = np.zeros(values.shape[1])
    for row, own in zip(rows, np.nan_to_num(values, nan=-np.inf), strict=True):
        sample = ordered[row]
        measured = max(sample.searchsorted(np.float32(np.inf)), 1)
        total += (sample.searchsorted(own, "left") + sample.searchsorted(own, "right")) / (2 * measured)
    return total / len(rows)
