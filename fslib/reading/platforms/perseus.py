"""Perseus's matrix. Under its header, rows that start with #!{...} give each column's type and groups."""

import re
from collections.abc import Iterator
from itertools import chain

from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.adapters.adapter import Extract, flagged
from fslib.reading.adapters.pages import Report, first_of, stepped, up_to
from fslib.reading.containers.raw import RawSheet, Row, fitted
from fslib.reading.grid.cells import CellGrid

_MARK = re.compile(r"#!\{(?P<label>[^}]*)\}")
_MAIN = "E"  # the type of the columns that hold measurements
_NAMES = ("(pg[.])?genes?( names?)?", "majority protein ids", "(pg[.])?protein.?(groups?|ids?)", ".*")
_INTENSITY = ".*(intensity|ibaq|lfq|quantity|abundance).*"
_ABOVE_ANY_LOGARITHM = 100
_DISCARDED = {"reverse|(potential )?contaminant|only identified by site": r"\+"}


def _is_perseus(page: RawSheet) -> bool:
    if not page.starts_a_row(r"#!\{Type\}[ENCTM]"):
        return False
    first_row = next(row for row in page.head if any(row))
    return not _MARK.match(first_row[0])  # A header must stand above the marks.


def _read_perseus(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    page = recognised[0]
    filled = (row for row in page.stream() if any(row))
    *_, header, first_marked = up_to(page.file, filled, r"#!\{.*")
    marked, rows = _marked_rows(chain([first_marked], filled), len(header))
    types = marked.get("Type", [])
    main = [j for j, kind in enumerate(types) if kind == _MAIN]
    if not main:
        raise InputError(f"{page.file} has no main columns. In Perseus, make the samples the main ones.")
    described = [j for j, kind in enumerate(types) if kind in ("T", "C")]
    block = stepped(page.file, [header], rows, main, beside=described)
    text = {header[j]: block.left[header[j]] for j in described if types[j] == "T"}
    categories = {header[j]: block.left[header[j]] for j in described if types[j] == "C"}
    names = first_of(text, *_NAMES)
    if names is None:
        raise InputError(f"{page.file} has no text column to name its rows. In Perseus, keep one.")
    # A protein without a gene's name goes by its identifier.
    identifiers = first_of(text, *_NAMES[1:]) or names
    extract = Extract(
        block.grid.flipped([name or other for name, other in zip(names, identifiers, strict=True)]),
        [header[j] for j in main],
        source=note("platform.main_columns"),
        annotation={heading: cells for heading, cells in text.items() if cells is not names},
        clinical={
            label[2:]: [row[j] for j in main] for label, row in marked.items() if label[:2] in ("C:", "N:")
        },
        zero_is_missing=_are_raw_intensities(block.grid),
        sheet=page.title,
    )
    return extract.without_features(flagged(categories, _DISCARDED, len(names)), "contaminants")


def _are_raw_intensities(grid: CellGrid) -> bool:
    """A 0 among those was not quantified. Among counts, ratios or logarithms it is a value."""
    positive = grid.numbers[grid.numbers > 0]
    if not positive.size or (grid.numbers < 0).any() or positive.max() < _ABOVE_ANY_LOGARITHM:
        return False
    return bool(words.matches(grid.header, _INTENSITY).all() or positive.min() >= _ABOVE_ANY_LOGARITHM)


def _marked_rows(rows: Iterator[Row], width: int) -> tuple[dict[str, Row], Iterator[Row]]:
    """Each marked row under its label, and the rows that follow."""
    marked: dict[str, Row] = {}
    for row in rows:
        mark = _MARK.match(row[0])
        if mark is None:
            return marked, chain([row], rows)
        marked[mark["label"]] = fitted([row[0][mark.end() :], *row[1:]], width)
    return marked, rows


ADAPTERS = (
    Report(name="Perseus", kind="proteins", recognises=_is_perseus, read=_read_perseus, samples_in="columns"),
)
