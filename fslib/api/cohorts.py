"""Several tables, each a cohort, as one Dataset."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.reading.cohorts.files import cohort_names, owners_of, readings_for
from fslib.reading.cohorts.pooling import OwnCohort, in_cohort, pool_cohorts
from fslib.reading.in_memory import Input
from fslib.reading.origin import CohortOrigin, FileNames, Origin
from fslib.reading.read import Table, assemble, load, sheet_beside
from fslib.selection.preparing import preparation_of
from fslib.spec import OPTIONS, Spec
from fslib.study.inputs import origin_of, read_for_analysis, table_of


def read_study(spec: Spec) -> tuple[Dataset, Origin]:
    """The Spec's table, or its cohorts pooled, and how that was read."""
    if len(spec.data) == 1:
        return read_for_analysis(spec), origin_of(spec)
    if spec.join:
        raise InputError("A join adds measurements to one table, so it cannot go with several cohorts.")
    sources = _by_name(spec.data)
    sheets = _sheets_by_cohort(spec, sources)
    tables = {}
    files = {}
    for name, source in sources.items():
        with in_cohort(name):
            tables[name], files[name] = _loaded(replace(spec, data=(source,), labels=tuple(sheets[name])))
    if spec.annotation and not any(own.annotation for own in files.values()):
        raise InputError(f"No feature in {spec.annotation.name} is in any cohort. Check the platform.")

    cohorts = []
    origins = []
    for name, reading in readings_for(tables, spec.reading).items():
        with in_cohort(name):
            data = assemble(tables.pop(name), reading)  # so that a table and its Dataset are not both kept
        preparation = preparation_of(spec, data)
        cohorts.append(OwnCohort(name, data, preparation))
        settled = reading.answered(data.settled)
        origins.append(CohortOrigin(name, settled, spec.opening, files[name], preparation))
    align = spec.align or OPTIONS["align"].default
    origin = Origin(spec.reading, spec.opening, origins[0].files, tuple(origins), align)
    return pool_cohorts(cohorts, align, spec.positive), origin


def _by_name(sources: tuple[Input, ...]) -> dict[str, Input]:
    names = cohort_names([source if isinstance(source, Path) else Path(source.name) for source in sources])
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f'Two cohorts are called "{twice}". Give each once, in files of different names.')
    return dict(zip(names, sources, strict=True))


def _sheets_by_cohort(spec: Spec, sources: Mapping[str, Input]) -> dict[str, list[Input]]:
    sheets: dict[str, list[Input]] = {name: [] for name in sources}
    if not spec.labels:
        return sheets
    tables = {}
    for name, source in sources.items():
        with in_cohort(name):
            tables[name] = load(source, **spec.opening.arguments)
    for place, source in enumerate(spec.labels):
        in_same_place = list(sources)[place] if len(spec.labels) == len(sources) else None
        for name in owners_of(sheet_beside(spec.data[0], source, spec.opening), tables, in_same_place):
            sheets[name].append(source)
    return sheets


def _loaded(own: Spec) -> tuple[Table, FileNames]:
    if own.annotation:
        with suppress(InputError):  # It may describe another cohort's platform.
            return table_of(own), origin_of(own).files
    own = replace(own, annotation=None)
    return table_of(own), origin_of(own).files
