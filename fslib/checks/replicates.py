"""Samples that are not independent: one patient's, copies, and repeated measurements."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from fslib.arrays import Floats
from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.dataset.near_identical import near_identical_sets
from fslib.dataset.patients import NEAR_IDENTICAL, derive_patients, suggest_patient_rules
from fslib.errors import counted, listed
from fslib.findings import Finding, worded

_RISK = "Validation is too optimistic when one patient's samples fall on both sides of a split."
_KEEP_PATIENTS = "Keep each patient's samples together"
_KEEP_SETS = "Keep each set of samples together"
_PROBED = 400


def check_replicates(data: Dataset, columns: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
    named = _repeated_patients(data, columns)
    if named:
        yield named
    copies = _split_by_groups(data, _identical_sets(data))
    alike = _split_by_groups(data, near_identical_sets(data))
    if copies:
        yield _duplicates(data, copies)
    alike = [rows for rows in alike if rows not in copies]
    if alike and not named:  # names are the better evidence; what they miss is said once they are used
        yield _near_identical(data, alike)


def _repeated_patients(data: Dataset, columns: Mapping[str, Sequence[str]]) -> Finding | None:
    if data.groups and _repeated(data.groups):
        return None
    names = [name for name in words.matching(list(columns), words.PATIENT) if name not in data.features]
    for name in names:
        if finding := _patients_within(columns[name], name):
            return finding
    if finding := _patients_within(data.samples, None):
        return finding
    for name in names:
        if repeated := _repeated(columns[name]):
            message = (
                f'Some patients have several samples, according to "{name}": {listed(repeated)}. {_RISK} '
                f'Group the samples by "{name}".'
            )
            return worded("repeated_patients", message, action=_KEEP_PATIENTS, choices={"group": name})
    return None


def _patients_within(identifiers: Sequence[str], column: str | None) -> Finding | None:
    """Whether a part of each identifier names a patient. Without a `column`, they are the sample names."""
    rules = suggest_patient_rules(identifiers)
    if not rules:
        return None
    patients = derive_patients(identifiers, rules[0])
    first = _repeated(patients)[0]
    example = listed(name for name, patient in zip(identifiers, patients, strict=True) if patient == first)
    source = f'"{column}"' if column else "the sample names"
    return worded(
        "repeated_patients",
        f"Some patients seem to have several samples, such as {example}. {_RISK} "
        f"If so, derive the patients from {source} with the patient rule {rules[0]}.",
        action=_KEEP_PATIENTS,
        choices={"group": column, "patient_rule": rules[0]},
    )


def _repeated(names: Sequence[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if name and count > 1]


def _split_by_groups(data: Dataset, sets: list[list[int]]) -> list[list[int]]:
    """The sets that validation could put on both sides of a split."""
    groups = data.groups or data.samples
    return [rows for rows in sets if len({groups[i] for i in rows}) > 1]


def _duplicates(data: Dataset, copies: list[list[int]]) -> Finding:
    names = listed(" = ".join(data.samples[i] for i in rows) for rows in copies)
    message = (
        f"Some samples have identical measurements: {names}. A copy makes validation too optimistic. "
        "Leave out all but one of each, or give them the same patient."
    )
    spare = [data.samples[i] for rows in copies for i in rows[1:]]
    if data.outcome is not None and any(len(np.unique(data.y[rows], axis=0)) > 1 for rows in copies):
        return worded("duplicate_samples", f"{message} Some copies differ in outcome, so check those first.")
    action = "Keep one sample of each"
    return worded("duplicate_samples", message, action=action, choices={"drop_samples": spare})


def _near_identical(data: Dataset, sets: list[list[int]]) -> Finding:
    example = listed(data.samples[i] for i in sets[0])
    seen = (
        f"{counted(sum(map(len, sets)), 'sample')} come in {counted(len(sets), 'near-identical set')}, "
        f"such as {example}. They may be replicates, or from one patient, and validation is too optimistic "
        "when a set falls on both sides of a split."
    )
    if data.groups:  # the rule would replace any other by which they were derived
        return worded("near_identical", f"{seen} If so, give them the same patient.")
    return worded(
        "near_identical",
        f"{seen} Group them on the Data page, or with --patient-rule {NEAR_IDENTICAL}.",
        action=_KEEP_SETS,
        choices={"patient_rule": NEAR_IDENTICAL},
    )


def _identical_sets(data: Dataset) -> list[list[int]]:
    if data.ordered or not data.features:  # sensors repeat their readings
        return []
    measured = np.setdiff1d(np.arange(len(data.features)), list(data.categories))
    probe = data.values[:, measured[:: len(measured) // _PROBED + 1]]
    suspects = [rows for rows in _same_rows(probe, range(len(probe))) if _distinctive(probe[rows[0]])]
    return [same for rows in suspects for same in _same_rows(data.values, rows)]


def _same_rows(values: Floats, rows: Sequence[int]) -> list[list[int]]:
    same = defaultdict(list)
    for i in rows:
        same[hash(values[i].tobytes())].append(i)
    return [found for found in same.values() if len(found) > 1]


def _distinctive(row: Floats) -> bool:
    """Whether another sample could hardly match this one by chance, as it could with a few small scores."""
    values = np.unique(row[~np.isnan(row)])
    return len(values) >= 15 or int(np.count_nonzero(values % 1)) >= 3
