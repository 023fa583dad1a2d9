"""Chosen features with their fitted preparation and model: all that predicting needs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset, Limits
from fslib.dataset.layers import in_layer_only, members_of, qualified
from fslib.dataset.preparing.encoder import Encoder, with_covariates
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.logarithms import Units
from fslib.dataset.preparing.normalisation import Normaliser
from fslib.errors import InputError, counted, listed
from fslib.models.saved import SavedModel
from fslib.outcomes import kind_for
from fslib.outcomes.kind import Kind
from fslib.outcomes.times import forecast_columns
from fslib.selection.panels.fingerprints import Fingerprints
from fslib.selection.panels.prognosis import Prognosis
from fslib.selection.panels.training_scale import TrainingScale


class Answers(NamedTuple):
    """A panel's predictions and calls, as in `FoldPredictions`."""

    predictions: Floats
    called: Ints | None


@dataclass(frozen=True)
class Member:
    columns: tuple[int, ...]  # of the encoded inputs
    model: SavedModel


@dataclass(frozen=True)
class PanelLayer:
    """For one of several layers, what a Panel of one table holds itself."""

    preparation: LearntPreparation
    names: tuple[str, ...] = ()  # of all its features, by which a new file is known to hold it
    species: str | None = None
    quantity: str | None = None
    scale: TrainingScale | None = None


