"""The clinical columns of a Dataset, sorted by the part that each could play."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.errors import spoken

MOST_CATEGORIES = 12
PERIODS = 4  # into which the dates of a study are divided, if there are too many to compare
LEAST_IN_A_BATCH = 4  # on average, for dates or numbers to count as batches themselves
CLIP = 3.0  # standard deviations


class Role(Enum):
    BATCH = "batch"  # where, when or how a sample was measured
    CHARACTERISTIC = "clinical"  # something known of the patient beforehand
    OUTCOME = "after_outcome"  # another outcome, or something that defined or followed this one


@dataclass(frozen=True, eq=False)
class ClinicalColumn:
    name: str
    cells: pd.Series  # numbers or text, with a missing value for a gap
    role: Role
    declared: bool = False  # the run already treats it as a covariate, a batch or a group
    divided_into_periods: bool = False

    @property
    def label(self) -> str:
        """The name, for a sentence."""
        return spoken(self.name)

    @property
    def describes_patient(self) -> bool:
        """Whether a clinician would know it. A record of the specimen or the paperwork can only confound."""
        is_record = not self.declared and words.fits(self.name, words.BOOKKEEPING)
        return self.role is Role.CHARACTERISTIC and not is_record

    @property
    def known(self) -> Mask:
        return self.cells.notna().to_numpy()

    @property
    def is_numeric(self) -> bool:
        return is_numeric_dtype(self.cells)

    @cached_property
    def terms(self) -> Floats:
        """The column for a linear model. A gap takes the median, or is a category of its own."""
        return linear_terms(self.cells)


def clinical_columns(data: Dataset) -> list[ClinicalColumn]:
    """The covariates, and the other clinical columns that vary and do not merely name the samples."""
    covariates = {} if data.covariates is None else dict(data.covariates.items())
    columns = [
        ClinicalColumn(str(name), cells, Role.CHARACTERISTIC, declared=True)
        for name, cells in covariates.items()
    ]
    others = {} if data.clinical is None else data.clinical
    for name, cells in others.items():
        if name in covariates or name == data.time_column or cells.nunique() < 2:
            continue
        role = role_of(str(name), cells, data)
        if role is Role.BATCH:
            columns.append(_batch_column(str(name), cells, data))
        elif role is not None:
            columns.append(ClinicalColumn(str(name), cells, role))
    return [column for column in columns if column.declared or _is_comparable(column)]


def pooled(batches: pd.Series, most: int) -> pd.Series:
    """Each sample's batch, or if there are more than `most`, its part among that many of about one size."""
    names = batches.astype("str").fillna("unknown")
    sizes = names.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    if len(sizes) <= most:
        return names
    totals = np.zeros(most)
    part_of = {}
    for name, size in sizes.items():
        part_of[name] = f"part {totals.argmin() + 1}"
        totals[totals.argmin()] += size
    return names.map(part_of)


def linear_terms(cells: pd.Series) -> Floats:
    if not is_numeric_dtype(cells):
        return pd.get_dummies(cells.fillna(""), dtype=float).to_numpy()
    numbers = cells.fillna(cells.median()).fillna(0).to_numpy(float)
    if len(np.unique(numbers)) > 2:
        reach = CLIP * numbers.std()
        numbers = numbers.clip(numbers.mean() - reach, numbers.mean() + reach)
    return numbers[:, None]


def role_of(name: str, cells: pd.Series, data: Dataset) -> Role | None:
    """The role of a clinical column, or None if it only names the samples or their patients."""
    if name in data.after_outcome:
        return Role.OUTCOME
    is_left_out = name == data.settled.get("batch") or _divides_alike(cells, data.batches)
    if is_left_out or words.fits(name, words.BATCH_LIKE):
        return Role.BATCH
    is_repeated_text = cells.nunique() < len(cells) and not is_numeric_dtype(cells)
    if words.fits(name, words.IDENTIFIER) or (is_repeated_text and _divides_alike(cells, data.groups)):
        return None
    if words.fits(name, words.SUBGROUP):
        return Role.CHARACTERISTIC
    if words.fits(name, words.OTHER_OUTCOME) or _repeats_outcome(cells, data):
        return Role.OUTCOME
    return Role.CHARACTERISTIC


def _repeats_outcome(cells: pd.Series, data: Dataset) -> bool:
    """Whether it has a few values, each of which goes with one outcome only, as another label would."""
    known = cells.notna().to_numpy()
    if data.outcome is None or 2 * cells.nunique() > known.sum():
        return False
    return bool((outcomes_in_each(cells[known], data.y[known]) == 1).all())


def outcomes_in_each(groups: ArrayLike, y: np.ndarray) -> Ints:
    """How many different outcomes the samples of each group have."""
    pairs = np.unique(np.c_[pd.factorize(np.array(groups))[0], y], axis=0)
    return np.bincount(pairs[:, 0].astype(int))


def _divides_alike(cells: pd.Series, names: tuple[str, ...] | None) -> bool:
    if not names:
        return False
    return bool((pd.factorize(cells, use_na_sentinel=False)[0] == pd.factorize(np.array(names))[0]).all())


def _batch_column(name: str, cells: pd.Series, data: Dataset) -> ClinicalColumn:
    """Batches are names even when they are numbered. Many dates or run numbers become a few periods."""
    declared = _divides_alike(cells, data.batches) or _divides_alike(cells, data.groups)
    declared |= name == data.settled.get("batch")
    names = cells
    if is_numeric_dtype(cells):
        names = cells.map("{:.10g}".format, na_action="ignore").astype("str")
    in_order = is_numeric_dtype(cells) or cells.dropna().str.match(words.ISO_DATE).all()
    if declared or not in_order or LEAST_IN_A_BATCH * cells.nunique() <= len(cells):
        return ClinicalColumn(name, names, Role.BATCH, declared)
    period = np.ceil(PERIODS * cells.rank(method="min", pct=True))
    first = names[cells.sort_values().index].groupby(period).transform("first")
    return ClinicalColumn(name, "from " + first.reindex(cells.index), Role.BATCH, divided_into_periods=True)


def _is_comparable(column: ClinicalColumn) -> bool:
    """Whether its values recur often enough for the samples that share one to be compared."""
    levels = column.cells.nunique()
    if column.is_numeric or column.role is Role.OUTCOME:
        return True
    if column.role is Role.BATCH:
        return 2 <= levels <= len(column.cells) / 2
    return levels <= min(MOST_CATEGORIES, max(2, len(column.cells) // 4))
