"""New samples, put on the scale that a saved panel takes. Their outcomes play no part."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import members_of
from fslib.dataset.preparing.learnt import prepared_alone
from fslib.dataset.preparing.preparation import Preparation, check_preparation, suggest_preparation
from fslib.dataset.preparing.scales import (
    LEAST_REFERENCE_FEATURES,
    LEAST_TO_ALIGN,
    Moments,
    check_alignment,
    on_another_scale,
    standardised,
    typical_shift,
)
from fslib.errors import InputError, counted, listed
from fslib.genes.matching import match_features
from fslib.reading.cohorts.features import holds_abundances, with_zeros
from fslib.reading.features.layers import side_by_side
from fslib.reading.outcomes.outcome import check_known
from fslib.selection.panels.panel import Panel, copies_of
from fslib.selection.panels.training_scale import TrainingCohort, TrainingScale

LEAST_REFERENCES = 2
LEAST_WHEN_ASKED = 4  # samples, to be aligned as a cohort
# How many reference samples the others count as when a feature's spread is estimated. They may be a mix of
# cases and controls, whose spread is wider, so they must not outweigh a good number of references.
WEIGHT_OF_OTHERS = 10

Done = Literal["nothing", "training cohort", "cohort", "references"]


@dataclass(frozen=True)
class Rescaling:
    """How new values of the panel's features were moved: from these means and deviations to those."""

    own: Moments
    training: Moments
    preparation: Preparation | None = None  # what was done first, if not what the panel does


@dataclass(frozen=True)
class OnScale:
    panel: Panel  # without its preparation, if `data` has had that already
    data: Dataset
    done: Done = "nothing"
    differs: bool | None = None  # whether the samples came on another scale; None if that cannot be judged
    like: str = ""  # the training cohort whose scale they were taken to be on
    rescaling: Rescaling | None = None


@dataclass(frozen=True)
class _Likeness:
    """The new samples beside one training cohort."""

    cohort: TrainingCohort
    prepared: Dataset
    differs: bool | None
    shift: float


def put_on_scale(panel: Panel, data: Dataset, align: str = "auto", references: Sequence[str] = ()) -> OnScale:
    """The samples as the panel should take them. `panel` has been followed to their names.

    Args:
        panel: A saved panel.
        data: New samples, as they were read.
        align: "cohort" standardises them on their own, "none" never does, and "auto" does if they are on
            another scale and there are enough of them.
        references: Samples to align by, in place of the whole cohort.
    """
    check_alignment(align)
    if references or align == "cohort":
        return _as_asked(panel, data, align, references)
    if panel.scale is None or data.text or data.cohorts:  # Pooled cohorts are on their panel's scale already.
        return OnScale(panel, data)
    reference_features = _find_reference_features(panel.scale, data)
    nearest = _nearest(panel, panel.scale, data, reference_features)
    differs = True if nearest is None else nearest.differs
    can_align = (
        len(data.samples) >= LEAST_TO_ALIGN and (reference_features >= 0).sum() >= LEAST_REFERENCE_FEATURES
    )
    if align == "auto" and differs and can_align:
        return replace(as_cohort(panel, data), differs=True)
    if not panel.scale.aligned:
        return OnScale(panel, data, differs=differs)
    if nearest is None:
        raise InputError(
            "These values cannot be prepared like those of any training cohort. If they are a whole cohort "
            "with a mix of patients like the training one, align them (--align cohort)."
        )
    return _like_training_cohort(panel, nearest, reference_features)


def _as_asked(panel: Panel, data: Dataset, align: str, references: Sequence[str]) -> OnScale:
    if panel.typical is None or data.text:
        raise InputError("Documents have no scale to be put on. Predict them without alignment.")
    if not references:
        if len(data.samples) < LEAST_WHEN_ASKED:
            raise InputError(
                f"A cohort cannot be aligned on {counted(len(data.samples), 'sample')}: each would be made "
                "to look average. Measure known controls beside them, and name those (--reference-samples)."
            )
        return as_cohort(panel, data)
    if align == "none":
        raise InputError("Reference samples are for aligning, so they cannot go with --align none.")
    check_known("sample", references, data.samples)
    if len(set(references)) < LEAST_REFERENCES:
        raise InputError(f"Name at least {LEAST_REFERENCES} reference samples, and if you can ten or more.")
    return _by_references(panel, data, np.isin(data.samples, references))


def as_cohort(panel: Panel, data: Dataset) -> OnScale:
    """Give each of the panel's features the mean and the spread that it had in training."""
    prepared, preparation = own_preparation(panel, data)
    own = Moments.of(prepared.values[:, panel.columns_in(prepared)])
    placed = from_standardised(panel, standardised(prepared))
    return replace(placed, rescaling=Rescaling(own, _taken_by(panel), preparation))


