"""The registry of adapters, each of which knows one program's export, and the ways in which they are tried.

Each function gives None if no adapter knows the file, which then goes to the general reader.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from fslib.dataset.feature_kinds import kind_of_heading
from fslib.errors import InputError, listed
from fslib.findings import note, warning
from fslib.reading.adapters import pivoting
from fslib.reading.adapters.adapter import Adapter, to_table
from fslib.reading.adapters.long import Long
from fslib.reading.adapters.pages import Report
from fslib.reading.adapters.sample_files import SampleFormat
from fslib.reading.adapters.wide import Wide
from fslib.reading.containers import archives
from fslib.reading.containers.raw import RawSheet, Row, corner_of
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.cells import CellGrid
from fslib.reading.grid.columns import Columns, GridColumns
from fslib.reading.opening import ReadOptions
from fslib.reading.platforms import (
    affinity,
    arrays,
    luminex,
    mass_spectrometry,
    metabolomics,
    microbiome,
    nanostring,
    perseus,
    qpcr,
    sequencing,
)
from fslib.reading.table import Table

# Where two would take a file, the earlier does.
ADAPTERS: tuple[Adapter, ...] = (
    *affinity.ADAPTERS,
    *luminex.ADAPTERS,
    *nanostring.ADAPTERS,
    *perseus.ADAPTERS,
    *mass_spectrometry.ADAPTERS,
    *metabolomics.ADAPTERS,
    *arrays.ADAPTERS,
    *qpcr.ADAPTERS,
    *microbiome.ADAPTERS,
    *sequencing.ADAPTERS,
)
_FIRST_MEMBERS = 200  # of an archive, among which a sample's file must be found

AdapterType = TypeVar("AdapterType", bound=Adapter)


def from_pages(pages: list[RawSheet], opening: ReadOptions) -> Table | None:
    """An export that is not a plain table. If the user chose a sheet, it is the first of the pages."""
    if opening.long:
        return None
    candidates = pages[:1] if opening.sheet else pages
    for adapter in _adapters(Report):
        if opening.samples_in not in (None, adapter.samples_in or opening.samples_in):
            continue
        if recognised := [page for page in candidates if adapter.recognises(page)]:
            return to_table(adapter.read(recognised, pages, opening.quantity), adapter.name, adapter.kind)
    return None


def from_grid(grid: CellGrid, hints: Hints) -> Table | None:
    """An export with one header, or any long table."""
    opening = hints.opening
    # Long reports come first, since they also have the columns by which the wide ones are known.
    if table := from_long(GridColumns(grid), opening):
        return table
    for adapter in _adapters(Wide) if opening.samples_in != "rows" else ():
        if extract := adapter.read(grid, opening.quantity):
            return to_table(extract, adapter.name, adapter.kind)
    return from_plainly_long(GridColumns(grid), hints)


def from_long(table: Columns, opening: ReadOptions) -> Table | None:
    """A long table whose columns the user or an adapter knows."""
    if opening.long:
        return _pivoted(pivoting.named_columns(table, opening.long))
    for adapter in _adapters(Long) if opening.samples_in != "rows" else ():
        if extract := adapter.read(table, opening.quantity):
            return to_table(extract, adapter.name, adapter.kind)
    return None


def from_plainly_long(table: Columns, hints: Hints) -> Table | None:
    measured = None if hints.samples_in else pivoting.obvious_columns(table, hints.features)
    return None if measured is None else _pivoted(measured)


def _pivoted(measured: pivoting.Measurements) -> Table:
    heading = measured.table.header[measured.columns["feature"]]
    return to_table(pivoting.pivot(measured), None, kind_of_heading(heading))


def may_be_long(page: RawSheet, opening: ReadOptions) -> bool:
    """Whether the user or the headings say that each row is one measurement."""
    if opening.long:
        return True
    header = next(iter(page.head), [])
    is_known = any(adapter.names_columns_of(header) for adapter in _adapters(Long))
    return is_known or pivoting.has_long_headings(header)


def refined(table: Table, file: str) -> Table:
    """A table from the general reader, with what an adapter adds to it."""
    for adapter in _adapters(sequencing.Merged):
        if better := adapter.refine(table, file):
            return better
    return table


def from_lone_file(path: Path, page: RawSheet, opening: ReadOptions) -> Table | None:
    """One sample's file, as a new patient's would be."""
    if opening.samples_in or opening.long:
        return None
    for adapter in _adapters(SampleFormat):
        if adapter.stands_alone and adapter.recognises(page.head):
            return _from_samples(adapter, [path.name], [path], opening)
    return None


def is_sample_file(path: Path) -> bool:
    """Whether it begins as one sample's file does."""
    head = _head_of(path)
    return any(adapter.recognises(head) for adapter in _adapters(SampleFormat))


