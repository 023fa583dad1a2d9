"""The batch to validate across: the one that the user named, or else one that follows the outcome."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np
import pandas as pd

from fslib.arrays import Floats, Mask
from fslib.checks.associations import (
    SIGNIFICANT,
    Association,
    association,
    indicators,
    outcome_terms,
    p_of_each,
)
from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import PERIODS, ClinicalColumn, Role, clinical_columns, outcomes_in_each, pooled
from fslib.dataset.dataset import Dataset
from fslib.dataset.near_identical import profiles
from fslib.findings import Finding, note, question, warning
from fslib.reading.choices import NONE, StudyDesign
from fslib.reading.outcomes.labels import tells_the_case
from fslib.reading.roles.clinical import MOST_COLUMNS
from fslib.reading.roles.identifiers import is_personal, pseudonyms
from fslib.reading.roles.strays import is_profile
from fslib.reading.table import Table

FOLLOWS = 0.05  # the p-value under which a batch could flatter an estimate
STRONG = 0.15  # the share of the outcome's variation that it accounts for
MOST_PARTS = 10  # each costs a whole selection, so more batches are left out several at a time
LEAST_SHIFTED = 0.4  # of the features, for a column of any name to be taken for a batch
_BIOLOGY = f"{words.SUBGROUP}|{words.DEMOGRAPHIC}|{words.PATIENT_TRAIT}|{words.DISEASE_TRAIT}"
_ABOUT_THE_OUTCOME = f"{words.OTHER_OUTCOME}|{words.LIKELY_OUTCOME}|.*(class|source_name|title|descr).*"
_IN_A_NAME = r"(?i)(?<![a-z])(plate|batch|run|lane|chip|site)[-_ ]?\d+"


def with_batches(data: Dataset, table: Table, reading: StudyDesign, rows: Mask) -> Dataset:
    """The data with the batches that validation will leave out in turn. It has its clinical columns."""
    if reading.batch == NONE:
        return data
    if reading.batch:
        name = table.resolve(reading.batch)
        cells = np.array(table.column(name), object)[rows]
        if (periods := _periods(cells)) is not None:
            cells = periods.fillna("").to_numpy()
        batches = tuple(cell or "unknown" for cell in cells)
        if words.fits(name, words.IDENTIFIER) and not words.fits(name, words.BATCH_LIKE):
            batches = pseudonyms(batches)  # Results name their batches.
        if data.outcome is not None and not table.known_features and _coincide(data, batches):
            return _withheld(data, name, batches)
        return replace(data, batches=batches)
    if data.outcome is None or data.ordered or table.known_features:
        return data
    for column, link in sorted(_following(data, table, rows), key=lambda found: found[1].p):
        batches = tuple(pooled(column.cells, MOST_PARTS))
        if _can_be_left_out(data, batches) and not _coincide(data, batches):
            count = int(column.cells.nunique(dropna=False))
            found = note("batch_confounded", {"batch": NONE}, column=column.name, batches=count, p=link.p)
            settled = {**data.settled, "batch": column.name}
            return replace(data, batches=batches, settled=settled).with_findings(found)
        if link.share > STRONG and link.is_clear and column.role is Role.BATCH:
            return _withheld(data, column.name, batches)
    return data.with_findings(*islice(_relabelling(data), 1))


def with_batches_in_names(table: Table) -> Table:
    """The table with a column for the plate or run that begins or ends the samples' names, as in
    ``Plate1_A01``.
    """
    found = [re.search(_IN_A_NAME, name) for name in table.samples]
    batches = [match[0] for match in found if match]
    if len(batches) < len(found) or not 1 < len(set(batches)) <= len(found) / 4:
        return table
    return replace(table, clinical={"batch in the name": batches, **table.clinical})


def _relabelling(data: Dataset) -> Iterator[Finding]:
    """A column that divides the samples just as the classes do may be the outcome again, or a batch."""
    if not data.classes:
        return
    for column in clinical_columns(data):
        name = column.name
        is_known = name in data.after_outcome or words.fits(name, f"{_BIOLOGY}|{_ABOUT_THE_OUTCOME}")
        if column.role is not Role.OUTCOME or is_known or column.known.mean() < 0.9:
            continue
        levels = list(map(str, column.cells.dropna().unique()))
        if len(levels) > MOST_PARTS:  # as a patient's number or age has, each with one outcome
            continue
        is_telling = len(levels) == 2 and tells_the_case([level.removesuffix(".0") for level in levels])
        if is_telling or _words_in(levels) & _words_in(data.classes):
            continue
        outcome = outcome_terms(data)
        if _share_shifted(data, outcome, outcome[:, :1]) >= LEAST_SHIFTED / 2:
            answers = ({"batch": name}, {"after_outcome": [name]})
            yield question("batch_or_outcome", *answers, column=name, target=data.target)


def _words_in(names: Sequence[str]) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", " ".join(names).casefold()))


def _periods(cells: np.ndarray) -> pd.Series | None:
    """Dates that seldom repeat, as a few periods. None for any other column."""
    filled = list(filter(None, cells))
    if 4 * len(set(filled)) <= len(cells) or words.matches(filled, words.DATE_OR_TIME).mean() < 0.8:
        return None
    is_day_first = bool(words.matching(filled, r"(1[3-9]|[23]\d)[-/.].*"))
    dates = pd.to_datetime(pd.Series(cells), format="mixed", dayfirst=is_day_first, errors="coerce")
    if dates.notna().mean() < 0.8:
        return None
    return np.ceil(PERIODS * dates.rank(method="min", pct=True)).map("period {:g}".format, na_action="ignore")


def _dated(data: Dataset, table: Table, rows: Mask) -> Iterator[ClinicalColumn]:
    """Dates are kept out of the clinical columns as identifiers, but a period may be a batch."""
    for name in list(table.clinical)[:MOST_COLUMNS]:
        cells = np.array(table.clinical[name], object)[rows]
        is_taken = data.clinical is not None and name in data.clinical
        if is_taken or name == data.time_column or (periods := _periods(cells)) is None:
            continue
        if not is_personal(name, table.clinical[name]):
            is_named = words.fits(name, words.BATCH_LIKE)
            yield ClinicalColumn(name, periods, Role.BATCH if is_named else Role.CHARACTERISTIC)


def _following(data: Dataset, table: Table, rows: Mask) -> Iterator[tuple[ClinicalColumn, Association]]:
    """The batch columns that follow the outcome."""
    outcome = outcome_terms(data)
    patients = outcomes_in_each(data.groups or data.samples, data.y)
    # Replicates tell more than their patient only where one patient's samples differ in outcome.
    independent = len(patients) if (patients == 1).all() else len(outcome)
    for column in (*clinical_columns(data), *_dated(data, table, rows)):
        is_named = column.role is Role.BATCH
        if column.declared or not (is_named or _could_be_a_batch(column)):
            continue
        terms = indicators(column.cells.astype("str").fillna("unknown").to_numpy(str))
        link = association(terms, outcome, outcome[:, :1], independent)
        # A batch moves most of the measurements, even among samples of one outcome.
        if link.p < FOLLOWS and (is_named or _share_shifted(data, terms, outcome) >= LEAST_SHIFTED):
            yield column, link


def _could_be_a_batch(column: ClinicalColumn) -> bool:
    few = column.cells.nunique() <= min(MOST_PARTS, len(column.cells) / 4)
    is_recorded = column.known.mean() > 0.9
    return (
        few and is_recorded and column.role is Role.CHARACTERISTIC and not words.fits(column.name, _BIOLOGY)
    )


def _share_shifted(data: Dataset, terms: Floats, given: Floats) -> float:
    """The share of a profile's features that differ with `terms`, once `given` is allowed for."""
    if not is_profile(data):
        return 0.0
    p_values = p_of_each(profiles(data), terms, given)
    return (p_values < SIGNIFICANT).sum() / max(p_values.size, 1)


