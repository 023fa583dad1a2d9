"""Where a Layout's parts lie on one sheet. Here rows and columns count from 0."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from fslib.errors import InputError
from fslib.reading.containers.raw import RawSheet
from fslib.reading.layout_checks.words import quantity_words
from fslib.reading.opening import Layout

SAMPLE_NAMES = "names of samples"
FEATURE_NAMES = "names of features"
MEASUREMENTS = "measurements"
CLINICAL = "clinical"
ANNOTATION = "about the features"
IGNORED = "ignored"

_MOST_BESIDE = 200
_MOST_ABOVE = 60
_QUALIFIER = r"(?i)\b(unique|razor|corrected)\b"
_FLIPPED_ROLES = {
    FEATURE_NAMES: SAMPLE_NAMES,
    SAMPLE_NAMES: FEATURE_NAMES,
    ANNOTATION: CLINICAL,
    CLINICAL: ANNOTATION,
}


@dataclass(frozen=True, eq=False)
class Parts:
    sheet: RawSheet
    samples_in: str
    header_row: int
    name_column: int | None
    first_row: int
    stop_row: int | None  # the first past the block; None for the end of the sheet
    first_column: int
    stop_column: int
    family: str

    @cached_property
    def measured(self) -> dict[int, str]:
        """The name of each column of measurements."""
        header = self.sheet.rows[self.header_row]
        first_rows = self.sheet.rows[self.first_row : self.stop_row][:200]
        columns = [
            j
            for j in range(self.first_column, self.stop_column)
            if j != self.name_column and (header[j] or any(row[j] for row in first_rows))
        ]
        if self.family:
            return self._family_among(columns)
        return {j: header[j] or f"column {column_letters(j + 1)}" for j in columns}

    @cached_property
    def beside(self) -> dict[int, str]:
        """The heading of each column that describes the rows. A family's other quantities are ignored."""
        numbers_in_column = self.sheet.numeric[self.first_row : self.stop_row].sum(axis=0)
        found: dict[int, str] = {}
        for j in range(self.sheet.width):
            in_block = self.first_column <= j < self.stop_column
            if j in self.measured or j == self.name_column or (in_block and numbers_in_column[j]):
                continue
            if len(found) < _MOST_BESIDE and (heading := self.heading(j)):
                found[j] = heading
        return found

    @cached_property
    def above(self) -> dict[int, str]:
        """The label of each row that describes the measured columns. It stands just left of them."""
        found = {}
        for i in range(max(self.first_row - _MOST_ABOVE, 0), self.first_row):
            row = self.sheet.rows[i]
            if i != self.header_row and 2 * sum(bool(row[j]) for j in self.measured) > len(self.measured):
                labels = list(filter(None, row[: self.first_column]))
                found[i] = labels[-1] if labels else f"row {i + 1}"
        return found

    def heading(self, j: int) -> str:
        """The heading of a column beside the block. A stepped header puts it just above the first row."""
        above = [self.sheet.rows[i][j] for i in (self.header_row, self.first_row - 1)]
        return above[0] or above[1]

    @property
    def heading_before(self) -> str | None:
        if 0 < self.first_column <= self.sheet.width:
            return self.heading(self.first_column - 1) or None
        return None

    def role(self, i: int, j: int) -> str:
        """What becomes of one cell."""
        role = self._role_with_samples_in_rows(i, j)
        if self.samples_in == "rows":
            return role
        return _FLIPPED_ROLES.get(role, role)

    def _role_with_samples_in_rows(self, i: int, j: int) -> str:
        if j in self.measured and i == self.header_row:
            return FEATURE_NAMES
        if j in self.measured and i in self.above:
            return ANNOTATION
        if i < self.first_row or (self.stop_row is not None and i >= self.stop_row):
            return IGNORED
        if j in self.measured:
            return MEASUREMENTS
        if j == self.name_column:
            return SAMPLE_NAMES
        if j in self.beside:
            return CLINICAL
        return IGNORED

    def _family_among(self, columns: list[int]) -> dict[int, str]:
        """The shared words are in the header, or fill a cell of another row under merged names."""
        header = self.sheet.rows[self.header_row]
        words = re.compile(rf"(?i)[ _.:/|-]*(?<![^\W\d_]){re.escape(self.family)}(?![^\W\d_])[ _.:/|-]*")
        names = {j: words.sub(" ", header[j], count=1).strip() for j in columns if words.search(header[j])}
        if names := {j: name for j, name in names.items() if name}:
            return _without_longer_families(names)
        others = self.sheet.rows[max(self.first_row - _MOST_ABOVE, 0) : self.first_row]
        name = ""
        for j in range(self.first_column, self.stop_column):
            name = header[j] or name
            if any(row[j].casefold() == self.family.casefold() for row in others):
                names[j] = name or f"column {column_letters(j + 1)}"
        return names


