"""Evening out how much of each sample was loaded: its depth, dilution or input.

Every method gives each sample a size. Linear values are divided by it, and logarithms have it subtracted.
"""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing import sizes
from fslib.dataset.preparing.detection import undetected
from fslib.errors import InputError, counted, listed

NORMALISATIONS = {
    "none": "not normalised",
    "total": "the sample's total",
    "median": "the sample's median",
    "pqn": "probabilistic quotients (PQN)",
    "tmm": "the trimmed mean of M-values (TMM)",
    "clr": "the centred log-ratio (CLR)",
    "reference": "reference features",
}
# How much a new file may lack: of the signal, where a method adds it up, and of the features, for a median.
SPARE_SIGNAL = 0.01
SPARE_FEATURES = 0.1
DILUTE = 0.1  # the share of the samples that are more dilute than the one that sets a floor
_BY_MEDIAN = ("median", "pqn")
_HIGHEST_LOGARITHM = 45  # a late Ct


def method_of(normalise: str) -> str:
    """The method of a normalisation: ``reference`` for ``reference:GAPDH,ACTB``, and otherwise itself."""
    return normalise.partition(":")[0]


def references_of(normalise: str) -> list[str]:
    """The names after ``reference:``. One that holds a comma stands in quotation marks."""
    names = next(csv.reader(normalise.partition(":")[2].splitlines(), skipinitialspace=True), [])
    return [name.strip() for name in names if name.strip()]


def check_choice(normalise: str) -> None:
    if method_of(normalise) == "reference":
        if not references_of(normalise):
            raise InputError("Name the features to normalise by, as in reference:GAPDH,ACTB.")
    elif normalise not in NORMALISATIONS:
        raise InputError(
            f'Unknown normalise "{normalise}". Choose from: {", ".join(NORMALISATIONS)}:NAME,...'
        )


