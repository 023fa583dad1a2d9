"""Columns that stand among the measurements and are not one: `age` or `batch` among genes.

A table that is one profile shows what its measurements look like, in name and in value, and a stray is unlike
them in whatever language it is named. A table of mixed clinical measurements has no such pattern, so it loses
only its identifiers and batches.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from fslib.arrays import Floats, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset, encode_frame
from fslib.dataset.feature_kinds import UNKNOWN, feature_kind
from fslib.dataset.limits import LARGEST_VALUE
from fslib.genes.reference import lookup
from fslib.reading.features.layers import columns_by_layer
from fslib.reading.roles.identifiers import are_personal
from fslib.reading.table import IDENTIFIER, STRAY, Table, feature_text
from fslib.reading.values import typed

LEAST_PROFILE = 20  # features
LEAST_SERIES = 10  # names that differ only in their numbers
LEAST_SHARE = 0.6  # of the names, that must be genes or in a series
MOST_STRAYS = 300  # more than this are another kind of measurement
_PROBED = 2000

_DESIGN = f"{words.BATCH}|{words.PATIENT}"
_CLINICAL = "|".join(
    [
        words.BATCH_LIKE,
        words.PATIENT,
        words.SUBGROUP,
        words.DEMOGRAPHIC,
        words.PATIENT_TRAIT,
        words.OTHER_OUTCOME,
        words.CLINICAL_MEASURE,
    ]
)
_WORD = r"(?-i:.*\p{Ll}{3}.*|\p{Ll}+|.*[^\x00-\x7f].*|.*\pL[ _.]\pL{3}.*)"
_PHRASE = r"\D*(\pL{2}[ _.(]+\pL{3}|[^\x00-\x7f\p{Greek}])\D*"
_MOLECULE = r".*(\pL{4}(ine?|ol|ose|ate|ogen|ase|ide|one)|acid)|vitamin.*"
_SAYS_MEASURED = r".*(gene|marker|protein|probe|signal|feature|metabolite|noise|rna|_srp).*"


def set_aside_strays(table: Table) -> Table:
    """The table with each stray among its clinical columns, and its categories tidied."""
    if table.is_arff or not table.data.features:  # an ARFF file declares its features
        return table
    table = replace(table, data=_with_typed_categories(table.data))
    if table.known_features:
        return table
    data = table.data
    reasons: dict[int, str] = {}
    for columns in columns_by_layer(table):
        layer = data.select(columns) if table.layers else data
        reasons |= dict.fromkeys(columns[_unlike_the_rest(layer)].tolist(), STRAY)
    for j in np.flatnonzero(words.matches(data.features, _DESIGN)).tolist():
        if j in data.categories or _are_whole(data.values[:, [j]])[0]:
            reasons[j] = STRAY
    suspects = range(len(data.features)) if len(data.features) <= MOST_STRAYS else sorted(reasons)
    names = [data.features[j] for j in suspects]
    personal = are_personal(names, [table.column(name) for name in names])
    reasons |= dict.fromkeys(compress(suspects, personal), IDENTIFIER)
    counts = Counter(data.features)
    reasons = {j: why for j, why in sorted(reasons.items()) if counts[data.features[j]] == 1}
    return table if len(reasons) == len(data.features) else set_aside(table, reasons)


def set_aside(table: Table, reasons: Mapping[int, str]) -> Table:
    """The table with the features at these places among its clinical columns, each for its reason."""
    if not reasons:
        return table
    data = table.data
    cells = {
        data.features[j]: table.features_as_text.get(data.features[j]) or feature_text(data, j)
        for j in reasons
    }
    return replace(
        table,
        data=data.select(np.delete(np.arange(len(data.features)), list(reasons))),
        clinical={**cells, **table.clinical},
        reason_left_out={**table.reason_left_out, **{data.features[j]: why for j, why in reasons.items()}},
        features_as_text={name: text for name, text in table.features_as_text.items() if name not in cells},
    )


def is_profile(data: Dataset, least: int = LEAST_PROFILE) -> bool:
    """Whether the features are many measurements of one kind, such as genes."""
    if data.layers:
        return any(is_profile(part, least) for _, part in data.each_layer())
    if data.text or len(data.features) < least:
        return False
    return feature_kind(data) != UNKNOWN or _are_coded(data).mean() >= LEAST_SHARE


def _unlike_the_rest(data: Dataset) -> Mask:
    strays = np.zeros(len(data.features), bool)
    is_text = np.isin(np.arange(len(strays)), list(data.categories))
    if not is_profile(data) or is_text.mean() > 1 - LEAST_SHARE:
        return strays
    coded = _are_coded(data)
    has_codes = coded.mean() >= LEAST_SHARE
    is_named = words.matches(data.features, _CLINICAL)
    bulk = np.flatnonzero((coded | (not has_codes)) & ~is_named & ~is_text)
    if not len(bulk):
        return strays
    usual = _Values.of(data.values[:, bulk[:: len(bulk) // _PROBED + 1]])
    places = np.flatnonzero(is_named | ~coded)[: 100 * MOST_STRAYS]
    own = _Values.of(data.values[:, places])
    names = words.arrow([data.features[j] for j in places])

    # Whole numbers are odd only among measurements that have decimals.
    is_whole = own.whole & (usual.whole.mean() <= 0.1)
    is_odd = is_whole | own.lie_outside(usual)
    is_word = words.matches(names, _WORD) & ~words.matches(names, f"{_SAYS_MEASURED}|{words.FEATURE_ID}")
    is_word &= is_whole | ~words.matches(names, _MOLECULE)
    is_suspect = is_named[places] | is_word
    for k in np.flatnonzero(words.matches(names, words.BATCH_LIKE) & ~is_odd & ~own.whole):
        # A batch's values recur, and those of a protein that is called CHIP do not.
        is_suspect[k] = 2 * len(np.unique(data.values[:, places[k]])) <= len(data.samples)
    may_be_a_gene = is_suspect & ~is_whole & ~(is_odd & words.matches(names, words.CLINICAL_MEASURE))
    is_suspect[may_be_a_gene] = ~_hold_a_symbol([data.features[j] for j in places[may_be_a_gene]])
    found = is_text[places] | (is_suspect & is_named[places] & (is_odd | ~coded[places]))
    if has_codes:
        found |= is_suspect & (is_odd | words.matches(names, _PHRASE))
        found |= is_whole & ~usual.whole.any()
        found |= ~coded[places] & own.tower_over(usual)
    else:
        found |= is_whole & ~words.matches(names, r".*\d.*")
    if found.sum() > min(MOST_STRAYS, (1 - LEAST_SHARE) * len(strays)):
        found = is_named[places] & ~coded[places]
    strays[places[found]] = True
    return strays


def _are_coded(data: Dataset) -> Mask:
    """The features that are known genes, or one of a numbered series such as ``m12`` or ``1552974_at``."""
    stems = pc.replace_substring_regex(words.arrow(data.features), r"\d+", "0").dictionary_encode()
    places = stems.indices.to_numpy()
    in_series = np.bincount(places)[places] >= LEAST_SERIES
    in_series &= words.matches(data.features, r".*\d.*")
    return in_series if in_series.all() else in_series | np.array(list(map(bool, data.genes.members)))


def _hold_a_symbol(names: list[str]) -> Mask:
    """Names such as ``c-Kit``, ``HLA_DRA`` or ``Perp_predicted``, which are a gene's in another spelling."""
    parts = [
        {name.upper().replace("_", "-"), *re.findall(r"\w{3,}", name.upper().replace("_", " "))}
        for name in names
    ]
    symbols = lookup("human", "symbol", set().union(*parts)) if names else {}
    return np.array([not own.isdisjoint(symbols) for own in parts], bool)


