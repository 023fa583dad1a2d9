"""Samples that are far more like one another than like the rest, as repeated measurements are."""

from dataclasses import dataclass

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import suggest_preparation

LARGEST_SET = 12
MOST_SAMPLES = 5000  # every pair is compared
LEAST_SAMPLES = 12
LEAST_FEATURES = 10  # with fewer, unrelated samples often lie close together
PROBED_FEATURES = 400
FURTHER_NEIGHBOURS = 8


@dataclass(frozen=True)
class _Huddle:
    """Samples that are all nearer to one another than any of them is to another sample."""

    rows: tuple[int, ...]
    gap: float  # the logarithm of the distance to the nearest outsider, over the widest distance inside
    spacing: float  # the same from that outsider to one further on: the size of a gap that chance gives

    @property
    def is_clear(self) -> bool:
        return self.gap > max(np.log(1.3), 1.5 * self.spacing)

    @property
    def is_unmistakable(self) -> bool:
        return self.gap > max(np.log(3), 6 * self.spacing)


def near_identical_sets(data: Dataset) -> list[list[int]]:
    """The rows of each set of near-identical samples. The outcome plays no part.

    A few samples huddle together by chance. So a set must be unmistakable, unless a good share of all the
    samples come in clear sets: then the study has replicates, and the fainter sets count too.
    Sets that hold under 2% of the samples cannot move an estimate, and are passed over.

    Args:
        data: Any dataset. Documents, time series and tables outside this module's limits give no sets.
    """
    if data.text or data.ordered or not LEAST_SAMPLES <= len(data.samples) <= MOST_SAMPLES:
        return []
    values = profiles(data)
    if values.shape[1] < LEAST_FEATURES:
        return []
    huddles = _huddles(values)
    clear = _outermost([huddle for huddle in huddles if huddle.is_clear])
    if len(clear) >= 4 and sum(map(len, clear)) >= 0.3 * len(data.samples):
        largest = max(map(len, clear))
        return _outermost([h for h in huddles if len(h.rows) <= largest and h.gap > np.log(1.1)])
    unmistakable = _outermost([huddle for huddle in huddles if huddle.is_unmistakable])
    return unmistakable if sum(map(len, unmistakable)) >= 0.02 * len(data.samples) else []


def merged_groups(data: Dataset, sets: list[list[int]]) -> tuple[str, ...]:
    """Each sample's group, once the groups that share one of these sets of rows have been merged."""
    groups = np.array(data.groups or data.samples, object)
    for rows in sets:
        groups[np.isin(groups, groups[rows])] = min(groups[rows])
    return tuple(groups)


def profiles(data: Dataset, even_depth: bool = True) -> Floats:
    """A few hundred features, each with the same say. They go by name, so the file's order has no effect."""
    if data.layers:
        return np.hstack([profiles(layer, even_depth) for _, layer in data.each_layer()])
    measured = [j for j in range(len(data.features)) if j not in data.categories]
    by_name = sorted(measured, key=data.features.__getitem__)
    values = data.values[:, by_name[:: len(by_name) // PROBED_FEATURES + 1]]
    values = values[:, np.isnan(values).mean(axis=0) < 0.2]
    if suggest_preparation(data).transform != "none":
        values = np.log1p(values)
        if even_depth:  # replicates may differ in depth
            values -= np.nanmean(values, axis=1, keepdims=True)
    # Holding each feature within its middle values keeps one extreme cell from deciding a distance.
    ordered = np.sort(values, axis=0)
    last = np.count_nonzero(~np.isnan(ordered), axis=0) - 1
    tail = 1 + last // 50
    features = np.arange(values.shape[1])
    low = ordered[tail, features]
    high = ordered[last - tail, features]
    varies = high > low
    values = (values.clip(low, high) - low)[:, varies] / (high - low)[varies]
    values = np.nan_to_num(values - np.nanmean(values, axis=0))
    return values / values.std(axis=0)


def _huddles(profiles: Floats) -> list[_Huddle]:
    largest = min(LARGEST_SET, len(profiles) // 4)
    neighbours, distances = _nearest(profiles, min(len(profiles), largest + FURTHER_NEIGHBOURS + 1))
    huddles = []
    for size in range(2, largest + 1):
        members = np.sort(neighbours[:, :size], axis=1)
        sets, counts = np.unique(members, axis=0, return_counts=True)
        for rows in sets[counts == size]:
            inside = distances[rows, size - 1].max()
            outside = distances[rows, size].min()
            further = distances[rows, min(size + FURTHER_NEIGHBOURS, distances.shape[1] - 1)].min()
            huddles.append(_Huddle(tuple(rows.tolist()), np.log(outside / inside), np.log(further / outside)))
    return huddles


def _nearest(profiles: Floats, count: int) -> tuple[Ints, Floats]:
    """Each sample's `count` nearest, itself included, and the distances to them."""
    lengths = np.einsum("ij,ij->i", profiles, profiles)
    squared = profiles @ profiles.T
    squared *= -2
    squared += lengths
    squared += lengths[:, None]
    neighbours = np.argpartition(squared, count - 1, axis=1)[:, :count]
    nearest = np.take_along_axis(squared, neighbours, axis=1)
    order = nearest.argsort(axis=1)
    distances = np.sqrt(np.take_along_axis(nearest, order, axis=1).clip(min=1e-9))
    return np.take_along_axis(neighbours, order, axis=1), distances


def _outermost(huddles: list[_Huddle]) -> list[list[int]]:
    """Two huddles are either apart or one inside the other."""
    taken: set[int] = set()
    sets = []
    for huddle in sorted(huddles, key=lambda huddle: -len(huddle.rows)):
        if taken.isdisjoint(huddle.rows):
            taken.update(huddle.rows)
            sets.append(list(huddle.rows))
    return sorted(sets)
