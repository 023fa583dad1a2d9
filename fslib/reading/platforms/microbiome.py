"""LEfSe's input, which has no header: the samples' classes, details and names stand above the taxa."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.dataset.feature_kinds import TAXON
from fslib.findings import note
from fslib.reading.containers.numerals import parse_numbers
from fslib.reading.platforms.adapter import Extract
from fslib.reading.platforms.pages import HEAD_ROWS, Page, Report, Row, stepped


def _is_lefse(page: Page) -> bool:
    rows = [row for row in page.head if any(row)]
    if len(rows) < 3 or len(rows[0]) < 5 or not all(rows[0][:-1]):
        return False
    classes = rows[0][1:]
    if len(set(classes)) > len(classes) / 2 or not _is_wordy(rows[0]):
        return False
    taxa = [row[0] for row in rows[_count_details(rows) :]]
    return bool(taxa) and words.matches(taxa, TAXON).mean() >= 0.3


def _read_lefse(recognised: list[Page], pages: list[Page], quantity: str | None) -> Extract:
    page = recognised[0]
    rows: Iterator[Row] = (row for row in page.rows() if any(row))
    first = list(islice(rows, HEAD_ROWS))
    count = _count_details(first)
    measured = [j for j, cell in enumerate(first[0]) if j and cell]
    header = ["taxon", *[""] * len(first[0])]
    block = stepped(page.file, [*first[:count], header], chain(first[count:], rows), measured, 0)
    clinical = dict(block.above)
    distinct = [name for name, cells in clinical.items() if len(set(cells)) == len(cells)]
    naming = words.matching(distinct, words.IDENTIFIER) or [
        n for n in distinct if _is_wordy(["", *clinical[n]])
    ]
    return Extract(
        block.grid.flipped(list(block.left["taxon"])),
        clinical.pop(naming[0]) if naming else None,
        source=note("platform.taxa", details=count),
        clinical=clinical,
        target=first[0][0],
        sheet=page.title,
    )


def _count_details(rows: list[Row]) -> int:
    """The rows about the samples end with the last that holds words or is named like an identifier."""
    named = words.matches([row[0] for row in rows], words.IDENTIFIER)
    return max((i + 1 for i, row in enumerate(rows) if named[i] or _is_wordy(row)), default=0)


def _is_wordy(row: Row) -> bool:
    cells = row[1:50]
    worded = np.isnan(parse_numbers(cells)) & ~words.matches(cells, words.NO_NUMBER)
    return 2 * worded.sum() > len(cells)


ADAPTERS = (
    Report(name="LEfSe", kind="microbes", recognises=_is_lefse, read=_read_lefse, samples_in="columns"),
)