def from_standardised(panel: Panel, data: Dataset) -> OnScale:
    training = _taken_by(panel)
    columns = panel.columns_in(data)
    data = _with_values(data, columns, data.values[:, columns] * training.deviation + training.mean)
    return OnScale(_bare(panel), data, "cohort")


def for_mix(panel: Panel, placed: OnScale, prevalence: float) -> OnScale:
    """A cohort that was aligned as if its mix were the training one, as it lies with this share of cases."""
    assert panel.scale
    assert panel.scale.controls
    everyone, controls, share = _taken_by(panel), panel.scale.controls, panel.shares[1]
    gap = (everyone.mean - controls.mean) / share
    # A mixture's variance is the mean of its classes' own, and that which the gap between them adds.
    of_controls = controls.deviation**2
    of_cases = (everyone.deviation**2 - (1 - share) * (of_controls + share * gap**2)).clip(0) / share
    variance = prevalence * of_cases + (1 - prevalence) * (of_controls + prevalence * gap**2)
    columns = panel.columns_in(placed.data)
    values = everyone.standardise(placed.data.values[:, columns]) * np.sqrt(variance)
    return replace(placed, data=_with_values(placed.data, columns, values + controls.mean + prevalence * gap))


def _taken_by(panel: Panel) -> Moments:
    """The mean and the spread that the panel expects of a cohort."""
    if panel.scale and panel.scale.aligned:
        return Moments(np.zeros(len(panel.features)), np.ones(len(panel.features)), 0)
    return _in_training(panel)


def _by_references(panel: Panel, data: Dataset, is_reference: Mask) -> OnScale:
    """Make the references look like the training controls or, without two classes, like all of training."""
    wanted = panel.scale.controls if panel.scale else None
    if wanted is None and len(panel.classes) == 2:
        raise InputError(
            "This model was saved without its controls' values, so it cannot be aligned on reference "
            "samples. Select the panel again, or align the whole cohort (--align cohort)."
        )
    wanted = wanted or _in_training(panel)
    prepared, _ = own_preparation(panel, data)
    columns = panel.columns_in(prepared)
    values = prepared.values[:, columns]
    own = Moments.of(values[is_reference])
    squares = own.samples * own.deviation**2
    freedom = own.samples - 1
    if (~is_reference).sum() > 1:
        others = Moments.of(values[~is_reference])
        weight = min(others.samples - 1, WEIGHT_OF_OTHERS)
        squares += weight * np.nan_to_num(others.deviation) ** 2 * others.samples / (others.samples - 1)
        freedom += weight
    own = replace(own, deviation=np.sqrt(squares / freedom))
    aligned = own.standardise(values) * wanted.deviation + wanted.mean
    return OnScale(_bare(panel), _with_values(prepared, columns, aligned), "references")


def own_preparation(panel: Panel, data: Dataset) -> tuple[Dataset, Preparation | None]:
    """The values, prepared as the panel's were if they look alike. Any other preparation is given too."""
    suggested = suggest_preparation(data)
    if panel.scale is not None and panel.scale.aligned:
        return prepared_alone(data, suggested), suggested
    raw = suggested.transform != "none" or np.fmax.reduce(data.values, axis=None) > 100
    negative = np.fmin.reduce(data.values, axis=None) < 0
    takes_raw = panel.transform != "none"
    if (takes_raw and raw and not negative) or not (takes_raw or suggested.transform != "none"):
        with suppress(InputError):  # They lack what the panel's normalisation needs.
            return panel.preparation.apply(data), None
    return prepared_alone(data, suggested), suggested


def _find_reference_features(scale: TrainingScale, data: Dataset) -> Ints:
    """Each one's column, or -1. They are matched by gene only if most are not there by name."""
    place = {name: j for j, name in enumerate(data.features) if j not in data.categories}
    columns = np.array([place.get(name, -1) for name in scale.reference_features], int)
    if len(columns) and (columns >= 0).mean() < 0.5 and len(data.features) > LEAST_REFERENCE_FEATURES:
        matches = match_features(scale.reference_features, data.genes)
        columns = np.array([-1 if match.place is None else match.place for match in matches])
    return columns


def _nearest(panel: Panel, scale: TrainingScale, data: Dataset, reference_features: Ints) -> _Likeness | None:
    """The most alike training cohort, or None if no cohort's preparation takes such samples."""
    found = reference_features >= 0
    likenesses = []
    for cohort in scale.cohorts:
        prepared = _prepared_like(panel, cohort, data)
        if prepared is None:
            continue
        if found.sum() >= LEAST_REFERENCE_FEATURES:
            known = cohort.reference_features.pick(np.flatnonzero(found))
            new = Moments.of(prepared.values[:, reference_features[found]])
            differs = on_another_scale(known, new, scale.abundances and panel.normaliser is not None)
        else:
            known = cohort.panel
            new = Moments.of(prepared.values[:, panel.columns_in(prepared)])
            differs = None
        likenesses.append(_Likeness(cohort, prepared, differs, typical_shift(known, new)))
    return min(likenesses, key=lambda one: (bool(one.differs), one.shift), default=None)


