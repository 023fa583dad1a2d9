"""What C4.5 and RIPPER share: samples that are sorted once, and scikit-learn's conventions."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fslib.arrays import Floats, Ints
from fslib.errors import InputError, counted


class SortedSamples:
    """Training samples with each feature sorted, of which a learner sees the first `width`."""

    def __init__(self, X: Floats, y: Ints, classes: int) -> None:
        self.columns = np.array(X.T, float, order="C")
        self.y = y.astype(np.int64)
        self.classes = classes
        self.order = self.columns.argsort().astype(np.uint32)
        self.values = np.sort(self.columns)
        self.distinct = 1 + (self.values[:, 1:] > self.values[:, :-1]).sum(axis=1)
        self.width = len(self.columns)
        self._scans: dict[bytes, Floats] = {}
        self._wider_scans: dict[bytes, Floats] = {}

    def narrow(self, width: int) -> Self:
        """Drop the later features. A model on fewer features mostly repeats the last one's scans."""
        self.width = min(width, self.width)
        self._wider_scans = self._scans
        self._scans = {}
        return self

    def scan(self, kernel: Callable[..., Floats], weights: Floats, labels: Ints, *settings: float) -> Floats:
        """The kernel's best cut on each feature, remembered. The kernel and settings must not change."""
        key = hashlib.sha256(np.packbits(weights > 0).tobytes())
        key.update(weights[weights > 0].tobytes() + labels[weights > 0].tobytes())
        name = key.digest()
        found = self._scans.get(name, self._wider_scans.get(name))
        if found is None:
            found = kernel(self.values[: self.width], self.order[: self.width], weights, labels, *settings)
        self._scans[name] = found
        return found[: self.width]


class ReadableClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier that accepts missing values, and can say in words what it has learnt."""

    @abstractmethod
    def _learn(self, samples: SortedSamples) -> None: ...

    @abstractmethod
    def _probabilities(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _lines(self, features: Sequence[str], classes: Sequence[str]) -> list[str]: ...

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._learn(SortedSamples(X, codes, len(self.classes_)))
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._probabilities(
            validate_data(self, X, reset=False, dtype=float, ensure_all_finite="allow-nan")
        )

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def describe(
        self, feature_names: Sequence[str] | None = None, class_names: Sequence[str] | None = None
    ) -> str:
        """The model as text, in the units that it was fitted in. `class_names` stand for `classes_`."""
        check_is_fitted(self)
        known = getattr(self, "feature_names_in_", [f"x{j}" for j in range(self.n_features_in_)])
        features = known if feature_names is None else feature_names
        classes = self.classes_ if class_names is None else class_names
        if (len(features), len(classes)) != (self.n_features_in_, len(self.classes_)):
            raise InputError(
                f"Give names for {counted(self.n_features_in_, 'feature')} and "
                f"{counted(len(self.classes_), 'class')}, not {len(features)} and {len(classes)}."
            )
        return "\n".join(self._lines(list(map(str, features)), list(map(str, classes))))

    def predict_prefixes(self, train: Floats, y: Ints, test: Floats, widths: Ints, outputs: int) -> Floats:
        """widths × test rows × outputs, as if fitted afresh on the first columns for each ascending width."""
        present, codes = np.unique(y, return_inverse=True)
        samples = SortedSamples(train[:, : widths[-1]], codes, len(present))
        result = np.zeros((len(widths), len(test), outputs))
        for i in reversed(range(len(widths))):
            self._learn(samples.narrow(widths[i]))
            result[i][:, present] = self._probabilities(test)
        return result


def verdict(counts: Floats, classes: Sequence[str]) -> str:
    """The commonest class among the training samples that reach a leaf or a rule, and how many agree."""
    right = f"{counts.max():.1f}".removesuffix(".0")
    reached = f"{counts.sum():.1f}".removesuffix(".0")
    return f"{classes[int(counts.argmax())]} ({right} of {reached})"


def comparison(feature: str, above: bool, threshold: float) -> str:
    return f"{feature} {'>' if above else '<='} {threshold:.8g}"
