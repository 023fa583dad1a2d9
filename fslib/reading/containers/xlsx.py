"""What calamine, the library that reads workbooks, does not tell about an .xlsx file."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from fslib.dataset.limits import MAX_PARSED_BYTES, MAX_WORKBOOK_VALUES, check_shape, check_size

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_FORMULA = rb"(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)"
_NO_VALUE = re.compile(
    rb'<c r="([A-Z]{1,3})(\d+)"(?:[^>]* t="e"[^>]*>%b?<v>([^<]+)'
    rb'|(?![^>]*t="str")[^>]*>%b(?:<v ?/>|<v></v>)?</c>)' % (_FORMULA, _FORMULA)
)
_COSTLY_AREA = 200_000  # cells; a smaller rectangle is read whole, however empty
_WIDE_GAP = 200  # empty rows or columns, past which a cell is not part of the table
_MOST_STRAYS = 50


def open_trimmed(path: Path) -> tuple[IO[bytes], list[str]]:
    """A workbook without the few cells that lie far from its tables, and their addresses, such as S1000000.

    Calamine allocates a sheet's whole rectangle, so one far cell could take gigabytes. An ordinary workbook
    has such a cell after a slip of Ctrl+Down, and could not be opened with it left in.
    """
    check_size(path.name, path.stat().st_size, MAX_PARSED_BYTES)
    if not zipfile.is_zipfile(path):
        return path.open("rb"), []
    with zipfile.ZipFile(path) as archive:
        check_size(path.name, sum(member.file_size for member in archive.infolist()), MAX_PARSED_BYTES)
        mended = {}
        strays = []
        for name in archive.namelist():
            with archive.open(name) as member:
                height, width, filled = _extent(path.name, iter(partial(member.read, 2**22), b""))
            if height * width > max(_COSTLY_AREA, 3 * filled):
                xml = archive.read(name)
                if addresses := _stray_addresses(xml):
                    strays += addresses
                    wanted = "|".join(addresses).encode()
                    xml = mended[name] = re.sub(rb'(?s)<((?:\w+:)?c) r="(?:%b)".*?</\1>' % wanted, b"", xml)
                height, width, _ = _extent(path.name, [xml])
            check_shape(path.name, height, width, MAX_WORKBOOK_VALUES)
        if not strays:
            return path.open("rb"), []
        return _copy_with(archive, mended), strays


def restore_errors(path: Path, sheet: str, rows: list[list[Any]]) -> None:
    """Calamine gives a blank for an error such as #DIV/0!, and for a formula that was never calculated."""
    xml = _sheet_xml(path, sheet)
    if b't="e"' not in xml and b"<f" not in xml:
        return
    for letters, number, error in _NO_VALUE.findall(xml):
        i = int(number) - 1
        j = _column_number(letters) - 1
        if i < len(rows) and j < len(rows[i]) and rows[i][j] == "":
            rows[i][j] = error.decode() or "uncalculated formula"


def _extent(name: str, chunks: Iterable[bytes]) -> tuple[int, int, int]:
    """The height and width of a sheet, and how many of its cells are filled."""
    height = 0
    width = 0
    filled = 0
    for cells in filter(None, map(_FILLED_CELL.findall, chunks)):
        height = max(height, int(cells[-1][1]))
        width = max(width, *map(_column_number, {letters for letters, _ in cells}))
        filled += len(cells)
        if filled > MAX_WORKBOOK_VALUES:
            check_shape(name, height, width, MAX_WORKBOOK_VALUES)
    return height, width, filled


def _stray_addresses(xml: bytes) -> list[str]:
    cells = _FILLED_CELL.findall(xml)
    columns = {letters: _column_number(letters) for letters in {letters for letters, _ in cells}}
    last_row = _last_before_gap({int(number) for _, number in cells})
    last_column = _last_before_gap(set(columns.values()))
    strays = [
        (letters + number).decode()
        for letters, number in cells
        if int(number) > last_row or columns[letters] > last_column
    ]
    if len(strays) > min(_MOST_STRAYS, len(cells) / 4):
        return []
    return strays


def _last_before_gap(numbers: set[int]) -> int:
    for number, following in pairwise(sorted(numbers)):
        if following - number > _WIDE_GAP:
            return number
    return max(numbers)


def _copy_with(archive: zipfile.ZipFile, mended: dict[str, bytes]) -> IO[bytes]:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in archive.namelist():
            target.writestr(name, mended.get(name) or archive.read(name))
    copy.seek(0)
    return copy


def _sheet_xml(path: Path, sheet: str) -> bytes:
    """Nothing for a workbook of another format."""
    if not zipfile.is_zipfile(path):
        return b""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return b""
        entries = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        entry = next(entry for entry in entries if entry.get("name") == sheet)
        link = next(value for key, value in entry.items() if key.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(found.attrib["Target"] for found in links if found.get("Id") == link)
        return archive.read(posixpath.join("/xl", target)[1:])


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**k for k, letter in enumerate(reversed(letters)))
