"""A study's files: giving each its place among the cohorts, and taking it out again."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fslib.errors import InputError
from fslib.reading.cohorts.files import cohort_names, owners_of
from fslib.reading.marking.proposal import could_be_marked
from fslib.reading.opening import Layout
from fslib.reading.platforms import is_sample_file
from fslib.reading.read import StudyDesign, Table
from fslib.reading.sample_sheets.sheets import read_sheet
from fslib.serial import plain
from fslib.study.choices import still_valid
from fslib.study.cohorts import holding
from fslib.study.sorting import FileRole, likely_roles
from fslib.study.study import Source, Study, StudyCohort, Upload

_SHARED_CHOICES = ("target", "time", "task", "group", "covariates")  # A new cohort takes the first one's.


class File(NamedTuple):
    """A workbook may be both a table and its own sample sheet, and is then two of these."""

    upload: Upload
    role: FileRole


class Files:
    """Each public method saves its change in the study. `read` is `study.table`, or a cache of it."""

    def __init__(self, study: Study, read: Callable[[Source], Table] | None = None) -> None:
        self.study = study
        self.read = read or study.table
        self.cohorts = study.cohorts
        self.layout: Layout | None = None  # one that was dropped, which the tables beside it take

    def listed(self) -> list[File]:
        """Cohort by cohort. A layout is not among them, since the study keeps only what it says."""
        files = []
        for place, source in enumerate(self._sources):
            further = FileRole.TABLE if self._are_sample_files(source.tables) else FileRole.LAYER
            files += [
                File(upload, FileRole.COHORT if place else FileRole.TABLE) for upload in source.tables[:1]
            ]
            files += [File(upload, further) for upload in source.tables[1:]]
            files += [File(upload, FileRole.SHEET) for upload in source.sheets]
            files += [File(upload, FileRole.ANNOTATION) for upload in filter(None, [source.annotation])]
        return list(dict.fromkeys(files))

    def add(self, uploads: Sequence[Upload]) -> None:
        """Keep every file that has a place. Raises InputError afterwards, about any that has none."""
        tables = [self.study.path(upload) for source in self._sources for upload in source.tables]
        likely = _likely_roles(self.study, uploads, [path for path in tables if path.is_file()])
        self._take_sample_files(likely)
        order = [FileRole.LAYOUT, FileRole.TABLE, FileRole.ANNOTATION, FileRole.SHEET]
        refused = self._take_each(sorted(likely, key=lambda upload: order.index(likely[upload])), likely)
        if 0 < len(refused) < len(likely):  # One sheet may bring the key by which another is joined.
            refused = self._take_each(list(refused), likely)
        self._save()
        if refused:
            raise InputError(" ".join(dict.fromkeys(refused.values())))

    def remove(self, *files: File) -> None:
        """Remove these files. It reads nothing first, so it works whatever is wrong with the files."""
        for file in files:
            self._take_out(file)
        self._save()

    def change_role(self, file: File, role: FileRole) -> None:
        """Give a file another role. Raises InputError, and changes nothing, if it cannot play that role."""
        self._take_out(file)
        self._put(file.upload, role)
        self._save()

    @property
    def _sources(self) -> list[Source]:
        return [cohort.source for cohort in self.cohorts]

    def _table(self, source: Source) -> Table | None:
        with suppress(InputError):
            return self.read(source)
        return None

    def _alone(self, upload: Upload) -> Source:
        source = Source((upload,), encoding=self._sources[0].encoding, layout=self.layout)
        return source if self._table(source) else replace(source, layout=None)

    def _save(self) -> None:
        for place, cohort in enumerate(self.cohorts):
            if table := self._table(cohort.source):
                reading = still_valid(StudyDesign(**cohort.reading), table)
                self.cohorts[place] = replace(cohort, reading=plain(reading))
        self.study.update(**holding(self.cohorts))

    def _set(self, place: int, source: Source) -> None:
        self.cohorts[place] = replace(self.cohorts[place], source=source)

    def _set_if_readable(self, place: int, source: Source) -> None:
        """A cohort that cannot be read as it is takes any file, which may be the one that it lacks."""
        if self._table(self._sources[place]):
            self.read(source)
        self._set(place, source)

    def _are_sample_files(self, uploads: Sequence[Upload]) -> bool:
        return len(uploads) > 1 and all(is_sample_file(self.study.path(upload)) for upload in uploads)

    def _take_sample_files(self, likely: dict[Upload, FileRole]) -> None:
        """Take the files of single samples as one table. Those that are taken leave `likely`."""
        source = self._sources[0]
        tables = [upload for upload, role in likely.items() if role == FileRole.TABLE]
        added = [upload for upload in tables if is_sample_file(self.study.path(upload))]
        by_name = {self.study.path(upload).name: upload for upload in [*source.tables, *added]}
        if added and self._are_sample_files(list(by_name.values())):
            together = replace(source, tables=tuple(by_name[name] for name in sorted(by_name)))
            self.read(replace(together, sheets=()))
            self._set(0, together)
            for upload in added:
                del likely[upload]

    def _take_each(self, uploads: Sequence[Upload], likely: dict[Upload, FileRole]) -> dict[Upload, str]:
        """Take each file, and give the reason for each refusal."""
        refused = {}
        for upload in uploads:
            try:
                self._take(upload, likely[upload])
            except InputError as error:
                refused[upload] = str(error)
        return refused

    def _take(self, upload: Upload, likely: FileRole) -> None:
        """Take a file in its likely role, or else as a sheet or an annotation.

        A refusal is that of the likely role.
        """
        if likely != FileRole.LAYOUT and self._took_namesake(upload):
            return None
        role = likely
        try:
            if likely == FileRole.TABLE:
                role = self._role_of_table(upload)
            self._put(upload, role)
        except InputError:
            if role == likely and all(map(self._table, self._sources)):
                for other in (FileRole.ANNOTATION, FileRole.SHEET):
                    with suppress(InputError):
                        return self._put(upload, other)
            raise

    def _took_namesake(self, upload: Upload) -> bool:
        """A corrected file takes the place of the one of its name. Other patients' table is no correction."""
        name = self.study.path(upload).name
        old = next((file for file in self.listed() if self.study.path(file.upload).name == name), None)
        if old is None:
            return False
        for place, source in enumerate(self._sources):
            renewed = _swapped(source, old.upload, upload)
            if old.upload == upload and source.tables[:1] == (upload,) and self._has_other_sheets(source):
                renewed = replace(source, sheets=tuple(dict.fromkeys([*source.sheets, upload])))
            if renewed != source:
                before = self._table(source)
                if before and set(before.samples).isdisjoint(self.read(renewed).samples):
                    return False
                self._set(place, renewed)
        return True

    def _has_other_sheets(self, source: Source) -> bool:
        table = self._table(source)
        return table is not None and len(table.sheets) > 1

    def _role_of_table(self, upload: Upload) -> FileRole:
        """A layer has a cohort's samples and other features. Cohorts may number their samples alike."""
        first = self._sources[0]
        if not first.tables or (len(self.cohorts) == 1 and self._gives_way(first, upload)):
            return FileRole.TABLE
        table = self.read(self._alone(upload))
        if len(table.data.categories) == len(table.data.features) and not table.document_columns:
            raise InputError(f"{self.study.path(upload).name} holds no measurements.")
        for other in filter(None, map(self._table, self._sources)):
            shared = set(table.data.own_names).intersection(other.data.own_names)
            is_same_assay = 2 * len(shared) > max(len(table.data.features), len(other.data.features))
            if table.ids and _shared_samples(table, other) and not is_same_assay:
                return FileRole.LAYER
        return FileRole.COHORT

    def _gives_way(self, source: Source, upload: Upload) -> bool:
        """Whether the study's table is damaged, or turns out to be the sample sheet of this one."""
        if not self._table(replace(source, tables=source.tables[:1], sheets=(), annotation=None)):
            return not self._are_sample_files(source.tables)
        paths = [self.study.path(one) for one in (source.tables[0], upload)]
        is_smaller = paths[0].stat().st_size < paths[1].stat().st_size
        is_sheet = len(source.tables) == 1 and is_smaller and likely_roles(paths)[paths[0]] == FileRole.SHEET
        if is_sheet:
            self._set(0, Source((), (*source.sheets, *source.tables), source.annotation))
        return is_sheet

    def _put(self, upload: Upload, role: FileRole) -> None:
        put = {
            FileRole.TABLE: self._put_table,
            FileRole.COHORT: self._put_cohort,
            FileRole.LAYER: self._put_layer,
            FileRole.SHEET: self._put_sheet,
            FileRole.ANNOTATION: self._put_annotation,
            FileRole.LAYOUT: self._put_layout,
        }
        put[
            role
            if self._sources[0].tables or role not in (FileRole.COHORT, FileRole.LAYER)
            else FileRole.TABLE
        ](upload)

    def _put_table(self, upload: Upload) -> None:
        """A sheet of numbers that cannot be read is kept, so that the user can point at its table."""
        source = self._sources[0]
        if source.tables:
            source = _without(source, File(source.tables[0], FileRole.TABLE))
        source = replace(source, tables=(upload, *source.tables))
        if not self._table(source) and not could_be_marked(self.study.path(upload), source):
            self.read(replace(source, sheets=(), annotation=None))
        self._set(0, source)

    def _put_cohort(self, upload: Upload) -> None:
        first = self.cohorts[0]
        source = self._alone(upload)
        self.read(source)
        choices = {name: first.reading[name] for name in _SHARED_CHOICES if name in first.reading}
        sheets = [file.upload for file in self.listed() if file.role == FileRole.SHEET]
        self.cohorts.append(StudyCohort(source, choices))
        for sheet in sheets:  # It may describe the new samples too.
            with suppress(InputError):
                self._put_sheet(sheet)

    def _put_layer(self, upload: Upload) -> None:
        place = 0
        if len(self.cohorts) > 1:
            table = self.read(self._alone(upload))
            counts = [_shared_samples(table, self.read(source)) for source in self._sources]
            place = counts.index(max(counts))
        source = self._sources[place]
        self._set_if_readable(place, replace(_unconfirmed(source), tables=(*source.tables, upload)))

    def _put_sheet(self, upload: Upload) -> None:
        places = [0]
        if len(self.cohorts) > 1:
            names = cohort_names([self.study.path(source.tables[0]) for source in self._sources])
            tables = [self.read(replace(source, sheets=())) for source in self._sources]
            sheet = read_sheet(self.study.path(upload), self.study.folder, None)
            places = list(map(names.index, owners_of(sheet, dict(zip(names, tables, strict=True)), None)))
        for place in places:
            source = self._sources[place]
            sheets = tuple(dict.fromkeys([*source.sheets, upload]))
            self._set_if_readable(place, replace(source, sheets=sheets))

    def _put_annotation(self, upload: Upload) -> None:
        """Make a file the annotation of every cohort whose features it describes."""
        refusals = []
        for place, source in enumerate(self._sources):
            try:
                self._set_if_readable(place, replace(source, annotation=upload))
            except InputError as error:
                refusals.append(error)
        if len(refusals) == len(self.cohorts):
            raise refusals[0]

    def _put_layout(self, upload: Upload) -> None:
        path = self.study.path(upload)
        self.layout = Layout.from_json(path.read_bytes(), path.name)
        marked = replace(self._sources[0], layout=self.layout, samples_in=None, long=None, quantity=None)
        self._set_if_readable(0, marked)

    def _take_out(self, file: File) -> None:
        cohorts = [replace(cohort, source=_without(cohort.source, file)) for cohort in self.cohorts]
        self.cohorts = [cohort for cohort in cohorts if cohort.source.tables] or cohorts[:1]


