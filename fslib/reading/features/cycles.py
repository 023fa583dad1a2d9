"""Whether a plain table holds qPCR cycles, which fall as a transcript rises."""

from dataclasses import replace

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, listed
from fslib.findings import note
from fslib.reading.choices import NONE
from fslib.reading.opening import ReadOptions
from fslib.reading.table import Table

_NAMED = rf"(.*[^\pL\d])?({words.CYCLE})[)\]]?|({words.CYCLE})[^\pL\d].*"
_LOWEST_CT = 5
_HIGHEST_CT = 50


def says_if_cycles(quantity: str | None) -> bool:
    """Whether this quantity only tells what a table's one kind of value is: "Ct", or "none" for not that."""
    return quantity == NONE or words.is_cycle(quantity)


def with_cycles(table: Table, opening: ReadOptions) -> Table:
    """The table with Ct as its quantity if the user, its headings or its undetermined wells say so."""
    data = table.data
    undo = []
    if not data.falls_with_abundance:
        family = opening.layout.family if opening.layout else None
        is_stated = words.is_cycle(opening.quantity) or words.is_cycle(family)
        if data.platform or opening.quantity == NONE or not (is_stated or _looks_like_cycles(table)):
            return table
        _refuse_large(data)
        data = replace(data, quantity="Ct")
        undo = [{"quantity": NONE}]
    others = words.matching(data.features, f"{words.PATIENT_TRAIT}|{words.DEMOGRAPHIC}|{words.BATCH}")
    data = _with_undetected_last(replace(data, beside_cycles=tuple(others)))
    return replace(table, data=data).with_findings(note("cycles", *undo))


def _refuse_large(data: Dataset) -> None:
    values = data.values[:, :2000]
    if (values[np.isfinite(values)] > 2 * _HIGHEST_CT).sum() > values.size / 3:
        raise InputError(
            f"These values, such as those of {listed(data.features, 3)}, are far too large to be Ct. If "
            "another layer holds the Ct values, give the quantity as that layer's name and =Ct."
        )


def _with_undetected_last(data: Dataset) -> Dataset:
    """Too little to detect is later than any cycle. So is a 0 among raw cycles, which no well can have."""
    measured = data.values[np.isfinite(data.values) & (data.values != 0)]
    is_raw = bool(measured.size) and np.quantile(measured, 0.05) > _LOWEST_CT
    undetected = (data.values == -np.inf) | (is_raw & (data.values == 0))
    return replace(data, values=np.where(undetected & (data.abundance_signs < 0), np.inf, data.values))


def _looks_like_cycles(table: Table) -> bool:
    """CT is also a scan, a control and a calcitonin, so the values must fit the words."""
    data = table.data
    if not _is_spoken_of(table):
        return False
    values = data.values[:, :2000]
    measured = values[np.isfinite(values)]
    return bool(measured.size and ((measured > _LOWEST_CT) & (measured < _HIGHEST_CT)).mean() > 0.8)


def _is_spoken_of(table: Table) -> bool:
    for names in (table.data.features[:2000], table.samples[:2000]):
        if names and words.matches(names, _NAMED).mean() > 0.8:
            return True
    limits = [finding.facts["above"] for finding in table.data.findings if finding.id == "detection_limits"]
    cells = [spelling["cell"] for above in limits for spelling in above["spellings"]]
    return bool(words.matching(cells, words.NEVER_AMPLIFIED))
