"""The cells under a header, before anything is known of their meaning.

Every cell is parsed into one float matrix. Text is kept only for the cells that are not numbers, and
along the edges, where names such as 007 stand. A wide table then costs little more than its matrix.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.limits import MAX_SIDE, check_shape
from fslib.dataset.vocabulary import NO_NUMBER, matches
from fslib.errors import InputError
from fslib.findings import Finding, note
from fslib.reading.grid.doubtful_numbers import doubtful_numbers
from fslib.reading.grid.numerals import parse_numbers, spell

NARROW = 2000  # up to this many columns, the samples may well be the columns
_SMALL = 300_000  # up to this many cells, all text is kept


@dataclass(frozen=True)
class Block:
    """Some rows of text, as arrays that run through them row by row (C), or column by column (F)."""

    pieces: Sequence[pa.Array]
    order: Literal["C", "F"]
    inner: Floats | None = None  # the middle columns, if they held only numbers and are no pieces


@dataclass(frozen=True, eq=False)
class CellGrid:
    name: str
    header: list[str]
    numbers: Floats  # NaN where a cell is not a number
    rows: Ints  # with `columns`, where each cell of `text` stands
    columns: Ints
    text: pa.Array
    findings: tuple[Finding, ...] = ()
    preamble: tuple[list[str], ...] = ()  # the rows above the header
    header_repeats: int = 0  # further down, and since left out
    decimal: str = "."  # the file's decimal mark
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the levels of its ordered factors
    sheets: tuple[str, ...] = ()  # the tables of a workbook or an R file
    sheet: str | None = None  # which of those this is

    def column(self, j: int) -> list[str]:
        """A column as text, whose numbers read the same without the file: 2,106 may become 2.106."""
        cells = self.as_written(j)
        numbers = self.numbers[:, j]
        numeric = ~np.isnan(numbers)
        if numeric.any() and (parse_numbers(cells[numeric].tolist()) != numbers[numeric]).any():
            cells[numeric] = spell(numbers[numeric])
        return cells.tolist()

    def as_written(self, j: int) -> np.ndarray:
        order, starts = self._by_column
        places = order[starts[j] : starts[j + 1]]
        rows = self.rows[places]
        cells = np.full(len(self.numbers), "", object)
        cells[rows] = self.text.take(places).to_numpy(zero_copy_only=False)
        numeric = ~np.isnan(self.numbers[:, j])
        if numeric[rows].sum() < numeric.sum():  # one spelling for all, or 1.0 and 1 would be two classes
            cells[numeric] = spell(self.numbers[numeric, j])
        return cells

    def row(self, i: int) -> list[str]:
        return self.flipped([]).column(i)

    def flipped(self, header: list[str]) -> Self:
        return replace(self, header=header, numbers=self.numbers.T, rows=self.columns, columns=self.rows)

    def keep(self, rows: Mask | None = None, columns: Mask | None = None) -> Self:
        """The grid with only these rows and columns. By default, all are kept."""
        rows = np.ones(len(self.numbers), bool) if rows is None else rows
        columns = np.ones(len(self.header), bool) if columns is None else columns
        kept = rows[self.rows] & columns[self.columns]
        return replace(
            self,
            header=[self.header[j] for j in np.flatnonzero(columns).tolist()],
            numbers=part(self.numbers, rows, columns),
            rows=(np.cumsum(rows) - 1)[self.rows[kept]],
            columns=(np.cumsum(columns) - 1)[self.columns[kept]],
            text=self.text.filter(kept),
        )

    @cached_property
    def unparsed(self) -> Mask:
        """Which cells of `text` are not numbers."""
        return np.isnan(self.numbers[self.rows, self.columns])

    @cached_property
    def words(self) -> Mask:
        """Which cells of `text` are neither numbers nor the usual ways to say that there is none."""
        words = self.unparsed.copy()
        words[words] = ~matches(self.text.filter(words), NO_NUMBER)
        return words

    @cached_property
    def text_columns(self) -> Mask:
        """Which columns hold more words than numbers."""
        return _outnumber(self.columns[self.words], self.numbers.T)

    @cached_property
    def text_rows(self) -> Mask:
        """Which rows hold more words than numbers, the text columns aside."""
        return _outnumber(self.rows[self.words & ~self.text_columns[self.columns]], self.numbers)

    @cached_property
    def describing_columns(self) -> Mask:
        """The text columns, without those whose only words are in text rows, such as a sample's class."""
        return _outnumber(self.columns[self.words & ~self.text_rows[self.rows]], self.numbers.T)

    @cached_property
    def _by_column(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.columns, kind="stable")
        return order, np.searchsorted(self.columns[order], np.arange(self.numbers.shape[1] + 1))


