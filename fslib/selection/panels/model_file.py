"""model.json: a Panel as numbers and names. Nothing in the file can run, and its parts must fit together."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from fslib import migration
from fslib.dataset.layers import members_of
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.logarithms import UNITS
from fslib.dataset.preparing.normalisation import NORMALISATIONS, Normaliser
from fslib.dataset.preparing.preparation import TRANSFORMS
from fslib.errors import InputError
from fslib.genes.reference import SPECIES
from fslib.models.saved import Boosted, Linear, Refitted
from fslib.selection.panels.panel import Member, Panel
from fslib.selection.panels.training_scale import TrainingScale
from fslib.serial import from_json


@dataclass(frozen=True)
class ModelFile:
    format: int
    panel: Panel


def read_model_file(text: bytes) -> ModelFile:
    """Read a model.json. Raises InputError for anything but a whole panel whose parts fit together."""
    try:
        saved = from_json(migration.model(text), ModelFile)
        _check(saved.panel)
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        reason = f" ({error})" if isinstance(error, _Misfit) else ""
        raise InputError(
            f"That is not a model.json saved by fslib, or it is damaged{reason}. Save the model again."
        ) from error
    return saved


class _Misfit(ValueError):
    """Every type is right, but one part contradicts another."""


def _require(fits: Any, part: str) -> None:
    if not fits:
        raise _Misfit(f"there is a fault in its {part}")


def _require_numbers(values: np.ndarray, shape: tuple[int, ...], part: str) -> None:
    _require(values.shape == shape and np.isfinite(values).all(), part)


def _require_positions(values: Any, count: int, part: str, lowest: int = 0) -> None:
    _require(np.ndim(values) == 1 and all(isinstance(value, int | np.integer) for value in values), part)
    _require(all(lowest <= value < count for value in values), part)


def _check(panel: Panel) -> None:
    _require(len(panel.copies) == len(panel.features) and min(panel.copies, default=0) >= 0, "features")
    _require(panel.genes is None or len(panel.genes) == len(panel.features), "genes")
    _require(panel.species in (None, *SPECIES), "species")
    _require(panel.transform in TRANSFORMS, "transform")
    if panel.normaliser is not None:
        _check_normaliser(panel.normaliser)
    _check_encoder(panel.encoder, len(panel.features) + len(panel.covariates))
    if panel.layers:
        _check_layers(panel)
    width = len(panel.encoder.owners)
    if panel.typical is not None:
        _require(panel.typical.shape == (2, width), "typical values")
    if panel.classes:
        _check_classes(panel)
    if panel.scale is not None:
        _check_scale(panel.scale, len(panel.features))
    if panel.ratios is not None:
        is_paired = panel.classes and panel.ranges is not None and len(panel.features) % 2 == 0
        _require(is_paired and panel.ratios.name in UNITS and panel.ratios.offset > 0, "ratios")
    if panel.ranges is not None:
        _require(panel.ranges.shape == (4, len(panel.features)), "ranges")
    if panel.prognosis is not None:
        for times, values in panel.prognosis.baselines.causes:
            _require(times.ndim == 1 and values.shape == times.shape, "baseline survival")
        if panel.prognosis.competing:
            _check_member(Member(tuple(range(width)), panel.prognosis.competing.model), 0)
    _require(panel.members, "models")
    for member in panel.members:
        _require_positions(member.columns, width, "columns")
        _check_member(member, len(panel.classes))


def _check_layers(panel: Panel) -> None:
    used = members_of(panel.features)
    _require(used.keys() <= panel.layers.keys(), "layers")
    for name, layer in panel.layers.items():
        _require(layer.preparation.transform in TRANSFORMS and layer.species in (None, *SPECIES), "layers")
        _require(layer.preparation.weights is None and not layer.preparation.layers, "layers")
        if layer.preparation.normaliser is not None:
            _check_normaliser(layer.preparation.normaliser)
        if layer.scale is not None:
            _check_scale(layer.scale, len(used[name].names))


def _check_normaliser(normaliser: Normaliser) -> None:
    part = "normalisation"
    count = len(normaliser.features)
    _require(normaliser.method in NORMALISATIONS.keys() - {"none"}, part)
    _require(len(normaliser.copies) == count > 0, part)
    _require_numbers(normaliser.shares, (count,), part)
    if normaliser.method in ("pqn", "tmm", "reference"):
        _require(normaliser.profile is not None and normaliser.profile.shape == (count,), part)
    _require(normaliser.logarithms or min(normaliser.typical_size, normaliser.typical_total) > 0, part)


def _check_scale(scale: TrainingScale, features: int) -> None:
    part = "training scale"
    _require(scale.cohorts, part)
    sized = [(cohort.panel, features) for cohort in scale.cohorts]
    sized += [(cohort.reference_features, len(scale.reference_features)) for cohort in scale.cohorts]
    if scale.controls is not None:
        sized.append((scale.controls, features))
    for moments, count in sized:
        _require(moments.mean.shape == moments.deviation.shape == (count,) and moments.samples > 0, part)
    _require(all(cohort.transform in TRANSFORMS for cohort in scale.cohorts), part)


def _check_classes(panel: Panel) -> None:
    count = len(panel.classes)
    _require(count >= 2 and len(set(panel.classes)) == count, "classes")
    _require(sorted(panel.shown_classes) == sorted(panel.classes), "classes")
    _require(len(panel.shares) == count and min(panel.shares) > 0, "class shares")
    if panel.threshold is not None:
        _require(count == 2 and 0 <= panel.threshold <= 1 + 1e-6, "threshold")


def _check_encoder(encoder: Encoder, inputs: int) -> None:
    _require_numbers(encoder.fill, (inputs,), "values for gaps")
    _require_positions(encoder.owners, inputs, "columns")
    _require(set(encoder.owners) == set(range(inputs)) and (np.diff(encoder.owners) >= 0).all(), "columns")
    _require_positions(list(encoder.categories), inputs, "categories")
    for values in (encoder.indicates, encoder.centre, encoder.spread):
        _require_numbers(values, encoder.owners.shape, "scaling")
    _require(encoder.usual is None or encoder.usual.shape == (2, len(encoder.owners)), "usual values")
    _require((encoder.spread > 0).all(), "scaling")
    for owner, mark in zip(encoder.owners, encoder.indicates, strict=True):
        _require_positions([mark], len(encoder.categories.get(owner, ())), "categories", lowest=-1)


def _check_member(member: Member, classes: int) -> None:
    model = member.model
    width = len(member.columns)
    if isinstance(model, Linear):
        rows = classes if classes > 2 else 1
        _require_numbers(model.weights, (rows, width), "weights")
        _require_numbers(model.intercepts, (rows,), "intercepts")
        _require(model.classifies == bool(classes), "classes")
        _require(model.limits is None or model.limits.shape == (2, width), "limits")
    elif isinstance(model, Refitted):
        _require_numbers(model.X, (len(model.y), width), "training samples")
    elif isinstance(model, Boosted):
        _check_trees(json.loads(model.booster)["learner"], width)

    prediction = model.predict(np.zeros((1, width)))
    _require(np.isfinite(prediction).all(), "model")
    _require(not classes or prediction.shape == (1, classes), "classes")


def _check_trees(learner: dict[str, Any], width: int) -> None:
    """XGBoost trusts these positions, and a wrong one ends the whole program or never ends."""
    _require(int(learner["learner_model_param"]["num_feature"]) == width, "trees")
    forest = learner["gradient_booster"]["model"]
    outputs = max(1, int(learner["learner_model_param"]["num_class"]))
    _require_positions(forest["tree_info"], outputs, "trees")
    _require([tree["id"] for tree in forest["trees"]] == list(range(len(forest["tree_info"]))), "trees")
    for tree in forest["trees"]:
        nodes = len(tree["split_indices"])
        for node in range(nodes):
            children = [tree["left_children"][node], tree["right_children"][node]]
            if children != [-1, -1]:
                _require_positions(children, nodes, "trees", lowest=node + 1)
                _require_positions([tree["split_indices"][node]], width, "trees")
        _require_positions(tree["parents"][1:], nodes, "trees")
