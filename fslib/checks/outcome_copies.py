"""Features that are the outcome in another form."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset
from fslib.findings import question, warning

LEAST_SAMPLES = 6


def without_copies(data: Dataset, kept: Collection[str], may_drop: bool) -> Dataset:
    """A feature that gives the outcome away is left out if it is named after it, or else asked about."""
    named, recoded = _copies(data)
    names = data.own_names
    free = {j for j in (*named, *recoded) if names[j] not in kept}
    dropped = [j for j in named if j in free and may_drop and len(named) < len(data.features)]
    if doubted := [names[j] for j in sorted(free) if j not in dropped]:
        answers = ({"exclude": doubted}, {"include": doubted})
        asked = question("outcome_copy.doubted", *answers, target=data.target, columns=doubted)
        data = data.with_findings(asked)
    if not dropped:
        return data
    columns = [names[j] for j in dropped]
    said = warning("outcome_copy", {"include": columns}, target=data.target, columns=columns)
    return data.with_findings(said).select(np.delete(np.arange(len(data.features)), dropped))


def _copies(data: Dataset) -> tuple[list[int], list[int]]:
    """Those that are named after the outcome and give it away, and those that match it under any name."""
    if data.y.ndim > 1:  # of a survival outcome, it is the follow-up time that a feature may repeat
        data = replace(data, outcome=data.y[:, 0], follow_up=None)
    if len(data.y) < LEAST_SAMPLES or np.ptp(data.y) == 0:
        return [], []
    named = [j for j in _named_after_outcome(data)[:100] if _gives_away(data, j)]
    if data.classes:
        return named, _one_value_for_each_class(data)
    return named, [j for j in _proportional(data) if _gives_away(data, j)]


def _named_after_outcome(data: Dataset) -> list[int]:
    parts = re.findall(r"[^\W_]+", data.target)
    if len(data.target) <= 2 or not parts:
        return []
    gap = r"[^\pL\pN]"  # neither a letter nor a digit, in any alphabet
    stem = f"{gap}*".join(parts)
    return np.flatnonzero(words.matches(data.own_names, f"(.*{gap})?{stem}({gap}.*)?")).tolist()


def _gives_away(data: Dataset, feature: int) -> bool:
    known = ~np.isnan(data.values[:, feature])
    x = data.values[known, feature]
    y = data.y[known]
    if len(x) < LEAST_SAMPLES or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    if not data.classes:
        with np.errstate(all="ignore"):  # a huge value overflows here, and has a finding of its own
            return abs(np.corrcoef(x, y)[0, 1]) > 0.9999
    if feature in data.categories:
        return len(set(zip(x, y, strict=True))) == len(set(x))
    ranges = np.array(sorted((x[y == label].min(), x[y == label].max()) for label in np.unique(y)))
    return bool((ranges[1:, 0] > ranges[:-1, 1]).all())


def _one_value_for_each_class(data: Dataset) -> list[int]:
    sizes = np.array(list(data.class_counts.values()))
    bits = -(sizes * np.log2(sizes / sizes.sum())).sum()
    if bits < np.log2(len(data.features)) + 7:
        return []  # with so few samples, some feature matches by chance
    first_of_class: dict[int, int] = {}
    features = np.arange(len(data.features))
    for row, label in enumerate(data.y.tolist()):
        first = first_of_class.setdefault(label, row)
        features = features[data.values[row, features] == data.values[first, features]]
    firsts = list(first_of_class.values())
    return [j for j in features.tolist() if len(set(data.values[firsts, j])) == len(firsts)]


def _proportional(data: Dataset) -> list[int]:
    """The features that three samples cannot tell from a linear function of the outcome."""
    y = data.y
    lowest, middle, highest = np.argsort(y)[[0, len(y) // 2, -1]]
    span = data.values[highest] - data.values[lowest]
    expected = data.values[lowest] + span * ((y[middle] - y[lowest]) / (y[highest] - y[lowest]))
    return np.flatnonzero(np.abs(data.values[middle] - expected) < 1e-3 * np.abs(span)).tolist()
