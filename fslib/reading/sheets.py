"""Sample sheets, joined to a Table by identifier. Only a CLS file goes by position."""

import filecmp
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.dataset.patients import derive_patients
from fslib.errors import InputError, counted, listed
from fslib.findings import Finding, note, warning
from fslib.reading.containers.cells import CellGrid
from fslib.reading.containers.delimited import read_delimited, read_head
from fslib.reading.containers.files import kind_of, open_text
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.containers.statistical import read_statistical, statistical_program
from fslib.reading.containers.workbooks import read_excel, read_parquet
from fslib.reading.formats.orientation import is_counter
from fslib.reading.formats.tables import geo_samples, is_geo
from fslib.reading.platforms.soft import is_soft, soft_platform, soft_samples
from fslib.reading.table import Column, Table, blank_missing, unique_names


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Mapping[str, Column]
    by_position: bool = False
    findings: tuple[Finding, ...] = ()

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @property
    def names(self) -> set[str]:
        """All that could be a sample's identifier."""
        distinct = [c for c in self.columns.values() if len(set(c)) > len(c) / 2 and not self.by_position]
        return {cell for cells in distinct for cell in cells if not re.fullmatch(r"[-\d.,]{0,3}", cell)}


def read_sheet(
    path: Path, data: Path, data_sheet: str | None, *, of_features: bool = False, encoding: str | None = None
) -> Sheet:
    """A sample sheet or, with `of_features`, an annotation table, as text.

    The data's own workbook or R file gives another of its tables.
    """
    kind = kind_of(path)
    if kind == "parquet":
        return _from_grid(read_parquet(path, verbatim=True))
    same = data.is_file() and filecmp.cmp(path, data, shallow=False)
    taken = data_sheet if same else None
    if kind == "excel":
        return _from_grid(read_excel(path, taken, verbatim=True, other=same).grid)
    if program := statistical_program(path):
        return _from_grid(read_statistical(path, program, taken, verbatim=True, other=same).grid)
    with open_text(path, encoding and _unless_unicode(path, encoding)) as text:
        head = read_head(text)
        lines = [line.strip() for line in head if line.strip()]
        if lines and re.fullmatch(r"(?i)\d+\s+\d+\s+1|#numeric", lines[0]):
            return _cls(path.name, [*lines, *filter(None, map(str.strip, text.stream))])
        if is_soft(head):
            read_soft = soft_platform if of_features else soft_samples
            return Sheet(path.name, read_soft(path.name, chain(head, text.stream)))
        if is_geo(head):
            return Sheet(path.name, geo_samples(head))
        return _from_grid(read_delimited(text, head, sheet=True))


def _unless_unicode(path: Path, encoding: str | None) -> str | None:
    """The table may come from an old instrument, and its sample sheet from a new spreadsheet."""
    with suppress(InputError), open_text(path) as text:
        if not text.findings:
            return None
    return encoding


def join_sheets(table: Table, sheets: Sequence[Sheet]) -> Table:
    """Join the best-matched sheet first, since it may bring the key to another, as cBioPortal's does."""
    waiting = list(sheets)
    while waiting:
        sheet = max(waiting, key=lambda sheet: _best_key(table, sheet).found)
        waiting.remove(sheet)
        table = table.with_findings(*sheet.findings)
        table = _join_by_position(table, sheet) if sheet.by_position else _join(table, sheet)
    return table


def samples_named(table: Table, sheet: Sheet) -> set[str]:
    """The table's identifiers that the sheet lists, even if the table was read the wrong way round."""
    if sheet.by_position:
        if sheet.rows != len(table.samples):
            return set()
        return set(table.samples)
    key = max(_best_key(table, sheet), _best_key(table, _flipped(sheet)), key=lambda key: key.found)
    return (set(key.ours) & set(key.theirs)) - {""} or sheet.names & set(table.data.features)


@dataclass(frozen=True)
class _Key:
    found: int  # samples that it finds in the sheet
    ours: Column
    theirs: Column
    column: str
    loose: bool


def _join(table: Table, sheet: Sheet) -> Table:
    key = _best_key(table, sheet)
    if (across := _best_key(table, _flipped(sheet))).found > key.found:
        key = across
        sheet = _flipped(sheet)
    _refuse_unmatched(table, sheet, key)
    rows = _rows_by_key(sheet, key)
    places = [rows.get(name, -1) for name in key.ours]
    columns = {
        n: np.array([*blank_missing(c), ""], object)[places].tolist() for n, c in sheet.columns.items()
    }
    if len(set(columns[key.column]) - {""}) == len(places) - places.count(-1):  # else it is the patient
        del columns[key.column]
    facts = {"file": sheet.name, "column": key.column, "count": key.found}
    joined = warning("sample_sheet.loose", **facts) if key.loose else note("sample_sheet", **facts)
    table = _with_columns(table, sheet.name, columns).with_findings(joined)
    ours = set(key.ours)
    if spare := [
        sheet.columns[key.column][i] for name, i in rows.items() if name not in ours and name[0] != "#"
    ]:
        table = table.with_findings(warning("no_data", file=sheet.name, samples=spare))
    return table


