"""How to open a file: what the user says where the reader would otherwise infer."""

import codecs
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from fslib.dataset.limits import MAX_LINES
from fslib.errors import InputError
from fslib.serial import from_json, to_json

GUESS = "guess"  # given in place of a layout file, it confirms the reader's own guess
_LARGEST_LAYOUT_BYTES = 10**6


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where the parts of a table lie on the raw sheet. Rows and columns count from 1, as in a spreadsheet.

    A layout with nothing marked confirms the reader's own guess.
    """

    samples_in: str | None = None
    header_row: int | None = None  # it names the columns
    name_column: int | None = None  # it names the rows; 0 if none does
    first_row: int | None = None  # these four are the edges of the block of measurements
    last_row: int | None = None
    first_column: int | None = None
    last_column: int | None = None
    family: str = ""  # the words that the headings of the measured columns share

    # Landmarks overrule the numbers, so that the layout fits an export with more samples or fewer.
    label_above: str | None = None  # the first filled cell of the row just above the block
    label_below: str | None = None  # the same of the row just below it
    heading_before: str | None = None  # of the column just left of it
    heading_after: str | None = None  # of the column just right of it

    def __post_init__(self) -> None:
        _check_samples_in(self.samples_in)
        edges = [self.header_row, self.first_row, self.last_row, self.first_column, self.last_column]
        counted_from_one = all(1 <= edge <= MAX_LINES for edge in edges if edge is not None)
        if not counted_from_one or not 0 <= (self.name_column or 0) <= MAX_LINES:
            raise InputError("A layout counts rows and columns from 1, as a spreadsheet does.")

    @property
    def is_marked(self) -> bool:
        return self != Layout()

    def to_json(self) -> bytes:
        return to_json({"fslib_layout": 1} | vars(self))

    @classmethod
    def from_json(cls, text: bytes, name: str) -> Self:
        """The layout that was saved in the file called `name`."""
        try:
            if from_json(text, dict[str, Any]).get("fslib_layout") != 1:
                raise ValueError("it does not say that it is one")
            return from_json(text, cls)
        except ValueError as error:
            raise InputError(
                f"{name} is not a layout ({error}). Mark the table on the app's Data page, "
                "and save its layout there."
            ) from error


@dataclass(frozen=True, kw_only=True)
class Opening:
    """Each field is an argument of `read_dataset` and an option of the command line. None means infer it."""

    samples_in: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    layout: Layout | None = None
    long: tuple[str, ...] | None = None  # a long table's columns of samples, features and values
    quantity: str | None = None

    def __post_init__(self) -> None:
        _check_samples_in(self.samples_in)
        if self.encoding is not None:
            _check_encoding(self.encoding)
        if self.long is not None and len(set(self.long)) != 3:
            raise InputError(
                "A long table is described by three different columns: the sample, the feature and the "
                f'value, as in "Sample,Target,Ct". These were given: "{",".join(self.long)}".'
            )

    @property
    def arguments(self) -> dict[str, Any]:
        """The same, as arguments for `load`."""
        return {field.name: getattr(self, field.name) for field in fields(Opening)}


def as_layout(given: Layout | str | os.PathLike[str] | None) -> Layout | None:
    """A layout from its file, or from the word that confirms the guess."""
    if given is None or isinstance(given, Layout):
        return given
    if str(given) == GUESS:
        return Layout()
    path = Path(given)
    try:
        with path.open("rb") as file:
            text = file.read(_LARGEST_LAYOUT_BYTES)
    except OSError as error:
        raise InputError(
            f"Cannot open the layout {path}: {error.strerror}. "
            f'Give a file that was saved on the Data page, or "{GUESS}".'
        ) from error
    return Layout.from_json(text, path.name)


def as_long_columns(given: str | Sequence[str] | None) -> tuple[str, ...] | None:
    """A long table's three columns, from a list or from their names with commas between."""
    if given is None:
        return None
    if isinstance(given, str):
        return tuple(name.strip() for name in given.split(","))
    return tuple(given)


def _check_samples_in(samples_in: str | None) -> None:
    if samples_in not in (None, "rows", "columns"):
        raise InputError(f'Samples are in "rows" or "columns", not "{samples_in}".')


def _check_encoding(encoding: str) -> None:
    try:
        "".encode(codecs.lookup(encoding).name)  # codecs such as "zip" are found, but are not for text
    except (LookupError, ValueError) as error:
        raise InputError(
            f'There is no text encoding called "{encoding}". Try one such as utf-8, cp1252 or cp1251.'
        ) from error
