"""Sample sheets, joined to a Table by identifier. Only a CLS file goes by position."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from fslib.dataset import vocabulary as words
from fslib.errors import InputError, counted, listed
from fslib.findings import note, warning
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.outcomes.follow_up import LAST_CONTACT
from fslib.reading.sample_sheets import tcga
from fslib.reading.sample_sheets.sheet_keys import Key, best_key
from fslib.reading.sample_sheets.sheets import Sheet
from fslib.reading.table import Column, Table, blank_missing, unique_names

_OUTCOMES = f"{words.OUTCOME}|{words.LIKELY_OUTCOME}|([a-z_]+[.])?vital_status"
_LEAST_REPEATED = 0.25  # of the names, for several rows to be the sheet's way and not a slip


def join_sheets(table: Table, sheets: Sequence[Sheet]) -> Table:
    """Join the best-matched sheet first, since it may bring the key to another, as cBioPortal's does."""
    waiting = list(sheets)
    while waiting:
        sheet = waiting[0]
        if len(waiting) > 1:
            sheet = max(waiting, key=lambda sheet: best_key(table, sheet).found)
        waiting.remove(sheet)
        table = replace(table, orders={**table.orders, **sheet.orders}).with_findings(*sheet.findings)
        table = _join_by_position(table, sheet) if sheet.by_position else _join(table, sheet)
    return table


def samples_named(table: Table, sheet: Sheet) -> set[str]:
    """The table's identifiers that the sheet lists, even if the table was read the wrong way round."""
    if sheet.by_position:
        return set(table.samples) if sheet.rows == len(table.samples) else set()
    _, key = _keyed(table, sheet)
    return (set(key.ours) & set(key.theirs)) - {""} or sheet.names & set(table.data.features)


def _keyed(table: Table, sheet: Sheet) -> tuple[Sheet, Key]:
    """The sheet the way round in which it names more of the samples, and its key."""
    key = best_key(table, sheet)
    if key.found < len(table.samples) and (across := best_key(table, sheet.flipped())).found > key.found:
        return sheet.flipped(), across
    return sheet, key


def _join(table: Table, sheet: Sheet) -> Table:
    sheet, key = _keyed(table, sheet)
    _refuse_unmatched(table, sheet, key)
    rows, differing = _one_row_each(sheet, key)
    columns = rows.reindex(key.ours).fillna("").to_dict("list")
    if key.column in columns and len(set(columns[key.column]) - {""}) == key.found:  # else it is the patient
        del columns[key.column]
    if names := tcga.column_of_samples(sheet.columns, key.column):
        table = _renamed(table, columns.pop(names))
    facts = {"file": sheet.name, "column": key.column, "count": key.found}
    joined = warning("sample_sheet.loose", **facts) if key.loose else note("sample_sheet", **facts)
    table = _with_columns(table, sheet.name, columns).with_findings(joined)
    if differing:
        table = replace(table, ambiguous={**table.ambiguous, **dict.fromkeys(differing, sheet.name)})
        table = table.with_findings(note("sample_sheet.several_rows", file=sheet.name, columns=differing))
    return _noting_spare_rows(table, sheet, key)


def _refuse_unmatched(table: Table, sheet: Sheet, key: Key) -> None:
    if not key.found and table.ids is None:
        raise InputError(
            f"The data has no column of sample names, so {sheet.name} cannot be joined to it. "
            "Add the same identifiers to both files."
        )
    if not key.found and tcga.is_gdc_sheet(sheet.columns) and "full name" in table.clinical:
        raise InputError(
            f"No sample in {sheet.name} is in the data, whose samples are named after their files. "
            "Add the sample sheet of the same GDC cart first: it says whose each file is."
        )
    if not key.found:
        raise InputError(
            f"No sample in {sheet.name} is in the data. The data has {listed(table.samples, 4)}; the sheet "
            f"starts with {listed(next(iter(sheet.columns.values()), ()), 4)}. Use the same names in both, "
            "and check whether the samples are in rows or columns."
        )
    if key.column in table.samples:
        raise InputError(
            f"{sheet.name} has no header. Add a first row that names its columns: sample, class."
        )


