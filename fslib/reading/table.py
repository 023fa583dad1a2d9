"""The files as they were understood, before the user's choices."""

import difflib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
import pyarrow as pa

from fslib.arrays import Mask, has_decimals
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import Layer
from fslib.dataset.patients import guess_classes
from fslib.errors import InputError, listed
from fslib.findings import Finding
from fslib.reading.grid.dates import holds_dates
from fslib.reading.grid.numerals import parse_numbers, spell

Column = Sequence[str]  # a cell for each sample; a missing one is blank
MAX_CLASSES = 30
TISSUE = "tissue_kind"  # the column that says what each barcode does: tumour or normal
LAYER = "(layer)"  # the column of the annotation that names each feature's layer, if there are several

# Why a column is left out of the features.
IDENTIFIER = "an identifier"
DATE = "a date or time"
FREE_TEXT = "free text"
OUTCOME = "named like an outcome"
SUMMARY = "a summary of other features"
INSTRUMENT_RECORD = "the instrument's own records"
RECORD = "a record of how the sample was measured"
BOOKKEEPING = "the project's bookkeeping"
STRAY = "unlike the measurements"

_SHORT = 300  # a table of up to this many features offers them all as outcome or covariate


@dataclass(frozen=True, eq=False)
class Table:
    """The files as they were understood, before the user's choices.

    Made by `load`, which is slow; `assemble` turns it into a Dataset, and is quick.
    """

    data: Dataset  # the columns that are features by default, and the findings; no outcome
    clinical: Mapping[str, Column] = field(default_factory=dict)  # all other columns
    reason_left_out: Mapping[str, str] = field(default_factory=dict)  # for columns that we made clinical
    features_as_text: Mapping[str, Column] = field(default_factory=dict)  # those that could be the outcome
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # an ARFF's order of categories
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the levels of ordered factors
    is_arff: bool = False
    stated_target: str | None = None  # the outcome, where the format says which it is
    ids: Column | None = None  # the samples as the file names them, repeats and all; None if it does not
    samples_in: str = "rows"
    flippable: bool = False  # False when the format fixes the orientation
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    quantities: tuple[str, ...] = ()  # that the file offers; `data.quantity` is the one that was read
    # Where an adapter named the samples: the one under each of the file's headings, or a blank for none.
    sample_of_heading: Mapping[str, str] = field(default_factory=dict)
    ambiguous: Mapping[str, str] = field(default_factory=dict)  # columns whose rows disagree, and their sheet
    unmatched: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # cells of samples lost in joins
    known_features: frozenset[str] = frozenset()
    questions: tuple[Finding, ...] = ()
    layers: tuple[Layer, ...] = ()
    _matched: dict[str, list[str]] = field(default_factory=dict, init=False, repr=False)

    @property
    def samples(self) -> tuple[str, ...]:
        return self.data.samples

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """What to offer as outcome, group, batch or covariate. Any other feature can be named too."""
        return tuple(dict.fromkeys([*self.clinical, *self.features_as_text]))

    def columns_matching(self, pattern: str) -> list[str]:
        """The clinical columns and the features whose names fit."""
        if pattern not in self._matched:
            found = self._all_names.filter(words.matches(self._all_names, pattern))
            self._matched[pattern] = list(dict.fromkeys(found.to_pylist()))
        return list(self._matched[pattern])

    @cached_property
    def _all_names(self) -> pa.Array:
        return words.arrow([*self.clinical, *self.data.features])

    @cached_property
    def outcome_candidates(self) -> tuple[str, ...]:
        """The columns that divide the samples into a few classes."""
        unfit = {name for name, why in self.reason_left_out.items() if why not in (OUTCOME, STRAY)}
        unfit.update(words.matching(self.columns, words.IDENTIFIER))
        return tuple(name for name in self.columns if name not in unfit and _divides(self.column(name)))

    @cached_property
    def date_columns(self) -> tuple[str, ...]:
        usable = [name for name in self.clinical if self.reason_left_out.get(name) != BOOKKEEPING]
        return tuple(name for name in usable if holds_dates(name, self.clinical[name]))

    @cached_property
    def document_columns(self) -> tuple[str, ...]:
        """The columns whose cells are mostly several words."""
        if self.data.platform:
            return ()
        return tuple(
            name
            for name in self.columns
            if (name in self.reason_left_out or name in self.features_as_text)
            and are_sentences(self.column(name))
        )

    @cached_property
    def guessed_classes(self) -> dict[str, str]:
        """A class for each sample from the look of its name, or blanks where the names suggest none."""
        return dict(zip(self.samples, guess_classes(self.samples), strict=True))

    def column(self, name: str) -> Column:
        """A clinical column or a feature, as text."""
        name = self.resolve(name)
        if name in self.clinical:
            return self.clinical[name]
        if name in self.features_as_text:
            return self.features_as_text[name]
        return feature_text(self.data, self.data.features.index(name))

    def find(self, name: str) -> str | None:
        """The column that the user means, whatever their capitals and with or without OmicLearn's ``_``."""
        if name in self.clinical or name in self.data.features:
            return name
        wanted = name.strip("_ ").casefold()
        alike = {n for n in (*self.clinical, *self.data.features) if n.strip("_").casefold() == wanted}
        if len(alike) != 1:
            return None
        return alike.pop()

    def resolve(self, name: str) -> str:
        if (found := self.find(name)) is not None:
            return found
        if name in self.ambiguous:
            raise InputError(
                f'{self.ambiguous[name]} has several rows for a sample, and they differ in "{name}". '
                "To use that column, keep one row for each sample."
            )
        close = difflib.get_close_matches(name, (*self.columns, *self.data.features[:20_000]), 3, 0.7)
        choices = list(dict.fromkeys([*close, *self.outcome_candidates])) or self.columns
        if not choices:
            raise InputError(f'There is no column "{name}". Add a sample sheet that has it.')
        raise InputError(f'There is no column "{name}". Choose from: {listed(choices, 12)}.')

    def offers_instead(self, quantity: str | None) -> bool:
        """Whether the file has this quantity, though another was read."""
        return quantity in self.quantities and quantity != self.data.quantity

    def with_data(self, **changes: Any) -> Self:
        return replace(self, data=replace(self.data, **changes))

    def with_findings(self, *findings: Finding) -> Self:
        return self.with_data(findings=(*self.data.findings, *findings))

    def with_clinical_first(self, columns: Mapping[str, Column]) -> Self:
        return replace(self, clinical={**columns, **self.clinical})


