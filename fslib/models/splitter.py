"""The one splitter, for inner and outer folds, and the shuffle that respects the same design."""

from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from fslib.arrays import Ints
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, counted, listed
from fslib.outcomes.kind import Scarcest

STRETCHES = 50  # neighbouring moments are alike, so a time series counts as this many units


class Split(NamedTuple):
    train: Ints
    test: Ints


def units(data: Dataset) -> Ints:
    """A number for each sample's independent unit: its group, its stretch of a time series, or itself."""
    if data.ordered:
        return _stretches(data)
    if data.groups:
        return np.unique(data.groups, return_inverse=True)[1]
    return np.arange(len(data.samples))


def _stretches(data: Dataset) -> Ints:
    """The samples of one group count as one moment, so that no stretch divides them."""
    moment = np.arange(len(data.samples))
    if data.groups:
        moment = pd.factorize(np.array(data.groups))[0]
    moments = moment.max() + 1
    return moment * min(STRETCHES, moments) // moments


def scarcest(data: Dataset) -> Scarcest:
    return data.kind.scarcest(data.y, units(data), data.classes)


def require_outcome(data: Dataset, least: int, purpose: str = "selection") -> None:
    """Refuse an outcome that does not vary, or that says less than `least` units in each class would."""
    if len(np.unique(data.y)) < 2:
        value = next(iter(data.class_counts), data.y[0])
        raise InputError(
            f'The outcome "{data.target}" has only one class or value ("{value}"), and at least two are '
            "needed. Choose another outcome column, or add the samples to compare with."
        )
    found = scarcest(data)
    needed = data.kind.least_units(least)
    if found.units < needed:
        members = compress(data.groups or data.samples, found.rows)
        raise InputError(
            data.kind.too_few.format(
                name=found.name,
                count=counted(found.units, _unit_name(data)),
                members=listed(dict.fromkeys(members)),
                purpose=purpose,
                least=needed,
            )
        )


def fold_count(data: Dataset, wanted: int) -> int:
    """The number of folds: `wanted`, lowered until every fold can be scored."""
    return max(2, min(wanted, scarcest(data).units // data.kind.units_per_fold))


def lowered_folds(data: Dataset, wanted: int) -> list[str]:
    """A sentence on why there are fewer folds than wanted, if there are."""
    if (folds := fold_count(data, wanted)) == wanted:
        return []
    found = scarcest(data)
    reason = data.kind.why_fewer_folds.format(name=found.name, count=counted(found.units, _unit_name(data)))
    return [f"{folds} folds were used instead of {wanted}, because {reason}."]


def make_splits(data: Dataset, folds: int, seed: int, repeat: int = 0) -> list[Split]:
    """Stratified folds that keep a group's samples together; or contiguous ones, in a time series."""
    if data.ordered:
        unit = units(data)
        return splits_of(unit * folds // (unit.max() + 1))
    return splits_of(_dealing_order(data, 2 * folds, [seed, repeat]) % folds)


def holdout_split(data: Dataset, share: float, seed: int, draw: int = 0) -> Split:
    """A stratified test set of about this share of the units; or a stretch of a series, at first its end."""
    if data.ordered:
        unit = units(data)
        count = unit.max() + 1
        size = max(1, round(share * count))
        start = (count - size + draw) % (count - size + 1)
        return splits_of((start <= unit) & (unit < start + size))[1]
    place = _dealing_order(data, round(2 / share), [seed, draw, 3])
    return splits_of(np.ceil((place + 1) * share) > np.ceil(place * share))[1]


def _dealing_order(data: Dataset, band: int, seed: list[int]) -> Ints:
    """For each sample, its unit's place in a shuffled pack that is then sorted into the outcome's strata."""
    unit = units(data)
    stratum = data.kind.strata(data.y, unit, band)
    shuffled = np.random.default_rng(seed).permutation(unit.max() + 1)
    pack = shuffled[stratum[shuffled].argsort(kind="stable")]
    return pack.argsort()[unit]


def inner_splits(data: Dataset, wanted: int, seed: int) -> list[Split]:
    return make_splits(data, fold_count(data, wanted), seed)


def splits_of(fold_of_each_row: np.ndarray) -> list[Split]:
    tests = (fold_of_each_row == fold for fold in np.unique(fold_of_each_row))
    return [Split(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]


def batch_splits(data: Dataset) -> list[Split]:
    """Leave each batch out in turn. A group with samples in that batch is kept out of training too."""
    unit = units(data)
    splits = splits_of(np.array(data.batches))
    return [Split(train[~np.isin(unit[train], unit[test])], test) for train, test in splits]


def shuffled_rows(data: Dataset, rng: np.random.Generator) -> Ints:
    """For each sample, the sample whose outcome it takes in a permutation.

    Whole groups trade places if every group has one outcome; otherwise outcomes move within groups.
    Either way they stay within a batch. A time series is rotated, so that it stays as smooth as it was.
    """
    if data.ordered:
        return np.roll(np.arange(len(data.samples)), int(rng.uniform(0.1, 0.9) * len(data.samples)))
    unit = units(data)
    batches = data.batches or ("",) * len(data.samples)
    members = defaultdict(list)
    for row, number in enumerate(unit):
        members[number].append(row)
    pools = defaultdict(list)
    if one_outcome_per_unit(data):
        for rows in members.values():
            pools[tuple(sorted({batches[row] for row in rows}))].append(rows)
    else:
        for row, number in enumerate(unit):
            pools[number, batches[row]].append([row])
    donors = np.empty(len(unit), int)
    for pool in pools.values():
        for rows, other in zip(pool, rng.permutation(len(pool)), strict=True):
            donors[rows] = np.resize(pool[other], len(rows))
    return donors


def one_outcome_per_unit(data: Dataset) -> bool:
    unit = units(data)
    return len(np.unique(np.c_[unit, data.y], axis=0)) == unit.max() + 1


def _unit_name(data: Dataset) -> str:
    if data.ordered:
        return "time stretch"
    if data.groups:
        return "group"
    return "sample"
