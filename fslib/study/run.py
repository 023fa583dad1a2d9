"""One recipe on one dataset, in a folder: a run of a study, or the ``--out`` of a command."""

import hashlib
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Literal, Self

from msgspec import Meta, ValidationError

from fslib import migration
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.evaluation.analysis import Analysis, analyse
from fslib.evaluation.new_samples.validations import Validation
from fslib.execution.cores import steady_numerics
from fslib.progress import Progress
from fslib.reading.origin import Origin
from fslib.search.problem import Candidate
from fslib.selection.curve import Curve, compute_curve
from fslib.selection.fit import Selection
from fslib.selection.recipe import Recipe
from fslib.serial import FORMAT, from_json, is_json, plain, to_json
from fslib.study.job import Job
from fslib.study.saving.storage import Checkpoints, read, saving, write

Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]


@dataclass(frozen=True)
class JobRequest:
    """What a run is to compute."""

    recipe: Recipe
    data: Digest
    test: Digest | None = None
    kind: Literal["select", "curve"] = "select"


@dataclass(frozen=True)
class _Record:
    order: JobRequest
    created: float
    steps: str = ""
    origin: Origin | None = None
    format: int = FORMAT


@dataclass(frozen=True)
class Applied:
    """A remedy of the review."""

    label: str
    before: Annotated[str, Meta(pattern=r"\Aselect-[0-9a-f]+\Z")]  # the name of the run that it mends


class Run(Job):
    @classmethod
    def ensure(cls, folder: Path, order: JobRequest, steps: str = "", origin: Origin | None = None) -> Self:
        """A new run, or the same one again. `steps` stands for the pages' choices that it rests on."""
        run = cls(folder)
        if not (run.work / "run.json").exists():
            write(run.work / "run.json", to_json(_Record(order, time.time(), steps, origin)))
        elif run.order != order:
            other = "other settings" if run.order.data == order.data else "other data"
            raise InputError(f"{folder} holds a run with {other}. Choose another folder, or delete that one.")
        run._forget_damaged_result()
        return run

    def _forget_damaged_result(self) -> None:
        """Delete a damaged result, so that it is computed again."""
        result = self.work / "finished.json"
        with saving(result):
            if self.done and not is_json(result.read_bytes()):
                result.unlink()

    @cached_property
    def record(self) -> _Record:
        return read(self.work / "run.json", _Record, partial(migration.run, self.work))

    @property
    def order(self) -> JobRequest:
        return self.record.order

    @property
    def remedy(self) -> Applied | None:
        """The one that this run came from, if it did."""
        path = self.work / "remedy.json"
        return read(path, Applied) if path.exists() else None

    def follow(self, earlier: "Run", remedy: str) -> None:
        write(self.work / "remedy.json", to_json(Applied(remedy, earlier.folder.name)))

    @property
    def validations(self) -> tuple[Validation, ...]:
        """Every further cohort that its panel was tried in."""
        found = [read(path, Validation) for path in self.work.glob("validations/*.json")]
        # A try that gave only scores says nothing that a later one of the same samples does not.
        whole = {(one.name, one.y.tobytes()) for one in found if not one.has_only_scores}
        found = [one for one in found if not (one.has_only_scores and (one.name, one.y.tobytes()) in whole)]
        return tuple(sorted(found, key=lambda one: (one.name, one.applied)))

    def keep_validation(self, validation: Validation) -> None:
        """The same one again adds nothing."""
        text = to_json(validation)
        write(self.work / "validations" / f"{hashlib.sha256(text).hexdigest()[:16]}.json", text)

    @property
    def pieces(self) -> Checkpoints:
        return Checkpoints(self.work / "pieces")

    def execute(self, data: Dataset, test: Dataset | None, *, jobs: int | str, progress: Progress) -> None:
        """Do what is left to do. The caller holds the lock."""
        if self.done:
            return
        result: Analysis | Curve
        start = time.monotonic()
        if self.order.kind == "curve":
            with steady_numerics():
                result = compute_curve(self.order.recipe, data, progress, overlays=True)
        else:
            result = self._analysed(data, test, jobs, progress)
        self.finish(result, time.monotonic() - start)

    def finish(self, result: Analysis | Curve, seconds: float) -> None:
        """Keep the result. The caller holds the lock."""
        write(self.work / "seconds.json", to_json(seconds))
        write(self.work / "finished.json", to_json({"format": FORMAT} | plain(result)))
        shutil.rmtree(self.pieces.folder, ignore_errors=True)

    def _analysed(self, data: Dataset, test: Dataset | None, jobs: int | str, progress: Progress) -> Analysis:
        recipe = self.order.recipe
        migration.discard_stale_checkpoints(self.work)
        if self.pieces:
            try:
                return analyse(recipe, data, test, store=self.pieces, jobs=jobs, progress=progress)
            except ValidationError:  # A saved piece is whole, but is not what its name says.
                shutil.rmtree(self.pieces.folder)
        return analyse(recipe, data, test, store=self.pieces, jobs=jobs, progress=progress)

    @property
    def seconds(self) -> float:
        """The duration of the sitting that finished it."""
        return read(self.work / "seconds.json", float)

    def analysis(self) -> Analysis:
        return read(self.work / "finished.json", Analysis, partial(migration.analysis, self.work))

    def curve(self) -> Curve:
        return read(self.work / "finished.json", Curve)

    def found_so_far(self) -> list[Candidate]:
        """The search's candidates on all samples, the best first."""
        path = self.work / "live.json"
        return read(path, list[Candidate]) if path.exists() else []

    def selection_so_far(self) -> Selection | None:
        """The panel on all samples, which is saved before the validation ends."""
        with suppress(KeyError):  # The pieces are removed when the run finishes.
            return from_json(self.pieces["panel"], Selection)
        return None

    def shortened(self) -> tuple[JobRequest, list[Candidate]] | None:
        """For a model grid, the order for only the models that have finished, and what they found."""
        recipe = self.order.recipe
        found = self.found_so_far()
        if not (recipe.grid and found):
            return None
        finished = {candidate.model for candidate in found}
        grid = replace(recipe.grid, models=tuple(model for model in recipe.grid.models if model in finished))
        recipe = replace(recipe, grid=grid, validate=False, permutations=0, random_panels=0)
        return replace(self.order, recipe=recipe), found