def part(numbers: Floats, rows: Mask, columns: Mask) -> Floats:
    """Some rows and columns of a matrix: a view where they are contiguous, and otherwise one copy."""
    i = _slice_if_contiguous(rows)
    j = _slice_if_contiguous(columns)
    if isinstance(i, slice) or isinstance(j, slice):
        return numbers[i, j]
    return numbers[np.ix_(i, j)]


def build_grid(
    name: str,
    header: list[str],
    blocks: Iterable[Block],
    *,
    height: int,
    decimal: str,
    verbatim: bool,
    most_rows: int = MAX_SIDE,
    findings: Iterable[Finding] = (),
) -> CellGrid:
    """Parse blocks of at most `height` rows in all. With `verbatim`, every cell keeps its spelling."""
    header = _unescaped(pa.array(header, pa.string())).to_pylist()
    width = len(header)
    edge = width if verbatim else edge_of(height, width)
    numbers = np.empty((height, width), order="F" if width <= NARROW else "C")
    first_of_kind = {finding.kind: finding for finding in findings}
    kept = []
    top = 0
    for block in blocks:
        places = np.arange(width, dtype=np.int32)
        if block.inner is not None:
            side = (width - block.inner.shape[1]) // 2
            places = np.delete(places, slice(side, -side))
        pieces = [parse_numbers(piece, decimal) for piece in block.pieces]
        for cells, piece in zip(block.pieces, pieces, strict=True):
            for finding in doubtful_numbers(name, cells, piece, decimal):
                first_of_kind.setdefault(finding.kind, finding)
        parsed = np.concatenate(pieces).reshape((-1, len(places)), order=block.order)
        bottom = top + len(parsed)
        check_shape(name, bottom, width, most_rows=most_rows)
        if bottom > height:
            raise InputError(f"{name} mixes kinds of line ending. Open it and save it again.")
        if block.inner is None:
            numbers[top:bottom] = parsed
        else:
            numbers[top:bottom, places] = parsed
            numbers[top:bottom, side:-side] = block.inner
        i, j, text = _kept_text(block, parsed, top, edge)
        kept.append((i.astype(np.int32) + top, places[j], text))
        top = bottom
    if not top:
        raise _no_rows(name)
    pa.default_memory_pool().release_unused()  # Arrow would keep the room that the blocks took.
    rows, columns, texts = zip(*kept, strict=True)
    cells = np.concatenate(rows), np.concatenate(columns), pa.concat_arrays(texts)
    findings = tuple(first_of_kind.values())
    return _tidy(CellGrid(name, header, _first_rows(numbers, top), *cells, findings, decimal=decimal))


def _no_rows(name: str) -> InputError:
    return InputError(f"{name} has a header but no rows under it. Check that the whole table was saved.")


def _first_rows(numbers: Floats, count: int) -> Floats:
    """The first rows, closed up in place so that a table with its samples in columns is not copied."""
    if numbers.flags.c_contiguous:
        return numbers[:count]
    closed = numbers.ravel("F")[: count * numbers.shape[1]].reshape((count, -1), order="F")
    for j in range(numbers.shape[1]):
        closed[:, j] = numbers[:count, j]
    return closed


