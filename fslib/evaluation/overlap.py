"""Samples of a test file that the panel was chosen on, which can test nothing."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import suggest_preparation
from fslib.reading.cohorts.shared_samples import PROBED_FEATURES, find_twins


def unseen_rows(data: Dataset, test: Dataset) -> Ints:
    """The rows of `test` whose patients are not in `data`, by name or by profile."""
    rows = np.arange(len(test.samples))
    if data.text or test.text or data.ordered:  # the readings of a series recur
        return rows
    names = sorted(set(data.features) & set(test.features))
    names = names[:: len(names) // PROBED_FEATURES + 1]
    if not names:
        return rows
    parts = {"training": data, "test": test}
    twins = find_twins(parts, {name: _values(part, names) for name, part in parts.items()})
    patients = np.array(test.groups or test.samples)
    return rows[~np.isin(patients, patients[[pair.second_row for pair in twins]])]


def _values(data: Dataset, names: list[str]) -> Floats:
    place = {name: j for j, name in enumerate(data.features)}
    values = data.values[:, [place[name] for name in names]]
    return values if suggest_preparation(data).transform == "none" else np.log1p(values)