@dataclass(frozen=True)
class _Values:
    """What each of some columns looks like."""

    whole: Mask
    level: Floats
    spread: Floats
    high: Floats  # the upper decile
    like_a_duration: Mask  # never negative, and nearly as spread as it is large

    @classmethod
    def of(cls, values: Floats) -> Self:
        frame = pd.DataFrame(np.where(np.abs(values) > LARGEST_VALUE, np.nan, values))
        level = frame.mean().to_numpy()
        spread = frame.std().to_numpy()
        like_a_duration = (frame.min().to_numpy() >= 0) & (spread > 0.4 * level)
        return cls(_are_whole(values), level, spread, frame.quantile(0.9).to_numpy(), like_a_duration)

    def tower_over(self, usual: Self) -> Mask:
        """Which columns tower over the usual ones, as months do over logarithms.

        Raw intensities differ that much among themselves.
        """
        typical, highest = np.nanquantile(usual.high, [0.5, 0.98])
        is_even = 0 < highest < 2 * typical
        return is_even & self.like_a_duration & (self.high > 2 * highest)

    def lie_outside(self, usual: Self) -> Mask:
        widest = np.fmax.reduce(usual.spread)
        lowest = np.fmin.reduce(usual.level) - 3 * widest
        highest = np.fmax.reduce(usual.level) + 3 * widest
        outside = (self.level < lowest) | (self.level > highest) | (self.spread > 3 * widest)
        return (outside | (self.like_a_duration & ~usual.like_a_duration.any())) & (self.spread > 0)


def _are_whole(values: Floats) -> Mask:
    """The columns of whole numbers that vary. A large measurement is whole only because it was rounded."""
    values = np.where(np.isinf(values), np.nan, values)
    lowest = np.fmin.reduce(values)
    return ~(values % 1 > 0).any(axis=0) & (np.fmax.reduce(values) > lowest) & (lowest < 1000)


def _with_typed_categories(data: Dataset) -> Dataset:
    """The data with tidy categories: ``62 years`` is a number, and ``F`` and ``f`` are one category."""
    if not 0 < len(data.categories) <= MOST_STRAYS:
        return data
    places = list(data.categories)
    frame = pd.DataFrame({j: typed(feature_text(data, j)) for j in places})
    columns, levels = encode_frame(frame)
    categories = {places[k]: names for k, names in levels.items()}
    changed = [k for k, j in enumerate(places) if set(categories.get(j, ())) != set(data.categories[j])]
    if not changed:
        return data
    values = data.values.copy()
    kept = dict(data.categories)
    for k in changed:
        values[:, places[k]] = columns[:, k]
        kept[places[k]] = levels.get(k, ())
    return replace(data, values=values, categories={j: names for j, names in kept.items() if names})