def _one_row_each(sheet: Sheet, key: Key) -> tuple[pd.DataFrame, list[str]]:
    """A row for each of our names, and the columns that are left out of it because its rows disagree."""
    cells = {name: blank_missing(column) for name, column in sheet.columns.items()}
    rows = pd.DataFrame(cells, index=list(key.theirs), dtype=object)
    rows = rows[rows.index.isin(set(key.ours) - {""})]
    if rows.index.is_unique:
        return rows, []
    groups = rows.mask(rows == "").groupby(level=0, sort=False)
    merged = groups.first()
    disagree = rows.map(str.casefold).mask(rows == "").groupby(level=0, sort=False).nunique() > 1
    disagree[key.column] = False
    for name in words.matching(list(rows), LAST_CONTACT):  # Of several visits, the last one counts.
        latest_first = rows[name].iloc[(-parse_numbers(rows[name].tolist())).argsort()]
        merged[name] = latest_first.groupby(level=0).first()
        disagree[name] = False
    differing = list(disagree.columns[disagree.any()])
    is_its_way = key.detail or (groups.size() > 1).mean() >= _LEAST_REPEATED
    if refused := words.matching(differing, _OUTCOMES) if is_its_way else differing:
        raise InputError(
            f"{sheet.name} lists {disagree[refused[0]].idxmax()} twice, with different values of "
            f"{listed(refused)}. Keep one row for each sample."
        )
    return merged.drop(columns=differing), differing


def _renamed(table: Table, names: Column) -> Table:
    """A GDC download names its files at random, and its sheet has each one's barcode."""
    ids = [name.partition(",")[0] or old for name, old in zip(names, table.samples, strict=True)]
    return replace(table, ids=ids, data=replace(table.data, samples=unique_names(ids, "")))


def _noting_spare_rows(table: Table, sheet: Sheet, key: Key) -> Table:
    ours = {"", *key.ours}
    spellings = {**sheet.columns, **sheet.other_names}[key.column]
    spare = {name: cell for name, cell in zip(key.theirs, spellings, strict=True) if name not in ours}
    unmatched = dict(table.unmatched)
    for i, name in enumerate(spellings):
        if name in unmatched:
            unmatched[name] = {**unmatched[name], **{title: own[i] for title, own in sheet.columns.items()}}
    table = replace(table, unmatched=unmatched)
    samples = [cell for cell in spare.values() if not cell.startswith("#")]
    if not samples:
        return table
    if key.detail:  # A project's sheet lists all its patients, and nobody types a barcode.
        return table.with_findings(note("no_data.barcodes", file=sheet.name, samples=samples))
    return table.with_findings(warning("no_data", file=sheet.name, samples=samples))


def _join_by_position(table: Table, sheet: Sheet) -> Table:
    if sheet.rows != len(table.samples):
        raise InputError(
            f"{sheet.name} has {counted(sheet.rows, 'label')}, but the data has "
            f"{counted(len(table.samples), 'sample')}. Use the CLS file that belongs to this data."
        )
    table = _with_columns(table, sheet.name, sheet.columns)
    return table.with_findings(note("sample_sheet.by_position", file=sheet.name))


def _with_columns(table: Table, source: str, columns: Mapping[str, Column]) -> Table:
    """A sheet's column takes over its name; a different one from elsewhere stays under another."""
    clinical = dict(table.clinical)
    left_out = dict(table.reason_left_out)
    for name, cells in columns.items():
        earlier = clinical.get(name, table.features_as_text.get(name, cells))
        if clash := [s for s, a, b in zip(table.samples, earlier, cells, strict=True) if a and b and a != b]:
            clinical[f"{name} (before {source})"] = earlier
            table = table.with_findings(warning("conflict", file=source, column=name, samples=clash))
            clinical[name] = cells
        else:
            clinical[name] = [new or old for old, new in zip(earlier, cells, strict=True)]
        left_out.pop(name, None)
    stated = table.stated_target
    if len(columns) == 1 and not stated:
        stated = next(iter(columns))
    return replace(table, clinical=clinical, reason_left_out=left_out, stated_target=stated)
