"""Luminex bead assays, as Bio-Plex Manager and xPONENT export them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from fslib.errors import InputError
from fslib.findings import Finding, note
from fslib.reading.adapters.adapter import Extract, choose_quantity, find_column
from fslib.reading.adapters.pages import Report, grid_of, until_blank, up_to
from fslib.reading.adapters.pivoting import Measurements, pivot
from fslib.reading.containers.raw import RawSheet, Row, fitted
from fslib.reading.grid.columns import GridColumns
from fslib.reading.grid.numerals import are_numbers

_Well = tuple[str, str, str]  # its sample, its analyte and its value
_BIOPLEX_QUANTITIES = ("Obs Conc", "Conc in Range", "FI - Bkgd", "FI")
_XPONENT_QUANTITIES = ("Result", "Net MFI", "Median", "Mean")
_MOST_CONTROLS = 4
_NO_VALUE = ("***", "---", "NaN", "N/A")


def _is_bioplex(page: RawSheet) -> bool:
    return page.has_row("Type", "Well", "|".join(_BIOPLEX_QUANTITIES))


def _read_bioplex(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    """Read a Bio-Plex export, which has a sheet for each analyte or for each quantity."""
    wells: dict[str, list[_Well]] = defaultdict(list)
    for page in recognised:
        rows = page.stream()
        *preamble, header = up_to(page.file, rows, "Type", "Well")
        # A second table, of single wells, may follow this one of their means.
        table = [fitted(row, len(header)) for row in until_blank(rows)]
        for j, heading in enumerate(header):
            if heading in _BIOPLEX_QUANTITIES:
                wells[heading] += _bioplex_wells(header, table, j, _analyte(page, preamble, j))
    return _extract(pages[0].file, wells, _BIOPLEX_QUANTITIES, quantity, note("platform.only_unknowns"))


def _bioplex_wells(header: Row, table: list[Row], j: int, analyte: str) -> Iterator[_Well]:
    kind = find_column(header, "Type") or 0
    description = find_column(header, "Description")
    named = find_column(header, "Analyte")
    for row in table:
        if re.fullmatch(r"e?X\d*", row[kind]):
            sample = row[kind]
            if description is not None and row[description]:
                sample = row[description]
            yield sample, analyte if named is None else row[named], row[j]


def _analyte(page: RawSheet, preamble: list[Row], j: int) -> str:
    above = fitted(preamble[-1], j + 1)[j] if preamble else ""
    stated = [row[0].partition(":")[2].strip() for row in preamble if row and row[0].startswith("Analyte:")]
    return above or next(iter(stated), "") or page.title or ""


def _is_xponent(page: RawSheet) -> bool:
    return page.has_row("Program", "xPONENT|Luminex.*|MAGPIX|.*INTELLIFLEX.*")


def _read_xponent(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    """Read an xPONENT export, which has a table for each quantity, one under another."""
    page = recognised[0]
    tables: list[list[Row]] = [[]]
    for row in page.stream():
        if row[:1] == ["DataType:"]:  # A blank line need not come before it.
            tables.append([])
        tables[-1].append(row)
    wells: dict[str, list[_Well]] = defaultdict(list)
    for title, *rows in tables[1:]:
        if title[1:2] and title[1] in _XPONENT_QUANTITIES:
            wells[title[1]] += _xponent_wells(page.file, list(until_blank(iter(rows))))
    return _extract(page.file, wells, _XPONENT_QUANTITIES, quantity, note("platform.named_wells"))


def _xponent_wells(file: str, table: list[Row]) -> Iterator[_Well]:
    if not table or table[0][:2] != ["Location", "Sample"]:
        return
    header, *rows = table
    analytes = [j for j, name in enumerate(header) if j > 1 and name not in ("", "Total Events", "Notes")]
    # A kit has a few controls. A longer series of that name is an arm of the study.
    controls = {row[1] for row in rows if re.fullmatch(r"(?i)control ?\d+", "".join(row[1:2]))}
    if len(controls) > _MOST_CONTROLS:
        controls = set()
    for row in takewhile(lambda row: not row[0].startswith("-- CRC"), rows):
        if len(row) <= max(analytes, default=1):
            raise InputError(f"In {file}, the row of well {row[0]} is cut short. Export the file again.")
        if row[1] not in controls and not re.fullmatch(r"(?i)(standard|background|blank)[-_ ]?\d*", row[1]):
            yield from ((row[1], header[j], row[j]) for j in analytes)


def _extract(
    file: str, wells: dict[str, list[_Well]], known: tuple[str, ...], quantity: str | None, left_out: Finding
) -> Extract:
    offered = [name for name in known if are_numbers([_plain(value) for _, _, value in wells[name]]).any()]
    if not offered:
        raise InputError(f"{file} has no results for unknown samples. Export the whole plate.")
    quantity = choose_quantity(file, offered, quantity)
    rows = ([sample, analyte, _plain(value)] for sample, analyte, value in wells[quantity])
    table = GridColumns(grid_of(file, ["sample", "analyte", quantity], rows, verbatim=True))
    extract = pivot(Measurements(table, 0, 1, 2), are_replicates=True)
    findings = [left_out, *extract.findings]
    if starred := sum(bool(re.match(r"\*\s*\d", value)) for _, _, value in wells[quantity]):
        findings.append(note("platform.extrapolated", count=starred))
    source = note("platform.analytes")
    return replace(extract, source=source, quantities=tuple(offered), findings=tuple(findings))


def _plain(value: str) -> str:
    if value in _NO_VALUE:
        return ""
    return value.lstrip("* ")


ADAPTERS = (
    Report(name="Luminex Bio-Plex", kind="proteins", recognises=_is_bioplex, read=_read_bioplex),
    Report(name="Luminex xPONENT", kind="proteins", recognises=_is_xponent, read=_read_xponent),
)
