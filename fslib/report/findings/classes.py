"""Findings about the classes of an outcome, and about how several cohorts' outcomes were made one."""

from fslib.errors import counted, listed
from fslib.report.findings.templates import Wording


def _tiny_classes(members: dict[str, list[str]], misspelt: dict[str, str]) -> str:
    sizes = listed(
        f'the class "{name}" has {counted(len(samples), "sample")} ({listed(samples)})'
        for name, samples in members.items()
    )
    guesses = [f' "{name}" may be a misspelling of "{match}".' for name, match in misspelt.items()]
    return (
        f"Too few samples for a dependable result: {sizes}. "
        f"Merge such a class with another, leave it out, or add samples.{''.join(guesses[:3])}"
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
    "one_class": (
        'Every sample is of the class "{label}", so there is nothing to separate. '
        "Choose another outcome, or add samples of a second class."
    ),
    "tiny_class": _tiny_classes,
    "unequal_classes": (
        'The classes are very unequal: "{common}" has {most:,} samples and "{rare}" has {fewest:,}. '
        "Accuracy will flatter any panel, so judge by AUC or balanced accuracy."
    ),
    "class_spelling.cohorts": _spellings,
    "cohort_mix": _mix,
    "time_unit.converted": 'The times of "{name}" were converted from {given} to {unit}.',
    "event_codings": _event_codings,
}
