"""Findings about the study's design: its patients and batches, and the roles of its columns."""

from collections.abc import Sequence
from typing import Any

from fslib.dataset.patients import PATIENT_RULES
from fslib.errors import counted, listed
from fslib.report.findings.templates import Wording


def _patients(samples: int, patients: int, column: str | None, rule: str | None) -> str:
    source = f'"{column}"' if column else "the sample names"
    if rule:
        source += f" ({PATIENT_RULES[rule]})"
    return (
        f"The {counted(samples, 'sample')} come from {counted(patients, 'patient')}, according to {source}. "
        "Each patient's samples are kept together in every split."
    )


def _copies(sets: Sequence[Sequence[str]], outcomes_differ: bool) -> str:
    seen = f"Some samples have identical measurements: {listed(' = '.join(names) for names in sets)}."
    advice = " Some copies differ in outcome, so check those." if outcomes_differ else ""
    return f"{seen} Copies are kept together in every split.{advice}"


def _near_identical(sets: Sequence[Sequence[str]], **_: Any) -> str:
    return (
        f"{counted(sum(map(len, sets)), 'sample')} come in {counted(len(sets), 'near-identical set')}, such "
        f"as {listed(sets[0])}. They may be replicates or one patient's, so each set is kept together in "
        "every split."
    )


def _too_few_to_matter(sets: Sequence[Sequence[str]]) -> str:
    names = listed(" = ".join(names) for names in sets)
    return (
        f"Some samples have the same measurements: {names}. They are under 1% of all, and were left as they "
        "are."
    )


def _inseparable(column: str, mixed: Sequence[str]) -> str:
    seen = f'The outcome can hardly be told from the batch "{column}", so a panel may detect either.'
    advice = "Measure batches that each hold a mix of outcomes."
    if mixed:
        advice = (
            f"Use only the samples of {listed(mixed)}, where the outcomes are mixed, or measure more batches."
        )
    return f"{seen} No estimate is given. {advice}"


def _gaps(features: Sequence[str], worst: str) -> str:
    where = listed(features) or "the table as a whole"
    return (
        f'Missing values follow the class in {where}: they are commonest in "{worst}". A panel may pick up '
        "how the samples were handled. Leave out features that are missing for technical reasons."
    )


def _totals_seen(following: float, features: int, **contrast: Any) -> str:
    if "target" in contrast:
        how = 'they rise or fall with "{target}"'.format(**contrast)
    elif contrast["logarithms"]:
        how = 'the average value is {gap:.2g} higher in "{highest}" than in "{lowest}"'.format(**contrast)
    else:
        how = 'they are {:.1f} times as high in "{highest}" as in "{lowest}"'.format(
            2 ** contrast["gap"], **contrast
        )
    return (
        f"The sample totals follow the outcome: {how}, and {following:.0%} of the "
        f"{counted(features, 'feature')} go the same way."
    )


def _totals(method: str, **facts: Any) -> str:
    return (
        f"{_totals_seen(**facts)} Depth, dilution or loading may differ, and a panel would then detect only "
        f"that. Normalising by {method} evens it out."
    )


def _totals_evened(**facts: Any) -> str:
    return f"{_totals_seen(**facts)} The preparation evens out the samples before any feature is chosen."


def _chosen(classes: Sequence[str], samples: Sequence[str], columns: Sequence[str], **_: Any) -> str:
    names = [*(f'the class "{name}"' for name in classes), *samples, *columns]
    return f"Left out by choice: {listed(names, 20)}."


WORDINGS: dict[str, Wording] = {
    "repeated_patients": _patients,
    "repeated_patients.ignored": (
        "The {samples:counted sample} seem to come from {patients:counted patient}, but were taken as "
        "independent, as you asked. Validation is too optimistic when one patient's samples fall on both "
        "sides of a split."
    ),
    "duplicate_samples": _copies,
    "duplicate_samples.few": _too_few_to_matter,
    "near_identical": _near_identical,
    "near_identical.few": _too_few_to_matter,
    "batch_confounded": (
        'The outcome follows the batch "{column}" (p = {p:.2g}), so the panel is validated across its '
        "{batches:,} batches: each is tested on a panel that was chosen without it."
    ),
    "batch_or_outcome": (
        '"{column}" divides the samples just as "{target}" does, and many features differ with both. Is it '
        "a batch, such as a site or a run, or only the outcome under another name?"
    ),
    "batch_confounded.inseparable": _inseparable,
    "prefiltered": (
        "Hardly any of the {features:counted feature} looks like noise: the largest p-value is "
        "{largest:.2g}. Were they picked because they differ with this outcome, in these samples? Validation "
        "cannot undo that choice, and would then flatter even noise."
    ),
    "prefiltered.yes": (
        "The features were picked by this outcome on these samples, which validation cannot undo. So there "
        "is no estimate without a separate test set. For one, load the whole table."
    ),
    "missing_by_class": _gaps,
    "totals": _totals,
    "totals.evened": _totals_evened,
    "reference_genes": (
        "A Ct depends on how much was loaded. To use ΔCt, normalise by the reference genes in the "
        "preparation."
    ),
    "chosen": _chosen,
    "left_out": "Left out of the features as {reason}: {columns:quoted}. To use one, include it.",
    "left_out.follow_up": (
        "Left out of the features as part of the follow-up: {columns:listed}. To use one, include it."
    ),
}
