"""A table of samples and features, with its outcome and design."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import find

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.layers import Layer, Members, in_layer_only, members_of, own_name
from fslib.dataset.limits import MAX_VALUES
from fslib.dataset.vocabulary import is_cycle
from fslib.errors import InputError
from fslib.findings import Finding, OpenQuestions
from fslib.genes.recognition import Genes, joined_genes, recognise
from fslib.outcomes import kind_for, task_of
from fslib.outcomes.kind import Kind
from fslib.outcomes.survival.follow_up import survival_outcome


@dataclass(frozen=True)
class FollowUp:
    """The columns behind a survival outcome. The status column is the Dataset's `target`."""

    time: str = "time"
    event: str = "1"  # the status that means the event
    unit: str = ""  # days, weeks, months or years, if the column's name says so
    statuses: tuple[str, ...] = ()  # all the values of the status column
    other_events: tuple[str, ...] = ()  # further statuses that mean the event
    competing: tuple[str, ...] = ()  # the statuses that forestall it
    start: str = ""  # the column of first dates, if the time was counted from dates

    @property
    def events(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.event, *self.other_events)))


@dataclass(frozen=True)
class Limits:
    """The numbers that stand for a feature's values below and above detection."""

    lower: float
    upper: float


@dataclass(frozen=True)
class CohortScale:
    """How one of several cohorts was prepared, and where its prepared values lay."""

    name: str
    samples: int
    own_features: int  # in its file
    transform: str
    normalise: str
    min_detected: float
    mean: np.ndarray  # of each of `Cohorts.features`
    deviation: np.ndarray


