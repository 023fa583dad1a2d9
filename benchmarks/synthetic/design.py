"""What a study has: a kind of outcome, a signal or none, and flaws."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

Signal = Literal["none", "moderate", "strong"]

KINDS = ("two classes", "several classes", "number", "survival")
CLASSES = KINDS[:2]


@dataclass(frozen=True)
class Flaw:
    """Something in a study that could make a result wrong.

    Attributes
    ----------
    family : a study has at most one flaw of each family.
    kinds : the kinds of outcome that it can go with.
    mendable : whether a marker can still be validated, given the right options.
    """

    family: str
    kinds: tuple[str, ...] = KINDS
    mendable: bool = True


FLAWS = {
    "repeats_by_column": Flaw("patients"),  # Each patient is measured several times, and a column says so.
    "repeats_by_name": Flaw("patients"),  # Only the samples' names say so.
    "repeats_by_profile": Flaw("patients"),  # Nothing says so, but the profiles are nearly identical.
    "pairs": Flaw("patients", ("two classes",)),  # Each patient gives a sample of each class.
    "copies": Flaw("copies"),  # Some samples are there again under another name.
    "batch": Flaw("batch"),  # The batches follow the outcome, but each is mixed.
    "batch_is_class": Flaw("batch", CLASSES, mendable=False),
    "cohorts": Flaw("cohorts"),  # Each has a file, a scale and a mix of outcomes of its own.
    "merged_cohorts": Flaw("cohorts"),  # They were pasted into one file, with a column that names them.
    "shared_by_name": Flaw("cohorts"),  # Two cohorts measured the same samples, under the same names.
    "shared_by_profile": Flaw("cohorts"),  # They did so under different names.
    "dilution": Flaw("dilution"),  # The samples' concentration follows the outcome.
    "detection_limits": Flaw("dilution"),  # It does, and the dilute ones fall below the limits.
    "gaps": Flaw("gaps"),  # Low values are missing at one end of the outcome.
    "age": Flaw("confounder"),  # It follows the outcome, and some features follow it.
    "sex": Flaw("confounder"),
    "follow_up": Flaw("follow-up", ("survival",)),  # The user names the status, and not its time.
    "later_event": Flaw("later event"),  # A column holds something that came of the outcome.
    "prefiltered": Flaw("filter", mendable=False),  # Only the features with a small p-value were kept.
    "identifiers": Flaw("identifiers"),  # Among them is a hospital number that follows the outcome.
}
MENDABLE = tuple(name for name, flaw in FLAWS.items() if flaw.mendable)
SAME_WITHIN_A_PAIR = {"age", "sex", "identifiers"}  # They cannot follow the class in a paired study.


@dataclass(frozen=True)
class Design:
    """With its seed, a design settles every number of a study."""

    seed: int
    kind: str
    signal: Signal = "none"
    flaws: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in kinds_for(self.flaws):
            raise ValueError(f"A study of {self.kind} cannot have the flaws {self.flaws}.")

    def has(self, *flaws: str) -> bool:
        """Whether it has any of these flaws."""
        return any(flaw in self.flaws for flaw in flaws)

    def has_family(self, family: str) -> bool:
        return any(FLAWS[flaw].family == family for flaw in self.flaws)

    @property
    def is_mendable(self) -> bool:
        return all(FLAWS[flaw].mendable for flaw in self.flaws)

    def random(self, purpose: str) -> np.random.Generator:
        """Give each purpose a stream of its own, so that a change to one leaves the others' draws alone."""
        return np.random.default_rng([self.seed, *purpose.encode()])


def kinds_for(flaws: Sequence[str]) -> list[str]:
    """List the kinds of outcome that can have all these flaws. There are none if the flaws clash."""
    if any(FLAWS[one].family == FLAWS[other].family for one, other in combinations(flaws, 2)):
        return []
    if "pairs" in flaws and SAME_WITHIN_A_PAIR.intersection(flaws):
        return []
    return [kind for kind in KINDS if all(kind in FLAWS[flaw].kinds for flaw in flaws)]


def draw_flaws(seed: int, among: Sequence[str] = tuple(FLAWS)) -> tuple[str, ...]:
    """Even seeds take each flaw alone in turn, and odd seeds take two or three at once."""
    if seed % 2 == 0:
        return (among[seed // 2 % len(among)],)
    rng = np.random.default_rng([seed, *b"flaws"])
    possible = [flaws for flaws in combinations(among, rng.integers(2, 4)) if kinds_for(flaws)]
    return possible[rng.integers(len(possible))]


def draw_design(seed: int, signal: Signal, flaws: Sequence[str] = ()) -> Design:
    """Draw a kind of outcome that suits the flaws. Two classes come twice as often as each other kind."""
    kinds = kinds_for(flaws)
    if not kinds:
        raise ValueError(f"No study has all of the flaws {', '.join(flaws)}.")
    weights = np.array([2 if kind == "two classes" else 1 for kind in kinds])
    rng = np.random.default_rng([seed, *b"kind"])
    return Design(seed, str(rng.choice(kinds, p=weights / weights.sum())), signal, tuple(flaws))
