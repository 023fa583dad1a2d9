"""A study of several cohorts. Its own files and choices are those of the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.reading.cohorts.outcomes import usual_spellings
from fslib.serial import plain
from fslib.study.study import Study, StudyCohort, StudyRecord

_OWN_FIELDS = ("source", "reading", "preparation")


@dataclass(frozen=True)
class OneCohort(Study):
    """A study as if it held only this cohort, so that whatever edits a study's data can edit a cohort's."""

    place: int

    @property
    def whole(self) -> Study:
        return Study(self.folder)

    @property
    def own(self) -> StudyCohort:
        cohorts = self.whole.cohorts
        if self.place >= len(cohorts):
            raise InputError("That cohort has been removed.")
        return cohorts[self.place]

    @property
    def record(self) -> StudyRecord:
        own = self.own
        return replace(
            self.whole.record, other_cohorts=(), **{name: getattr(own, name) for name in _OWN_FIELDS}
        )

    def update(self, **changes: Any) -> None:
        own = {name: changes.pop(name) for name in _OWN_FIELDS if name in changes}
        if "reading" in own:
            own["reading"] = plain(own["reading"])
        cohorts = list(self.whole.cohorts)
        cohorts[self.place] = replace(self.own, **own)
        self.whole.update(**changes, **holding(cohorts))


def each_cohort(study: Study) -> list[OneCohort]:
    return [OneCohort(study.folder, place) for place in range(len(study.cohorts))]


def all_alike(study: Study) -> Sequence[Study]:
    """For a choice that every cohort must share: all the cohorts beside this one, or else the study."""
    return each_cohort(study.whole) if isinstance(study, OneCohort) else [study]


def match_class(cohort: OneCohort, label: str, same_as: str | None) -> None:
    """Give one of a cohort's classes the name that another cohort has for it, or its own again."""
    merged = {old: new for old, new in dict(cohort.reading.merge_classes).items() if old != label}
    if same_as not in (None, label):
        merged[label] = str(same_as)
    cohort.redesign(merge_classes=merged, positive=None)


def choose_positive(cohorts: Sequence[OneCohort], data: Sequence[Dataset], positive: str) -> None:
    """Set the positive class in each cohort, under its own spelling."""
    usual = usual_spellings({str(place): own for place, own in enumerate(data)})
    for cohort, own in zip(cohorts, data, strict=True):
        spelled = next((name for name in own.class_counts if usual[name] == positive), None)
        cohort.redesign(positive=spelled)


def holding(cohorts: Sequence[StudyCohort]) -> dict[str, Any]:
    """The fields of a study's record that hold these cohorts."""
    return {name: getattr(cohorts[0], name) for name in _OWN_FIELDS} | {"other_cohorts": tuple(cohorts[1:])}
