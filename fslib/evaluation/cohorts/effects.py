"""Each of the panel's features in each cohort on its own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.errors import spoken
from fslib.outcomes.each_feature.linear import Design

MOST_FEATURES = 200


@dataclass(frozen=True)
class CohortEffects:
    features: tuple[str, ...]  # their labels
    cohorts: tuple[str, ...]
    directions: tuple[str, ...]  # over all the cohorts, in words
    effects: Floats  # features × cohorts, in the kind's effect size
    opposite: tuple[tuple[str, ...], ...]  # for each feature, the cohorts in which it points the other way


def cohort_effects(prepared: Dataset, columns: list[int]) -> CohortEffects:
    """Each cohort's effects of these measured features. Of several classes, each takes its most distinct."""
    columns = [j for j in columns if j not in prepared.categories][:MOST_FEATURES]
    names, cohort = np.unique(prepared.batches or (), return_inverse=True)
    effects = np.full((len(columns), len(names)), np.nan)
    signs = prepared.abundance_signs
    directions = []
    opposite = []
    for place, j in enumerate(columns):
        values = prepared.values[:, [j]] * signs[j]
        y, classes = _contrast(prepared, values, cohort)
        overall = _tested(prepared, values, y, classes, cohort)
        for number in range(len(names)):
            rows = cohort == number
            if prepared.kind.can_score(y[rows]):
                own = _tested(prepared, values[rows], y[rows], classes, np.zeros(rows.sum(), int))
                effects[place, number] = own["effect_size"]
        directions.append(str(overall["direction"]))
        opposite.append(tuple(names[effects[place] * overall["effect_size"] < 0].tolist()))
    labels = tuple(prepared.labels[j] for j in columns)
    return CohortEffects(labels, tuple(names.tolist()), tuple(directions), effects, tuple(opposite))


def _contrast(data: Dataset, values: Floats, cohort: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """The outcome and its classes, cut down to two so that every cohort answers the same question."""
    classes = data.model_classes
    if len(classes) <= 2:
        return data.truth, classes
    direction = _tested(data, values, data.truth, classes, cohort)["direction"]
    own = next((name for name in classes if direction.partition(" in ")[2] == name), classes[0])
    return (data.truth == classes.index(own)).astype(int), ("the rest", own)


def _tested(
    data: Dataset, values: Floats, y: np.ndarray, classes: tuple[str, ...], blocks: np.ndarray
) -> pd.Series:
    design = Design(blocks, np.empty((len(y), 0)))
    return data.kind.test_features(values, y, design, classes, spoken(data.target)).iloc[0]
