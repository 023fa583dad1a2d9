"""One file to a Table: its container is opened, and then an adapter or the general reader lays it out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from fslib.dataset.feature_kinds import UNKNOWN, kind_of_heading
from fslib.dataset.limits import MAX_LONG_ROWS, MAX_SIDE, check_shape
from fslib.errors import InputError, counted
from fslib.findings import note
from fslib.reading import platforms
from fslib.reading.adapters.adapter import choose_quantity, to_table
from fslib.reading.containers import archives
from fslib.reading.containers.delimited import read_delimited, read_head
from fslib.reading.containers.files import Text, kind_of, open_text
from fslib.reading.containers.parquet import ParquetTable
from fslib.reading.containers.raw import refuse_cut_short, text_sheet
from fslib.reading.containers.statistical import read_statistical, statistical_program
from fslib.reading.containers.workbooks import Workbook
from fslib.reading.features.cycles import says_if_cycles
from fslib.reading.formats import geo
from fslib.reading.formats.arff_file import is_arff, read_arff
from fslib.reading.formats.folders import read_folders
from fslib.reading.formats.general import lay_out, samples_in_columns
from fslib.reading.formats.h5ad import read_h5ad
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.cells import CellGrid
from fslib.reading.layout_checks.families import quantities_in
from fslib.reading.layout_checks.shape import continued_on_other_sheets
from fslib.reading.platforms.soft import is_soft, read_family
from fslib.reading.table import Column, Table, blank_missing

Reader = Callable[[Path, Hints], Table | None]

_TABLE_EXTENSIONS = (".csv", ".tsv", ".txt", ".gz", ".xls", ".xlsx", ".parquet", ".adat", ".h5ad")
_STATISTICAL_EXTENSIONS = (".rds", ".rda", ".rdata", ".sav", ".dta")


def read_table(path: Path, hints: Hints) -> Table:
    table = _first_to_read(READERS, path, hints)
    wanted = hints.opening.quantity
    if wanted is not None and not table.quantities and not says_if_cycles(wanted):
        raise InputError(f"{path.name} holds only one quantity, so there is none to choose.")
    return table


def _first_to_read(readers: Iterable[Reader], path: Path, hints: Hints) -> Table:
    for read in readers:
        if table := read(path, hints):
            return table
    return _from_text(path, hints)


def _h5ad(path: Path, hints: Hints) -> Table | None:
    if kind_of(path) != "h5ad":
        return None
    return read_h5ad(path, hints.opening.quantity)


def _parquet(path: Path, hints: Hints) -> Table | None:
    if kind_of(path) != "parquet":
        return None
    stored = ParquetTable(path)
    # A long report may have millions of rows, of which only a few columns are needed.
    table = platforms.from_long(stored, hints.opening)
    if table is None and stored.height > MAX_SIDE:
        table = platforms.from_plainly_long(stored, hints)
    return table or from_grid(stored.grid(), hints)


def _excel(path: Path, hints: Hints) -> Table | None:
    if kind_of(path) != "excel":
        return None
    book = Workbook(path)
    sheet = hints.opening.sheet
    pages = [book.sheet(name) for name in dict.fromkeys([sheet, *book.visible] if sheet else book.visible)]
    if table := platforms.from_pages(pages, hints.opening):
        return replace(table, sheets=book.names) if table.sheet else table
    grid = book.cells(sheet)
    table = replace(from_grid(grid, hints), sheets=grid.sheets, sheet=grid.sheet)
    if sheet is None and (question := continued_on_other_sheets(table, pages)):
        table = replace(table, questions=(*table.questions, question))
    if len(grid.sheets) <= 1:
        return table
    return table.with_findings(note("sheet.workbook", file=path.name, sheets=grid.sheets, sheet=grid.sheet))


def _statistical(path: Path, hints: Hints) -> Table | None:
    if not (program := statistical_program(path)):
        return None
    grid = read_statistical(path, program, hints.opening.sheet)
    # SPSS and Stata have a row for each case.
    table = from_grid(grid, hints, usual=None if program == "R" else "rows")
    table = replace(table, orders=grid.orders, sheets=grid.sheets, sheet=grid.sheet)
    if not grid.sheets:
        return table
    return table.with_findings(note("sheet.tables", file=path.name, sheets=grid.sheets, sheet=grid.sheet))


def _archive(path: Path, hints: Hints) -> Table | None:
    """A zip or tar of each sample's file, or of one table and its paperwork."""
    if not archives.is_archive(path):
        return None
    names = [name for name, _ in islice(archives.beginnings(path), 2)]
    if len(names) == 1 and names[0].lower().endswith(_TABLE_EXTENSIONS + _STATISTICAL_EXTENSIONS):
        for inner in archives.unpacked(path, names):
            return _first_to_read([read for read in READERS if read is not _archive], inner, hints)
    return platforms.from_archive(path, hints.opening)


def _documents(path: Path, _hints: Hints) -> Table | None:
    if kind_of(path) != "folders":
        return None
    return read_folders(path)


# A format is one function, which gives None for a file of any other. What none of them takes is text.
READERS: tuple[Reader, ...] = (_h5ad, _parquet, _excel, _statistical, _archive, _documents)


