"""The very data that a recipe was made on, even if its run overlooked patients, a batch or a stray column.

Such a run's panel can be had again, to check a published one. Its estimate is withheld.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.findings import warning
from fslib.reading.choices import NONE
from fslib.reading.read import StudyDesign, Table, assemble

RECIPE = "recipe"  # the reason for withholding
Reader = Callable[[Table, StudyDesign], Dataset]

_DESIGN = (
    "layers",
    "repeated_patients",
    "duplicate_samples",
    "near_identical",
    "batch_confounded",
    "ordered.found",
    "normal_tissue",
)
_COLUMNS = (*_DESIGN, "missing_code", "left_out")
_OVERLOOKED = (_DESIGN, _COLUMNS, (*_COLUMNS, "left_out.follow_up"))


def repeated(digest: str, make: Callable[[Reader], Dataset]) -> Dataset | None:
    """The data that have this digest, if some way of reading gives them."""
    for read in (assemble, _finding_the_batch):
        with suppress(InputError):
            if (data := make(read)).digest == digest:
                return data
    for overlooked in _OVERLOOKED if digest else ():
        with suppress(InputError):
            data = make(partial(_overlooking, overlooked))
            withheld = replace(data, withheld=RECIPE, findings=(warning("recipe.unsafe"), *data.findings))
            if digest in (data.digest, withheld.digest):
                return withheld
    return None


def _finding_the_batch(table: Table, reading: StudyDesign) -> Dataset:
    """A recipe names a batch that was found, but many small ones are pooled only when they are found."""
    return assemble(table, replace(reading, batch=None))


def _overlooking(ids: tuple[str, ...], table: Table, reading: StudyDesign) -> Dataset:
    found = assemble(table, reading, best_guess=True).findings
    undoing = [finding.answers[0] for finding in found if finding.id in ids and finding.answers]
    if any(finding.id == "event.competing" for finding in found):
        undoing.append({"competing": NONE})
    data = assemble(table, reduce(StudyDesign.answered, undoing, reading), best_guess=True)
    kept = [one for one in data.findings if one.level != "question" and one.kind != "repeated_patients"]
    return replace(data, findings=tuple(kept), settled={})
