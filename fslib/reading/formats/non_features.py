"""The columns of a table of samples that are not features."""

from collections.abc import Sequence

import numpy as np

from fslib.arrays import Floats, has_decimals
from fslib.dataset import vocabulary as words
from fslib.reading.grid.cells import CellGrid
from fslib.reading.grid.dates import NAMED_AS_A_DATE, holds_dates
from fslib.reading.grid.numerals import is_counter
from fslib.reading.table import DATE, FREE_TEXT, IDENTIFIER, OUTCOME, RECORD, SUMMARY, blank_missing

MARKED_CLINICAL = ""  # a name that starts with _ needs no reason
_CONTACT = (
    r"(.*[-_. ])?((tele|cell)?.?phone|tel|t[eé]l[eé]fono?|mobile|zip|post(al)?.?code|ssn|uhid)"
    r"([-_. ]*(no|nr|number|code))?[.]?"
)
_NUMBERING = r"(s|sl|sr|ser|serial)[-_. /]*(no?|nr)[.]?|serial|n[or°º][.]|n[°º]|№.*|.*[-_. ](no|nr)[.]?"

# Records of how each sample was measured, such as run order or depth, can predict an outcome and are no
# finding. Only names that leave no doubt are here. Less certain ones raise a question, in `layout_checks`.
_AT_EACH_END = 60  # further in, a word such as RIN is more likely a gene
_GAP = "[-_. ]*"
_SHARE = f"(pct|percent(age)?|%|frac(tion)?|prop(ortion)?){_GAP}(of{_GAP})?"
_FATE_OF_READS = "(un|uniquely.?)?(mapped|aligned|assigned)|dup(licat(es?|ion))?|rrna|mito|mt|ribo|q30"

_ORDER = f"(run|inj(ection)?|acq(uisition)?|analytical|analysis|measurement){_GAP}(order|sequence|index)"
_SEQUENCING = (
    f"rin|rqn|dv200|(total|raw|n|num|number.of|input|{_FATE_OF_READS}){_GAP}reads|(read|seq[a-z]*){_GAP}depth"
    f"|lib{_GAP}size|size{_GAP}factors?|{_SHARE}({_FATE_OF_READS})({_GAP}reads)?"
    f"|(mapping|alignment|duplication|call){_GAP}rate|n(count|feature)_[a-z]+"
)
_UNASSIGNED_READS = "unmapped|unintegrated|ungrouped"
_CONTROL_PROBES = f"neg(ative)?{_GAP}(control{_GAP})?probe.*"
_FIT = f"p{_GAP}value|rmse"
_DECONVOLUTION = "correlation|absolute.score.*"  # CIBERSORT writes these beside its RMSE
_SOFTWARE = "(diagnostics|redcap|metadata|executiontime|moduleerror)_.*"
_FORM_STATUS = ".*_complete"  # REDCap ends each form with one, and so its whole export
_RECORD = "|".join([_ORDER, _SEQUENCING, _UNASSIGNED_READS, _CONTROL_PROBES, _FIT, _SOFTWARE])


def reasons_left_out(grid: CellGrid) -> dict[int, str]:
    """Each such column's position and reason, in order. A later rule overrules an earlier one."""
    header = words.arrow(grid.header)
    reasons = _text_reasons(grid)
    reasons |= dict.fromkeys(_identifiers(grid), IDENTIFIER)
    reasons |= dict.fromkeys(_records(grid.header), RECORD)
    for j in np.flatnonzero(words.matches(header, NAMED_AS_A_DATE))[:50].tolist():
        if holds_dates(grid.header[j], grid.column(j)):  # Excel's dates become numbers in a CSV file.
            reasons[j] = DATE
    for pattern, why in {words.SUMMARY: SUMMARY, words.OUTCOME: OUTCOME, "_.*": MARKED_CLINICAL}.items():
        reasons |= dict.fromkeys(np.flatnonzero(words.matches(header, pattern))[:500].tolist(), why)
    return dict(sorted(reasons.items()))


def is_fractional(grid: CellGrid, j: int) -> bool:
    return bool(has_decimals(grid.numbers[:, j]).any())


def _text_reasons(grid: CellGrid) -> dict[int, str]:
    reasons = {}
    remarks = words.matches(grid.header, words.REMARKS)
    for j in np.flatnonzero(grid.text_columns).tolist():
        cells = list(filter(None, blank_missing(grid.column(j))))
        most_categories = min(max(0.7 * len(cells), 5), 1000)
        if holds_dates(grid.header[j], cells) or (
            cells and words.matches(cells, words.DATE_OR_TIME).mean() > 0.5
        ):
            reasons[j] = DATE
        elif len(set(cells)) > most_categories or remarks[j]:
            reasons[j] = FREE_TEXT
    return reasons


def _identifiers(grid: CellGrid) -> list[int]:
    height, width = grid.numbers.shape
    header = words.arrow(grid.header)
    found = []
    for j in np.flatnonzero(words.matches(header, f"{words.IDENTIFIER}|{_CONTACT}")).tolist():
        unnamed_measurement = not grid.header[j] and not grid.text_columns[j] and (j > 0 or width == 1)
        if not is_fractional(grid, j) and not unnamed_measurement:
            found.append(j)
    for j in np.flatnonzero(words.matches(header, _NUMBERING))[:50].tolist():
        if not is_fractional(grid, j) and len(np.unique(grid.numbers[:, j])) == height:
            found.append(j)
    if height >= 10:
        found += [j for j in {*range(min(width, 5)), width - 1} if is_counter(grid.numbers[:, j])]
        if (
            _counts_with_gaps(grid.numbers[:, 0])
            and not words.matches(grid.header[:1], f"age|{words.TIME}")[0]
        ):
            found.append(0)
    return found


def _counts_with_gaps(numbers: Floats) -> bool:
    """Whether the numbers count upwards with gaps, as serial numbers do once some rows have been deleted."""
    steps = np.diff(numbers)
    return bool((numbers % 1 == 0).all() and (steps > 0).all() and np.median(steps) <= 2)


def _records(header: Sequence[str]) -> list[int]:
    """The positions of the records of measurement among the headings of a table of samples."""
    places = [*range(len(header))[:_AT_EACH_END], *range(_AT_EACH_END, len(header))[-_AT_EACH_END:]]
    names = [header[j] for j in places]
    pattern = _RECORD
    if words.matches(header[-1:], _FORM_STATUS).any():
        pattern += f"|{_FORM_STATUS}"
    if words.matches(names, "rmse").any():
        pattern += f"|{_DECONVOLUTION}"
    found = words.matches(names, pattern)
    return [j for j, is_record in zip(places, found, strict=True) if is_record]
