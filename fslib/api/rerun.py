"""Reading data as a saved recipe says.

An option that is given beside the recipe has the last word, and "none" clears what the recipe has. Whatever
else the recipe names must be there.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fslib.api.cohorts import read_study
from fslib.api.repeating import RECIPE, Reader, repeated
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import suggest_preparation
from fslib.errors import InputError, listed
from fslib.findings import Finding, OpenQuestions, note, question
from fslib.progress import Progress
from fslib.reading.choices import NONE
from fslib.reading.cohorts.pooling import OwnCohort, in_cohort, pool_cohorts
from fslib.reading.in_memory import Input
from fslib.reading.origin import CohortOrigin, FileNames, Origin
from fslib.reading.read import StudyDesign, Table, assemble
from fslib.selection.recipe_file import RecipeFile
from fslib.spec import Companions, Spec
from fslib.study.choices import absent_names, with_outcome
from fslib.study.inputs import for_analysis, origin_of, table_of


def read_as_saved(spec: Spec, saved: RecipeFile, progress: Progress) -> tuple[Spec, Dataset, Origin]:
    """The Spec as if the user had given the recipe's choices too, its data, and how they were read."""
    whole = replace(spec, **(saved.origin.opening.given | vars(_reading(spec, saved)) | spec.opening.given))
    if saved.origin.cohorts or len(spec.data) > 1:
        data, origin = _cohorts(spec, _without_none(whole), saved, progress)
    else:
        whole = _with_companions(whole, saved.origin.files, progress)
        data = _one_table(spec, whole, saved)
        origin = origin_of(_without_none(whole))
    if lost := list(_lost_design(whole, saved, data)):
        raise OpenQuestions(lost)
    then = saved.data
    if then.digest not in ("", data.digest) and data.withheld != RECIPE:
        progress.notice(note("recipe.other_data", samples=then.samples, features=then.features))
    return _without_none(whole), data, origin


def _reading(spec: Spec, saved: RecipeFile) -> StudyDesign:
    """The saved choices, under the given ones."""
    reading = saved.origin.reading
    if not (reading.assigned or saved.origin.cohorts):
        target = reading.target or saved.data.target
        reading = replace(reading, target=target, positive=reading.positive or saved.data.positive)
    if spec.target and spec.target.casefold() != (reading.target or "").casefold():
        reading = with_outcome(reading, spec.target)
    if spec.merge_classes or spec.drop_classes:  # The recipe's class to detect may be among them.
        reading = replace(reading, positive=None)
    if spec.group not in (None, reading.group):  # A rule belongs to the column that it was chosen for.
        reading = replace(reading, patient_rule=None)
    return replace(reading, **spec.reading.given)


def _without_none(spec: Spec) -> Spec:
    said = spec.given_of(Companions, StudyDesign)
    cleared = [name for name, value in said.items() if value in [(NONE,), (Path(NONE),), Path(NONE)]]
    return spec.answered(dict.fromkeys(cleared))


def _one_table(spec: Spec, whole: Spec, saved: RecipeFile) -> Dataset:
    absent = list(_absent_files(whole, saved.origin.files))
    whole = _without_none(whole)
    table = table_of(whole)
    if lacking := list(_absent_names(spec, whole, table)):
        raise OpenQuestions(absent or lacking)
    accepted = replace(table, questions=())  # The recipe's very data were accepted once.
    if data := repeated(saved.data.digest, lambda read: for_analysis(read(accepted, whole.reading))):
        return data
    if absent:
        raise OpenQuestions(absent)
    return for_analysis(assemble(table, whole.reading))


def _by_option(files: FileNames) -> dict[str, tuple[str, ...]]:
    annotation = (files.annotation,) if files.annotation else ()
    return {"join": files.joined, "labels": files.labels, "annotation": annotation}


def _with_companions(spec: Spec, files: FileNames, progress: Progress) -> Spec:
    """The Spec with the recipe's other files, where they lie beside the same table under the same names."""
    table = spec.data[0]
    if not isinstance(table, Path) or table.name != files.table:
        return spec
    found: dict[str, Any] = {}
    for option, names in _by_option(files).items():
        paths = [table.parent / Path(name).name for name in names]
        if paths and not getattr(spec, option) and all(path.is_file() for path in paths):
            found[option] = paths[0] if option == "annotation" else paths
            progress.notice(note("recipe.also_read", files=list(map(str, paths))))
    return replace(spec, **found)