def find_parts(sheet: RawSheet, layout: Layout) -> Parts:
    """The parts that a layout marks. Raises InputError if it does not fit the sheet."""
    expected_heading = layout.heading_before
    layout = placed(sheet, layout)
    assert layout.header_row and layout.first_row and layout.first_column and layout.name_column is not None
    parts = Parts(
        sheet,
        samples_in=layout.samples_in or "columns",
        header_row=layout.header_row - 1,
        name_column=layout.name_column - 1 if layout.name_column else None,
        first_row=layout.first_row - 1,
        stop_row=layout.last_row,
        first_column=layout.first_column - 1,
        stop_column=min(layout.last_column or sheet.width, sheet.width),
        family=layout.family.strip(),
    )
    if parts.first_row <= parts.header_row:
        raise _misfit(sheet, "the measurements must start below the row of names")
    if parts.first_row >= min(len(sheet.rows), parts.stop_row or len(sheet.rows)):
        raise _misfit(sheet, f"there are no measurements from row {layout.first_row} on")
    if layout.name_column > sheet.width:
        raise _misfit(sheet, f"there is no column {column_letters(layout.name_column)}")
    if expected_heading and parts.heading_before != expected_heading:
        raise _misfit(sheet, f'it expects the column "{expected_heading}" just left of the measurements')
    if parts.family and not parts.measured:
        raise _misfit(sheet, f'no column of the block has "{parts.family}" in its heading')
    if not parts.measured:
        raise _misfit(
            sheet, f"there are no measurements from column {column_letters(layout.first_column)} on"
        )
    return parts


def placed(sheet: RawSheet, layout: Layout) -> Layout:
    """The layout in this sheet's own rows and columns, without landmarks, and with its defaults filled in."""
    header_row = layout.header_row or 1
    first_row = layout.first_row or header_row + 1
    name_column = 1 if layout.name_column is None else layout.name_column
    first_column = layout.first_column or name_column + 1
    shift = _shift(sheet, layout.label_above, first_row - 2)
    if header_row + shift < 1:
        raise _misfit(sheet, "its header has fewer rows")
    last_row = layout.last_row and layout.last_row + shift
    if layout.label_below is not None:
        last_row = _position(_row_labels(sheet), layout.label_below, first_row + shift)
        if last_row is None and not sheet.complete:
            raise _misfit(sheet, "the end of its table was not found")
    last_column = layout.last_column
    if layout.heading_after is not None and header_row + shift <= len(sheet.rows):
        last_column = _position(sheet.rows[header_row + shift - 1], layout.heading_after, first_column)
    return Layout(
        samples_in=layout.samples_in,
        header_row=header_row + shift,
        name_column=name_column,
        first_row=first_row + shift,
        last_row=last_row,
        first_column=first_column,
        last_column=last_column,
        family=layout.family,
    )


def with_landmarks(sheet: RawSheet, layout: Layout) -> Layout:
    """The layout with the text at the block's edges, by which it finds a block of another size next time."""
    layout = _widened_for_family(sheet, placed(sheet, layout))
    parts = find_parts(sheet, layout)
    if not parts.family:
        layout = replace(layout, heading_before=parts.heading_before)
    layout = replace(layout, seen_on=sheet.fingerprint)
    labels = _row_labels(sheet)
    header = sheet.rows[parts.header_row]
    if any(sheet.rows[parts.first_row - 1][: parts.first_column]):
        layout = replace(layout, label_above=labels[parts.first_row - 1])
    stop = parts.stop_row
    if stop and sheet.complete and stop >= len(labels):
        layout = replace(layout, last_row=None)
    elif stop and stop < len(labels) and _position(labels, labels[stop], parts.first_row + 1) == stop:
        layout = replace(layout, label_below=labels[stop])
    stop = parts.stop_column
    if stop == len(header):
        layout = replace(layout, last_column=None)
    elif _position(header, header[stop], parts.first_column + 1) == stop:
        layout = replace(layout, heading_after=header[stop])
    return layout


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    letters = ""
    while number > 0:
        number, remainder = divmod(number - 1, 26)
        letters = chr(ord("A") + remainder) + letters
    return letters


def _widened_for_family(sheet: RawSheet, layout: Layout) -> Layout:
    """The layout, widened to hold its family.

    With more samples or fewer, a family that follows other families starts in another column.
    """
    parts = find_parts(sheet, layout)
    if not parts.family or parts.above:
        return layout
    widened = replace(layout, first_column=min(parts.first_column + 1, 2), last_column=None)
    if find_parts(sheet, widened).measured == parts.measured:
        return widened
    return layout


def _shift(sheet: RawSheet, label: str | None, expected: int) -> int:
    """How far down the table has moved, as when the notes above it have grown."""
    if label is None:
        return 0
    labels = _row_labels(sheet)
    if labels[expected : expected + 1] == [label]:
        return 0
    found = [i for i, other in enumerate(labels) if other == label]
    if len(found) != 1:
        raise _misfit(sheet, f'it expects a row that starts with "{label}" just above the measurements')
    return found[0] - expected


def _row_labels(sheet: RawSheet) -> list[str]:
    """Each row's first filled cell, or a blank."""
    return [next(filter(None, row), "") for row in sheet.rows]


def _position(cells: list[str], wanted: str, start: int) -> int | None:
    if wanted in cells[start:]:
        return cells.index(wanted, start)
    return None


def _without_longer_families(names: dict[int, str]) -> dict[int, str]:
    """Who asks for "Intensity" does not mean "LFQ intensity" too."""
    extra = {
        j: len(quantity_words(f"{name} 1")) + len(re.findall(_QUALIFIER, name)) for j, name in names.items()
    }
    fewest = min(extra.values())
    return {j: name for j, name in names.items() if extra[j] == fewest}


def _misfit(sheet: RawSheet, reason: str) -> InputError:
    return InputError(f"The layout does not fit {sheet.file}: {reason}. Mark its table anew.")
