"""Findings about cohorts that were pooled."""

from collections.abc import Mapping, Sequence

from fslib.errors import counted, listed
from fslib.report.findings.templates import Wording


def _own(counts: Mapping[str, int]) -> str:
    return listed((f'{count:,} in "{name}"' for name, count in counts.items()), 20)


def _some_shared(shared: int, noun: str, own: Mapping[str, int]) -> str:
    if set(own.values()) == {shared}:
        return f"The cohorts share all of their {counted(shared, noun)}."
    return f"The cohorts share {counted(shared, noun)}, of {_own(own)}. The others cannot be chosen."


def _abundances(shared: int, noun: str, own: Mapping[str, int]) -> str:
    return (
        f"The cohorts have {counted(shared, noun)} between them ({_own(own)}). "
        "One without a column counts as zero."
    )


def _alignment(differ: bool, aligned: bool, asked: bool) -> str:
    seen = "are on different scales" if differ else "are on one scale"
    done = "They were not aligned"
    if aligned:
        done = "They were aligned: each feature was standardised within each cohort, without the outcome"
    return f"By their measurements, the cohorts {seen}. {done}{', by choice' if asked else ''}."


def _prepared(steps: Mapping[str, Sequence[str]]) -> str:
    each = [f'{_steps(*own)} in "{name}"' for name, own in steps.items()]
    return f"Values were first taken as {listed(each, 20)}."


def _steps(transform: str, normalise: str) -> str:
    from fslib.dataset.preparing.preparation import TRANSFORMS  # Late, since it imports NumPy.

    if normalise == "clr":
        return "centred log-ratios"
    if normalise != "none":
        return f"{TRANSFORMS[transform]}, normalised ({normalise}),"
    return TRANSFORMS[transform]


def _outcome_names(targets: Mapping[str, str]) -> str:
    each = listed((f'"{target}" in "{name}"' for name, target in targets.items()), 20)
    return f"The outcome is {each}. These were taken to mean the same."


def _shared_samples(sets: Sequence[Sequence[str]], cohorts: Sequence[Sequence[str]]) -> str:
    pairs = [
        f'{first} of "{one}" is {second} of "{other}"'
        for (first, second), (one, other) in zip(sets, cohorts, strict=True)
    ]
    return (
        f"By their names or profiles, {counted(len(sets), 'patient')} seem to be in two cohorts: "
        f"{listed(pairs, 12)}. Each is kept out of training while their other sample is tested."
    )


def _spellings(spellings: dict[str, str]) -> str:
    respelt = listed(f'"{old}" as "{new}"' for old, new in spellings.items())
    return f"Across cohorts, read {respelt}."


def _mix(label: str, fewest: str, most: str, shares: dict[str, float]) -> str:
    return (
        f'The cohorts differ in their mix: "{label}" is {shares[fewest]:.0%} of "{fewest}" and '
        f'{shares[most]:.0%} of "{most}". Features are compared within cohorts, so the AUC holds, '
        "but one threshold will not suit them all."
    )


def _event_codings(events: dict[str, list[str]]) -> str:
    each = [f'{" or ".join(values) or "a recorded time"} in "{name}"' for name, values in events.items()]
    return f"The cohorts marked the event in their own ways: {listed(each, 20)}."


WORDINGS: dict[str, Wording] = {
    "class_spelling.cohorts": _spellings,
    "cohort_mix": _mix,
    "time_unit.converted": 'The times of "{name}" were converted from {given} to {unit}.',
    "event_codings": _event_codings,
    "shared_features": _some_shared,
    "shared_features.abundances": _abundances,
    "alignment.pooled": _alignment,
    "alignment.prepared": _prepared,
    "shared_samples.dealt": (
        "By their names or profiles, {patients:counted patient} are in more than one cohort, which is most "
        "of them. Each was kept in one cohort only, so that no panel is tested on its own patients. That "
        "leaves out {left_out:counted sample}."
    ),
    "alignment.rough": "With under {least} samples in {names:quoted}, the alignment there is rough.",
    "outcome.cohorts": '"{target}" is the outcome in every cohort.',
    "outcome_names": _outcome_names,
    "shared_samples": _shared_samples,
}