def edge_of(height: int, width: int) -> int:
    """How many columns at either side keep their spelling."""
    if height * width <= _SMALL:
        return width
    return min(max(width // 50, 2), 50)


def _kept_text(block: Block, parsed: Floats, top: int, edge: int) -> tuple[Ints, Ints, pa.Array]:
    """The rows, the columns and the text of the block's cells that keep their spelling."""
    spelled = np.zeros_like(parsed, bool)
    spelled[:, :edge] = True
    spelled[:, -edge:] = True
    if parsed.shape[1] <= NARROW:  # its samples may be columns, with rows of labels at the top or the foot
        spelled[: max(20 - top, 0)] = True
        spelled[-2:] = True
    wanted = (spelled | np.isnan(parsed)).ravel(block.order)
    masks = np.split(wanted, len(block.pieces))
    found = [piece.filter(mask) for piece, mask in zip(block.pieces, masks, strict=True) if mask.any()]
    text = _unescaped(pc.utf8_trim_whitespace(pa.chunked_array(found, pa.string()).combine_chunks()))
    rows, columns = np.unravel_index(np.flatnonzero(wanted), parsed.shape, block.order)
    filled = ~matches(text, "[,;]*")
    inner = filled & ~spelled[rows, columns]
    filled[inner] = ~matches(text.filter(inner), "na|nan")
    return rows[filled], columns[filled], text.filter(filled)


def _unescaped(cells: pa.Array) -> pa.Array:
    """The cells without the apostrophe that exports, ours among them, put before text that looks like a
    formula.
    """
    if not pc.starts_with(cells, "'").true_count:
        return cells
    return pc.replace_substring_regex(cells, "^'([-+=@])", r"\1")


def _tidy(grid: CellGrid) -> CellGrid:
    """Drop blank rows, blank unnamed columns, notes among the rows, and repeats of the header."""
    filled = np.bincount(grid.rows, minlength=len(grid.numbers))
    numberless = np.isnan(np.fmax.reduce(grid.numbers, axis=1))
    rows = (filled > 0) | ~numberless
    if numberless.any():  # a rule drawn with dashes is as good as blank
        rows &= ~numberless | np.isin(np.arange(len(rows)), grid.rows[~matches(grid.text, "[-=_]+")])
    columns = np.array(grid.header, object) != ""
    for j in np.flatnonzero(~columns).tolist():
        columns[j] = any(grid.column(j))
    first = grid.column(int(columns.argmax()))
    notes = _notes(first, rows, alone=numberless & (filled == 1) & (columns.sum() > 2))
    rows &= ~notes
    header_repeats = 0
    for i in np.flatnonzero(numberless & (filled >= columns.sum() - 1)).tolist():
        if first[i] == grid.header[columns.argmax()] and grid.row(i) == grid.header:
            rows[i] = False
            header_repeats += 1
    grid = replace(grid, header_repeats=header_repeats)
    if not rows.any():
        raise _no_rows(grid.name)
    if remarks := [first[i] for i in np.flatnonzero(notes) if first[i][0] not in "#!"]:
        grid = replace(grid, findings=(*grid.findings, note("footnote", file=grid.name, cells=remarks)))
    if rows.all() and columns.all():
        return grid
    return grid.keep(rows, columns)


def _notes(first: list[str], filled: Mask, alone: Mask) -> Mask:
    """Of the rows with one cell `alone`, the comments, and the phrases or detached words at the foot."""
    if not alone.any():
        return alone
    below = np.arange(len(first)) > np.max(np.flatnonzero(filled & ~alone), initial=0)
    footnote = below & (matches(first, ".* .*") | np.roll(~filled, 1))
    return alone & (matches(first, "[#!].*") | footnote) & ~matches(first, "")


def _outnumber(positions: Ints, lines: Floats) -> Mask:
    """Whether each line of the matrix is named in `positions` more often than it holds a number."""
    words = np.bincount(positions, minlength=len(lines))
    wordy = words > 0
    for cells in (lines[:, :50], lines):  # the first few clear most lines
        wordy[wordy] = words[wordy] > (~np.isnan(cells[wordy])).sum(axis=1)
    return wordy


def _slice_if_contiguous(mask: Mask) -> slice | Ints:
    places = np.flatnonzero(mask)
    contiguous = len(places) and places[-1] - places[0] == len(places) - 1
    if contiguous:
        return slice(places[0], places[-1] + 1)
    return places
