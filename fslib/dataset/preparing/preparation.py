"""The choices of what is done to the measurements before ranking, and the steps that learn nothing."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import in_layer
from fslib.dataset.preparing import sizes
from fslib.dataset.preparing.normalisation import (
    Normaliser,
    check_choice,
    numeric_features,
    reference_columns,
)
from fslib.errors import InputError

TRANSFORMS = {
    "none": "as measured",
    "log2": "log2(x + 1)",
    "log_cpm": "log2(counts per million + 1)",
    "tf_idf": "TF-IDF",
}
IMPUTATIONS = {"median": "the median", "minimum": "the lowest value seen"}
SCALINGS = {"standard": "mean 0 and standard deviation 1", "none": "unscaled"}
ENCODINGS = {"one_hot": "one indicator for each category", "ordinal": "categories numbered in order"}
DETECTED_READS = 10
LEAST_RANGE = 1e-100  # a feature that varies by less is constant, since its variance would round to 0
LEAST_DOCUMENTS = 2  # that a term must be in
_LEAST_PROFILE = 50  # features; a shorter table of unknown origin usually mixes units
_LEAST_NAMED_PROFILE = 10  # features, where it is known that they are all metabolites, say
_PROBED = 5000
_GLANCED = 16  # samples, in which most features vary already
_FOR_ALL = ("impute", "scale", "encode")


@dataclass(frozen=True)
class Preparation:
    """The choices only. All that they learn from data is learnt again inside each fold."""

    transform: str = "none"
    min_detected: float = 0.0  # share of samples with a value other than 0, or 10 reads under log_cpm
    max_missing: float = 1.0
    impute: str = "median"
    scale: str = "standard"
    encode: str = "one_hot"
    normalise: str = "none"  # one of NORMALISATIONS, with names after "reference:"; before the transform
    # Each layer's own steps, by its name. Filling, scaling and encoding are the same for all.
    layers: tuple[tuple[str, "Preparation"], ...] = ()

    def __post_init__(self) -> None:
        choices = {"transform": TRANSFORMS, "impute": IMPUTATIONS, "scale": SCALINGS, "encode": ENCODINGS}
        for name, known in choices.items():
            if getattr(self, name) not in known:
                raise InputError(f'Unknown {name} "{getattr(self, name)}". Choose from: {", ".join(known)}.')
        for name in ("min_detected", "max_missing"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} is a share of the samples, from 0 to 1, not {getattr(self, name)}.")
        check_choice(self.normalise)

    def of(self, layer: str) -> "Preparation":
        """The steps for one layer. The blank name is that of a study's only table."""
        if not self.layers:
            return self
        own = dict(self.layers).get(layer, self)
        return replace(own, impute=self.impute, scale=self.scale, encode=self.encode, layers=())

    def changed(self, layer: str, **steps: Any) -> "Preparation":
        """The preparation with other steps for one layer."""
        if not self.layers:
            return replace(self, **steps)
        layers = tuple((name, replace(own, **steps) if name == layer else own) for name, own in self.layers)
        return replace(self, layers=layers, **{name: steps[name] for name in _FOR_ALL if name in steps})

    @property
    def evens_out_samples(self) -> bool:
        """Whether differences in depth, dilution or loading are taken out."""
        return self.normalise != "none" or self.transform == "log_cpm"

    @property
    def gives_logarithms(self) -> bool:
        """Whether the prepared values are log2, so that their differences are fold changes."""
        return self.transform in ("log2", "log_cpm") or self.normalise == "clr"