def offered(data: Dataset) -> list[int]:
    """The features that someone might want as outcome, group, batch or covariate."""
    count = len(data.features)
    if count <= _SHORT and data.values.size <= 10**5:
        return list(range(count))
    roles = (words.OUTCOME, words.LIKELY_OUTCOME, words.BATCH, words.DEMOGRAPHIC, words.SURVIVAL_STATUS)
    named = np.flatnonzero(words.matches(data.features, "|".join([*roles, words.FOLLOW_UP, "age|bmi"])))
    ends = [j for j in (0, count - 1) if count and _divides(feature_text(data, j))]
    narrow = range(count) if count <= 50 else ()
    return sorted({*named[:_SHORT].tolist(), *ends, *narrow, *list(data.categories)[-_SHORT:]})


def are_sentences(cells: Column) -> bool:
    """Whether most cells hold more than three words."""
    return bool(np.mean([len(cell.split(maxsplit=3)) > 3 for cell in cells[:200]]) > 0.5)


def feature_text(data: Dataset, j: int) -> Column:
    if j not in data.categories:
        return spell(data.values[:, j])
    return np.array([*data.categories[j], ""], object)[
        np.nan_to_num(data.values[:, j], nan=-1).astype(int)
    ].tolist()


def kept(cells: Column, wanted: Mask | None) -> list[str]:
    """The cells that a mask picks out, or all of them."""
    return list(cells if wanted is None else compress(cells, wanted.tolist()))


def blank_missing(cells: Column) -> list[str]:
    """A column with each way of saying "missing" made blank. ``None`` is a value, and so is - beside +."""
    pattern = words.MISSING
    if "+" not in cells:
        pattern += "|-"
    return np.where(words.matches(cells, pattern), "", np.array(cells, object)).tolist()


def unique_names(names: Sequence[str], blank: str) -> tuple[str, ...]:
    """Distinct names: a repeat gets a number, and a blank gets `blank` and its position."""
    digits = len(str(len(names)))
    taken = set(names)
    seen = Counter[str]()
    unique = []
    for position, given in enumerate(names, 1):
        name = given or f"{blank}{position:0{digits}}"
        seen[name] += 1
        if seen[name] > 1 or (not given and name in taken):
            name = f"{name} [{seen[name]}]"
            while name in taken:
                name += "'"
        unique.append(name)
    return tuple(unique)


def _divides(cells: Column) -> bool:
    counts = Counter(filter(None, cells))
    if not 2 <= len(counts) <= min(MAX_CLASSES, max(counts.total() // 2, 2), counts.total() - 1):
        return False
    numbers = parse_numbers(list(counts))
    return bool(np.isnan(numbers).any() or (len(counts) <= 6 and not has_decimals(numbers).any()))