@dataclass(frozen=True)
class Panel:
    features: tuple[str, ...]
    copies: tuple[int, ...]  # which occurrence of its name each feature is, from 0
    covariates: tuple[str, ...]
    target: str
    classes: tuple[str, ...]  # the positive one last; none for any other outcome
    transform: str
    encoder: Encoder
    members: tuple[Member, ...]  # several if they vote
    threshold: float | None = None  # two classes: the positive one is called from this probability up
    shares: tuple[float, ...] = ()  # of each class in training
    typical: np.ndarray | None = None  # the training mean and standard deviation of each encoded input
    ranges: np.ndarray | None = None  # of each feature in training, as `ranges.py` describes
    library: dict[str, float] | None = None  # under log-CPM, each gene's share of the training reads
    text: str | None = None  # the column of documents, if the features are terms
    weights: dict[str, float] | None = None  # of each term in the training vocabulary
    prognosis: Prognosis | None = None  # for survival
    limits: dict[str, Limits] = field(default_factory=dict)  # what an undetected value counts as
    normaliser: Normaliser | None = None
    fingerprints: Fingerprints | None = None  # of the training samples
    genes: tuple[tuple[str, ...], ...] | None = None  # the symbols behind each feature, to find it elsewhere
    species: str | None = None
    quantity: str | None = None  # which of its platform's quantities it was trained on
    scale: TrainingScale | None = None  # without it, new samples are aligned only on request
    ratios: Units | None = None  # if each two features make a ratio, the units of their values
    class_order: tuple[str, ...] = ()  # if the classes have one
    layers: dict[str, PanelLayer] = field(default_factory=dict)  # each of the study's, used or not

    @property
    def preparation(self) -> LearntPreparation:
        layers = {
            name: replace(
                layer.preparation, limits=layer.preparation.limits | in_layer_only(self.limits, name)
            )
            for name, layer in self.layers.items()
        }
        return LearntPreparation(
            self.transform, self.limits, self.normaliser, self.library, self.weights, layers
        )

    @property
    def needed(self) -> tuple[str, ...]:
        """The features to look for in a new file: the panel's own, and those that normalise them."""
        needed = self.features + (self.normaliser.features if self.normaliser else ())
        for name in members_of(self.features) if self.layers else ():
            if normaliser := self.layers[name].preparation.normaliser:
                needed += tuple(qualified(name, feature) for feature in normaliser.features)
        return needed

    @property
    def kind(self) -> Kind:
        if self.prognosis:
            return kind_for("survival")
        return kind_for("classification" if self.classes else "regression")

    @property
    def shown_classes(self) -> tuple[str, ...]:
        """The classes, in their own order if they have one."""
        return tuple(name for name in self.class_order if name in self.classes) or self.classes

    @property
    def reference_class(self) -> str:
        """What reference samples must be like."""
        if len(self.classes) == 2:
            return f'the training samples of the class "{self.classes[0]}"'
        return "the training samples as a whole"

    def inputs(self, data: Dataset) -> Dataset:
        """The panel's features and covariates in other data, found by name and prepared."""
        part = self._terms(data) if self.text else self.preparation.apply(data, self.columns_in(data))
        if self.ratios:  # Each member takes half of its pair's log ratio, so a gap in either silences both.
            logs = self.ratios.logarithms(part)
            halves = (logs[:, 0::2] - logs[:, 1::2]) / 2
            part = replace(part, values=np.kron(halves, [1, -1]))
        present = () if data.covariates is None else data.covariates.columns
        if missing := [name for name in self.covariates if name not in present]:
            raise InputError(f"The model also needs {listed(missing)}, which these samples lack.")
        covariates = None if data.covariates is None else data.covariates[list(self.covariates)]
        return with_covariates(replace(part, covariates=covariates))

    def predict(self, data: Dataset) -> Floats:
        """samples × classes probabilities, or samples × 1 values or risks."""
        return self.predict_encoded(self.encoder.apply(self.inputs(data)))

    def predict_encoded(self, X: Floats) -> Floats:
        return np.mean([member.model.predict(X[:, list(member.columns)]) for member in self.members], axis=0)

    def call(self, probabilities: Floats) -> Ints:
        """Each sample's predicted position in `classes`. Among several, a rare class is not outvoted."""
        if self.threshold is None:
            return (probabilities / self.shares).argmax(axis=1)
        return (probabilities[:, 1] >= self.threshold).astype(int)

    def answers(self, data: Dataset, classes: Sequence[str]) -> Answers:
        """Predictions and calls in terms of `classes`, of which the panel may have seen only some."""
        X = self.encoder.apply(self.inputs(data))
        own = self.predict_encoded(X)
        if self.prognosis:
            risk = own[:, 0]
            return Answers(
                forecast_columns(risk, self.prognosis.chances(risk, X)), self.prognosis.groups(risk)
            )
        if not classes:
            return Answers(own, None)
        places = np.array([classes.index(name) for name in self.classes])
        probabilities = np.zeros((len(own), len(classes)))
        probabilities[:, places] = own
        return Answers(probabilities, places[self.call(own)])

    def columns_in(self, data: Dataset) -> Ints:
        """Where other data hold the panel's features, by name."""
        places = _places(data.features, self.features)
        wanted = list(zip(self.features, self.copies, strict=True))
        if missing := [name for name, copy in wanted if copy >= len(places[name])]:
            raise InputError(
                f"These samples lack {len(missing)} of the panel's {counted(len(wanted), 'feature')}: "
                f"{listed(missing, 30)}. Check that the file uses the same identifiers."
            )
        return np.array([places[name][copy] for name, copy in wanted], int)

    def _terms(self, data: Dataset) -> Dataset:
        """A term that these documents never use counts 0 in each."""
        if not data.text:
            raise InputError(f'The panel reads documents. Give them in a column called "{self.text}".')
        places = _places(data.features, self.features)
        part = self.preparation.apply(
            data, np.array([(places[term] or [0])[0] for term in self.features], int)
        )
        used = [bool(places[term]) for term in self.features]
        return replace(part, values=part.values * used, features=self.features)


def copies_of(data: Dataset, columns: Sequence[int]) -> tuple[int, ...]:
    places = _places(data.features, [data.features[j] for j in columns])
    return tuple(places[data.features[j]].index(j) for j in columns)


def read_shares(data: Dataset) -> dict[str, float]:
    reads: dict[str, float] = Counter()  # type: ignore[assignment]
    totals = np.sum(data.values, axis=0, where=~np.isnan(data.values))
    for name, share in zip(data.features, (totals / totals.sum()).tolist(), strict=True):
        reads[name] += share
    return dict(reads)


def _places(features: Sequence[str], names: Sequence[str]) -> dict[str, list[int]]:
    wanted, places = set(names), defaultdict(list)
    for j in [j for j, name in enumerate(features) if name in wanted]:
        places[features[j]].append(j)
    return places
