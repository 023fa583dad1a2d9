"""The batch to validate across: the one that the user named, or else one that follows the outcome."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from fslib.arrays import Mask
from fslib.checks.associations import (
    SIGNIFICANT,
    Association,
    association,
    indicators,
    outcome_terms,
    p_of_each,
)
from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import ClinicalColumn, Role, clinical_columns, pooled
from fslib.dataset.dataset import Dataset
from fslib.dataset.near_identical import profiles
from fslib.findings import Finding, note, warning
from fslib.reading.choices import NONE, Reading
from fslib.reading.roles.strays import is_profile
from fslib.reading.table import Table

FOLLOWS = 0.05  # the p-value under which a batch could flatter an estimate
STRONG = 0.15  # the share of the outcome's variation that it accounts for
MOST_PARTS = 10  # each costs a whole selection, so more batches are left out several at a time
LEAST_SHIFTED = 0.4  # of the features, for a column of any name to be taken for a batch
_BIOLOGY = f"{words.SUBGROUP}|{words.DEMOGRAPHIC}|{words.PATIENT_TRAIT}|{words.DISEASE_TRAIT}"


def with_batches(data: Dataset, table: Table, reading: Reading, rows: Mask) -> Dataset:
    """The data with the batches that validation will leave out in turn. It has its clinical columns."""
    if reading.batch == NONE:
        return data
    if reading.batch:
        name = table.resolve(reading.batch)
        batches = tuple(cell or "unknown" for cell in np.array(table.column(name), object)[rows])
        if data.outcome is not None and not table.known_features and _coincide(data, batches):
            return _withheld(data, name, batches)
        return replace(data, batches=batches)
    if data.outcome is None or data.ordered or table.known_features:
        return data
    for column, link in sorted(_following(data), key=lambda found: found[1].p):
        batches = tuple(pooled(column.cells, MOST_PARTS))
        if _can_be_left_out(data, batches) and not _coincide(data, batches):
            count = int(column.cells.nunique(dropna=False))
            found = note("batch_confounded", {"batch": NONE}, column=column.name, batches=count, p=link.p)
            settled = {**data.settled, "batch": column.name}
            return replace(data, batches=batches, settled=settled, findings=(*data.findings, found))
        if link.share > STRONG and link.is_clear and column.role is Role.BATCH:
            return _withheld(data, column.name, batches)
    return data


def _following(data: Dataset) -> Iterator[tuple[ClinicalColumn, Association]]:
    """The batch columns that follow the outcome."""
    outcome = outcome_terms(data)
    patients = len(set(data.groups or data.samples))
    for column in clinical_columns(data):
        if column.declared or (column.role is not Role.BATCH and not _could_be_a_batch(column)):
            continue
        terms = indicators(column.cells.astype("str").fillna("unknown").to_numpy(str))
        # Replicates tell more than their patient only where one patient's samples differ in outcome.
        link = association(
            terms, outcome, outcome[:, :1], patients if _one_outcome_each(data) else len(outcome)
        )
        if link.p < FOLLOWS and (column.role is Role.BATCH or _shifts_the_profile(data, terms)):
            yield column, link


def _one_outcome_each(data: Dataset) -> bool:
    patient = pd.factorize(np.array(data.groups or data.samples))[0]
    return len(np.unique(np.c_[patient, data.y], axis=0)) == patient.max() + 1


def _could_be_a_batch(column: ClinicalColumn) -> bool:
    few = column.cells.nunique() <= min(MOST_PARTS, len(column.cells) / 4)
    is_recorded = column.known.mean() > 0.9
    return (
        few
        and is_recorded
        and column.role is Role.CHARACTERISTIC
        and not words.matching([column.name], _BIOLOGY)
    )


def _shifts_the_profile(data: Dataset, terms: np.ndarray) -> bool:
    """A batch moves most of the measurements, even among samples of one outcome."""
    if not is_profile(data):
        return False
    p_values = p_of_each(profiles(data), terms, outcome_terms(data))
    return bool(p_values.size and (p_values < SIGNIFICANT).mean() >= LEAST_SHIFTED)


def _coincide(data: Dataset, batches: tuple[str, ...]) -> bool:
    """Whether there are several batches, and none holds outcomes to compare."""
    return len(set(batches)) > 1 and not _mixed(data, batches)


def _mixed(data: Dataset, batches: tuple[str, ...]) -> list[str]:
    names = np.array(batches)
    return [name for name in sorted(set(batches)) if data.kind.can_score(data.y[names == name])]


def _can_be_left_out(data: Dataset, batches: tuple[str, ...]) -> bool:
    """Whether a panel can be chosen without each batch, and without the patients who have a sample in it."""
    patient = pd.factorize(np.array(data.groups or data.samples))[0]
    for name in set(batches):
        rest = ~np.isin(patient, patient[np.array(batches) == name])
        if not rest.any() or not data.kind.can_score(data.y[rest]):
            return False
        if data.kind.scarcest(data.y[rest], patient[rest], data.classes).units < data.kind.least_units(2):
            return False
    return True


def _withheld(data: Dataset, column: str, batches: tuple[str, ...]) -> Dataset:
    return replace(data, withheld="batch", findings=(*data.findings, _inseparable(data, column, batches)))


def _inseparable(data: Dataset, column: str, batches: tuple[str, ...]) -> Finding:
    mixed = _mixed(data, batches)
    unmixed = list(compress(data.samples, ~np.isin(batches, mixed)))
    answers: list[dict[str, object]] = [{"drop_samples": unmixed}] if mixed and unmixed else []
    return warning("batch_confounded.inseparable", *answers, {"batch": NONE}, column=column, mixed=mixed)
