"""The reader's guess, with the views of it and the answers that the checks share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset import vocabulary
from fslib.findings import Changes
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.cells import CellGrid
from fslib.reading.layout_checks import words
from fslib.reading.table import Table

_AT_EACH_END = 400  # what instruments add stands at the ends, or recurs throughout
_PROBED_FEATURES = 300
AS_READ: Changes = {"layout": "guess"}


@dataclass(frozen=True, eq=False)
class Guess:
    grid: CellGrid
    table: Table
    hints: Hints
    orientation_is_sure: bool

    @property
    def file(self) -> str:
        return self.grid.name

    @property
    def in_rows(self) -> bool:
        return self.table.samples_in == "rows"

    @cached_property
    def has_known_features(self) -> bool:
        """Whether it has most features of the panel that is to be applied to it."""
        known = self.hints.features
        return bool(known) and len(known.intersection(self.table.data.features)) > len(known) / 2

    @cached_property
    def rows(self) -> Ints:
        """The positions of the samples that are examined."""
        return np.flatnonzero(near_the_edges(len(self.table.samples), _AT_EACH_END))

    @cached_property
    def columns(self) -> Ints:
        """The positions of the features that are examined."""
        return np.flatnonzero(near_the_edges(len(self.table.data.features), _AT_EACH_END))

    @cached_property
    def samples(self) -> list[str]:
        return [self.table.samples[i] for i in self.rows]

    @cached_property
    def names(self) -> list[str]:
        """The samples as the file names them, blanks and repeats included."""
        if self.table.ids is None:
            return [""] * len(self.rows)
        return [self.table.ids[i] for i in self.rows]

    @cached_property
    def features(self) -> list[str]:
        """The names of the features that are examined."""
        return [self.table.data.features[j] for j in self.columns]

    @cached_property
    def values(self) -> Floats:
        """The examined samples, by some evenly spaced numeric features."""
        data = self.table.data
        numeric = np.delete(np.arange(len(data.features)), list(data.categories))
        values = data.values[np.ix_(self.rows, numeric[:: len(numeric) // _PROBED_FEATURES + 1])]
        return np.where(np.isinf(values), np.nan, values)  # cells beyond detection have no size yet

    @cached_property
    def ranks(self) -> Floats:
        """Each sample's values as ranks, centred and of length 1, so that a product is a correlation."""
        ranks = pd.DataFrame(self.values).rank(axis=1, pct=True)
        centred = ranks.sub(ranks.mean(axis=1), axis=0).fillna(0).to_numpy(float)
        return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)

    @cached_property
    def outcome_columns(self) -> list[str]:
        pattern = f"{vocabulary.OUTCOME}|{vocabulary.LIKELY_OUTCOME}"
        named = vocabulary.matching(self.table.columns, pattern)
        return [*named, *(name for name in self.table.columns if name == self.hints.target)][:5]

    @cached_property
    def vouched_for(self) -> Mask:
        """The samples that a sample sheet lists, or that share a class with others."""
        vouched = np.array([name in self.hints.samples for name in self.names])
        for name in self.outcome_columns:
            cells = self.table.column(name)
            sizes = Counter(cells)
            vouched |= [bool(cells[i]) and sizes[cells[i]] > 1 for i in self.rows]
        return vouched

    @cached_property
    def names_follow_a_pattern(self) -> bool:
        """Whether the samples are numbered, as S01, S02 or WT_1, KO_1 are."""
        patterns = Counter(words.pattern_of(name) for name in self.names if words.has_digit(name))
        return sum(count for _, count in patterns.most_common(4) if count > 1) > 0.8 * len(self.names)


def at_the_edges(flags: Mask) -> Mask:
    """The flags in the unbroken run at either end."""
    return np.logical_and.accumulate(flags) | np.logical_and.accumulate(flags[::-1])[::-1]


def near_the_edges(count: int, depth: int) -> Mask:
    places = np.arange(count)
    return (places < depth) | (places >= count - depth)


def about_columns(names: Sequence[str]) -> list[Changes]:
    """Leave them out, keep them, or confirm the whole table."""
    return [{"exclude": names}, {"include": names}, AS_READ]