def _absent_files(spec: Spec, files: FileNames) -> Iterator[Finding]:
    for option, names in _by_option(files).items():
        if names and not getattr(spec, option):
            yield question("recipe.lacks_file", {option: NONE}, files=names, option=option)


def _absent_names(spec: Spec, whole: Spec, table: Table) -> Iterator[Finding]:
    """The recipe's columns and samples that this table lacks. The user's own are refused on assembling."""
    for option, absent, rest in absent_names(whole, table):
        if option not in spec.given:
            answers = [] if option in ("target", "time", "start", "text") else [{option: rest or NONE}]
            noun = "sample" if option == "drop_samples" else "column"
            facts: dict[str, Any] = {"names": absent, "option": option, "table": whole.data[0].name}
            yield question("recipe.lacks_name", *answers, noun=noun, **facts)


def _lost_design(whole: Spec, saved: RecipeFile, data: Dataset) -> Iterator[Finding]:
    """Questions about the groups and batches that the recipe had, if it does not name their columns."""
    if saved.origin.cohorts:
        return
    if saved.data.groups and not (data.groups or whole.group or whole.patient_rule):
        yield question("recipe.lacks_groups", {"group": NONE})
    if saved.data.batches and not (data.batches or whole.batch):
        yield question("recipe.lacks_batches", {"batch": NONE})


def _cohorts(spec: Spec, whole: Spec, saved: RecipeFile, progress: Progress) -> tuple[Dataset, Origin]:
    """The recipe's own files are read as they were. Other files take the choices made for all its cohorts."""
    origin = saved.origin
    own = {cohort.files.table: cohort for cohort in origin.cohorts}
    sources = spec.data if len(spec.data) > 1 else _cohorts_beside(spec.data[0], own, progress)
    paths = [source for source in sources if isinstance(source, Path)]
    align = spec.align or origin.align
    same_files = len(own) == len(sources) and own.keys() == {path.name for path in paths}
    if not same_files or spec.reading.given or spec.opening.given or spec.annotation or spec.join:
        return read_study(replace(whole, data=sources, align=align))
    tables = [(own[path.name], _table_as_saved(path, own[path.name], spec.labels)) for path in paths]

    def pooled(read: Reader) -> Dataset:
        cohorts = [_own_cohort(cohort, table, read) for cohort, table in tables]
        return pool_cohorts(cohorts, align, origin.reading.positive)

    return repeated(saved.data.digest, pooled) or pooled(assemble), replace(origin, align=align)


def _cohorts_beside(first: Input, own: Mapping[str, CohortOrigin], progress: Progress) -> tuple[Input, ...]:
    """Given one file, the recipe's other cohorts are looked for beside it."""
    beside = [first.parent / Path(name).name for name in own] if isinstance(first, Path) else []
    if first not in beside or not all(path.is_file() for path in beside):
        raise InputError(f"The recipe was made on several cohorts. Give a file for each: {listed(own, 20)}.")
    progress.notice(note("recipe.also_read", files=[str(path) for path in beside if path != first]))
    return tuple(beside)


def _table_as_saved(path: Path, saved: CohortOrigin, labels: tuple[Input, ...]) -> Table:
    def found(name: str) -> Input:
        return next((sheet for sheet in labels if sheet.name == name), path.parent / Path(name).name)

    files = saved.files
    own = Spec(
        (path,),
        join=tuple(map(found, files.joined)),
        labels=tuple(map(found, files.labels)),
        annotation=found(files.annotation) if files.annotation else None,
        target=saved.reading.target,
        **saved.opening.given,
    )
    with in_cohort(saved.name):
        return table_of(own)


def _own_cohort(saved: CohortOrigin, table: Table, read: Reader) -> OwnCohort:
    with in_cohort(saved.name):
        data = read(table, saved.reading)
    return OwnCohort(saved.name, data, saved.preparation or suggest_preparation(data))
