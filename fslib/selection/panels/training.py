"""From chosen features to a Panel that can predict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.catalogue import SEARCHES
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.detection import learn_limits
from fslib.dataset.preparing.encoder import Encoder, with_covariates
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.models.saved import Linear, train_model
from fslib.models.scorer import Subset
from fslib.models.splitter import inner_splits
from fslib.outcomes.classes import probabilities_of
from fslib.outcomes.survival.follow_up import competing, other_cause
from fslib.search.problem import INNER_FOLDS, Candidate
from fslib.selection.panels.panel import Member, Panel, PanelLayer, copies_of
from fslib.selection.panels.prognosis import learn_prognosis
from fslib.selection.panels.ratio_panel import train_ratios
from fslib.selection.panels.rescaling import InnerFold, rescaled
from fslib.selection.panels.threshold import sensitive_threshold
from fslib.selection.recipe import Recipe


def train_panel(
    recipe: Recipe, data: Dataset, chosen: Sequence[Candidate], learnt: LearntPreparation | None = None
) -> Panel:
    """Fit the chosen candidates' models. Give `learnt` if the preparation has been learnt already.

    It has a threshold only if its score was rescaled.
    """
    columns = features_of(chosen)
    if columns and chosen[0].is_paired:
        return train_ratios(recipe, data, chosen[0])
    learnt = learnt or LearntPreparation.learn(data, recipe.preparation)
    inputs = with_covariates(learnt.apply(data, np.array(columns, int)))
    encoder, X = learn_encoder(recipe, inputs)
    covariates = int((encoder.owners >= len(columns)).sum())
    shares = tuple(data.class_counts[name] / len(X) for name in data.model_classes)
    members = []
    threshold = None
    for candidate in chosen:
        used = encoded_columns(encoder, columns, candidate.features)
        model = train_model(candidate.model, X[:, used], data.truth, recipe.seed, covariates)
        if candidate.rechosen and isinstance(model, Linear):
            folds = _inner_folds(recipe, data, learnt, candidate.rechosen)
            model, held_out = rescaled(model, candidate.model, X[:, used], data.truth, folds, covariates)
            if len(shares) == 2:
                threshold = _threshold(probabilities_of(held_out)[:, 1], data.truth == 1, recipe.sensitivity)
        members.append(Member(tuple(used.tolist()), model))
    features = inputs.features[: len(columns)]
    panel = Panel(
        features=features,
        copies=copies_of(data, columns),
        covariates=inputs.features[len(columns) :],
        target=data.target,
        classes=data.model_classes,
        transform=learnt.transform,
        encoder=encoder,
        members=tuple(members),
        threshold=threshold,
        shares=shares,
        text=data.text,
        weights=learnt.weights,
        limits=dict(learnt.limits),
        normaliser=learnt.normaliser,
        quantity=data.quantity,
        layers={name: PanelLayer(own) for name, own in learnt.layers.items()},
    )
    if not data.text:
        panel = replace(
            panel,
            typical=np.array([X.mean(axis=0), X.std(axis=0)]),
            # A new sample may be undetected in a feature that every training sample had a value for.
            limits=panel.limits | learn_limits(data, features),
        )
    if data.follow_up is None:
        return panel
    other = _competing_model(recipe, data, X, covariates) if competing(data.y).any() else None
    risk = panel.predict_encoded(X)[:, 0]
    return replace(panel, prognosis=learn_prognosis(data, risk, X, other, recipe.horizon))


def features_of(chosen: Sequence[Candidate]) -> Subset:
    return tuple(dict.fromkeys(j for candidate in chosen for j in candidate.features))


def learn_encoder(recipe: Recipe, inputs: Dataset, train: Ints | None = None) -> tuple[Encoder, Floats]:
    return Encoder.learn(inputs, recipe.preparation, SEARCHES[recipe.search].winsorises, train)


def encoded_columns(encoder: Encoder, encoded: Subset, features: Subset) -> Ints:
    """Those of these features, and then the covariates'. XGBoost's answer depends on their order."""
    own = [np.flatnonzero(encoder.owners == encoded.index(j)) for j in features]
    return np.concatenate([*own, np.flatnonzero(encoder.owners >= len(encoded))])


def _inner_folds(
    recipe: Recipe, data: Dataset, learnt: LearntPreparation, rechosen: Sequence[Subset]
) -> list[InnerFold]:
    every = tuple(dict.fromkeys(j for features in rechosen for j in features))
    encoder, X = learn_encoder(recipe, with_covariates(learnt.apply(data, np.array(every, int))))
    return [
        InnerFold(split, X[:, encoded_columns(encoder, every, features)])
        for split, features in zip(inner_splits(data, INNER_FOLDS, recipe.seed), rechosen, strict=True)
    ]


def _threshold(held_out: Floats, case: np.ndarray, sensitivity: float | None) -> float:
    """The decision threshold.

    For calibrated probabilities, the cases' share gives the best sensitivity plus specificity.
    """
    return float(case.mean()) if sensitivity is None else sensitive_threshold(held_out, case, sensitivity)


def _competing_model(recipe: Recipe, data: Dataset, X: Floats, covariates: int) -> Linear:
    """The features were not chosen for this cause, so the inner folds may keep them."""
    y = other_cause(data.y)
    model = train_model("cox", X, y, recipe.seed, covariates)
    if not isinstance(model, Linear):  # There was nothing to learn from.
        return Linear(np.zeros((1, X.shape[1])), np.zeros(1), classifies=False)
    folds = [InnerFold(split, X) for split in inner_splits(data, INNER_FOLDS, recipe.seed)]
    return rescaled(model, "cox", X, y, folds, covariates).model