@dataclass(frozen=True)
class Cohorts:
    """How several cohorts became one Dataset. Its `batches` name each sample's cohort."""

    features: tuple[str, ...]  # all that they share, which `select` leaves as they are
    scales: tuple[CohortScale, ...]
    aligned: bool  # the values are standard deviations from their own cohort's mean
    prepared: bool  # each cohort's own preparation has been applied already


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Measurements and what is known about their samples. Make one with `read_dataset` or `from_arrays`.

    Attributes
    ----------
    values : samples × features, with NaN for a missing value.
    features, samples : their names. With several assays, a feature's is ``layer:name``.
    y : each sample's position in `classes`, its value, or its time and event.
    classes, class_counts, positive : the classes' names and sizes, and the one to detect.
    groups, batches, covariates : each sample's patient, batch and clinical values, if they were named.
    findings : how the file was understood, and what looks wrong with it.

    Examples
    --------
    >>> Dataset.from_arrays([[1, 2], [3, 4], [5, 7]], ["ill", "well", "ill"])
    Dataset(3 samples, 2 features, {'ill': 2, 'well': 1})
    """

    # samples × features, float64; NaN is missing; a category is its position in `categories`.
    # With `text` it is a SciPy csc_array, and `select` gives its columns as ordinary values.
    values: Floats
    features: tuple[str, ...]  # as the file spelled them, so they may repeat
    samples: tuple[str, ...]
    outcome: np.ndarray | None = None  # positions in `classes`, measurements, or columns of time and event
    classes: tuple[str, ...] = ()  # in name order, or as an ARFF file declares them, unused ones included
    positive: str | None = None  # the class to detect, when two are present
    target: str = "class"
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # by feature position
    groups: tuple[str, ...] | None = None
    batches: tuple[str, ...] | None = None
    covariates: pd.DataFrame | None = None  # a row a sample; float or text columns
    annotation: pd.DataFrame | None = None  # a row a feature; text columns such as symbol and description
    findings: tuple[Finding, ...] = ()
    ordered: bool = False  # the rows are a time series

    text: str | None = None  # the column of documents, if the features count their terms
    follow_up: FollowUp | None = None  # for survival, how the file gave the outcome
    feature_kind: str = "features"  # or genes, proteins, metabolites, microbes, methylation
    platform: str | None = None  # the instrument's software, if it was recognised
    clinical: pd.DataFrame | None = None  # a row a sample; every clinical column, for the review
    after_outcome: tuple[str, ...] = ()  # clinical columns that defined the outcome, or came after it
    limits: Mapping[str, Limits] = field(default_factory=dict)  # by name, of features with undetected values
    identifiers: str | None = None  # what the features' names are, if the user said
    quantity: str | None = None  # which of the platform's quantities the values are
    beside_cycles: tuple[str, ...] = ()  # where that is a Ct, the features that came from elsewhere
    cohorts: Cohorts | None = None  # if the samples were pooled from several
    roles: Mapping[str, str] = field(default_factory=dict)  # of each column that is no feature
    settled: Mapping[str, Any] = field(default_factory=dict)  # the options that were decided unasked
    # Why these samples cannot validate a selection: "prefiltered", "batch", "mistyped_outcome" or "recipe".
    withheld: str = ""
    named_patients: tuple[str, ...] | None = None  # where `groups` also join samples that look alike
    class_order: tuple[str, ...] = ()  # of classes such as stages. It decides what is shown, never the panel
    layers: tuple[Layer, ...] = ()  # if there are several assays; each has its own kind and platform

    def __post_init__(self) -> None:
        if self.text:
            return
        view = self.values.view()
        view.flags.writeable = False
        object.__setattr__(self, "values", view)

    def __repr__(self) -> str:
        return f"Dataset({len(self.samples)} samples, {len(self.features)} features, {self.class_counts})"

    @classmethod
    def from_arrays(
        cls, X: Any, y: Any, *, groups: Any = None, positive: Any = None, task: str = "classification"
    ) -> Self:
        """Wrap measurements and outcomes that are already in memory.

        Parameters
        ----------
        X : samples × features. A DataFrame gives its column names, and its text columns become categories.
        y : each sample's class or value; for survival, a structured array of (event, time).
        groups : each sample's patient. A patient's samples stay together in every split.
        positive : of two classes, the one to detect. By default the later in sorted order.
        task : "classification", "regression" or "survival".

        Examples
        --------
        >>> Dataset.from_arrays([[1, 2], [3, 4], [5, 7]], ["ill", "well", "ill"]).class_counts
        {'ill': 2, 'well': 1}
        """
        if np.ndim(X) != 2:
            raise InputError("X must be a table with a row for each sample and a column for each feature.")
        if isinstance(X, pd.DataFrame):
            values, categories = encode_frame(X)
            features = tuple(map(str, X.columns))
        else:
            values = np.asarray(X, float)
            categories = {}
            features = _numbered("x", values.shape[1])
        if np.isinf(values).any():
            raise InputError("X holds infinite values. Replace them with numbers, or with NaN for missing.")
        if groups is not None:
            _check_column("groups", groups, len(values))
            groups = tuple(map(str, groups))
        data = cls(values, features, _numbered("s", len(values)), categories=categories, groups=groups)
        data = replace(data, **_outcome_fields(y, task, len(values)))
        if positive is not None and str(positive) not in data.classes:
            raise InputError(f'The positive class "{positive}" is not among the values of y.')
        if len(data.classes) != 2:
            return data
        if positive is None:
            positive = data.classes[1]
        return replace(data, positive=str(positive))

    @property
    def y(self) -> np.ndarray:
        """The outcome, for work that cannot go on without one."""
        if self.outcome is None:
            if unknown := [finding for finding in self.findings if finding.kind == "no_outcome"]:
                raise OpenQuestions(unknown)
            raise InputError("No outcome has been chosen. Say which column holds it.")
        return self.outcome

    @property
    def task(self) -> str:
        if self.outcome is None or self.classes:
            return "classification"
        return task_of(self.outcome)

    @property
    def time_column(self) -> str | None:
        """The column of follow-up times, if the outcome has one."""
        return getattr(self.follow_up, "time", None)

    @property
    def kind(self) -> Kind:
        """What knows how to split, score and show this outcome."""
        return kind_for(self.task)

    @cached_property
    def truth(self) -> np.ndarray:
        """The outcome as models take it: classes are positions in `model_classes`."""
        return self.coded(self.model_classes)

    def recast(self, task: str) -> Self:
        """The data with an outcome of another kind in place of its own, for a ranker that needs that kind."""
        if task == self.task:
            return self
        classes = ("later", "sooner") if task == "classification" else ()
        return replace(self, outcome=self.kind.recast(self.y, task), classes=classes, follow_up=None)

    @cached_property
    def model_classes(self) -> tuple[str, ...]:
        """The classes that have samples, the positive one last: the columns of a model's probabilities."""
        return tuple(sorted(self.class_counts, key=lambda name: name == self.positive))

    @property
    def shown_classes(self) -> tuple[str, ...]:
        """The `model_classes`, in their own order if they have one."""
        return tuple(name for name in self.class_order if name in self.class_counts) or self.model_classes

    def coded(self, classes: Sequence[str]) -> np.ndarray:
        """Each sample's position in `classes`, or -1. Any other outcome comes back as it is."""
        if not self.classes:
            return self.y
        return np.array([classes.index(name) if name in classes else -1 for name in self.classes])[self.y]

    @cached_property
    def class_counts(self) -> dict[str, int]:
        """The size of each class that has samples."""
        if not self.classes:
            return {}
        counts = np.bincount(self.y, minlength=len(self.classes))
        return {name: int(count) for name, count in zip(self.classes, counts, strict=True) if count}

    @property
    def patients(self) -> tuple[str, ...] | None:
        """Each sample's patient, if some gave more than one."""
        return None if self.ordered else self.named_patients or self.groups

    @property
    def may_hold_out(self) -> bool:
        """A share that can test nothing is set aside only to repeat a recipe's panel."""
        return self.withheld in ("", "recipe")

    @property
    def falls_with_abundance(self) -> bool:
        """Whether the values are qPCR cycles, each of which halves the abundance."""
        return is_cycle(self.quantity)

    @property
    def abundance_signs(self) -> Floats:
        """-1 for each feature that is a Ct, and 1 for any other. Times these, values rise with abundance."""
        if any(is_cycle(layer.quantity) for layer in self.layers):
            signs = np.ones(len(self.features))
            for name, part in self.each_layer():
                signs[self.members[name].columns] = part.abundance_signs
            return signs
        if not self.falls_with_abundance:
            return np.ones(len(self.features))
        signs = np.where(np.isin(self.features, self.beside_cycles), 1.0, -1.0)
        signs[list(self.categories)] = 1
        return signs

    @cached_property
    def members(self) -> dict[str, Members]:
        """The features of each layer that has any. Empty for one table."""
        return members_of(self.features) if self.layers else {}

    @property
    def layer_names(self) -> tuple[str, ...]:
        return tuple(self.members)

    @property
    def own_names(self) -> tuple[str, ...]:
        """The features' names without their layers'."""
        return tuple(map(own_name, self.features)) if self.layers else self.features

    def in_layer(self, name: str) -> Mask:
        """Which features are of this layer. All are of the blank one, which stands for the only table."""
        mask = np.full(len(self.features), not name)
        if name:
            mask[self.members[name].columns] = True
        return mask

    def layer_named(self, name: str) -> Layer:
        return next(layer for layer in self.layers if layer.name == name)

    def layer(self, name: str) -> Self:
        """One layer, as if its table were the only one."""
        columns, names = self.members[name]
        facts = asdict(self.layer_named(name))
        del facts["name"]
        limits = in_layer_only(self.limits, name)
        return replace(self.select(columns), features=names, limits=limits, layers=(), **facts)

    def each_layer(self) -> Iterator[tuple[str, Self]]:
        """Each `layer` with its name. One table is its own layer, and has a blank name."""
        if not self.layers:
            yield "", self
        for name in self.members:
            yield name, self.layer(name)

    @property
    def batch_noun(self) -> str:
        """What each of `batches` is."""
        return "cohort" if self.cohorts else "batch"

    @cached_property
    def missing(self) -> int:
        """The number of missing values."""
        if self.text:
            return 0
        return int(np.isnan(self.values).sum())

    @cached_property
    def genes(self) -> Genes:
        """The gene behind each feature. The names are judged as a whole, so ask before any `select`."""
        if self.layers:
            names = replace(self, values=self.values[:0])
            parts = [(self.members[name].columns, part.genes) for name, part in names.each_layer()]
            return joined_genes(self.features, parts)
        return recognise(self.features, self.annotation, "none" if self.text else self.identifiers)

    @property
    def labels(self) -> tuple[str, ...]:
        """A distinct name for each feature, for the screen: with its symbol, and numbered if it repeats."""
        return self.genes.labels

    @cached_property
    def digest(self) -> str:
        """A hash of all that a result depends on or shows."""
        tables = [None if t is None else t.to_dict("list") for t in (self.covariates, self.annotation)]
        outcome = None if self.outcome is None else self.outcome.tolist()
        design = [outcome, self.classes, self.positive, self.target, self.groups, self.batches, self.ordered]
        if self.follow_up:
            columns = asdict(self.follow_up)
            del columns["other_events"], columns["competing"], columns["start"]  # The outcome shows them.
            design.append(columns)
        if self.limits:
            design.append({name: vars(self.limits[name]) for name in sorted(self.limits)})
        if self.identifiers:
            design.append(self.identifiers)
        if self.falls_with_abundance and not self.platform:  # The same cells could be read as rising.
            design.append(self.quantity)
        if self.layers:
            design.append([is_cycle(layer.quantity) for layer in self.layers])
        if self.withheld:
            design.append(self.withheld)
        if self.cohorts:
            design.append([self.cohorts.aligned, self.cohorts.prepared])
        text = json.dumps([self.features, self.samples, sorted(self.categories.items()), design, tables])
        digest = hashlib.sha256(text.encode())
        rows = self.values
        if self.text:  # A sparse table is hashed as the rows, columns and values of its entries.
            rows = np.array(find(self.values), float)
        for row in rows:
            digest.update(np.where(np.isnan(row), np.nan, row).tobytes())
        return digest.hexdigest()

    def name_order(self) -> tuple[Ints, Ints]:
        """The rows by identifier, unless they are a time series, and the columns by name."""
        rows = list(range(len(self.samples)))
        if not self.ordered:
            rows.sort(key=self.samples.__getitem__)
        columns = sorted(range(len(self.features)), key=self.features.__getitem__)
        return np.array(rows, int), np.array(columns, int)

    def in_order(self) -> Self:
        """The same data in `name_order`, so that no result depends on the order of the file."""
        rows, columns = self.name_order()
        if (np.diff(columns) > 0).all():
            if (np.diff(rows) > 0).all():
                return self
            return self.take(rows)
        # The names follow an empty matrix, so that the measurements are copied only once.
        names = replace(self, values=self.values[:, :0]).take(rows)
        names = replace(names, values=self.values[:0]).select(columns)
        return replace(names, values=self.values[np.ix_(rows, columns)])

    def with_findings(self, *findings: Finding) -> Self:
        return replace(self, findings=(*self.findings, *findings))

    def take(self, rows: Ints) -> Self:
        """These samples, in this order."""
        return replace(
            self,
            values=self.values[rows],
            samples=_pick(self.samples, rows),
            outcome=None if self.outcome is None else self.outcome[rows],
            groups=self.groups and _pick(self.groups, rows),
            named_patients=self.named_patients and _pick(self.named_patients, rows),
            batches=self.batches and _pick(self.batches, rows),
            covariates=_pick_rows(self.covariates, rows),
            clinical=_pick_rows(self.clinical, rows),
        )

    def select(self, columns: Ints) -> Self:
        """These features, in this order."""
        places = np.flatnonzero(np.isin(columns, list(self.categories)))
        return replace(
            self,
            values=_dense(self.values, columns) if self.text else _columns(self.values, columns),
            text=None,
            features=_pick(self.features, columns),
            categories={int(j): self.categories[columns[j]] for j in places},
            annotation=_pick_rows(self.annotation, columns),
        )

    def blocks(self, columns: Ints | None = None, cells: int = 2_000_000) -> Iterator[Self]:
        """These features (ascending), or all, a few at a time, so that no table is copied whole."""
        count = len(self.features if columns is None else columns)
        step = max(1, cells // len(self.samples))
        if step >= count == len(self.features) and not self.text:
            yield self
            return
        columns = np.arange(count) if columns is None else columns
        for start in range(0, count, step):
            yield self.select(columns[start : start + step])


def _outcome_fields(y: Any, task: str, samples: int) -> dict[str, Any]:
    if task == "survival":
        outcome = survival_outcome(y)
        _check_column("y", outcome[:, 0], samples)
        return {"outcome": outcome, "target": "event", "follow_up": FollowUp()}
    _check_column("y", y, samples)
    if task == "regression":
        return {"outcome": np.asarray(y, float)}
    if task != "classification":
        raise InputError(f'The task is "classification", "regression" or "survival", not "{task}".')
    distinct, codes = np.unique(np.asarray(y), return_inverse=True)
    return {"outcome": codes, "classes": tuple(map(str, distinct))}


def _check_column(name: str, column: Any, samples: int) -> None:
    if np.shape(column) != (samples,):
        raise InputError(f"X has {samples} samples, but {name} has the shape {np.shape(column)}.")
    if pd.isna(np.asarray(column)).any():
        raise InputError(f"{name} has missing values. Leave those samples out.")


def _columns(values: Floats, columns: Ints) -> Floats:
    if len(columns) < max(2000, values.shape[1] / 8) or (np.diff(columns) > 0).all():
        return values.take(columns, axis=1)
    # A copy brings the row into the processor's cache, where picking out of order is three times quicker.
    picked = np.empty((len(values), len(columns)), values.dtype)
    for row, own in zip(values, picked, strict=True):
        own[:] = row.copy().take(columns)
    return picked


def _dense(counts: Any, columns: Ints) -> Floats:
    if counts.shape[0] * len(columns) > MAX_VALUES:
        raise InputError(
            f"This step would hold {len(columns):,} terms of {counts.shape[0]:,} documents at once, over "
            f"the limit of {MAX_VALUES:,} values. Retain fewer terms, or require each to be more common."
        )
    return counts[:, columns].toarray(order="C")


def encode_frame(frame: pd.DataFrame) -> tuple[Floats, dict[int, tuple[str, ...]]]:
    """A frame as numbers, with the categories of each text column in name order."""
    numeric = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes], bool)
    values = np.empty(frame.shape)
    values[:, numeric] = frame.loc[:, numeric].to_numpy(float, na_value=np.nan)
    categories = {}
    for j in np.flatnonzero(~numeric).tolist():
        codes, levels = pd.factorize(frame.iloc[:, j].astype("str"), sort=True)
        values[:, j] = np.where(codes < 0, np.nan, codes)
        categories[j] = tuple(levels)
    return values, categories


def _numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{i}" for i in range(count))


def _pick(names: Sequence[str], positions: Ints) -> tuple[str, ...]:
    return tuple([names[i] for i in positions.tolist()])


def _pick_rows(table: pd.DataFrame | None, positions: Ints) -> pd.DataFrame | None:
    return None if table is None else table.iloc[positions].reset_index(drop=True)
