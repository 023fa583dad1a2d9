"""What a check gives back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from fslib.arrays import Floats

Status = Literal["pass", "warn", "fail", "not_checked"]


@dataclass(frozen=True)
class Remedy:
    """Changes to make before a rerun, each by the name of its field."""

    label: str
    option: str  # the same on the command line, if an option does it
    reading: dict[str, Any] = field(default_factory=dict)
    preparation: dict[str, Any] = field(default_factory=dict)
    recipe: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Suspicion:
    """What might account for the held-out scores, as the way to take it out."""

    terms: Floats | None = None  # samples × measures to allow for
    normalise: dict[str, str] = field(default_factory=dict)  # a method, by layer
    features: tuple[int, ...] = ()  # to do without


@dataclass(frozen=True)
class Answer:
    status: Status
    message: str
    remedy: Remedy | None = None
    suspicion: Suspicion | None = None
    advice: str = ""  # to the user, where the message says what was seen


@dataclass(frozen=True)
class Item:
    """A question of the review, with its answer."""

    id: str
    question: str
    status: Status
    seen: str
    advice: str = ""
    remedy: Remedy | None = None
    explains: bool = False  # what was checked accounts for the result as well as the panel does

    @property
    def message(self) -> str:
        return f"{self.seen} {self.advice}".strip()

    @property
    def is_concern(self) -> bool:
        return self.status in ("warn", "fail")


NOT_VALIDATED = Answer("not_checked", "The run was not cross-validated, so there are no held-out scores.")
