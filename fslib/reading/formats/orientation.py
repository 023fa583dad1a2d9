"""Whether a table's samples are its rows or its columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fslib.arrays import has_decimals
from fslib.dataset import vocabulary as words
from fslib.genes.reference import lookup
from fslib.reading.grid.cells import CellGrid
from fslib.reading.grid.numerals import is_counter
from fslib.reading.opening import ReadOptions


@dataclass(frozen=True)
class Hints:
    """What the user has said, or shown through other files, about a table."""

    opening: ReadOptions = field(default_factory=ReadOptions)
    target: str | None = None
    features: frozenset[str] = frozenset()
    samples: frozenset[str] = frozenset()

    @property
    def samples_in(self) -> str | None:
        return self.opening.samples_in


def orient(grid: CellGrid, hints: Hints) -> tuple[str, bool]:
    """Where the samples are, "rows" or "columns", and whether that is more than a guess from the shape."""
    if hints.samples_in:
        return hints.samples_in, True
    for for_rows, for_columns in _evidence(grid, hints):
        if for_rows != for_columns:
            return "rows" if for_rows > for_columns else "columns", True
    height, width = grid.numbers.shape
    lopsided = max(height, width) >= max(1000, 10 * min(height, width))
    return "columns" if height > width else "rows", lopsided


def name_column(grid: CellGrid) -> int:
    """The column that names the rows: the first, unless another plainly does."""
    if grid.text_columns[0] and _distinct(grid.column(0)):
        return 0
    others = np.flatnonzero(words.matches(grid.header, words.FEATURE_HEADING))[:5].tolist()
    if others[:1] == [0]:
        return 0
    counts_the_rows = words.matches(grid.header[:1], words.ROW_NUMBER)[0] and is_counter(grid.numbers[:, 0])
    if counts_the_rows and len(grid.header) > 2:
        others = [1, *others]
    return next((j for j in others if grid.text_columns[j] and _distinct(grid.column(j))), 0)


class _Evidence(NamedTuple):
    """How strongly one sign speaks for samples in rows, and for samples in columns."""

    for_rows: float = 0
    for_columns: float = 0


def _evidence(grid: CellGrid, hints: Hints) -> Iterator[_Evidence]:
    """The signs of the orientation, the strongest first. The first that favours one side decides."""
    j = name_column(grid)
    across = grid.header[:j] + grid.header[j + 1 :]
    down = grid.column(j)
    corner = grid.header[j : j + 1]
    rows_are_named = grid.text_columns[j] and _distinct(down)

    # What the user has said, or shown in other files.
    features, samples = hints.features, hints.samples
    yield _Evidence(len(features.intersection(grid.header)), len(features.intersection(down)))
    yield _Evidence(for_rows=not grid.text_columns[j] and not _distinct(down))
    yield _Evidence(len(samples.intersection(down)) // 2, len(samples.intersection(across)) // 2)
    if hints.target:
        yield _Evidence(hints.target in grid.header, down.count(hints.target) == 1)

    # Where the outcome seems to be, unless the corner says "gene" or the like.
    yield _Evidence(for_columns=_has(corner, words.FEATURE_HEADING))
    yield _Evidence(_has(grid.header, words.OUTCOME), _has([*down[:50], down[-1]], words.OUTCOME))
    has_row_of_classes = any(_few(grid.row(i)[j + 1 :]) for i in np.flatnonzero(grid.text_rows)[:5])
    yield _Evidence(for_columns=has_row_of_classes)
    yield _Evidence(for_columns=_has(down[:1], words.LIKELY_OUTCOME) and _distinct(down))
    yield _Evidence(for_columns=len(down) > len(across) and _coded_labels(grid.numbers[:20, j + 1 :]))

    # What the names look like.
    yield _Evidence(_common(across, words.FEATURE_ID), _common(down, words.FEATURE_ID))
    yield _Evidence(_common(down, words.SAMPLE_ID), _common(across, words.SAMPLE_ID))
    yield _Evidence(_are_genes(across), _are_genes(down))
    yield _Evidence(_have_survival(across), _have_survival([*down[:50], *down[-5:]]))
    yield _Evidence(for_columns=_has(across[:5], f"{words.SYMBOL}|{words.DESCRIPTION}"))
    yield _Evidence(_has(corner, f"{words.SAMPLE}|{words.PATIENT}"), _has(corner, "id|identifier|samples"))
    if not _has(corner, f"{words.IDENTIFIER}|name"):
        yield _Evidence(for_rows=not rows_are_named or _common(down, words.DATE_OR_TIME))

    # Columns that describe people.
    labels = [
        grid.header[k] for k in np.flatnonzero(grid.text_columns)[:20] if k > j and _few(grid.column(k))
    ]
    yield _Evidence(len(labels), len(words.matching(labels, words.ANNOTATION)))
    yield _Evidence(for_rows=_has(across, f"{words.LIKELY_OUTCOME}|{words.DEMOGRAPHIC}|age"))


def _coded_labels(rows: np.ndarray) -> bool:
    """Whether the first row holds classes such as 0 and 1, above rows of decimals."""
    if len(rows) < 5 or (rows[0] % 1 != 0).any() or not 2 <= len(set(rows[0])) <= min(rows.shape[1] / 3, 6):
        return False
    return bool(has_decimals(rows[1:]).mean() > 0.8)


def _has(names: list[str], pattern: str) -> bool:
    return bool(words.matches(names, pattern).any())


def _common(names: list[str], pattern: str) -> bool:
    """Whether a fair part of the names have this form."""
    return bool(len(names) > 0 and words.matches(names[:2000], pattern).mean() >= 0.25)


def _are_genes(names: list[str]) -> bool:
    """Short symbols such as C1 and F2 are also how samples are numbered."""
    distinct = {name.upper() for name in names[:: len(names) // 200 + 1]}
    symbols = [name for name in lookup("human", "symbol", distinct) if not re.fullmatch(r"\w\d+", name)]
    return len(symbols) >= max(len(distinct) / 2, 3)


def _have_survival(names: list[str]) -> bool:
    return _has(names, words.SURVIVAL_STATUS) and _has(names, words.FOLLOW_UP)


def _distinct(cells: list[str]) -> bool:
    return len(set(cells)) > 0.6 * len(cells)


def _few(cells: list[str]) -> bool:
    return 2 <= len(set(cells) - {""}) <= len(cells) / 2
