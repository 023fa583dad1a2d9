"""The user's choices about a loaded table."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Self

from fslib.errors import InputError
from fslib.genes.recognition import check_identifiers

Pairs = tuple[tuple[str, str], ...]
NONE = "none"  # as the group or the batch, it undoes what would be done unasked


@dataclass(frozen=True)
class Reading:
    """Lists and mappings are accepted, and kept as tuples so that a Reading can be a cache key."""

    target: str | None = None
    positive: str | None = None
    task: str | None = None  # "classification" or "regression"; by default from the look of the outcome
    group: str | None = None
    patient_rule: str | None = None  # one of PATIENT_RULES, applied to `group`, or else to the sample names
    batch: str | None = None
    covariates: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()  # columns
    include: tuple[str, ...] = ()  # clinical or left-out columns to use as features
    drop_samples: tuple[str, ...] = ()
    drop_classes: tuple[str, ...] = ()
    merge_classes: Pairs | Mapping[str, str] = ()  # each class and the name it takes
    assigned: Pairs | Mapping[str, str] = ()  # each sample and its class, in place of an outcome column
    missing_code: float | None = None  # a number such as -999 that stands for a missing value
    text: str | None = None  # a column of documents, whose terms become the features
    ordered: bool = False  # the rows are a time series, in the order of the file
    identifiers: str | None = None  # what the features' names are; by default it is worked out
    collapse: str | None = None  # "genes" keeps one feature for each gene
    time: str | None = None  # the follow-up time, which makes `target` a survival status
    after_outcome: tuple[str, ...] = ()  # columns that defined the outcome, or were measured after it
    prefiltered: str | None = None  # "yes" if the features were already picked by this outcome, or "no"

    def __post_init__(self) -> None:
        check_identifiers(self.identifiers)
        if self.collapse not in (None, "none", "genes"):
            raise InputError(f'Features can be collapsed to "genes", not to "{self.collapse}".')
        if self.task not in (None, "classification", "regression"):
            raise InputError(f'Unknown task "{self.task}". Choose classification or regression.')
        if self.prefiltered not in (None, "yes", "no"):
            raise InputError(f'Whether the features were picked is "yes" or "no", not "{self.prefiltered}".')
        for name in ("target", "positive", "group", "batch", "text", "time"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, str(getattr(self, name)))
        for name in ("covariates", "exclude", "include", "drop_samples", "drop_classes", "after_outcome"):
            object.__setattr__(self, name, _as_names(getattr(self, name)))
        for name in ("merge_classes", "assigned"):
            pairs = dict(getattr(self, name) or ()).items()
            texts = ((str(key), "" if value is None else str(value).strip()) for key, value in pairs)
            object.__setattr__(self, name, tuple(sorted(texts)))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))


def _as_names(given: str | Iterable[object] | None) -> tuple[str, ...]:
    """One name, several or none, without repeats."""
    if given is None:
        return ()
    if isinstance(given, str):
        return (given,)
    return tuple(dict.fromkeys(map(str, given)))
