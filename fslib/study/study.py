"""A study: a folder with the user's files, their choices and their runs."""

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

from filelock import FileLock
from msgspec import Meta

from fslib import migration
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import Preparation
from fslib.errors import InputError
from fslib.evaluation.analysis import plan
from fslib.evaluation.new_samples.new_cohort import as_test_set
from fslib.genes.sets import GeneSet
from fslib.reading.cohorts.files import cohort_names
from fslib.reading.features.gene_lists import read_gene_sets
from fslib.reading.opening import ReadOptions
from fslib.reading.origin import CohortOrigin, FileNames, Origin
from fslib.reading.read import StudyDesign, Table, load
from fslib.report.result import AppliedRemedy, Result
from fslib.search.problem import Candidate
from fslib.selection.curve import check_curve
from fslib.selection.recipe import Recipe
from fslib.serial import FORMAT, plain, to_json
from fslib.spec import Spec
from fslib.study.history import estimates_for
from fslib.study.run import JobRequest, Run
from fslib.study.saving.datasets import load_dataset, save_dataset
from fslib.study.saving.storage import home, read, saving, write

Upload = Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}/\w[\w .()+-]*\Z")]


@dataclass(frozen=True)
class Source(ReadOptions):
    """The uploaded files, and how to open them."""

    tables: tuple[Upload, ...]
    sheets: tuple[Upload, ...] = ()
    annotation: Upload | None = None


@dataclass(frozen=True)
class StudyCohort:
    """One cohort's own files and choices, as in a Record."""

    source: Source
    reading: dict[str, Any] = field(default_factory=dict)
    preparation: Preparation | None = None


@dataclass(frozen=True)
class StudyRecord:
    name: str
    created: float
    source: Source = Source(())
    reading: dict[str, Any] = field(default_factory=dict)
    preparation: Preparation | None = None  # None takes the suggestion
    options: dict[str, Any] = field(default_factory=dict)  # of the Spec, from Rank, Cutoff and Search
    compared: dict[str, Any] = field(default_factory=dict)  # of the Spec, from Compare
    start: str | None = None  # what the search starts from: "ranking", "all", "gpf" or "paper"
    credit: str = ""
    prices: Upload | None = None  # the Search page's table of costs
    test_files: Source | None = None  # the Search page's second table
    gene_sets: tuple[Upload, ...] = ()  # the Biology tab's GMT files
    opens_on: str = ""  # the name of the run that Results shows; the newest, if empty
    other_cohorts: tuple[StudyCohort, ...] = ()  # `source`, `reading` and `preparation` are the first one's
    align: str = "auto"
    format: int = FORMAT