def suggest_preparation(data: Dataset) -> Preparation:
    """Defaults from what the table measures and how its values look. The outcome plays no part."""
    if data.text:
        return Preparation("tf_idf", min_detected=0.005)
    if data.layers:
        return Preparation(
            layers=tuple((name, suggest_preparation(part)) for name, part in data.each_layer())
        )
    if data.cohorts:
        return adapted_preparation(data, Preparation(max_missing=_suggest_max_missing(data)))
    if numeric_features(data).sum() < _LEAST_PROFILE:
        return Preparation()
    negative = np.fmin.reduce(data.values, axis=None) < 0
    transform = "none" if negative else _suggest_transform(data)
    normalise = "none"
    if data.feature_kind == "microbes" and not negative:
        normalise = "clr"
    if data.feature_kind == "proteins" and transform == "log2":
        normalise = "median"
    if normalise != "none" and not (np.fmax.reduce(data.values, axis=1) > 0).all():
        normalise = "none"  # an empty sample has no size, and a suggestion must never stop a run
    return Preparation(
        transform=transform,
        min_detected=0.1 if transform == "log_cpm" or normalise == "clr" else 0.0,
        max_missing=_suggest_max_missing(data),
        normalise=normalise,
    )


def _suggest_max_missing(data: Dataset) -> float:
    return 0.5 if data.missing > 0.05 * data.values.size else 1.0


def adapted_preparation(data: Dataset, chosen: Preparation) -> Preparation:
    """The chosen preparation, with steps for each layer, or under those that pooled cohorts have had."""
    if data.layer_names != tuple(dict(chosen.layers)):  # The tables have changed since it was chosen.
        own = dict(suggest_preparation(data).layers)
        chosen = replace(
            chosen, layers=tuple((name, dict(chosen.layers).get(name, own[name])) for name in own)
        )
    if data.cohorts is None:
        return chosen
    if data.cohorts.prepared:
        return replace(chosen, transform="none", normalise="none", min_detected=0.0)
    first = data.cohorts.scales[0]
    return replace(
        chosen, transform=first.transform, normalise=first.normalise, min_detected=first.min_detected
    )


def fitting_normalisation(data: Dataset) -> str:
    """The method to recommend once the samples are seen to need one."""
    suggested = suggest_preparation(data)
    if suggested.normalise != "none":
        return suggested.normalise
    return "tmm" if suggested.transform == "log_cpm" else "pqn"


def shares_one_unit(data: Dataset) -> bool:
    """Whether the features are one profile, so that a sample's total means something."""
    if data.text or data.ordered or data.feature_kind == "methylation":
        return False
    if data.cohorts and data.cohorts.prepared:
        return False
    count = int(numeric_features(data).sum())
    if data.feature_kind != "features":
        return count >= _LEAST_NAMED_PROFILE
    # Categories beside signed values are the mark of a table of assorted measurements.
    assorted = bool(data.categories) and np.fmin.reduce(data.values, axis=None) < 0
    return count >= _LEAST_PROFILE and not assorted


