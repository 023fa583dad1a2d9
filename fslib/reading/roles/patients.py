"""Which samples are one patient's, so that no split divides them.

Names propose and the measurements confirm: a patient's samples are more alike than those of strangers.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from fslib.arrays import Mask
from fslib.checks.replicates import Likeness, identical_sets
from fslib.dataset import vocabulary as words
from fslib.dataset.clinical import outcomes_in_each
from fslib.dataset.dataset import Dataset
from fslib.dataset.near_identical import merged_groups, near_identical_sets
from fslib.dataset.patients import (
    FILL_DOWN,
    NAME_RULES,
    NEAR_IDENTICAL,
    WHOLE_NAME,
    derive_patients,
    spelled_alike,
    suggest_patient_rules,
)
from fslib.findings import note, warning
from fslib.reading.choices import NONE, StudyDesign
from fslib.reading.roles.identifiers import is_identifier, is_personal, pseudonyms
from fslib.reading.table import Table

LARGEST_RUN = 12  # samples of one patient, on average, where no name says that they are patients
LEAST_PATIENTS = 6
MOST_UNSEEN = 4  # samples of one patient, on average, where their profiles are not alike
LEAST_COPIED = 0.01  # fewer of the samples cannot move an estimate
_KIND = ".*(lineage|tissue|organ|type).*"
_NO_PATIENT = f"{words.BATCH_LIKE}|{words.SUBGROUP}|{words.PATIENT_TRAIT}|{words.OTHER_OUTCOME}|{_KIND}"
_UNDO = {"group": NONE}


@dataclass(frozen=True)
class _Source:
    """Where the patients' names are: in a column or else the sample names, whole or under a rule."""

    group: str | None
    patient_rule: str | None = None

    def patients(self, table: Table, rows: Mask) -> tuple[str, ...]:
        """A sample with no patient is a group by itself."""
        cells = table.column(self.group) if self.group else table.ids or table.samples
        if self.group and words.fits(self.group, words.PATIENT):
            cells = spelled_alike(cells)
        if self.patient_rule:
            cells = derive_patients(cells, self.patient_rule)
        named = [cell or f"only {sample}" for cell, sample in zip(cells, table.samples, strict=True)]
        return tuple(compress(named, rows.tolist()))


def with_patients(data: Dataset, table: Table, reading: StudyDesign, rows: Mask, taken: set[str]) -> Dataset:
    """The data with its groups, as the user gave them or as they were found.

    Args:
        rows: The table's samples that `data` holds.
        taken: The columns that have another role.
    """
    if reading.group == NONE:
        found = with_patients(data, table, replace(reading, group=None, patient_rule=None), rows, taken)
        if found.groups is None:
            return data
        return data.with_findings(warning("repeated_patients.ignored", {"group": None}, **_counts(found)))
    is_given = bool(reading.group or reading.patient_rule)
    source = _Source(reading.group, reading.patient_rule) if is_given else _found(data, table, rows, taken)
    if source:
        groups = source.patients(table, rows)
        if source.group and is_personal(source.group, table.column(source.group)):
            groups = pseudonyms(groups)
        data = replace(data, groups=groups)
    if source and not is_given:
        settled = {name: value for name, value in vars(source).items() if value}
        facts = {"column": source.group, "rule": source.patient_rule, **_counts(data)}
        data = replace(data, settled=settled).with_findings(note("repeated_patients", _UNDO, **facts))
    if reading.patient_rule == NEAR_IDENTICAL:
        data = replace(data, groups=merged_groups(data, near_identical_sets(data)))
    together = _with_replicates_together(data)
    return together if together.groups == data.groups else replace(together, named_patients=data.groups)


