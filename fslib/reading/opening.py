"""How to open a file: what the user says where the reader would otherwise infer."""

import codecs
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from fslib.dataset.limits import MAX_LINES
from fslib.errors import InputError
from fslib.options import Names, Options, OptionType, names, option, options_of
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
    seen_on: str | None = None  # the fingerprint of the sheet on which the user saw what it takes

    def __post_init__(self) -> None:
        if self.samples_in not in (None, "rows", "columns"):
            raise InputError(f'Samples are in "rows" or "columns", not "{self.samples_in}".')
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


def _as_layout(given: Layout | Mapping[str, Any] | str | os.PathLike[str]) -> Layout:
    """A layout from its file or its fields, or from the word that confirms the guess."""
    if isinstance(given, Layout):
        return given
    if isinstance(given, Mapping):
        return Layout(**given)
    if str(given) == GUESS:
        return Layout()
    if str(given).startswith("{"):  # as an answer to a question spells it
        return Layout.from_json(b'{"fslib_layout": 1, ' + str(given)[1:].encode(), "The text in braces")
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


def _as_long_columns(given: str | Sequence[str]) -> Names:
    columns = names(given) if isinstance(given, str) else tuple(map(str, given))
    if len(columns) != 3 or len(set(columns)) != 3:
        raise InputError(
            "A long table is described by three different columns: the sample, the feature and the "
            f'value, as in "Sample,Target,Ct". These were given: "{",".join(columns)}".'
        )
    return columns


def _as_encoding(encoding: str) -> str:
    try:
        "".encode(codecs.lookup(encoding).name)  # codecs such as "zip" are found, but are not for text
    except (LookupError, ValueError) as error:
        raise InputError(
            f'There is no text encoding called "{encoding}". Try one such as utf-8, cp1252 or cp1251.'
        ) from error
    return encoding


LAYOUT = OptionType(f'the path of a layout, or "{GUESS}"', _as_layout, str, "FILE")
_LONG_COLUMNS = OptionType("three columns", _as_long_columns, str, "SAMPLE,FEATURE,VALUE")
_ENCODING = OptionType("the name of an encoding", _as_encoding, str, "NAME")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """How the file is opened (default: inferred)."""

    samples_in: str | None = option("which way the table lies", choices=("rows", "columns"))
    sheet: str | None = option("the sheet of an Excel workbook")
    encoding: str | None = option("of a text file, such as cp1251", _ENCODING)
    layout: Layout | None = option(
        "a layout saved from the app; or guess, to confirm the reader's own", LAYOUT
    )
    long: Names | None = option("the columns of a table with one measurement a row", _LONG_COLUMNS)
    quantity: str | None = option(
        "one of a file's quantities, such as Area, or of an AnnData's layers; Ct says that a plain table "
        "holds qPCR cycles"
    )

    @property
    def arguments(self) -> dict[str, Any]:
        """The same, as arguments for `load`."""
        return {name: getattr(self, name) for name in options_of(ReadOptions)}
