"""The record of its training scale that a finished panel is saved with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fslib.arrays import Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.normalisation import numeric_features
from fslib.dataset.preparing.scales import LEAST_REFERENCE_FEATURES, Moments, within_cohorts
from fslib.rank.columns import explained, filled, unit_columns
from fslib.selection.panels.training_scale import TrainingCohort, TrainingScale

MOST_REFERENCE_FEATURES = 500
CONSIDERED = 2000
MOST_EXPLAINED = 0.04  # of a reference feature's variance, by the outcome


def learn_scale(
    data: Dataset, learnt: LearntPreparation, panel: Sequence[int], allowed: Mask
) -> TrainingScale | None:
    """The record of the training scale, or None for documents and time series, which have no such scale.

    Args:
        data: The training samples.
        learnt: The panel's preparation.
        panel: Its features' columns.
        allowed: The features that the user lets be chosen, and so expects a new file to have.
    """
    if data.text or data.ordered:
        return None
    reference_features = _reference_features(data, learnt, panel, allowed)
    if len(reference_features) < LEAST_REFERENCE_FEATURES:
        reference_features = _reference_features(data, learnt, panel, np.ones(len(allowed), bool))
    columns = np.array(panel, int)
    own = learnt.apply(data, columns).values
    aligned = bool(data.cohorts and data.cohorts.aligned)
    if aligned:
        cohorts = _each_cohort(data, columns, reference_features)
    else:
        others = Moments.of(learnt.apply(data, reference_features).values)
        cohorts = (TrainingCohort("training", learnt.transform, "none", Moments.of(own), others),)
    return TrainingScale(
        reference_features=tuple(data.features[j] for j in reference_features),
        cohorts=cohorts,
        aligned=aligned,
        controls=Moments.of(own[data.truth == 0]) if len(data.model_classes) == 2 else None,
        abundances=data.feature_kind == "microbes",
    )


def _reference_features(
    data: Dataset, learnt: LearntPreparation, panel: Sequence[int], allowed: Mask
) -> Ints:
    copies = Counter(data.features)
    eligible = allowed & numeric_features(data) & np.array([copies[name] == 1 for name in data.features])
    eligible[list(panel)] = False
    columns = np.flatnonzero(eligible)
    columns = columns[:: len(columns) // CONSIDERED + 1]
    # A feature that is mostly missing, or mostly at its floor, has no steady mean.
    values = data.values[:, columns]
    columns = columns[(values > np.fmin.reduce(values)).mean(axis=0) >= 0.5]
    if not len(columns):
        return columns
    prepared = within_cohorts(learnt.apply(data, columns))
    shares = explained(unit_columns(filled(prepared)), prepared)
    by_chance = data.kind.outputs(data.truth) / len(data.samples)
    weakest = shares.argsort(kind="stable")[:MOST_REFERENCE_FEATURES]
    return np.sort(columns[weakest[shares[weakest] <= max(MOST_EXPLAINED, by_chance)]])


def _each_cohort(data: Dataset, panel: Ints, reference_features: Ints) -> tuple[TrainingCohort, ...]:
    assert data.cohorts is not None
    place = {name: j for j, name in enumerate(data.cohorts.features)}
    places = np.array([place[name] for name in data.features])
    cohorts = []
    for scale in data.cohorts.scales:
        moments = Moments(scale.mean, scale.deviation, scale.samples)
        own = moments.pick(places[panel])
        others = moments.pick(places[reference_features])
        cohorts.append(TrainingCohort(scale.name, scale.transform, scale.normalise, own, others))
    return tuple(cohorts)
