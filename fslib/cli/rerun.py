"""Reading a table as a saved recipe says. An option that is given beside the recipe has the last word."""

from argparse import Namespace
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from fslib.cli.inputs import for_analysis, opening_of, reading_of, table_of
from fslib.cli.terminal import note
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, listed
from fslib.reading.origin import FileNames
from fslib.reading.outcome import read_outcome
from fslib.reading.read import Reading, Table, assemble
from fslib.selection.recipe_file import DataFacts, RecipeFile
from fslib.study.choices import still_valid, with_outcome


@dataclass(frozen=True)
class Restored:
    options: Namespace  # as if the user had typed the recipe's choices too
    data: Dataset
    warnings: tuple[str, ...]  # about what the recipe had and this run lacks


def read_as_saved(options: Namespace, saved: RecipeFile) -> Restored:
    opening = saved.origin.opening.arguments | chosen_in(opening_of(options))
    companions = _companions(options, saved.origin.files)
    options = Namespace(**(vars(options) | opening | companions))
    absent = _absent_files(options, saved.origin.files)
    try:
        table = table_of(options, options.data[0], target=options.target or saved.origin.reading.target)
        reading = _reading(reading_of(options), saved, table)
        data = for_analysis(assemble(replace(table, questions=()), reading))
        # The same data were accepted once, so only other data need to answer the reader's questions.
        if table.questions and data.digest != saved.data.digest:
            data = for_analysis(assemble(table, reading))
    except InputError as error:
        raise InputError(" ".join([str(error), *absent])) from error

    warnings = _lost_design(saved.data, data)
    if saved.data.digest not in ("", data.digest):
        warnings += absent
        note(
            "Note: These are not exactly the data that the recipe was made on "
            f"({saved.data.samples:,} samples, {saved.data.features:,} features), so the result may differ."
        )
    return Restored(Namespace(**(vars(options) | vars(reading))), data, tuple(warnings))


def chosen_in(record: Any) -> dict[str, Any]:
    """The fields of a record that are not at their defaults."""
    default = type(record)()
    names = [field.name for field in fields(record)]
    return {name: getattr(record, name) for name in names if getattr(record, name) != getattr(default, name)}


def _companions(options: Namespace, files: FileNames) -> dict[str, Any]:
    """The options for the recipe's other files, where they lie beside the same table under the same names."""
    table: Path = options.data[0]
    if table.name != files.table:
        return {}
    found: dict[str, Any] = {}
    for option, names in _by_option(files).items():
        paths = [table.parent / Path(name).name for name in names]
        if paths and not getattr(options, option) and all(path.is_file() for path in paths):
            found[option] = paths[0] if option == "annotation" else paths
            note(f"Note: Also reading {listed(paths)}, as the recipe did.")
    return found


def _absent_files(options: Namespace, files: FileNames) -> list[str]:
    return [
        f"The recipe's run also read {listed(names)}; give that with --{option}."
        for option, names in _by_option(files).items()
        if names and not getattr(options, option)
    ]


def _by_option(files: FileNames) -> dict[str, tuple[str, ...]]:
    annotation = (files.annotation,) if files.annotation else ()
    return {"join": files.joined, "labels": files.labels, "annotation": annotation}


def _reading(given: Reading, saved: RecipeFile, table: Table) -> Reading:
    """The saved choices that this table can follow, under the given ones."""
    reading = saved.origin.reading
    if not reading.assigned:
        reading = replace(reading, target=reading.target or saved.data.target)
    group = reading.group
    reading = still_valid(reading, table)
    if given.target and table.find(given.target) != table.find(reading.target or ""):
        reading = with_outcome(reading, given.target)
    # A rule for finding patients belongs to the column that it was chosen for.
    if reading.group != group or given.group not in (None, group):
        reading = replace(reading, patient_rule=None)
    reading = replace(reading, **chosen_in(given))

    if given.positive is None and (outcome := read_outcome(table, reading)):
        positive = reading.positive or saved.data.positive
        classes = set(outcome.labels) - {""}
        applies = positive in classes and len(classes) == 2
        reading = replace(reading, positive=positive if applies else None)
    return reading


def _lost_design(then: DataFacts, data: Dataset) -> list[str]:
    warnings = []
    if then.groups and not data.groups:
        warnings.append(
            "The recipe kept each patient's samples together in groups, and this run has no groups. If a "
            "patient has several samples, the estimate is too good. Give --group or --patient-rule."
        )
    if then.batches and not data.batches:
        warnings.append(
            "The recipe was validated by leaving each batch out, and this run has no batches. "
            "The estimate may be too good for a new batch. Give --batch."
        )
    if then.covariates and data.covariates is None:
        warnings.append(
            f"The recipe's model also had {listed(then.covariates)}, and this one has no covariates. "
            "Give --covariates."
        )
    return warnings
