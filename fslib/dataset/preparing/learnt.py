"""A preparation together with all that it learnt from the training samples."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.dataset.dataset import Dataset, Limits
from fslib.dataset.layers import in_layer
from fslib.dataset.preparing.detection import learn_limits, with_limits
from fslib.dataset.preparing.normalisation import SPARE_SIGNAL, Normaliser, numeric_features
from fslib.dataset.preparing.preparation import Preparation, term_weights, total_reads, transformed, weighted
from fslib.errors import InputError, counted, listed


@dataclass(frozen=True)
class LearntPreparation:
    """A preparation as it was learnt in one fold, or for the panel. It treats each sample on its own.

    The steps come in this order: detection limits, normalisation, transform.
    """

    transform: str = "none"
    limits: dict[str, Limits] = field(default_factory=dict)  # by feature
    normaliser: Normaliser | None = None
    library: dict[str, float] | None = None  # under plain log-CPM, each gene's share of the training reads
    weights: dict[str, float] | None = None  # of each term in the training vocabulary
    layers: dict[str, "LearntPreparation"] = field(default_factory=dict)  # in place of all of the above

    @classmethod
    def learn(cls, data: Dataset, preparation: Preparation) -> Self:
        """Learn from these samples, and from no others."""
        if data.layers:
            return cls(
                layers={name: cls.learn(part, preparation.of(name)) for name, part in data.each_layer()}
            )
        if data.text:
            weights = zip(data.features, term_weights(data).tolist(), strict=True)
            return cls(preparation.transform, weights={term: weight for term, weight in weights if weight})
        limits = learn_limits(data, data.limits)
        if preparation.normalise == "none":
            return cls(preparation.transform, limits)
        linear = preparation.transform != "none"
        normaliser = Normaliser.learn(with_limits(data, limits), preparation.normalise, linear=linear)
        return cls(preparation.transform, limits, normaliser)

    def apply(self, data: Dataset, columns: Ints | None = None) -> Dataset:
        """These features, or all, as the rankers and models see them. `data` holds whole profiles."""
        if self.layers:
            return self._by_layer(data, columns)
        if self.weights is not None:
            data = weighted(data, np.array([self.weights.get(term, 0.0) for term in data.features]))
            return data if columns is None else data.select(columns)
        if data.limits:
            data = with_limits(data, self.limits)
        part = data if columns is None else data.select(columns)
        if self.normaliser is not None:
            prepared = self._normalised(part, self.normaliser, self.normaliser.sizes(data))
        elif self.transform == "log_cpm":
            prepared = transformed(part, self.transform, self._reads(data))
        else:
            prepared = transformed(part, self.transform)
        return replace(prepared, limits={}) if prepared.limits else prepared

    def _by_layer(self, data: Dataset, columns: Ints | None) -> Dataset:
        part = data if columns is None else data.select(columns)
        changing = [name for name, own in self.layers.items() if own.normaliser or own.transform != "none"]
        if not (changing or data.limits):
            return part
        values = part.values.copy()
        for name, members in part.members.items():
            if name in changing or data.limits:
                places = None
                if columns is not None:
                    places = np.searchsorted(data.members[name].columns, columns[members.columns])
                with in_layer(name):
                    values[:, members.columns] = self.layers[name].apply(data.layer(name), places).values
        return replace(part, values=values, limits={})

    def _normalised(self, part: Dataset, normaliser: Normaliser, sizes: Floats) -> Dataset:
        values = normaliser.apply(part, sizes)
        categorical = ~numeric_features(part)
        values[:, categorical] = part.values[:, categorical]
        part = replace(part, values=values)
        if normaliser.method == "clr":  # its ratios are logarithms already
            return part
        return transformed(part, self.transform, np.full(len(sizes), normaliser.typical_total))

    def _reads(self, data: Dataset) -> Floats:
        if self.library is None:
            return total_reads(data)
        absent = sorted(self.library.keys() - set(data.features), key=self.library.__getitem__, reverse=True)
        share = sum(self.library[name] for name in absent)
        if share > SPARE_SIGNAL:
            raise InputError(
                f"Counts per million need every gene's count, not only the panel's. These samples lack "
                f"{counted(len(absent), 'gene')} that held {share:.0%} of the reads: {listed(absent)}."
            )
        return total_reads(data, np.array([name in self.library for name in data.features]))


def prepared_alone(data: Dataset, preparation: Preparation, columns: Ints | None = None) -> Dataset:
    """The data prepared with what they themselves teach: for showing, never for testing a model."""
    return LearntPreparation.learn(data, preparation).apply(data, columns)
