"""A file that describes samples or features, as columns of text."""

import filecmp
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from fslib.dataset import vocabulary as words
from fslib.errors import InputError, counted, listed
from fslib.findings import Finding, warning
from fslib.reading.containers import archives
from fslib.reading.containers.delimited import read_delimited, read_head
from fslib.reading.containers.files import kind_of, open_text
from fslib.reading.containers.parquet import ParquetTable
from fslib.reading.containers.statistical import read_statistical, statistical_program
from fslib.reading.containers.workbooks import Workbook
from fslib.reading.formats import geo
from fslib.reading.grid.cells import CellGrid
from fslib.reading.platforms.soft import is_soft, soft_platform, soft_samples
from fslib.reading.sample_sheets import tcga
from fslib.reading.table import Column, unique_names

_MOST_MEMBERS = 20


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Mapping[str, Column]
    by_position: bool = False
    findings: tuple[Finding, ...] = ()
    other_names: Mapping[str, Column] = field(default_factory=dict)  # of the samples, only to join by
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the levels of its ordered factors

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @property
    def names(self) -> set[str]:
        """All that could be a sample's identifier."""
        if self.by_position:
            return set()
        columns = {**self.columns, **self.other_names}
        named = words.matching(list(columns), f"{words.SAMPLE}|{words.PATIENT}")
        naming = [
            cells for name, cells in columns.items() if name in named or 2 * len(set(cells)) > len(cells)
        ]
        return {cell for cells in naming for cell in cells if not re.fullmatch(r"[-\d.,]{0,3}", cell)}

    def flipped(self) -> "Sheet":
        """The sheet as if its samples were its columns."""
        if not self.columns:
            return self
        header, *rest = ([name, *cells[:200]] for name, cells in self.columns.items())
        titles = unique_names(header, "row ")
        return Sheet(self.name, {title: [row[j] for row in rest] for j, title in enumerate(titles)})


def read_sheet(
    path: Path,
    data: Path,
    data_sheet: str | None,
    *,
    of_features: bool = False,
    encoding: str | None = None,
    in_archive: bool = False,
) -> Sheet:
    """A sample sheet or, with `of_features`, an annotation table, as text.

    The data's own workbook or R file gives another of its tables.
    """
    kind = kind_of(path)
    if kind == "parquet":
        return _from_grid(ParquetTable(path).grid(verbatim=True))
    same = data.is_file() and filecmp.cmp(path, data, shallow=False)
    taken = data_sheet if same else None
    if kind == "excel":
        return _from_grid(Workbook(path).cells(taken, verbatim=True, other=same))
    if program := statistical_program(path):
        grid = read_statistical(path, program, taken, verbatim=True, other=same)
        return replace(_from_grid(grid), orders=grid.orders)
    if not (of_features or in_archive) and archives.is_archive(path):
        return _from_archive(path, encoding)
    with open_text(path, encoding and _unless_unicode(path, encoding)) as text:
        head = read_head(text)
        lines = [line.strip() for line in head if line.strip()]
        if lines and re.fullmatch(r"(?i)\d+\s+\d+\s+1|#numeric", lines[0]):
            return _cls(path.name, [*lines, *filter(None, map(str.strip, text.stream))])
        if is_soft(head) and of_features:
            return Sheet(path.name, soft_platform(path.name, chain(head, text.stream)))
        if is_soft(head):
            return _from_geo(path.name, soft_samples(path.name, chain(head, text.stream)))
        if geo.is_series_matrix(head):
            return _from_geo(path.name, geo.series_samples(head))
        return _from_grid(read_delimited(text, head, sheet=True))


def _unless_unicode(path: Path, encoding: str | None) -> str | None:
    """The table may come from an old instrument, and its sample sheet from a new spreadsheet."""
    with suppress(InputError), open_text(path) as text:
        if not text.findings:
            return None
    return encoding


def _from_archive(path: Path, encoding: str | None) -> Sheet:
    """The sheet in an archive: its only file, or the GDC's download of clinical data."""
    names = [name for name, _ in islice(archives.beginnings(path), _MOST_MEMBERS)]
    wanted = names if len(names) == 1 else words.matching(names, "(.*/)?(clinical|follow_up).tsv")
    sheets = {
        inner.name: read_sheet(inner, Path(), None, encoding=encoding, in_archive=True)
        for inner in archives.unpacked(path, wanted)
    }
    if len(names) == 1:
        return next(iter(sheets.values()))
    if "clinical.tsv" not in sheets:
        raise InputError(
            f"{path.name} is an archive of {listed(names) or 'nothing'}. Unpack it and choose the table."
        )
    visits = sheets["follow_up.tsv"].columns if "follow_up.tsv" in sheets else {}
    return Sheet(path.name, tcga.with_last_visits(sheets["clinical.tsv"].columns, visits))


def _from_geo(name: str, samples: Sequence[geo.Attributes]) -> Sheet:
    return Sheet(name, geo.characteristics(samples), other_names=geo.other_names(samples))


def _from_grid(grid: CellGrid) -> Sheet:
    names = unique_names(grid.header, "unnamed ")
    columns = tcga.of_primary_disease({name: grid.column(j) for j, name in enumerate(names)})
    about_encoding = tuple(found for found in grid.findings if found.kind == "encoding")
    return Sheet(grid.name, columns, findings=about_encoding)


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
