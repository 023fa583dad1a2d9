"""The columns that describe the samples, whatever role the user gave them, for the review to look at."""

from dataclasses import replace

import pandas as pd

from fslib.arrays import Mask
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.reading.choices import Reading
from fslib.reading.follow_up import follow_up_columns
from fslib.reading.table import FREE_TEXT, IDENTIFIER, INSTRUMENT_RECORD, SUMMARY, Table, typed

MOST_COLUMNS = 300
WIDE = 50  # numeric features for each categorical one, from which the latter describe the patient


def with_clinical(data: Dataset, table: Table, reading: Reading, rows: Mask, target: str | None) -> Dataset:
    """`rows` marks the table's samples that `data` holds. Names, free text and the target are not kept."""
    after_outcome = tuple(table.resolve(name) for name in reading.after_outcome)
    for name in map(table.resolve, reading.covariates):
        if name in after_outcome:
            raise InputError(
                f'"{name}" defined the outcome or came after it, so it cannot also be a covariate. '
                "Give it only one of the two roles."
            )
    declared = [table.resolve(name) for name in (*reading.covariates, reading.batch) if name]
    unfit = (IDENTIFIER, FREE_TEXT, SUMMARY)
    marked = [name for name in table.clinical if table.reason_left_out.get(name) not in unfit]
    marked = [name for name in marked if not _is_mere_record(table, name)]
    names = dict.fromkeys([*declared, *after_outcome, *marked, *_among_features(table.data)])
    columns = {}
    for name in [name for name in names if name != target][:MOST_COLUMNS]:
        cells = typed(table.column(name))[rows].reset_index(drop=True)
        if name in after_outcome or (cells.nunique() > 1 and not _names_each_sample(cells)):
            columns[name] = cells
    clinical = pd.DataFrame(columns, index=range(len(data.samples)))
    endpoints = [name for name in follow_up_columns(table) if name in columns and name not in declared]
    return replace(data, clinical=clinical, after_outcome=tuple(dict.fromkeys([*after_outcome, *endpoints])))


def _is_mere_record(table: Table, name: str) -> bool:
    """An instrument's warning says nothing of the patient. Its plate is kept, since that is a batch."""
    is_record = table.reason_left_out.get(name) == INSTRUMENT_RECORD
    return is_record and not words.matching([name], words.BATCH_LIKE)


def _among_features(data: Dataset) -> list[str]:
    """A table often has the patients' age or site among its measurements, without marking them."""
    names = words.matching(data.features, f"{words.BATCH}|{words.DEMOGRAPHIC}|{words.PATIENT_TRAIT}")
    if WIDE * len(data.categories) <= len(data.features):
        names += [data.features[j] for j in data.categories]
    return names


def _names_each_sample(cells: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(cells) or cells.dropna().str.match(words.ISO_DATE).all():
        return False
    return 2 * cells.nunique() > len(cells)
