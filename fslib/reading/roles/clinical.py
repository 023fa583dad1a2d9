"""The columns that describe the samples, for the review to look at, and the record of every role."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from fslib.arrays import Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import role_of
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.reading.choices import NONE, StudyDesign
from fslib.reading.outcomes.follow_up import follow_up_columns
from fslib.reading.roles.identifiers import is_identifier, is_personal
from fslib.reading.table import BOOKKEEPING, FREE_TEXT, IDENTIFIER, INSTRUMENT_RECORD, SUMMARY, Table
from fslib.reading.values import typed, units_in

MOST_COLUMNS = 300
WIDE = 50  # numeric features for each categorical one, from which the latter describe the patient


def with_clinical(
    data: Dataset, table: Table, reading: StudyDesign, rows: Mask, roles: Mapping[str, str]
) -> Dataset:
    """The data with its clinical columns. Identifiers, free text and the outcome are not among them.

    Args:
        rows: The table's samples that `data` holds.
        roles: Those that are settled already.
    """
    after_outcome = [name for name, role in roles.items() if role == "after_outcome"]
    for name in map(table.resolve, reading.covariates):
        if name in map(table.resolve, reading.after_outcome):
            raise InputError(
                f'"{name}" defined the outcome or came after it, so it cannot also be a covariate. '
                "Give it only one of the two roles."
            )
    declared = [name for name, role in roles.items() if role in ("covariate", "batch")]
    marked = [name for name in table.clinical if _describes_samples(table, name)]
    names = dict.fromkeys([*declared, *after_outcome, *marked, *_among_features(table.data)])
    columns = {}
    for name in [name for name in names if roles.get(name) not in ("outcome", "time")][:MOST_COLUMNS]:
        cells = typed(table.column(name))[rows].reset_index(drop=True)
        if name in after_outcome or (cells.nunique() > 1 and not _names_each_sample(cells)):
            columns[name] = cells
    clinical = pd.DataFrame(columns, index=range(len(data.samples)))
    endpoints = [name for name in follow_up_columns(table) if name in columns and name not in declared]
    later = [name for name in after_outcome if name in columns]
    return replace(data, clinical=clinical, after_outcome=tuple(dict.fromkeys([*later, *endpoints])))


def every_role(data: Dataset, table: Table, settled: Mapping[str, str]) -> dict[str, str]:
    """The role of each column that is no feature. `settled` has those that the user or the outcome gave."""
    roles = dict(settled)
    for option, role in {"group": "patient", "batch": "batch"}.items():
        if data.settled.get(option, NONE) != NONE:
            roles[data.settled[option]] = role
    features = set(data.own_names)
    for name in [*table.clinical, *table.data.features]:
        if name not in roles and name not in features:
            roles[name] = _role_of_the_rest(data, table, name)
    return roles


def _role_of_the_rest(data: Dataset, table: Table, name: str) -> str:
    if data.clinical is not None and name in data.clinical:
        role = role_of(name, data.clinical[name], data)
        return role.value if role else "identifier"
    if name in table.clinical and _identifies(table, name):
        return "identifier"
    return "unused"


def _identifies(table: Table, name: str) -> bool:
    cells = table.clinical[name]
    return table.reason_left_out.get(name) == IDENTIFIER or cells is table.ids or is_identifier(name, cells)


def _describes_samples(table: Table, name: str) -> bool:
    """An instrument's warning says nothing of the patient. Its plate is kept, since that is a batch."""
    reason = table.reason_left_out.get(name)
    if reason in (INSTRUMENT_RECORD, IDENTIFIER):
        cells = table.clinical[name]
        names_people = is_personal(name, cells) and 4 * len(set(cells)) > len(cells)
        return words.fits(name, words.BATCH_LIKE) and not names_people
    if reason == FREE_TEXT:
        return len(units_in(table.clinical[name])) == 1
    return reason not in (SUMMARY, BOOKKEEPING) and not _identifies(table, name)


def _among_features(data: Dataset) -> list[str]:
    """A table of mixed measurements often has the patients' age or sex among its features."""
    names = words.matching(data.features, f"{words.BATCH}|{words.DEMOGRAPHIC}|{words.PATIENT_TRAIT}")
    if WIDE * len(data.categories) <= len(data.features):
        names += [data.features[j] for j in data.categories]
    return names


def _names_each_sample(cells: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(cells) or cells.dropna().str.match(words.ISO_DATE).all():
        return False
    return 2 * cells.nunique() > len(cells)
