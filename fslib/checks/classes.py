"""Checks of an outcome's classes."""

import difflib
from collections.abc import Iterator

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.errors import counted, listed
from fslib.findings import Finding, worded

SMALL_CLASS = 5
UNEQUAL = 9  # the largest class over the smallest
_NUMBERED_LABEL = r"(class|label|outcome|target)[-_ ]?\d.*"


def check_classes(data: Dataset) -> Iterator[Finding]:
    yield from _class_sizes(data)
    yield from _other_labels(data)


def _class_sizes(data: Dataset) -> Iterator[Finding]:
    counts = data.class_counts
    small = [name for name, count in counts.items() if count < SMALL_CLASS]
    rare = min(counts, key=counts.__getitem__)
    common = max(counts, key=counts.__getitem__)
    if len(counts) == 1:
        yield worded(
            "one_class",
            f'Every sample is of the class "{common}", so there is nothing to separate. '
            "Choose another outcome, or add samples of a second class.",
        )
    elif small:
        yield _tiny_classes(data, small)
    elif counts[common] >= UNEQUAL * counts[rare]:
        yield worded(
            "unequal_classes",
            f'The classes are very unequal: "{common}" has {counts[common]:,} samples and "{rare}" has '
            f"{counts[rare]:,}. Accuracy will flatter any panel, so judge by AUC or balanced accuracy.",
        )


def _tiny_classes(data: Dataset, small: list[str]) -> Finding:
    others = data.class_counts.keys() - small
    misspellings = [
        f' "{name}" may be a misspelling of "{match}".'
        for name in small[:20]
        for match in difflib.get_close_matches(name, others, n=1, cutoff=0.8)
    ]
    message = (
        f"Too few samples for a dependable result: {listed(_members(data, name) for name in small[:200])}. "
        f"Merge such a class with another, leave it out, or add samples.{''.join(misspellings[:3])}"
    )
    if len(others) < 2:
        action = ""
    elif len(small) == 1:
        action = "Leave out that class"
    else:
        action = f"Leave out the {len(small)} smallest classes"
    return worded("tiny_class", message, action=action, choices={"drop_classes": small})


def _members(data: Dataset, name: str) -> str:
    samples = [data.samples[i] for i in np.flatnonzero(data.y == data.classes.index(name))]
    return f'the class "{name}" has {counted(len(samples), "sample")} ({listed(samples)})'


def _other_labels(data: Dataset) -> Iterator[Finding]:
    if not words.matching([data.target], _NUMBERED_LABEL):
        return
    if others := words.matching(data.features, _NUMBERED_LABEL):
        yield worded(
            "other_labels",
            f"{counted(len(others), 'feature')} may be further outcomes: {listed(others, 4)}. "
            "They would not be known for a new sample, so leave them out.",
        )
