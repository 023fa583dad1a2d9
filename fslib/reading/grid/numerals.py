"""Numbers as people spell them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib.arrays import Floats, Mask
from fslib.dataset.vocabulary import NO_NUMBER, arrow, matches

_PLAIN = r"[-+]?(\d+[.]?\d*|[.]\d+)(e[-+]?\d+)?"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}({0}\d{{3}})+({1}\d*)?"
_WITH_POINT = f"{_PLAIN}|{_GROUPED.format(',', '[.]')}"
_WITH_COMMA = rf"[-+]?(\d+,?\d*|,\d+)(e[-+]?\d+)?|{_GROUPED.format('[.]', ',')}"
_SPACED = _GROUPED.format("[ \u00a0\u202f'’]", "[.,]")
BRACKETED = r"\((\d[\d.,]*%?)\)"  # how Excel's accounting formats write a negative number


class DecimalMark(NamedTuple):
    mark: str
    doubtful_cell: str | None = None  # one such as 1,234, if nothing in the file settles the mark


def decimal_mark(cells: Sequence[str], separator: str) -> DecimalMark:
    """The decimal mark of a file that has these cells."""
    spelled = pc.utf8_trim(arrow(cells), " %")
    fits_point = matches(spelled, _WITH_POINT)
    fits_comma = matches(spelled, _WITH_COMMA)
    if fits_point.sum() > fits_comma.sum():
        return DecimalMark(".")
    if fits_comma.sum() > fits_point.sum():
        return DecimalMark(",")
    doubtful = spelled.filter(fits_point & fits_comma & matches(spelled, ".*[.,].*")).to_pylist()
    usual_mark = "," if separator == ";" else "."
    if not doubtful:
        return DecimalMark(usual_mark)
    mark = "," if "," in doubtful[0] else "."
    if mark == usual_mark == ".":
        return DecimalMark(mark)
    # Three decimals in some cells and none in many others is how counts look, and decimals seldom do.
    like_counts = matches(spelled, r"\d{1,3}").sum() > 0.1 * len(doubtful)
    return DecimalMark(usual_mark if like_counts else mark, doubtful[0])


def with_thousands_mark(rows: Iterable[list[str]], mark: str) -> str | None:
    """A cell such as 2.106 or 2,106, if this mark parts thousands in these rows.

    Then no number has any other form, and those with the mark mingle with varied whole numbers both along
    rows and down columns. A table of ages beside markers with three decimals does not pass.
    """
    digits = rf"\s*-?[\d{mark}]*\d\s*"
    grouped = rf"-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+"
    example = None
    whole_in_column = defaultdict(set)
    columns_with_marks = set()
    mingled_in_a_row = False
    for row in rows:
        numbers = {j: cell.strip() for j, cell in enumerate(row) if re.fullmatch(digits, cell)}
        marked = {j for j, cell in numbers.items() if re.fullmatch(grouped, cell)}
        whole = {j for j, cell in numbers.items() if re.fullmatch(r"-?\d{1,3}", cell)}
        if len(marked) + len(whole) < len(numbers):
            return None
        for j in whole:
            whole_in_column[j].add(numbers[j])
        columns_with_marks |= marked
        if marked and len({numbers[j] for j in whole}) > 1:
            mingled_in_a_row = True
            example = example or numbers[min(marked)]
    beside_marks = set().union(*(whole_in_column[j] for j in columns_with_marks))
    if mingled_in_a_row and len(beside_marks) >= 5:
        return example
    return None


def parse_numbers(cells: Sequence[str] | pa.Array, decimal: str = ".") -> Floats:
    """The finite number in each cell, or NaN."""
    cells = arrow(cells)
    if decimal == ",":
        rest = _mask(pc.match_substring(cells, "."))
        numbers = _parse_plain(pc.replace_substring(cells, ",", "."))
        numbers[rest] = np.nan
    else:
        numbers = _parse_plain(cells)
    if not np.isfinite(numbers).all():
        rest = np.isnan(numbers)
        rest[rest] = matches(cells.filter(rest), r"[^a-df-z]*[\d０-９][^a-df-z]*")
        if rest.any():
            numbers[rest] = _parse_formatted(cells.filter(rest), decimal)
        numbers[np.isinf(numbers)] = np.nan
    return numbers


def are_numbers(cells: Sequence[str]) -> Mask:
    return ~np.isnan(parse_numbers(cells))


def are_words(cells: Sequence[str]) -> Mask:
    """Which cells are neither numbers nor the usual ways to say that there is none."""
    return ~are_numbers(cells) & ~matches(cells, NO_NUMBER)


def is_counter(numbers: Floats) -> bool:
    """Whether these are row numbers."""
    return len(numbers) > 1 and bool((np.diff(numbers) == 1).all()) and numbers[0] % 1 == 0


def spell(numbers: Floats) -> list[str]:
    """Numbers as text, whole ones without a decimal point, and NaN as a blank."""
    return ["" if text == "nan" else text.removesuffix(".0") for text in map(repr, numbers.tolist())]


def _parse_plain(cells: pa.Array) -> Floats:
    """Arrow converts all cells or none, and is slow to fail, so it is given only the promising ones."""
    if not len(cells):
        return np.empty(0)
    _, offset_buffer, data = cells.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(cells) + 1, 4 * cells.offset)
    if offsets[0] == offsets[-1]:
        return np.full(len(cells), np.nan)
    codes = np.frombuffer(data, np.uint8)
    first = codes.take(offsets[:-1], mode="clip")
    last = codes.take(offsets[1:] - 1, mode="clip")
    promising = (first >= ord("-")) & (first <= ord("9")) & (last >= ord("0")) & (last <= ord("9"))
    promising &= offsets[1:] > offsets[:-1]
    with suppress(pa.ArrowInvalid):
        _floats(_only(cells[:200], promising[:200]))
        return _floats(_only(cells, promising))
    return _floats(_only(cells, matches(cells, _PLAIN)))


def _only(cells: pa.Array, wanted: Mask) -> pa.Array:
    """The same cells with the others null, and no text copied."""
    valid = np.packbits(np.concatenate([np.zeros(cells.offset, bool), wanted]), bitorder="little")
    buffers = [pa.py_buffer(valid), *cells.buffers()[1:]]
    return pa.Array.from_buffers(pa.string(), len(cells), buffers, offset=cells.offset)


def _parse_formatted(cells: pa.Array, decimal: str) -> Floats:
    cells = pc.replace_substring(pc.utf8_trim_whitespace(_half_width(cells)), "−", "-")
    cells = pc.replace_substring_regex(cells, f"^{BRACKETED}$", r"-\1")
    percent = _mask(pc.ends_with(cells, "%"))
    cells = pc.utf8_rtrim(cells, "% \u00a0\u202f")
    cells = pc.if_else(matches(cells, _SPACED), pc.replace_substring_regex(cells, r"[^-\d.,]", ""), cells)
    numbers = np.full(len(cells), np.nan)
    conventions = [(_WITH_COMMA, ",", "."), (_WITH_POINT, ".", ",")]
    for pattern, mark, thousands in sorted(conventions, key=lambda c: c[1] == decimal):  # the file's wins
        fits = matches(cells, pattern)
        digits = pc.replace_substring(cells.filter(fits), thousands, "")
        numbers[fits] = _floats(pc.replace_substring(digits, mark, "."))
    numbers[percent] /= 100
    return numbers


def _half_width(cells: pa.Array) -> pa.Array:
    """East Asian keyboards type １．５. Other cells are left alone, or 10² would become 102."""
    return pc.if_else(matches(cells, "[^²³¹⁰-⁹]*[！-～][^²³¹⁰-⁹]*"), pc.utf8_normalize(cells, "NFKC"), cells)


def _floats(cells: pa.Array) -> Floats:
    return np.require(cells.cast(pa.float64()).to_numpy(zero_copy_only=False), requirements="W")


def _mask(found: pa.Array) -> Mask:
    return found.to_numpy(zero_copy_only=False)
