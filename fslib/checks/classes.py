"""Checks of an outcome's classes."""

import difflib
from collections.abc import Iterator

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.findings import Finding, warning

SMALL_CLASS = 5
UNEQUAL = 9  # the largest class over the smallest


def check_classes(data: Dataset) -> Iterator[Finding]:
    counts = data.class_counts
    small = [name for name, count in counts.items() if count < SMALL_CLASS]
    rare = min(counts, key=counts.__getitem__)
    common = max(counts, key=counts.__getitem__)
    if len(counts) == 1:
        yield warning("one_class", label=common)
    elif small:
        yield _tiny_classes(data, small)
    elif counts[common] >= UNEQUAL * counts[rare]:
        yield warning("unequal_classes", common=common, most=counts[common], rare=rare, fewest=counts[rare])


def _tiny_classes(data: Dataset, small: list[str]) -> Finding:
    others = data.class_counts.keys() - small
    misspelt = {
        name: match
        for name in small[:20]
        for match in difflib.get_close_matches(name, others, n=1, cutoff=0.8)
    }
    members = {name: _members(data, name) for name in small[:200]}
    answers = [{"drop_classes": small}] if len(others) >= 2 else []
    return warning("tiny_class", *answers, members=members, misspelt=misspelt)


def _members(data: Dataset, name: str) -> list[str]:
    return [data.samples[i] for i in np.flatnonzero(data.y == data.classes.index(name))]
