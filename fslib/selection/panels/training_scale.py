"""What a saved panel remembers of its training scale, to tell when new samples are on another."""

from dataclasses import dataclass

from fslib.dataset.preparing.scales import Moments


@dataclass(frozen=True)
class TrainingCohort:
    """Where the prepared values lay, before any alignment."""

    name: str
    transform: str
    normalise: str
    panel: Moments
    reference_features: Moments


@dataclass(frozen=True)
class TrainingScale:
    """The training scale, as told by reference features: those outside the panel that ignore the outcome.

    Another mix of patients hardly moves them, so if they have moved, the scale has.
    """

    reference_features: tuple[str, ...]
    cohorts: tuple[TrainingCohort, ...]  # each one if they were aligned, and otherwise all as one
    aligned: bool  # the model takes standard deviations from a cohort's own mean
    controls: Moments | None  # of two classes, the panel's features in the first, as the model takes them
    abundances: bool  # a feature without a column counts as zero
