"""qPCR results with a row for each well, from Applied Biosystems, Bio-Rad, Roche and their like."""

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.errors import InputError
from fslib.reading.adapters.adapter import Extract, find_column
from fslib.reading.adapters.long import Long
from fslib.reading.adapters.pages import Report, grid_of, until_blank, up_to
from fslib.reading.adapters.pivoting import Measurements
from fslib.reading.containers.raw import RawSheet, fitted
from fslib.reading.grid.columns import GridColumns
from fslib.reading.grid.numerals import parse_numbers

_SAMPLE = "sample( ?(name|id))?"
_TARGET = "(target|detector|gene|assay)( ?name)?"
_CYCLE = "c[tтqp]|crt"  # StepOne writes the t of Ct in Cyrillic
_CONTROL_WELL = r"(ntc|nrt|standard|std|(neg|pos)(ative|itive)?.(ctrl|control))(-\d+)?"
_NEVER_CROSSED = (0, 999)  # the codes of CFX and of Fluidigm


def _mark_undetermined(measured: Measurements) -> None:
    """Each way of saying that a well never amplified becomes "Undetermined"."""
    cells = list(measured.table.text(measured.columns["value"]))
    # No Ct is in the thousands, so a comma in one is a decimal mark.
    cycles = parse_numbers([cell.replace(",", ".") for cell in cells])
    undetected = np.isin(cycles, _NEVER_CROSSED) | words.matches(cells, "undet.*|no c[tq]")
    if find_column(measured.table.header, "Fluor") is not None:  # Bio-Rad leaves such a well blank, or NaN
        undetected |= words.matches(cells, words.MISSING)
    spelled = np.where(undetected, "Undetermined", np.array(cells, object))
    measured.values = np.where(undetected, np.nan, cycles)
    measured.worded = np.flatnonzero(undetected | (np.isnan(cycles) & (spelled != "")))
    measured.words = words.arrow(spelled[measured.worded])


WELLS = Long(
    name="qPCR",
    kind="genes",
    sample=(_SAMPLE,),
    feature=(_TARGET,),
    quantities=(_CYCLE, f"({_CYCLE}) mean|mean ({_CYCLE})"),
    dropped={
        "omit(ted)?": "true",
        "task|content|(sample )?type": _CONTROL_WELL,
        _SAMPLE: "ntc|nrt|h2o|water|blank",
    },
    dropped_as="control_wells",
    prepare=_mark_undetermined,
)


def _has_preamble(page: RawSheet) -> bool:
    """Applied Biosystems' software describes the run first, and may write other tables before the results."""
    return page.starts_a_row(r"[*#]? ?(Block Type|Instrument Type)( ?[=:].*)?|SDS \d.*")


def _read_results(recognised: list[RawSheet], pages: list[RawSheet], quantity: str | None) -> Extract:
    page = min(recognised, key=lambda page: page.title != "Results")
    rows = page.stream()
    header = up_to(page.file, rows, _SAMPLE, _TARGET, _CYCLE)[-1]
    wells = (fitted(row, len(header)) for row in until_blank(rows))
    extract = WELLS.read(GridColumns(grid_of(page.file, header, wells, verbatim=True)), quantity)
    if extract is None:
        raise InputError(
            f"In {page.file}, most samples have only one target. Name each well's sample and target in the "
            "instrument's software, and export the results again."
        )
    return extract


ADAPTERS = (Report(name="qPCR", kind="genes", recognises=_has_preamble, read=_read_results), WELLS)
