"""A Spec's files as a Dataset, for Python, the commands and the app alike.

Nothing here imports a model, so a job that only reads starts quickly.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fslib.checks.totals import with_findings_under
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import TRANSFORMS, Preparation
from fslib.errors import InputError
from fslib.findings import note
from fslib.progress import Progress
from fslib.reading.origin import FileNames, Origin
from fslib.reading.read import Table, assemble, load
from fslib.report.sentences.overview import summary
from fslib.report.sentences.preparation import describe_preparation
from fslib.spec import Spec


def origin_of(spec: Spec) -> Origin:
    files = FileNames(
        table=spec.data[0].name if spec.data else "",
        joined=tuple(source.name for source in spec.join),
        labels=tuple(source.name for source in spec.labels),
        annotation=spec.annotation.name if spec.annotation else None,
    )
    return Origin(spec.reading, spec.opening, files)


def table_of(spec: Spec, known_features: Sequence[str] = ()) -> Table:
    """The Spec's only table, with its further files joined."""
    if len(spec.data) > 1:
        raise InputError("Give one table at a time.")
    return load(
        [*spec.data, *spec.join],
        spec.labels,
        annotation=spec.annotation,
        known_features=known_features,
        target=spec.target,
        **spec.opening.arguments,
    )


def read_for_analysis(spec: Spec) -> Dataset:
    return for_analysis(assemble(table_of(spec), spec.reading))


def for_analysis(data: Dataset) -> Dataset:
    data.y  # noqa: B018  (refuses a table without an outcome)
    return data.in_order()


def read_each(spec: Spec) -> dict[str, Dataset]:
    """A dataset for each table, named by the start of the file's name where that tells them apart."""
    names = [source.name.split(".")[0] for source in spec.data]
    if len(set(names)) < len(names) or "average" in names:
        names = [str(source) for source in spec.data]
    return {
        name: read_for_analysis(replace(spec, data=(source,)))
        for name, source in zip(names, spec.data, strict=True)
    }


def file_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def introduce(data: Dataset, preparation: Preparation, progress: Progress) -> None:
    """Say how the study was understood. Call it once all is accepted, so that a refusal stands alone."""
    progress.notice(note("run.study", summary=summary(data), target=data.target))
    for finding in with_findings_under(data, preparation).findings:
        if finding.kind != "needs_log":
            progress.notice(finding)
    if preparation.normalise != "none" or preparation.layers:
        progress.notice(note("run.preparation", steps=describe_preparation(preparation)))
    elif preparation.transform != "none" and not data.text:
        undo = {"transform": "none"}
        progress.notice(note("run.transform", undo, transform=TRANSFORMS[preparation.transform]))
