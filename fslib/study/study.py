"""A study: a folder with the user's files, their choices and their runs."""

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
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
from fslib.reading.origin import CohortOrigin, Origin
from fslib.reading.read import StudyDesign, Table
from fslib.report.result import AppliedRemedy, Result
from fslib.search.problem import Candidate
from fslib.selection.curve import check_curve
from fslib.selection.recipe import Recipe
from fslib.serial import FORMAT, plain, to_json
from fslib.spec import Spec
from fslib.study.history import estimates_for
from fslib.study.inputs import origin_of, table_of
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
    @contextmanager
    def passing(cls) -> Iterator[Self]:
        """A place for files that are read once. They may be other patients', so they are not kept."""
        with TemporaryDirectory() as folder:
            yield cls(Path(folder))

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
        own = [origin_of(self.spec_of(cohort.source, **cohort.reading)) for cohort in self.cohorts]
        if len(own) == 1:
            return own[0]
        cohorts = tuple(
            CohortOrigin(name, origin.reading, origin.opening, origin.files, cohort.preparation)
            for name, origin, cohort in zip(self.cohort_names, own, self.cohorts, strict=True)
        )
        return replace(own[0], cohorts=cohorts, align=self.record.align)

    @property
    def cohorts(self) -> list[StudyCohort]:
        """Every cohort, the first included."""
        record = self.record
        return [StudyCohort(record.source, record.reading, record.preparation), *record.other_cohorts]

    @property
    def cohort_names(self) -> list[str]:
        return cohort_names([self.path(cohort.source.tables[0]) for cohort in self.cohorts])

    def update(self, **changes: Any) -> None:
        """Change only these fields, whatever another tab has done to the others."""
        if "reading" in changes:
            changes["reading"] = plain(changes["reading"])
        self._change(lambda _: changes)

    def choose(self, **options: Any) -> None:
        """Change these options of the pages after Data, and no others."""
        self._change(lambda record: {"options": plain(Spec(**(record.options | options)).given)})

    def redesign(self, **choices: Any) -> None:
        """Change what these columns, classes or samples are for."""
        self.update(reading=replace(self.reading, **choices))

    def _change(self, changes: Callable[[StudyRecord], dict[str, Any]]) -> None:
        path = self.folder / "study.json"
        with saving(path), FileLock(self.folder / "lock"):
            record = Study(self.folder).record
            write(path, to_json(replace(record, **changes(record))))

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

    def spec_of(self, source: Source, **options: Any) -> Spec:
        """The Spec that a command would be given for these files, under any further options."""
        files: dict[str, Any] = {
            "data": [self.path(upload) for upload in source.tables[:1]],
            "join": [self.path(upload) for upload in source.tables[1:]],
            "labels": [self.path(upload) for upload in source.sheets],
            "annotation": source.annotation and self.path(source.annotation),
        }
        return Spec(**(files | source.given | options))

    def table(self, source: Source, known_features: Sequence[str] = (), target: str | None = None) -> Table:
        for upload in filter(None, [*source.tables, *source.sheets, source.annotation]):
            if not self.path(upload).is_file():
                raise InputError(f'The study has lost its file "{self.path(upload).name}". Give it again.')
        return table_of(self.spec_of(source, target=target), known_features)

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
        others = [other for other in self.runs() if other.order != run.order]
        could_pick = any(other.done and other.order.data == run.order.data for other in others)
        return Result(
            replace(run.analysis(), has_other_runs=could_pick),
            data,
            run.record.origin,
            # A remedy may change the data's design, and its rerun is still one more look at the same outcome.
            other_runs=estimates_for(data, others),
            test_set=test,
            validations=run.validations,
        )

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