def source_of(study: Study, files: Iterable[tuple[str, bytes]]) -> Source:
    """Upload the files of one set of new samples, each in its likely role. The largest table comes first."""
    by_role = defaultdict(list)
    for upload, role in _likely_roles(study, [study.upload(*file) for file in files]).items():
        by_role[role].append(upload)
    layouts = [study.path(upload) for upload in by_role[FileRole.LAYOUT]]
    return Source(
        tuple(by_role[FileRole.TABLE]),
        tuple(by_role[FileRole.SHEET]),
        next(iter(by_role[FileRole.ANNOTATION]), None),
        layout=Layout.from_json(layouts[0].read_bytes(), layouts[0].name) if layouts else None,
    )


def _likely_roles(
    study: Study, uploads: Sequence[Upload], tables: Sequence[Path] = ()
) -> dict[Upload, FileRole]:
    by_path = {study.path(upload): upload for upload in uploads}
    return {by_path[path]: role for path, role in likely_roles(list(by_path), tables).items()}


def _shared_samples(table: Table, other: Table) -> int:
    """How many samples two tables share, even if `table` was read alone and the wrong way round."""
    return len(set(other.samples).intersection([*table.samples, *table.data.own_names]))


def _without(source: Source, file: File) -> Source:
    if file.role == FileRole.SHEET:
        return replace(source, sheets=tuple(upload for upload in source.sheets if upload != file.upload))
    if file.role == FileRole.ANNOTATION:
        return replace(source, annotation=None) if source.annotation == file.upload else source
    tables = tuple(upload for upload in source.tables if upload != file.upload)
    if source.tables[:1] == (file.upload,):  # How it was opened says nothing of the next table.
        return Source(tables, source.sheets, source.annotation, encoding=source.encoding)
    return replace(source, tables=tables)


def _swapped(source: Source, old: Upload, new: Upload) -> Source:
    return replace(
        _unconfirmed(source) if old != new and old in source.tables else source,
        tables=tuple(new if upload == old else upload for upload in source.tables),
        sheets=tuple(new if upload == old else upload for upload in source.sheets),
        annotation=new if source.annotation == old else source.annotation,
    )


def _unconfirmed(source: Source) -> Source:
    """A guess that the user confirmed says nothing of another file."""
    return source if source.layout and source.layout.is_marked else replace(source, layout=None)
