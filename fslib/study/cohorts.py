"""A study of several cohorts. Its own files and choices are those of the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.reading.cohorts.files import owners_of
from fslib.reading.cohorts.outcomes import usual_spellings
from fslib.reading.read import Reading
from fslib.reading.sheet_or_table import sample_sheets_among
from fslib.reading.sheets import read_sheet
from fslib.serial import plain
from fslib.study.choices import still_valid
from fslib.study.study import Record, Source, Study, StudyCohort, Upload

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
    def record(self) -> Record:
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
        self.whole.update(**changes, **_holding(cohorts))


def each_cohort(study: Study) -> list[OneCohort]:
    return [OneCohort(study.folder, place) for place in range(len(study.cohorts))]


def add_cohorts(study: Study, uploads: Sequence[Upload]) -> None:
    """Each table becomes a cohort, with any sample sheet among the files that names its samples.

    Nothing is changed unless all can be read.
    """
    sheet_paths = sample_sheets_among([study.path(upload) for upload in uploads])
    sheets = [upload for upload in uploads if study.path(upload) in sheet_paths]
    present = {cohort.source.tables for cohort in study.cohorts}
    sources = {}
    for upload in uploads:
        if (upload,) in present:
            raise InputError(f"{study.path(upload).name} is a cohort of this study already.")
        if upload not in sheets:
            sources[upload] = Source((upload,))
    tables = {upload: study.table(source) for upload, source in sources.items()}
    by_stem = {study.path(upload).name.split(".")[0]: upload for upload in sources}
    for sheet in sheets:
        read = read_sheet(study.path(sheet), study.path(sheet).parent, None)
        for stem in owners_of(read, {stem: tables[upload] for stem, upload in by_stem.items()}, None):
            upload = by_stem[stem]
            sources[upload] = replace(sources[upload], sheets=(*sources[upload].sheets, sheet))
            tables[upload] = study.table(sources[upload])

    first = study.reading
    shared = Reading(
        target=first.target, time=first.time, task=first.task, group=first.group, covariates=first.covariates
    )
    added = [StudyCohort(sources[upload], plain(still_valid(shared, tables[upload]))) for upload in sources]
    study.update(**_holding([*study.cohorts, *added]))


def remove_cohort(study: Study, place: int) -> None:
    kept = [cohort for number, cohort in enumerate(study.cohorts) if number != place]
    if kept:
        study.update(**_holding(kept))


def match_class(cohort: OneCohort, label: str, same_as: str | None) -> None:
    """Give one of a cohort's classes the name that another cohort has for it, or its own again."""
    merged = {old: new for old, new in dict(cohort.reading.merge_classes).items() if old != label}
    if same_as not in (None, label):
        merged[label] = str(same_as)
    cohort.update(reading=replace(cohort.reading, merge_classes=merged, positive=None))


def choose_positive(cohorts: Sequence[OneCohort], data: Sequence[Dataset], positive: str) -> None:
    """In each cohort, under its own spelling."""
    usual = usual_spellings({str(place): own for place, own in enumerate(data)})
    for cohort, own in zip(cohorts, data, strict=True):
        spelled = next((name for name in own.class_counts if usual[name] == positive), None)
        cohort.update(reading=replace(cohort.reading, positive=spelled))


def _holding(cohorts: Sequence[StudyCohort]) -> dict[str, Any]:
    """The fields of a study's record that hold these cohorts."""
    return {name: getattr(cohorts[0], name) for name in _OWN_FIELDS} | {"other_cohorts": tuple(cohorts[1:])}
