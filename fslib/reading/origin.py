"""How files became a Dataset: all that is needed to read them the same way again."""

from dataclasses import dataclass

from fslib.dataset.preparing.preparation import Preparation
from fslib.reading.choices import StudyDesign
from fslib.reading.opening import ReadOptions


@dataclass(frozen=True)
class FileNames:
    """The files' names without their folders, which are the user's own business."""

    table: str = ""
    joined: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    annotation: str | None = None


@dataclass(frozen=True)
class CohortOrigin:
    name: str
    reading: StudyDesign
    opening: ReadOptions
    files: FileNames
    preparation: Preparation | None  # None takes the suggestion


@dataclass(frozen=True)
class Origin:
    """How a study's files were read.

    With several cohorts, the first three fields hold the choices that were made for them all.
    """

    reading: StudyDesign
    opening: ReadOptions
    files: FileNames
    cohorts: tuple[CohortOrigin, ...] = ()
    align: str = "auto"
