"""Applying a remedy of the review, and the record that links the rerun to the run it mends."""

from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta

from fslib.errors import InputError
from fslib.evaluation.analysis import plan
from fslib.evaluation.review.answers import Remedy
from fslib.reading.read import Table, assemble
from fslib.serial import to_json
from fslib.study.run import Run
from fslib.study.storage import read, write
from fslib.study.study import Study


@dataclass(frozen=True)
class Applied:
    label: str
    before: Annotated[str, Meta(pattern=r"\Aselect-[0-9a-f]+\Z")]  # the name of the run that it mends


def apply_remedy(study: Study, table: Table, run: Run, remedy: Remedy) -> Run:
    """Change the study's choices and start the rerun. If the rerun is refused, nothing is changed.

    Args:
        study: One whose present choices are those of `run`.
        table: The study's files, loaded.
        run: The finished run whose review offered the remedy.
        remedy: What to change.
    """
    reading = study.reading.answered(remedy.reading)
    data, test = study.data_of(run)
    if data.cohorts and (remedy.reading or remedy.preparation):
        raise InputError(
            "Each cohort has its own choices, so make that change in each on Data, and search again."
        )
    if data.cohorts is None:
        data = assemble(table, reading).in_order()
    if test is not None and "covariates" in remedy.reading:
        raise InputError(
            "The test file was read without those columns. Choose them on Data, and search again."
        )
    preparation = replace(run.order.recipe.preparation, **remedy.preparation)
    recipe = replace(run.order.recipe, preparation=preparation, **remedy.recipe)
    plan(recipe, data, test)

    if data.cohorts is None:
        study.update(reading=reading, preparation=preparation)
    rerun = study.select(recipe, data, test, run.record.steps)
    if rerun != run:
        write(rerun.work / "remedy.json", to_json(Applied(remedy.label, run.folder.name)))
    return rerun


def applied_to(run: Run) -> Applied | None:
    """The remedy that this run came from, if it did."""
    path = run.work / "remedy.json"
    return read(path, Applied) if path.exists() else None


def review_key(study: Study, run: Run) -> str:
    """It changes whenever the run's review would: with the study's other runs, and its clinical columns."""
    finished = sorted(other.folder.name for other in study.runs() if other.done)
    description = study.folder / "data" / f"{run.order.data}.json"
    saved_at = description.stat().st_mtime_ns if description.exists() else 0
    return f"{run.folder} {saved_at} {finished}"