def by_references(names: Sequence[str]) -> str:
    """The choice that normalises by these features."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(names)
    return f"reference:{text.getvalue()}"


def describe_normalisation(normalise: str) -> str:
    """What follows "normalised by"."""
    return listed(references_of(normalise), 12) or NORMALISATIONS[method_of(normalise)]


def reference_columns(data: Dataset, normalise: str) -> Ints:
    """The reference features, found by name, label or symbol. An exact match comes before one in any case."""
    names = references_of(normalise)
    if not names:
        return np.arange(0)
    spellings = [data.features, data.labels]
    if data.annotation is not None and "symbol" in data.annotation:
        spellings.append(tuple(data.annotation["symbol"].fillna("")))
    columns: set[int] = set()
    for name in names:
        folded = name.casefold()
        found = [j for known in spellings for j, other in enumerate(known) if other == name]
        found = found or [
            j for known in spellings for j, text in enumerate(known) if text.casefold() == folded
        ]
        if not found:
            raise InputError(
                f'There is no feature "{name}" to normalise by. The features are called '
                f"{listed(data.labels, 4)}. Put a name that holds a comma in quotation marks."
            )
        if set(found) & set(data.categories):
            raise InputError(f'"{name}" holds text, so it cannot be a reference. Choose a measured feature.')
        columns.update(found)
    return np.array(sorted(columns), int)


def numeric_features(data: Dataset) -> Mask:
    numeric = np.ones(len(data.features), bool)
    numeric[list(data.categories)] = False
    return numeric


def holds_logarithms(data: Dataset) -> bool:
    """Whether the values look like Ct or log intensities: small, and either signed or steady in size."""
    columns = np.flatnonzero(numeric_features(data))
    by_feature = data.values[:, columns[:: len(columns) // 2000 + 1]].T
    by_feature = by_feature[~np.isnan(by_feature).all(axis=1)]
    if not by_feature.size:
        return False
    levels = sizes.row_means(np.abs(by_feature))
    higher = levels >= np.median(levels)
    level = np.median(levels[higher])
    if level > _HIGHEST_LOGARITHM:
        return False
    if (by_feature < 0).any(axis=1).mean() > 0.05:
        return True
    spread = np.nanstd(by_feature[higher], axis=1)
    return bool(level > 2 and np.median(spread / levels[higher]) < 0.25)


@dataclass(frozen=True, eq=False)
class Normaliser:
    """What a normalisation learnt from the training samples. It then sizes each sample on its own."""

    method: str
    features: tuple[str, ...]  # those that a sample's size is taken from
    copies: tuple[int, ...]  # which occurrence of its name each of them is, from 0
    shares: np.ndarray  # how much each would be missed in a new file, summing to 1
    logarithms: bool  # the values are Ct or logarithms already
    profile: np.ndarray | None = None  # the sample, real or typical, that each one is compared with
    least: float = 0.0  # stands in for a zero, which has no log-ratio
    typical_size: float = 1.0
    typical_total: float = 1.0
    floors: dict[str, float] = field(default_factory=dict)  # by feature, the least normalised value

    @classmethod
    def learn(cls, data: Dataset, normalise: str, *, linear: bool) -> Self:
        """Learn from these samples. With `linear`, the values are known not to be logarithms."""
        method = method_of(normalise)
        if method == "reference":
            columns = reference_columns(data, normalise)
        else:
            columns = np.flatnonzero(numeric_features(data))
        if not len(columns) or not np.any(data.values > 0):
            raise InputError("There are no measurements above zero, so the samples cannot be normalised.")
        logarithms = not linear and holds_logarithms(data)
        if logarithms and method in ("total", "tmm"):
            _refuse_signed(data, method)
            logarithms = False
        copies = _copy_numbers(data.features)
        normaliser = cls(
            method=method,
            features=tuple(data.features[j] for j in columns.tolist()),
            copies=tuple(copies[j] for j in columns.tolist()),
            shares=np.full(len(columns), 1 / len(columns)),
            logarithms=logarithms,
        )
        values = normaliser._measurements(data)
        if method not in (*_BY_MEDIAN, "reference") and not logarithms:
            signal = sizes.totals(values.T)
            normaliser = replace(normaliser, shares=signal / signal.sum())
        if method == "clr" and not logarithms:
            normaliser = replace(
                normaliser, least=float(np.min(values, where=values > 0, initial=np.inf)) / 2
            )
        normaliser = replace(normaliser, profile=normaliser._learn_profile(values))
        found = normaliser._checked(normaliser._sizes(values), data)
        if logarithms:
            normaliser = replace(normaliser, typical_size=float(found.mean()))
        else:
            total = _geometric_mean(sizes.totals(data.values, numeric_features(data)))
            normaliser = replace(normaliser, typical_size=_geometric_mean(found), typical_total=total)
        return replace(normaliser, floors=normaliser._learn_floors(data, found))

    def sizes(self, data: Dataset) -> Floats:
        """Each sample's size. Refuses samples that lack what it is taken from."""
        return self._checked(self._sizes(self._measurements(data)), data)

    def apply(self, part: Dataset, sample_sizes: Floats) -> Floats:
        """The values of some features, as if every sample had the typical size.

        A Ct against references becomes ΔCt, and CLR gives log2 ratios. An undetected value is not scaled,
        since it would then measure nothing but its sample's size.
        """
        size = sample_sizes[:, None]
        if part.limits:
            size = np.where(undetected(part), self.typical_size, size)
        values = self._scaled(part.values, size)
        if not self.floors:
            return values
        return np.maximum(values, [self.floors.get(name, -np.inf) for name in part.features])

    def _scaled(self, values: Floats, size: Floats) -> Floats:
        if self.logarithms and self.method in _BY_MEDIAN:
            return values - (size - self.typical_size)
        if self.logarithms:
            return values - size
        if self.method == "clr":
            return np.log2(np.maximum(values, self.least) / size)
        return values * (self.typical_size / size)

    def _learn_floors(self, data: Dataset, sample_sizes: Floats) -> dict[str, float]:
        """For each feature that went below detection, the least that a dilute sample could have shown.

        A concentrated sample reveals lower levels than a dilute one, which would tell the two apart. So all
        are held to one limit.
        """
        if self.method == "reference" or not data.limits:
            return {}
        part = data.select(np.flatnonzero(np.isin(data.features, list(data.limits))))
        beyond = undetected(part)
        lowest = np.fmin.reduce(np.where(beyond, np.nan, part.values))
        floors = self._scaled(lowest, np.quantile(sample_sizes, [DILUTE]))
        was_below = (beyond & (part.values < lowest)).any(axis=0)
        return {part.features[j]: float(floors[j]) for j in np.flatnonzero(was_below)}

    def _measurements(self, data: Dataset) -> Floats:
        """samples × `features`, as other data hold them."""
        if data.features == self.features and not data.categories and self.method != "reference":
            return data.values
        names = zip(data.features, _copy_numbers(data.features), strict=True)
        places = {name: j for j, name in enumerate(names) if j not in data.categories}
        columns = np.array([places.get(name, -1) for name in zip(self.features, self.copies, strict=True)])
        absent = columns < 0
        self._check_present(absent)
        part = data.select(columns)
        absent_is_zero = self.method == "clr" and not self.logarithms
        values = np.where(absent, 0.0 if absent_is_zero else np.nan, part.values)
        if self.method == "reference":
            values[undetected(part)] = np.nan
        return values

    def _check_present(self, absent: Mask) -> None:
        if not absent.any():
            return
        most_missed = sorted(np.flatnonzero(absent).tolist(), key=lambda j: -self.shares[j])
        names = listed(self.features[j] for j in most_missed)
        if self.method == "reference":
            raise InputError(
                f"The panel is normalised by {listed(self.features, 12)}, and these samples lack {names}. "
                "Give the reference features beside the panel's."
            )
        spare = SPARE_FEATURES if self.method in _BY_MEDIAN else SPARE_SIGNAL
        if self.shares[absent].sum() > spare:
            raise InputError(
                f"The panel is normalised by {NORMALISATIONS[self.method]}, which needs each sample's whole "
                f"profile of {counted(len(self.features), 'feature')}. These samples lack "
                f"{len(most_missed):,} of them: {names}. Give the whole table, or build a panel that is "
                "normalised by reference features."
            )

    def _learn_profile(self, values: Floats) -> Floats | None:
        if self.method == "tmm":
            return sizes.tmm_reference(values)
        if self.method == "reference":
            return sizes.row_means(self._logged(values).T)
        if self.method != "pqn":
            return None
        if self.logarithms:
            return sizes.row_medians((values - sizes.row_means(values)[:, None]).T)
        shares = sizes.positive(values) / sizes.positive(sizes.totals(values))[:, None]
        return sizes.row_medians(shares.T)

    def _sizes(self, values: Floats) -> Floats:
        if self.method == "total":
            return sizes.totals(values)
        if self.method == "median":
            return sizes.row_medians(values if self.logarithms else sizes.positive(values))
        if self.method == "clr" and self.logarithms:
            return sizes.row_means(values)
        if self.method == "clr":
            return np.exp(sizes.row_means(np.log(np.maximum(values, self.least))))
        assert self.profile is not None
        if self.method == "tmm":
            return sizes.totals(values) * [sizes.tmm_factor(sample, self.profile) for sample in values]
        if self.method == "pqn" and self.logarithms:
            return sizes.row_medians(values - self.profile)
        if self.method == "pqn":
            return sizes.row_medians(sizes.positive(values) / self.profile)
        # Each reference counts from its own usual level, so that a gap in one does not shift the mean.
        level = sizes.row_means(self._logged(values) - self.profile) + sizes.row_means(self.profile[None])
        return level if self.logarithms else np.exp(level)

    def _logged(self, values: Floats) -> Floats:
        return values if self.logarithms else np.log(sizes.positive(values))

    def _checked(self, found: Floats, data: Dataset) -> Floats:
        unsized = np.isnan(found) if self.logarithms else ~(found > 0)
        if unsized.any():
            lacking = listed(self.features, 12) if self.method == "reference" else "any feature"
            raise InputError(
                f"There is no measured value of {lacking} in "
                f"{listed(data.samples[i] for i in np.flatnonzero(unsized))}, so there is nothing to "
                "normalise by. Leave out such samples, or choose another normalisation."
            )
        return found


def _refuse_signed(data: Dataset, method: str) -> None:
    if np.fmin.reduce(data.values, axis=None) < 0:
        raise InputError(
            f"The values are small and some are negative, as logarithms are, so {NORMALISATIONS[method]} "
            "has no meaning for them. Normalise by the median, or by PQN."
        )


def _copy_numbers(names: Sequence[str]) -> list[int]:
    seen = Counter[str]()
    numbers = []
    for name in names:
        numbers.append(seen[name])
        seen[name] += 1
    return numbers


def _geometric_mean(values: Floats) -> float:
    return float(np.exp(np.log(values[values > 0]).mean()))