def _prepared_like(panel: Panel, cohort: TrainingCohort, data: Dataset) -> Dataset | None:
    try:
        if not (panel.scale and panel.scale.aligned):
            return panel.preparation.apply(data)
        preparation = Preparation(cohort.transform, normalise=cohort.normalise)
        check_preparation(data, preparation)
        return prepared_alone(data, preparation)
    except InputError:
        if panel.scale and not panel.scale.aligned and suggest_preparation(data).transform == panel.transform:
            raise  # The values are of the panel's own kind, so it is the features that are lacking.
        return None


def _like_training_cohort(panel: Panel, nearest: _Likeness, reference_features: Ints) -> OnScale:
    """Standardised with that cohort's own means, so that no sample depends on the others."""
    cohort, data = nearest.cohort, nearest.prepared
    found = np.flatnonzero(reference_features >= 0)
    # The reference features are standardised too, since the training samples' marks may come from them.
    others, own = reference_features[found], panel.columns_in(data)
    aligned = _with_values(
        data, others, cohort.reference_features.pick(found).standardise(data.values[:, others])
    )
    aligned = _with_values(aligned, own, cohort.panel.standardise(data.values[:, own]))
    preparation = Preparation(cohort.transform, normalise=cohort.normalise)
    rescaling = Rescaling(cohort.panel, _taken_by(panel), preparation)
    return OnScale(panel, aligned, "training cohort", nearest.differs, cohort.name, rescaling)


def _in_training(panel: Panel) -> Moments:
    """The panel's features as its model took them."""
    assert panel.typical is not None
    encoder = panel.encoder
    first = np.searchsorted(encoder.owners, np.arange(len(panel.features)))
    mean, deviation = panel.typical[:, first]
    return Moments(mean * encoder.spread[first] + encoder.centre[first], deviation * encoder.spread[first], 0)


def _with_values(data: Dataset, columns: Ints, values: Floats) -> Dataset:
    """Categories have no scale, and stay as they are."""
    measured = np.array([j not in data.categories for j in columns], bool)
    changed = data.values.copy()
    changed[:, columns[measured]] = values[:, measured]
    return replace(data, values=changed)


def _bare(panel: Panel) -> Panel:
    """The panel without its preparation, for values that are prepared and aligned already."""
    return replace(panel, transform="none", limits={}, normaliser=None, library=None, typical=None)


def joined(panel: Panel, layers: Mapping[str, OnScale]) -> OnScale:
    """A panel's layers as one table of its own features, which are prepared and on its scale."""
    if not panel.layers:
        return layers[""]
    each = list(layers.values())
    prepared = [one.panel.preparation.apply(one.data, one.panel.columns_in(one.data)) for one in each]
    features = reduce(side_by_side, prepared).select(joining_order(panel))
    features = replace(features, features=panel.features, layers=(), limits={})
    copies = copies_of(features, range(len(panel.features)))
    bare = replace(panel, copies=copies, layers={}, limits={}, ratios=each[0].panel.ratios)
    done: Done = next((one.done for one in each if one.done != "nothing"), "nothing")
    steps = {name: one.rescaling for name, one in layers.items() if one.rescaling}
    return OnScale(bare, features, done, rescaling=_joined_rescaling(panel, steps) if steps else None)


def joining_order(panel: Panel) -> Ints:
    """Where each of the panel's features stands when one layer's follow another's."""
    return np.concatenate([members.columns for members in members_of(panel.features).values()]).argsort()


def _joined_rescaling(panel: Panel, steps: Mapping[str, Rescaling]) -> Rescaling:
    """A feature that was left as it was has NaN."""
    own, training = np.full((2, 2, len(panel.features)), np.nan)
    for name, step in steps.items():
        columns = members_of(panel.features)[name].columns
        own[:, columns] = step.own.mean, step.own.deviation
        training[:, columns] = step.training.mean, step.training.deviation
    samples = max(step.own.samples for step in steps.values())
    layers = tuple((name, step.preparation) for name, step in steps.items() if step.preparation)
    preparation = Preparation(layers=layers) if layers else None
    return Rescaling(Moments(own[0], own[1], samples), Moments(training[0], training[1], 0), preparation)


def with_absent_microbes(panel: Panel, data: Dataset) -> tuple[Dataset, list[str]]:
    """A whole abundance table with zeros for what it does not list, and a note if that is in the panel."""
    scale = panel.scale
    if scale is None or not scale.abundances or not scale.reference_features or not holds_abundances(data):
        return data, []
    if np.isin(scale.reference_features, data.features).mean() < 0.5:  # a part of a table, or other names
        return data, []
    absent = [name for name in panel.features if name not in data.features]
    notes = [f"{listed(absent)}: no column in this abundance table, so counted as zero."] if absent else []
    return with_zeros(data, (*panel.needed, *scale.reference_features)), notes