def from_files(paths: Sequence[Path], opening: ReadOptions) -> Table | None:
    """Several files, if each is one sample's."""
    if len(paths) < 2 or opening.samples_in or opening.long or opening.layout:
        return None
    heads = list(map(_head_of, paths))
    for adapter in _adapters(SampleFormat):
        others = [path.name for path, head in zip(paths, heads, strict=True) if not adapter.recognises(head)]
        if not others:
            return _from_samples(adapter, _names_of(paths), paths, opening)
        if len(others) < len(paths) / 2:
            raise InputError(
                f"Most of these files are one sample's each, from {adapter.name}, but not {listed(others)}. "
                "Leave out what does not belong, and give a sample sheet as such."
            )
    return None


def from_archive(path: Path, opening: ReadOptions) -> Table | None:
    """An archive of each sample's file. Programs put logs beside these, which are passed over."""
    heads = ((name, _head(start)) for name, start in archives.beginnings(path))
    first = list(islice(heads, _FIRST_MEMBERS))
    for adapter in _adapters(SampleFormat):
        found = sum(adapter.recognises(head) for _, head in first)
        if not found or (not adapter.stands_alone and found < len(first) / 2):
            continue
        wanted: list[str] = []
        others: list[str] = []
        for name, head in chain(first, heads):
            (wanted if adapter.recognises(head) else others).append(name)
        table = _from_samples(adapter, wanted, archives.unpacked(path, wanted), opening, path.name)
        return _noting_others(table, path.name, sorted(others), wanted)
    return None


def _adapters(kind: type[AdapterType]) -> list[AdapterType]:
    return [adapter for adapter in ADAPTERS if isinstance(adapter, kind)]


def _from_samples(
    adapter: SampleFormat, names: list[str], paths: Iterable[Path], opening: ReadOptions, title: str = ""
) -> Table:
    extract = adapter.read(names, paths, opening.quantity, opening.encoding)
    if title:
        extract = replace(extract, grid=replace(extract.grid, name=title))
    return to_table(extract, adapter.name, adapter.kind)


def _noting_others(table: Table, file: str, others: list[str], read: list[str]) -> Table:
    """One that is named like the samples' files may be a sample's, and damaged."""
    if not others:
        return table
    if {Path(name).suffix for name in others} & {Path(name).suffix for name in read}:
        return table.with_findings(warning("passed_over", file=file, names=others))
    return table.with_findings(note("passed_over", file=file, names=others))


def _names_of(paths: Sequence[Path]) -> list[str]:
    """Folders are part of the names only where they are needed to tell the files apart."""
    if len({path.name for path in paths}) == len(paths):
        return [path.name for path in paths]
    return [f"{path.parent.name}/{path.name}" for path in paths]


def _head_of(path: Path) -> list[Row]:
    try:
        with path.open("rb") as file:
            return _head(file.read(archives.GLANCE_BYTES))
    except OSError:
        return []  # reading it as a table says what is wrong


def _head(start: bytes) -> list[Row]:
    """The first rows in a file's first bytes. What is looked for in them is plain ASCII."""
    if start.startswith(b"\x1f\x8b"):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, archives.GLANCE_BYTES)
        except zlib.error:
            return []
    return corner_of(start.decode("ascii", "ignore").replace("\0", "").splitlines())