@dataclass(frozen=True)
class Study:
    folder: Path

    @classmethod
    def new(cls) -> Self:
        """A place for one. It is no study until it has a record."""
        return cls(home() / "studies" / secrets.token_hex(16))

    @classmethod
    def create(cls, name: str, credit: str = "") -> Self:
        study = cls.new()
        write(study.folder / "study.json", to_json(StudyRecord(name, time.time(), credit=credit)))
        return study

    @classmethod
    def find(cls, identifier: str) -> Self:
        folder = home() / "studies" / identifier
        if not re.fullmatch(r"[0-9a-f]{32}", identifier) or not folder.is_dir():
            raise InputError("There is no study at this link. It may have been deleted.")
        return cls(folder)

    @classmethod
    def all(cls) -> list[Self]:
        """The most recently changed first, damaged ones included."""
        folders = sorted(home().glob("studies/" + "[0-9a-f]" * 32), key=lambda path: -path.stat().st_mtime)
        return [cls(folder) for folder in folders]

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def record(self) -> StudyRecord:
        return read(self.folder / "study.json", StudyRecord, partial(migration.study, self.folder))

    @property
    def reading(self) -> StudyDesign:
        return StudyDesign(**self.record.reading)

    @property
    def spec(self) -> Spec:
        """What was said on the pages after Data."""
        return Spec(**self.record.options)

    @property
    def origin(self) -> Origin:
        """How the study reads its files at present."""
        record = self.record
        origin = Origin(self.reading, ReadOptions(**record.source.arguments), self._file_names(record.source))
        if not record.other_cohorts:
            return origin
        cohorts = tuple(
            CohortOrigin(
                name=name,
                reading=StudyDesign(**cohort.reading),
                opening=ReadOptions(**cohort.source.arguments),
                files=self._file_names(cohort.source),
                preparation=cohort.preparation,
            )
            for name, cohort in zip(self.cohort_names, self.cohorts, strict=True)
        )
        return replace(origin, cohorts=cohorts, align=record.align)

    @property
    def cohorts(self) -> list[StudyCohort]:
        """Every cohort, the first included."""
        record = self.record
        return [StudyCohort(record.source, record.reading, record.preparation), *record.other_cohorts]

    @property
    def cohort_names(self) -> list[str]:
        return cohort_names([self.path(cohort.source.tables[0]) for cohort in self.cohorts])

    def _file_names(self, source: Source) -> FileNames:
        tables = [self.path(upload).name for upload in source.tables]
        return FileNames(
            table=next(iter(tables), ""),
            joined=tuple(tables[1:]),
            labels=tuple(self.path(upload).name for upload in source.sheets),
            annotation=source.annotation and self.path(source.annotation).name,
        )

    def update(self, **changes: Any) -> None:
        """Change only these fields, whatever another tab has done to the others."""
        if "reading" in changes:
            changes["reading"] = plain(changes["reading"])
        path = self.folder / "study.json"
        with saving(path), FileLock(self.folder / "lock"):
            write(path, to_json(replace(self.record, **changes)))

    def choose(self, **options: Any) -> None:
        """Change these options, and no others."""
        path = self.folder / "study.json"
        with saving(path), FileLock(self.folder / "lock"):
            record = Study(self.folder).record
            given = Spec(**(record.options | options)).given
            write(path, to_json(replace(record, options=plain(given))))

    def upload(self, name: str, content: bytes) -> Upload:
        """Keep a file under a harmless form of its name."""
        harmless = re.sub(r"[^\w .()+-]", "_", name.encode()[-200:].decode(errors="ignore"))
        harmless = re.sub(r"\A\W*", "", harmless).rstrip(" .") or "file"
        upload = f"{hashlib.sha256(content).hexdigest()[:16]}/{harmless}"
        if not self.path(upload).exists():
            write(self.path(upload), content)
        return upload

    def path(self, upload: Upload) -> Path:
        return self.folder / "uploads" / upload

    def table(self, source: Source, known_features: Sequence[str] = (), target: str | None = None) -> Table:
        for upload in filter(None, [*source.tables, *source.sheets, source.annotation]):
            if not self.path(upload).is_file():
                raise InputError(f'The study has lost its file "{self.path(upload).name}". Give it again.')
        return load(
            [self.path(upload) for upload in source.tables],
            [self.path(upload) for upload in source.sheets],
            annotation=self.path(source.annotation) if source.annotation else None,
            known_features=known_features,
            target=target,
            **source.arguments,
        )

    def test_set(self, source: Source, data: Dataset) -> Dataset:
        """A second table, read like the study's own `data`."""
        table = self.table(source, data.own_names, data.target)
        return as_test_set(table, self.reading, data, self.path(source.tables[0]).name)

    def select(self, recipe: Recipe, data: Dataset, test: Dataset | None = None, steps: str = "") -> Run:
        """Start a selection in the background, or find the same one. Bad input is refused first."""
        plan(recipe, data, test)
        for part in filter(None, (data, test)):
            save_dataset(self.folder / "data", part)
        return self._start(JobRequest(recipe, data.digest, test.digest if test else None), steps, self.origin)

    def repeat(self, run: Run, recipe: Recipe) -> Run:
        """Start a selection on a run's own data, whatever the study has moved on to since."""
        plan(recipe, *self.data_of(run))
        return self._start(replace(run.order, recipe=recipe), run.record.steps, run.record.origin)

    def curve(self, recipe: Recipe, data: Dataset) -> Run:
        """The run for this curve, not yet started."""
        check_curve(recipe, data)
        save_dataset(self.folder / "data", data)
        return self._ensure(JobRequest(recipe, data.digest, kind="curve"), "", self.origin)

    def stop_early(self, run: Run) -> Run | None:
        """Cancel a model grid, and finish with the models that are done."""
        run.cancel()
        shortened = run.shortened()
        if run.done or shortened is None:
            return None
        order, found = shortened
        return self._start(order, run.record.steps, run.record.origin, found)

    def run(self, name: str) -> Run:
        return Run(self.folder / "runs" / name)

    def runs(self, kind: str = "select") -> list[Run]:
        """The selections, or the curves, that can be opened, newest first."""
        created = {}
        for folder in self.folder.glob(f"runs/{kind}-*"):
            run = Run(folder)
            with suppress(InputError):
                created[run] = run.record.created
        return sorted(created, key=created.__getitem__, reverse=True)

    def data_of(self, run: Run) -> tuple[Dataset, Dataset | None]:
        """The run's own data, and its test set if it has one."""
        data = load_dataset(self.folder / "data", run.order.data)
        if run.order.test is None:
            return data, None
        return data, load_dataset(self.folder / "data", run.order.test)

    def gene_sets(self) -> tuple[GeneSet, ...]:
        return read_gene_sets([self.path(upload) for upload in self.record.gene_sets])

    def result(self, run: Run) -> Result:
        result = self._own_result(run)
        applied = run.remedy
        if applied is None or not self.run(applied.before).done:
            return result
        return replace(
            result, remedy=AppliedRemedy(applied.label, self._own_result(self.run(applied.before)))
        )

    def _own_result(self, run: Run) -> Result:
        data, test = self.data_of(run)
        analysis = run.analysis()
        beside = self.other_runs_beside(run)
        # A remedy may change the data's design, and its rerun is still one more look at the same outcome.
        others = estimates_for(data, [other for other in self.runs() if other.order != run.order])
        return Result(
            replace(analysis, has_other_runs=bool(beside)),
            data,
            run.record.origin,
            other_runs=others,
            test_set=test,
            validations=run.validations,
        )

    def other_runs_beside(self, run: Run) -> list[Run]:
        """The finished runs of the same data with other settings, among which the user may have picked."""
        same_data = [other for other in self.runs() if other.order.data == run.order.data]
        return [other for other in same_data if other.done and other.order != run.order]

    def delete(self) -> None:
        for folder in self.folder.glob("runs/*"):
            Run(folder).cancel()
        with saving(self.folder):
            shutil.rmtree(self.folder)

    def _ensure(self, order: JobRequest, steps: str, origin: Origin | None) -> Run:
        name = hashlib.sha256(to_json([order, steps, FORMAT])).hexdigest()[:16]
        folder = self.folder / "runs" / f"{order.kind}-{name}"
        return Run.ensure(folder, order, steps, origin)

    def _start(
        self, order: JobRequest, steps: str, origin: Origin | None, found: Sequence[Candidate] = ()
    ) -> Run:
        run = self._ensure(order, steps, origin)
        if found:
            run.pieces["found"] = to_json(found)
        run.start()
        return run
