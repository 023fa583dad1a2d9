"""Files to a Dataset: `load` reads them, `assemble` applies the user's choices, `read_dataset` does both."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fslib.checks.measurements import check
from fslib.dataset.dataset import Dataset
from fslib.dataset.patients import PATIENT_RULES, derive_patients, suggest_patient_rules
from fslib.errors import InputError
from fslib.reading import platforms
from fslib.reading.assemble import assemble
from fslib.reading.choices import Reading
from fslib.reading.formats.orientation import Hints
from fslib.reading.formats.tables import read_table
from fslib.reading.joins import annotate, join_tables
from fslib.reading.marking.reader import read_marked
from fslib.reading.opening import Layout, Opening, as_layout, as_long_columns
from fslib.reading.outcome import obvious_target
from fslib.reading.roles.strays import set_aside_strays
from fslib.reading.sheets import join_sheets, read_sheet
from fslib.reading.table import Table

__all__ = [
    "PATIENT_RULES",
    "Reading",
    "Table",
    "assemble",
    "check",
    "derive_patients",
    "load",
    "obvious_target",
    "read_dataset",
    "suggest_patient_rules",
]

File = str | os.PathLike[str]
Files = File | Sequence[File]


def read_dataset(
    path: Files,
    target: str | None = None,
    labels: Files | None = None,
    *,
    annotation: File | None = None,
    samples_in: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    layout: Layout | File | None = None,
    long: str | Sequence[str] | None = None,
    quantity: str | None = None,
    known_features: Iterable[str] = (),
    time: str | None = None,
    positive: str | None = None,
    task: str | None = None,
    group: str | None = None,
    patient_rule: str | None = None,
    batch: str | None = None,
    covariates: Iterable[str] = (),
    exclude: Iterable[str] = (),
    include: Iterable[str] = (),
    after_outcome: Iterable[str] = (),
    drop_samples: Iterable[str] = (),
    drop_classes: Iterable[str] = (),
    merge_classes: Mapping[str, str] | None = None,
    assigned: Mapping[str, str] | None = None,
    missing_code: float | None = None,
    ordered: bool = False,
    text: str | None = None,
    identifiers: str | None = None,
    collapse: str | None = None,
) -> Dataset:
    """Read and check a table of measurements. The result's `findings` say how it was understood.

    Parameters
    ----------
    path : a file; several tables, to be joined by sample; or each sample's own file, such as its counts.
    target : the outcome's column or row. By default an obvious one; failing that, the result has no outcome.
    labels : sample sheets, joined by identifier, or a CLS file.
    annotation : a GEO platform or other table that gives each feature's symbol and description.
    samples_in : "rows" or "columns". Inferred by default.
    sheet : the sheet of an Excel workbook. By default the largest that is not hidden.
    encoding : of a text file, such as "cp1251". By default it is detected, and named in a finding.
    layout : a layout file saved from the app, which says where the table lies on its sheet; or "guess",
        which confirms the reader's own guess where it would otherwise stop with a question.
    long : the columns of a long table that hold the sample, the feature and the value.
    quantity : which of a platform's quantities, or of an h5ad file's layers, to read.
    known_features : for new samples, the features of a saved panel. They settle the orientation and are
        never left out. No outcome is guessed, and `target` may be absent.
    time : the column of follow-up times. It makes `target` the status of a survival outcome.
    positive : of two classes, the one to detect; or the status that means the event.
    task : "classification" or "regression", for an outcome of numbers.
    group, batch, covariates : columns that describe the design, and are then not features.
    patient_rule : derives groups from `group`, or else from the sample names: "drop-last-letter",
        "drop-last-part", "first-part", "last-part", or "first-12" with any number.
    exclude, include : columns to leave out, and clinical or left-out columns to use as features.
    after_outcome : columns that defined the outcome or were measured after it. The review then takes them as
        neither confounders nor a baseline.
    drop_samples, drop_classes : what to leave out.
    merge_classes : new names for classes; those given one name become one class.
    assigned : each sample's class, in place of an outcome column.
    missing_code : a number such as -999 that stands for a missing value.
    ordered : the rows are a time series, in the order of the file. Its time column is then not a feature.
    text : a column of documents, whose terms become the features. A table with nothing else needs no name.
    identifiers : what the features' names are: "symbol", "ensembl", "entrez", "uniprot" or "none". By default
        they are recognised.
    collapse : "genes" keeps one feature for each gene, the one with the highest mean.

    Examples
    --------
    >>> table = Path("study.csv")
    >>> _ = table.write_text("sample,TP53,ESR1,class\\nP1,1.2,7.5,ill\\nP2,3.4,7.1,well\\nP3,1.5,6.8,ill\\n")
    >>> read_dataset(table, "class")
    Dataset(3 samples, 2 features, {'ill': 2, 'well': 1})
    """
    collections: dict[str, Any] = {
        "covariates": covariates,
        "exclude": exclude,
        "include": include,
        "after_outcome": after_outcome,
        "drop_samples": drop_samples,
        "drop_classes": drop_classes,
        "merge_classes": merge_classes,
        "assigned": assigned,
    }
    reading = Reading(
        target=target,
        time=time,
        positive=positive,
        task=task,
        group=group,
        patient_rule=patient_rule,
        batch=batch,
        missing_code=missing_code,
        ordered=ordered,
        text=text,
        identifiers=identifiers,
        collapse=collapse,
        **collections,
    )
    table = load(
        path,
        labels,
        annotation=annotation,
        samples_in=samples_in,
        sheet=sheet,
        encoding=encoding,
        layout=layout,
        long=long,
        quantity=quantity,
        known_features=known_features,
        target=reading.target,
    )
    return assemble(table, reading)


def load(
    path: Files,
    labels: Files | None = None,
    *,
    annotation: File | None = None,
    samples_in: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    layout: Layout | File | None = None,
    long: str | Sequence[str] | None = None,
    quantity: str | None = None,
    known_features: Iterable[str] = (),
    target: str | None = None,
) -> Table:
    """Read and join the files. The options are as in `read_dataset`; `target` only helps to orient."""
    opening = Opening(
        samples_in=samples_in,
        sheet=sheet,
        encoding=encoding,
        layout=as_layout(layout),
        long=as_long_columns(long),
        quantity=quantity,
    )
    if not (paths := _paths(path)):
        raise InputError("No data file was given. Choose a table of samples and features.")
    sheets = [read_sheet(file, paths[0], sheet, encoding=encoding) for file in _paths(labels)]
    listed_samples = frozenset(name for sample_sheet in sheets for name in sample_sheet.names)
    hints = Hints(opening, target, frozenset(known_features), listed_samples)
    table = platforms.from_files(paths, opening) or _joined(paths, hints)
    table = join_sheets(table, sheets)
    if annotation is not None:
        table = annotate(
            table, read_sheet(Path(annotation), paths[0], sheet, of_features=True, encoding=encoding)
        )
    return set_aside_strays(replace(table, known_features=hints.features))


def _joined(paths: list[Path], hints: Hints) -> Table:
    opening = hints.opening
    table = _first_table(paths[0], hints)
    for file in paths[1:]:
        # The other options describe the first table alone.
        other = Opening(encoding=opening.encoding)
        hints = replace(hints, opening=other, samples=hints.samples | set(table.samples))
        table = join_tables(table, read_table(file, hints), file.name)
    return table if opening.layout is None else _answered(table)


def _first_table(path: Path, hints: Hints) -> Table:
    layout = hints.opening.layout
    if layout is None:
        return read_table(path, hints)
    if layout.is_marked:
        return read_marked(path, hints)
    return replace(read_table(path, hints), questions=())


def _answered(table: Table) -> Table:
    """A layout describes the first table alone, so doubts about the others stay in sight as warnings."""
    warnings = [replace(question, level="warning", answers=()) for question in table.questions]
    return replace(table.with_findings(*warnings), questions=())


def _paths(files: Files | None) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files or ()]
