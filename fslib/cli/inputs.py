"""Options to a Dataset. Nothing here imports a model, so a command that only reads starts quickly."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from fslib.cli.terminal import as_flags
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import Preparation, after_pooling, suggest_preparation
from fslib.errors import InputError
from fslib.findings import Finding
from fslib.reading.opening import Opening, as_layout, as_long_columns
from fslib.reading.origin import FileNames, Origin
from fslib.reading.read import Reading, Table, assemble, load
from fslib.report.findings import with_answers


def opening_of(options: Namespace) -> Opening:
    choices = given(options, Opening)
    choices["layout"] = as_layout(options.layout)
    choices["long"] = as_long_columns(options.long)
    return Opening(**choices)


def reading_of(options: Namespace) -> Reading:
    return Reading(**given(options, Reading))


def origin_of(options: Namespace) -> Origin:
    files = FileNames(
        table=options.data[0].name,
        joined=tuple(path.name for path in options.join),
        labels=tuple(path.name for path in options.labels or ()),
        annotation=options.annotation and options.annotation.name,
    )
    return Origin(reading_of(options), opening_of(options), files)


def table_of(options: Namespace, path: Path, **overrides: Any) -> Table:
    settings = {"labels": options.labels, "annotation": options.annotation, "target": options.target}
    return load([path, *options.join], **(settings | opening_of(options).arguments | overrides))


def read_for_analysis(options: Namespace, path: Path) -> Dataset:
    return for_analysis(assemble(table_of(options, path), reading_of(options)))


def for_analysis(data: Dataset) -> Dataset:
    data.y  # noqa: B018  (refuses a table without an outcome)
    return data.in_order()


def read_each(options: Namespace) -> dict[str, Dataset]:
    """A dataset for each file, named by the start of the file's name where that tells them apart."""
    names = [path.name.split(".")[0] for path in options.data]
    if len(set(names)) < len(names) or "average" in names:
        names = [str(path) for path in options.data]
    return {name: read_for_analysis(options, path) for name, path in zip(names, options.data, strict=True)}


def finding_line(finding: Finding) -> str:
    text = with_answers([finding], as_flags)
    return f"{finding.level.capitalize()}: {text}"


def preparation_of(options: Namespace, data: Dataset) -> Preparation:
    chosen = given(options, Preparation)
    suggested = suggest_preparation(data)
    if "transform" in chosen:  # whoever names the scale gets it, and no normalisation that they did not name
        suggested = replace(suggested, normalise="none")
    if chosen.get("transform", suggested.transform) != suggested.transform:
        suggested = replace(suggested, min_detected=0.0)
    return after_pooling(data, replace(suggested, **chosen))


def file_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def given(options: Namespace, *records: type) -> dict[str, Any]:
    """The options that were given and are named like fields of these records."""
    names = {field.name for record in records for field in fields(record)}
    return {name: value for name, value in vars(options).items() if name in names and value is not None}