def _suggest_transform(data: Dataset) -> str:
    by_name = sorted(np.flatnonzero(numeric_features(data)).tolist(), key=data.features.__getitem__)
    cells = data.values[:, by_name[:: max(1, len(by_name) // _PROBED)]]
    positive = cells[cells > 0]
    if not positive.size or positive.max() < 100:
        return "none"
    # Reads come one at a time, so a table of counts holds single digits beside its thousands.
    spans_counts = positive.min() < 10 and positive.max() >= 1000 and not np.isnan(cells).any()
    whole = (positive == np.round(positive)).all()
    if spans_counts and not whole and _estimated_counts(positive):
        return "log_cpm"
    middle, top = np.quantile(positive, [0.5, 0.99])
    if top < 10 * middle:
        return "none"
    if whole and (spans_counts or (data.platform and data.feature_kind == "genes")):
        return "log_cpm"
    return "log2"


def _estimated_counts(positive: Floats) -> bool:
    """Salmon and its kin share out only the ambiguous reads, so far more counts are whole than by chance.

    Rounding makes a whole number no likelier than one that ends in .1, .2 or any other tenth.
    """
    small = positive[(positive > 2) & (positive < 100)]
    if len(small) < 50:
        return False
    whole = small == np.round(small)
    tenths = ~whole & (small == np.round(small, 1))
    halves = small % 1 == 0.5
    return bool(whole.mean() > 0.15 and whole.sum() > 5 * (tenths & ~halves).sum() / 8)


def check_preparation(data: Dataset, preparation: Preparation) -> None:
    """Refuse a preparation that these data cannot take, before any work is done."""
    if data.layers:
        for name, part in data.each_layer():
            with in_layer(name):
                check_preparation(part, preparation.of(name))
        return
    check_transform(data, preparation.transform)
    if preparation.normalise == "none":
        return
    if data.text:
        raise InputError("Documents are already scaled to one length, so they take no normalisation.")
    Normaliser.learn(data, preparation.normalise, linear=preparation.transform != "none")


def check_transform(data: Dataset, transform: str) -> None:
    """Refuse a logarithm of negative values, and what does not suit documents."""
    if bool(data.text) != (transform == "tf_idf"):
        raise InputError("The transform tf_idf is for documents, and documents take no other.")
    if transform not in ("none", "tf_idf") and np.fmin.reduce(data.values, axis=None) < 0:
        i, j = np.argwhere(data.values < 0)[0]
        raise InputError(
            f'"{data.features[j]}" is negative in sample {data.samples[i]}, so it has no logarithm. '
            "The values may be logarithms already: set the transform to none."
        )


def transformed(data: Dataset, transform: str, reads: Floats | None = None) -> Dataset:
    """The data on the chosen scale. Each sample is treated alone, except that documents teach the weights.

    For counts per million of only some genes, give each sample's `reads` in all of them.
    """
    if transform == "none":
        return data
    if transform == "tf_idf":
        return weighted(data, term_weights(data))
    values = np.maximum(data.values, 0)
    numeric = numeric_features(data)
    if transform == "log_cpm":
        if reads is None:
            reads = total_reads(data)
        values *= 1e6 / np.maximum(reads, 1)[:, None]
    values += 1
    np.log2(values, out=values)
    values[:, ~numeric] = data.values[:, ~numeric]
    return replace(data, values=values)


def total_reads(data: Dataset, genes: Mask | bool = True) -> Floats:
    return sizes.totals(data.values, numeric_features(data) & genes)


def term_weights(data: Dataset) -> Floats:
    """scikit-learn's smoothed inverse document frequency, or 0 for a term outside the vocabulary."""
    seen = _documents_with(data)
    return (np.log((1 + len(data.samples)) / (1 + seen)) + 1) * (seen >= LEAST_DOCUMENTS)


def weighted(data: Dataset, weights: Floats) -> Dataset:
    """TF-IDF: (1 + ln count) × weight, with each document scaled to length 1."""
    values: Any = data.values.copy()
    values.data = (1 + np.log(values.data)) * weights.repeat(np.diff(values.indptr))
    values.eliminate_zeros()
    values.data /= np.sqrt(np.bincount(values.indices, values.data**2))[values.indices]
    return replace(data, values=values)


def _documents_with(data: Dataset) -> Floats:
    return (data.values > 0).sum(axis=0)


def usable_features(data: Dataset, preparation: Preparation) -> Mask:
    """Which features of the unprepared data vary, are measured often enough, and are not references."""
    if data.text:
        return _documents_with(data) >= max(LEAST_DOCUMENTS, preparation.min_detected * len(data.samples))
    if data.layers:
        usable = np.empty(len(data.features), bool)
        for name, part in data.each_layer():
            usable[data.members[name].columns] = usable_features(part, preparation.of(name))
        return usable
    values = data.values
    usable = _varies(values[:_GLANCED])
    usable[~usable] = _varies(values.compress(~usable, axis=1))
    if preparation.max_missing < 1:
        usable &= np.isnan(values).mean(axis=0) <= preparation.max_missing
    if preparation.min_detected > 0:
        counts = preparation.transform == "log_cpm"
        detected = values >= DETECTED_READS if counts else (values > 0) | (values < 0)
        usable &= (detected.mean(axis=0) >= preparation.min_detected) | ~numeric_features(data)
    usable[reference_columns(data, preparation.normalise)] = False
    return usable


def _varies(values: Floats) -> Mask:
    return np.fmax.reduce(values) - np.fmin.reduce(values) > LEAST_RANGE