def _found(data: Dataset, table: Table, rows: Mask, taken: set[str]) -> _Source | None:
    if data.ordered:
        return None
    likeness = Likeness(data)
    free = [name for name in table.clinical if name not in taken]
    for source, is_certain in _named(table, free):
        patients = source.patients(table, rows)
        if not (3 if is_certain else LEAST_PATIENTS) <= len(set(patients)) < len(patients):
            continue
        if is_certain or likeness.suggests(patients) or _outcomes_agree(data, patients):
            return source
    unnamed = [_Source(None, rule) for rule in NAME_RULES]
    unnamed += [_Source(name) for name in free if not words.fits(name, _NO_PATIENT)]
    runs = {source: source.patients(table, rows) for source in unnamed}
    shown = [source for source, found in runs.items() if _are_small_runs(found) and likeness.shows(found)]
    # A patient's samples also share their age, and so may strangers, whom the profiles tell apart.
    if any(source.group for source in shown):
        sets = len(near_identical_sets(data))
        shown = [source for source in shown if not source.group or len(set(runs[source])) >= sets]
    return max(shown, key=lambda source: likeness.of(runs[source]).evidence, default=None)


def _named(table: Table, columns: list[str]) -> Iterator[tuple[_Source, bool]]:
    """The sources that names point to, the likeliest first, and whether the name leaves no doubt."""
    names = words.matching(columns, words.PATIENT)
    names += [name for name in columns if name not in names and _is_personal_number(table, name)]
    for name in [*names, None]:
        if name and _looks_merged(table.column(name)):
            yield _Source(name, FILL_DOWN), False
        for rule in suggest_patient_rules(table.column(name) if name else table.ids or table.samples):
            yield _Source(name, rule), rule == "first-12"
        yield _Source(name, None if name else WHOLE_NAME), True


def _looks_merged(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return bool(cells[0]) and len(set(filled)) == len(filled) < 0.75 * len(cells)


def _is_personal_number(table: Table, name: str) -> bool:
    """A birth date or a postcode may be shared, and a hospital number may not."""
    cells = table.column(name)
    return words.fits(name, r".*(mrn|nhs|ssn|hospital|record).*") and is_identifier(name, cells)


def _are_small_runs(patients: tuple[str, ...]) -> bool:
    sizes = Counter(patients)
    are_many = max(LEAST_PATIENTS, len(patients) / LARGEST_RUN) <= len(sizes) < len(patients)
    return are_many and max(sizes.values()) <= 2 * LARGEST_RUN


def _outcomes_agree(data: Dataset, patients: tuple[str, ...]) -> bool:
    """Whether each patient has one outcome, or else one sample of each class as in a paired study."""
    if data.outcome is None:
        return True
    if len(patients) > MOST_UNSEEN * len(set(patients)):  # such as the replicates of a condition
        return False
    outcomes = outcomes_in_each(patients, data.y)
    return bool((outcomes == 1).all() or (data.classes and outcomes.sum() == len(patients)))


def _with_replicates_together(data: Dataset) -> Dataset:
    copies = identical_sets(data)
    alike = [rows for rows in near_identical_sets(data) if not _is_most_of_a_class(data, rows)]
    for kind, sets in {"duplicate_samples": copies, "near_identical": alike}.items():
        groups = data.groups or data.samples
        divided = [rows for rows in sets if len({groups[i] for i in rows}) > 1]
        names = [[data.samples[i] for i in rows] for rows in divided]
        if sum(map(len, divided)) >= LEAST_COPIED * len(data.samples):
            differ = data.outcome is not None and any(np.ptp(data.y[rows], axis=0).any() for rows in divided)
            data = replace(data, groups=merged_groups(data, divided))
            data = data.with_findings(note(kind, _UNDO, sets=names, outcomes_differ=differ))
        elif divided:
            data = data.with_findings(note(f"{kind}.few", sets=names))
    return data


def _is_most_of_a_class(data: Dataset, rows: list[int]) -> bool:
    """The samples of a small class, such as one tissue, are alike without being replicates."""
    if not data.classes:
        return False
    return any(2 * count > (data.y == code).sum() for code, count in Counter(data.y[rows]).items())


def _counts(data: Dataset) -> dict[str, int]:
    return {"samples": len(data.samples), "patients": len(set(data.groups or ()))}