def _from_text(path: Path, hints: Hints) -> Table:
    opening = hints.opening
    with open_text(path, opening.encoding) as text:
        head = read_head(text)
        if is_arff(head):
            return read_arff(text, head)
        if head and re.match(r'"?#1\.[23]\b', head[0]):
            return _gct(text, head, hints)
        if is_soft(head):
            family = read_family(text.name, chain(head, text.stream), opening.sheet)
            return to_table(family, "GEO", UNKNOWN)
        if geo.is_series_matrix(head):
            return _geo(text, head, hints)
        page = text_sheet(text, head)
        if table := platforms.from_pages([page], opening) or platforms.from_lone_file(path, page, opening):
            return table
        if text.lines > MAX_SIDE and platforms.may_be_long(page, opening):
            return from_grid(read_delimited(text, head, most_rows=MAX_LONG_ROWS), hints)
        return from_grid(read_delimited(text, head), hints)


def from_grid(grid: CellGrid, hints: Hints, usual: str | None = None) -> Table:
    """The Table of a grid.

    `usual` is where the format has its samples, unless the table is long or the user says otherwise.
    """
    if table := platforms.from_grid(grid, hints):
        return table
    check_shape(grid.name, *grid.numbers.shape)  # it may have been let in as a long table
    hints = replace(hints, opening=replace(hints.opening, samples_in=hints.samples_in or usual))
    table = _with_one_quantity(grid, hints)
    if table.samples_in == "columns":
        table = table.with_data(feature_kind=kind_of_heading(grid.header[0]))
    return platforms.refined(table, grid.name)


def _geo(text: Text, head: list[str], hints: Hints) -> Table:
    start = next((k + 1 for k, line in enumerate(head) if line.startswith("!series_matrix_table_begin")), 0)
    if not start or len(head) < start + 2:
        raise InputError(
            f"{text.name} is a GEO file that stops before its table. Download its series matrix."
        )
    if head[start + 1].startswith("!"):
        raise InputError(
            f"{text.name} describes its samples, but its data table is empty, as GEO leaves it for most "
            "sequencing studies. Download the counts from the series' supplementary files, open those, "
            "and give this file as the sample sheet."
        )
    grid = read_delimited(text, head, skip=start, separator="\t")
    refuse_cut_short(text, head)
    table = samples_in_columns(grid, hints, key=0, samples=np.arange(len(grid.header)) > 0)
    clinical = geo.characteristics(geo.series_samples(head))
    if tuple(clinical.pop("geo_accession", ())) != table.samples:
        raise InputError(f"The table in {text.name} does not have the samples it lists. Download it again.")
    return table.with_clinical_first(clinical)


def _without_gct_gaps(cells: Column) -> Column:
    """GCT 1.3 writes -666 where a fact about a sample is missing."""
    return blank_missing(["" if cell == "-666" else cell for cell in cells])


def _gct(text: Text, head: list[str], hints: Hints) -> Table:
    sizes = [int(size) for size in re.findall(r"\d{1,9}", "".join(head[1:2]))]
    if len(sizes) not in (2, 4):
        raise InputError(f"In {text.name}, line 2 should give the GCT's numbers of rows and columns.")
    if len(sizes) == 2:  # version 1.2 has one column of descriptions and no clinical rows
        sizes += [1, 0]
    height, width, described, clinical_rows = sizes
    grid = read_delimited(text, head, skip=2)
    found = len(grid.numbers) - clinical_rows, len(grid.header) - 1 - described
    if found != (height, width):
        raise InputError(
            f"In {text.name}, line 2 promises {counted(height, 'feature')} and {counted(width, 'sample')}, "
            f"but there are {found[0]:,} and {found[1]:,}. Download it again, or mend line 2."
        )
    samples = np.arange(len(grid.header)) > described
    measured = np.arange(len(grid.numbers)) >= clinical_rows
    rows = [grid.row(i) for i in range(clinical_rows)]
    clinical = {row[0]: _without_gct_gaps(row[described + 1 :]) for row in rows}
    table = samples_in_columns(grid.keep(measured), hints, key=0, samples=samples)
    return table.with_clinical_first(clinical)


def _with_one_quantity(grid: CellGrid, hints: Hints) -> Table:
    """The general reader's table, with only the family of columns, such as "Area", that the user chose."""
    wanted = hints.opening.quantity
    families = quantities_in(grid.header) if wanted else {}
    if not families or (says_if_cycles(wanted) and not any(map(says_if_cycles, families))):
        return lay_out(grid, hints)
    quantity = choose_quantity(grid.name, list(families), wanted)
    chosen = families[quantity]
    others = [j for members in families.values() for j in members if j not in chosen]
    renamed = replace(grid, header=[chosen.get(j, heading) for j, heading in enumerate(grid.header)])
    is_kept = ~np.isin(np.arange(len(grid.header)), others)
    table = lay_out(renamed.keep(columns=is_kept), hints)
    table = replace(table.with_data(quantity=quantity), quantities=tuple(families))
    unread = [name for name in families if name != quantity]
    return table.with_findings(note("quantity.family", file=grid.name, quantity=quantity, others=unread))
