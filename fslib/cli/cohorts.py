"""Several files on the command line, each a cohort, as one Dataset."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fslib.cli.inputs import opening_of, preparation_of, reading_of
from fslib.cli.rerun import chosen_in
from fslib.cli.terminal import note
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparation import suggest_preparation
from fslib.errors import InputError, listed
from fslib.reading.cohorts.files import cohort_names, owners_of, readings_for
from fslib.reading.cohorts.pooling import OwnCohort, about_cohort, pool_cohorts
from fslib.reading.origin import CohortOrigin, FileNames, Origin
from fslib.reading.read import Table, assemble, load
from fslib.reading.sheets import read_sheet
from fslib.selection.recipe_file import RecipeFile


@dataclass(frozen=True)
class Pooled:
    data: Dataset
    origin: Origin


def read_cohorts(options: Namespace) -> Pooled:
    if options.join:
        raise InputError("--join adds measurements to one table, so it cannot go with several cohorts.")
    paths = _by_name(options.data)
    sheets = _sheets_by_cohort(options, paths)
    loaded = {name: _loaded(options, name, path, sheets) for name, path in paths.items()}
    if options.annotation and not any(one.files.annotation for one in loaded.values()):
        raise InputError(f"No feature in {options.annotation.name} is in any cohort. Check the platform.")
    readings = readings_for({name: one.table for name, one in loaded.items()}, reading_of(options))
    cohorts = []
    origins = []
    for name in paths:
        one = loaded.pop(name)  # so that a table and its Dataset are not both kept
        with _in_cohort(name):
            data = assemble(one.table, readings[name])
        preparation = preparation_of(options, data)
        cohorts.append(OwnCohort(name, data, preparation))
        origins.append(CohortOrigin(name, readings[name], opening_of(options), one.files, preparation))
    align = options.align or "auto"
    origin = Origin(reading_of(options), opening_of(options), origins[0].files, tuple(origins), align)
    return Pooled(pool_cohorts(cohorts, align, options.positive), origin)


def read_cohorts_as_saved(options: Namespace, saved: RecipeFile) -> Pooled:
    """The recipe's own files are read as they were. Other files take the choices made for all its cohorts."""
    origin = saved.origin
    own = {cohort.files.table: cohort for cohort in origin.cohorts}
    paths = _with_companions(options.data, own)
    align = options.align or origin.align
    given = chosen_in(reading_of(options)) | chosen_in(opening_of(options))
    same_files = len(own) == len(paths) and own.keys() == {path.name for path in paths}
    if same_files and not given and not options.annotation:
        cohorts = [_as_saved(path, own[path.name], options.labels or []) for path in paths]
        pooled = Pooled(pool_cohorts(cohorts, align, origin.reading.positive), replace(origin, align=align))
    else:
        general = chosen_in(origin.reading) | origin.opening.arguments
        changed = general | given | {"data": paths, "align": align}
        pooled = read_cohorts(Namespace(**(vars(options) | changed)))
    if saved.data.digest not in ("", pooled.data.digest):
        note("Note: These are not exactly the data that the recipe was made on, so the result may differ.")
    return pooled


def _with_companions(paths: list[Path], own: Mapping[str, CohortOrigin]) -> list[Path]:
    """Given one file, the recipe's other cohorts are looked for beside it."""
    if len(paths) > 1:
        return paths
    beside = [paths[0].parent / Path(name).name for name in own]
    if paths[0].name not in own or not all(path.is_file() for path in beside):
        raise InputError(f"The recipe was made on several cohorts. Give a file for each: {listed(own, 20)}.")
    note(f"Note: Reading {listed(beside, 20)}, as the recipe did.")
    return beside


def _as_saved(path: Path, saved: CohortOrigin, labels: list[Path]) -> OwnCohort:
    def found(name: str) -> Path:
        return next((sheet for sheet in labels if sheet.name == name), path.parent / Path(name).name)

    with _in_cohort(saved.name):
        table = load(
            [path, *map(found, saved.files.joined)],
            [found(name) for name in saved.files.labels],
            annotation=found(saved.files.annotation) if saved.files.annotation else None,
            target=saved.reading.target,
            **saved.opening.arguments,
        )
        data = assemble(table, saved.reading)
    return OwnCohort(saved.name, data, saved.preparation or suggest_preparation(data))


def _by_name(paths: list[Path]) -> dict[str, Path]:
    names = cohort_names(paths)
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f'Two cohorts are called "{twice}". Give each once, in files of different names.')
    return dict(zip(names, paths, strict=True))


def _sheets_by_cohort(options: Namespace, paths: Mapping[str, Path]) -> dict[str, list[Path]]:
    sheets: dict[str, list[Path]] = {name: [] for name in paths}
    if not options.labels:
        return sheets
    tables = {}
    for name, path in paths.items():
        with _in_cohort(name):
            tables[name] = load(path, **opening_of(options).arguments)
    for place, path in enumerate(options.labels):
        sheet = read_sheet(path, options.data[0], options.sheet, encoding=options.encoding)
        in_same_place = list(paths)[place] if len(options.labels) == len(paths) else None
        for name in owners_of(sheet, tables, in_same_place):
            sheets[name].append(path)
    return sheets


@dataclass(frozen=True)
class _Loaded:
    table: Table
    files: FileNames


def _loaded(options: Namespace, name: str, path: Path, sheets: Mapping[str, list[Path]]) -> _Loaded:
    settings = {"labels": sheets[name], "target": options.target, **opening_of(options).arguments}
    files = FileNames(path.name, labels=tuple(sheet.name for sheet in sheets[name]))
    if options.annotation:
        with suppress(InputError):  # It may describe another cohort's platform.
            table = load(path, annotation=options.annotation, **settings)
            return _Loaded(table, replace(files, annotation=options.annotation.name))
    with _in_cohort(name):
        return _Loaded(load(path, **settings), files)


@contextmanager
def _in_cohort(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise about_cohort(name, error) from error