def _best_key(table: Table, sheet: Sheet) -> _Key:
    others = words.matching(
        list(table.clinical), f"{words.IDENTIFIER}|title|source_name|full name|client.identifier"
    )
    keys = [table.ids or (), *(table.clinical[name] for name in others if not _is_unnamed(name))]
    if table.ids and all(name.startswith("TCGA") for name in table.ids):
        keys.append(derive_patients(table.ids, "first-12"))
    named = words.matching(list(sheet.columns), f"{words.SAMPLE}|{words.PATIENT}")
    columns = [n for n, c in sheet.columns.items() if n in named or 2 * len(set(c)) >= len(c)]
    # Two files that each count their rows would be joined by position.
    columns = [n for n in columns if not (_is_unnamed(n) and is_counter(parse_numbers(sheet.columns[n])))]
    columns.sort(key=lambda name: (name not in named, _is_unnamed(name)))
    best = _Key(0, (), (), "", False)
    if sheet.by_position:
        return best
    for loose in (False, True):
        spellings = [_loosened(cells) if loose else cells for cells in keys]
        for name in columns[:50]:
            theirs = _loosened(sheet.columns[name]) if loose else sheet.columns[name]
            known = set(theirs) - {""}
            for ours in spellings:
                if (found := sum(cell in known for cell in ours)) > best.found:
                    best = _Key(found, ours, theirs, name, loose)
        if best.found == len(table.samples):
            break
    return best


def _is_unnamed(name: str) -> bool:
    return bool(words.matches([name], f"unnamed.*|{words.ROW_NUMBER}")[0])


def _loosened(names: Column) -> Column:
    """Names without what R and Excel change in them, provided that they stay distinct."""
    loose = [re.sub(r"[\W_]+", ".", re.sub(r"^x?0*(?=\d)", "", name.casefold())) for name in names]
    if len(set(loose)) == len(set(names)):
        return loose
    return names


def _refuse_unmatched(table: Table, sheet: Sheet, key: _Key) -> None:
    if not key.found and table.ids is None:
        raise InputError(
            f"The data has no column of sample names, so {sheet.name} cannot be joined to it. "
            "Add the same identifiers to both files."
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


def _rows_by_key(sheet: Sheet, key: _Key) -> dict[str, int]:
    rows: dict[str, int] = {}
    for i, name in enumerate(key.theirs):
        first = rows.setdefault(name, i) if name else i
        differing = [n for n, cells in sheet.columns.items() if cells[first] != cells[i]]
        if differing and name in key.ours:
            raise InputError(
                f"{sheet.name} lists {sheet.columns[key.column][i]} twice, with different values of "
                f"{listed(differing)}. Keep one row for each sample."
            )
    return rows


def _join_by_position(table: Table, sheet: Sheet) -> Table:
    count = len(next(iter(sheet.columns.values())))
    if count != len(table.samples):
        raise InputError(
            f"{sheet.name} has {counted(count, 'label')}, but the data has "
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


def _from_grid(grid: CellGrid) -> Sheet:
    names = unique_names(grid.header, "unnamed ")
    columns = {name: grid.column(j) for j, name in enumerate(names)}
    return Sheet(
        grid.name, columns, findings=tuple(found for found in grid.findings if found.kind == "encoding")
    )


def _flipped(sheet: Sheet) -> Sheet:
    if not sheet.columns:
        return sheet
    header, *rest = ([name, *cells[:200]] for name, cells in sheet.columns.items())
    return Sheet(
        sheet.name, {n: [row[j] for row in rest] for j, n in enumerate(unique_names(header, "row "))}
    )


def _cls(name: str, lines: list[str]) -> Sheet:
    if lines[0].lower() == "#numeric" and len(lines) > 2:
        profiles = {
            title.strip("# "): row.split() for title, row in zip(lines[1::2], lines[2::2], strict=False)
        }
        if len(set(map(len, profiles.values()))) == 1:
            return Sheet(name, profiles, by_position=True)
    classes = []
    if lines[1:] and lines[1].startswith("#"):
        classes = lines[1].removeprefix("#").split()
    first_of_labels = 2 if classes else 1
    labels = " ".join(lines[first_of_labels:]).split()
    seen = list(Counter(labels))
    if lines[0].split()[0] != str(len(labels)) or (classes and len(seen) > len(classes)):
        raise InputError(
            f"{name} has {counted(len(labels), 'label')} of {counted(len(seen), 'class')}, which is not "
            "what its first two lines say. Mend it, or download it again."
        )
    if not classes or set(seen) <= set(classes):
        return Sheet(name, {"class": labels}, by_position=True)
    # GSEA gives the names to the labels in order of first appearance. Other programs count 0, 1, ... through
    # the names, and so does this where a class has no samples, which leaves the order of appearance no guide.
    counting = dict(zip(map(str, range(len(classes))), classes, strict=True))
    countable = set(seen) <= set(counting)
    meaning = dict(zip(seen, classes, strict=False))
    if countable and len(seen) < len(classes):
        meaning = counting
    sheet = Sheet(name, {"class": [meaning[label] for label in labels]}, by_position=True)
    if countable and any(meaning[label] != counting[label] for label in seen):
        doubt = warning("cls_order", file=name, meaning=meaning, first=classes[0])
        return replace(sheet, findings=(doubt,))
    return sheet
