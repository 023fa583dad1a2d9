"""What the ``--out`` folder of a selection keeps beside its run, so that its result can be opened again."""

from dataclasses import dataclass
from pathlib import Path

from fslib.errors import InputError
from fslib.genes.sets import GeneSet
from fslib.reading.origin import Origin
from fslib.report.result import Result
from fslib.serial import to_json
from fslib.study.run import JobRequest, Run
from fslib.study.saving.datasets import load_dataset, save_dataset
from fslib.study.saving.storage import read, write
from fslib.study.study import Study


@dataclass(frozen=True)
class _Extras:
    """What a Result has beyond its analysis and its data."""

    gene_sets: tuple[GeneSet, ...]


def run_in(folder: Path, order: JobRequest, origin: Origin | None = None) -> Run:
    """A new run in this folder, or the one that the same job began there."""
    work = Run(folder).work
    if not (work / "run.json").exists() and any(work.glob("[!.]*")):
        raise InputError(
            f"{folder} already has a folder called work, where fslib would keep its progress. "
            "Choose another folder."
        )
    return Run.ensure(folder, order, origin=origin)


def keep_result(run: Run, result: Result, seconds: float) -> None:
    """Save the analysis, and the data that it needs under ``work/data``, as a study does."""
    if not run.done:
        with run.held():
            run.finish(result.analysis, seconds)
    for data in filter(None, (result.data, result.test_set)):
        save_dataset(run.work / "data", data)
    write(run.work / "extras.json", to_json(_Extras(result.gene_sets)))


def open_result(folder: Path) -> Result:
    """Open a result from an ``--out`` folder, or from the folder of one of a study's runs."""
    run = Run(folder)
    if not (run.work / "run.json").is_file() or run.order.kind != "select":
        raise InputError(f"There is no saved selection at {folder}. Give the folder of a finished selection.")
    if not run.done:
        raise InputError(f"The run in {folder} did not finish. Repeat its selection, which resumes it.")

    if (run.work / "extras.json").is_file():
        return _kept_result(run)
    study_folder = folder.resolve().parent.parent
    if (study_folder / "study.json").is_file():
        return Study(study_folder).result(run)
    raise InputError(
        f"The run in {folder} has no copy of its data. To add one and keep its result, select again from "
        "its table, with the recipe.json of this folder as the recipe and this folder as the output."
    )


def _kept_result(run: Run) -> Result:
    extras = read(run.work / "extras.json", _Extras)
    analysis = run.analysis()
    data = load_dataset(run.work / "data", run.order.data)
    test = None
    if (run.work / "data" / f"{run.order.test}.json").is_file():
        test = load_dataset(run.work / "data", str(run.order.test))
    return Result(analysis, data, run.record.origin, extras.gene_sets, test_set=test)