def _coincide(data: Dataset, batches: tuple[str, ...]) -> bool:
    """Whether there are several batches, and none holds outcomes to compare."""
    return len(set(batches)) > 1 and not _mixed(data, batches)


def _mixed(data: Dataset, batches: tuple[str, ...]) -> list[str]:
    names = np.array(batches)
    return [name for name in sorted(set(batches)) if data.kind.can_score(data.y[names == name])]


def _can_be_left_out(data: Dataset, batches: tuple[str, ...]) -> bool:
    """Whether a panel can be chosen without each batch, and without the patients who have a sample in it."""
    patient = pd.factorize(np.array(data.groups or data.samples))[0]
    for name in set(batches):
        rest = ~np.isin(patient, patient[np.array(batches) == name])
        if not rest.any() or not data.kind.can_score(data.y[rest]):
            return False
        if data.kind.scarcest(data.y[rest], patient[rest], data.classes).units < data.kind.least_units(2):
            return False
    return True


def _withheld(data: Dataset, column: str, batches: tuple[str, ...]) -> Dataset:
    mixed = _mixed(data, batches)
    unmixed = list(compress(data.samples, ~np.isin(batches, mixed)))
    answers: list[dict[str, object]] = [{"drop_samples": unmixed}] if mixed and unmixed else []
    said = warning("batch_confounded.inseparable", *answers, {"batch": NONE}, column=column, mixed=mixed)
    return replace(data, withheld="batch").with_findings(said)
