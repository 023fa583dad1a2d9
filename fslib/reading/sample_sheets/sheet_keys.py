"""By which of its columns a sample sheet knows a table's samples."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from fslib.dataset import vocabulary as words
from fslib.reading.grid.numerals import is_counter, parse_numbers
from fslib.reading.sample_sheets import barcodes
from fslib.reading.sample_sheets.sheets import Sheet
from fslib.reading.table import Column, Table

_OTHER_NAMES = f"{words.IDENTIFIER}|title|source_name|full name|client.identifier"
_UNNAMED = f"unnamed.*|{words.ROW_NUMBER}"
_MOST_COLUMNS = 50


@dataclass(frozen=True)
class Key:
    ours: Column = ()  # a name for each of the table's samples
    theirs: Column = ()  # and for each of the sheet's rows
    column: str = ""
    loose: bool = False  # the names agree only without their capitals and punctuation
    detail: int = 0  # how much of a barcode they are

    @cached_property
    def found(self) -> int:
        """The number of samples that it finds in the sheet."""
        known = set(self.theirs) - {""}
        return sum(name in known for name in self.ours)


def best_key(table: Table, sheet: Sheet) -> Key:
    if sheet.by_position:
        return Key()
    spellings = _our_names(table)
    columns = _their_names(sheet, len(table.samples))
    best = _best_of_barcodes(list(_barcode_keys(spellings, columns)))
    if 2 * best.found >= len(table.samples):
        return best
    for loose in (False, True):
        our_names = [_loosened(cells) if loose else cells for cells in spellings]
        for name, cells in columns.items():
            theirs = _loosened(cells) if loose else cells
            keys = (Key(ours, theirs, name, loose) for ours in our_names)
            best = max(best, *keys, key=lambda key: key.found)
        if best.found == len(table.samples):
            break
    return best


def _our_names(table: Table) -> list[Column]:
    others = [
        name for name in words.matching(list(table.clinical), _OTHER_NAMES) if not words.fits(name, _UNNAMED)
    ]
    ids = table.ids or ()
    spellings = [ids, *(table.clinical[name] for name in others)]
    accessions = [re.match(r"GSM\d+", name) for name in ids]  # GEO's files are GSM123_anything.txt
    if any(accessions):
        spellings.append([found[0] if found else "" for found in accessions])
    return spellings


def _their_names(sheet: Sheet, samples: int) -> dict[str, Column]:
    """The columns that could name the samples, the likeliest first."""
    columns = {**sheet.columns, **sheet.other_names}
    named = words.matching(list(columns), f"{words.SAMPLE}|{words.PATIENT}")
    names = [name for name in columns if name in named or _could_name(columns[name], samples)]
    # Two files that each count their rows would be joined by position.
    names = [
        name
        for name in names
        if not (words.fits(name, _UNNAMED) and is_counter(parse_numbers(columns[name])))
    ]
    names.sort(key=lambda name: (name not in named, words.fits(name, _UNNAMED)))
    return {name: columns[name] for name in names[:_MOST_COLUMNS]}


def _could_name(cells: Column, samples: int) -> bool:
    """A sheet may have several rows for each patient, so its names need not be distinct."""
    distinct = len(set(cells))
    if 2 * distinct >= len(cells):
        return True
    return 2 * distinct >= samples and bool(words.matches(cells[:100], r".*\pL.*\d.*").mean() > 0.5)


def _barcode_keys(spellings: list[Column], columns: Mapping[str, Column]) -> Iterator[Key]:
    """Barcodes are compared in as much detail as both have. Another vial is still the same sample."""
    for ours in spellings:
        if not (our_detail := barcodes.detail_of(ours)):
            continue
        for name, theirs in columns.items():
            shared = min(our_detail, barcodes.detail_of(theirs))
            for detail in range(shared, min(shared, barcodes.SAMPLE) - 1, -1) if shared else ():
                cut = barcodes.shortened(ours, detail), barcodes.shortened(theirs, detail)
                yield Key(*cut, name, detail=detail)


def _best_of_barcodes(keys: list[Key]) -> Key:
    """A sheet of samples is not joined by patient, or a normal would take its tumour's row."""
    most = max((key.found for key in keys), default=0)
    of_samples = [key for key in keys if key.detail >= barcodes.SAMPLE and 2 * key.found >= most]
    return max(of_samples or keys, key=lambda key: key.found, default=Key())


def _loosened(names: Column) -> Column:
    """Names without what R and Excel change in them, provided that they stay distinct."""
    loose = [re.sub(r"[\W_]+", ".", re.sub(r"^x?0*(?=\d)", "", name.casefold())) for name in names]
    return loose if len(set(loose)) == len(set(names)) else names
