"""Keeping the user's choices when the files change."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from fslib.errors import InputError
from fslib.reading.choices import NONE
from fslib.reading.features.genes import columns_meant
from fslib.reading.outcomes.outcome import read_outcome
from fslib.reading.read import StudyDesign, Table
from fslib.reading.table import MAX_CLASSES

_COLUMNS = ("target", "time", "start", "text", "group", "batch")
_COLUMN_LISTS = ("covariates", "include", "after_outcome")
_ABOUT_THE_OUTCOME = (
    *("time", "start", "positive", "competing", "task", "prefiltered"),
    *("assigned", "merge_classes", "drop_classes"),
)


def absent_names(reading: StudyDesign, table: Table) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each option that names columns or samples which this table lacks, with those names and the rest."""
    finders: dict[str, Callable[[str], Any]] = dict.fromkeys([*_COLUMNS, *_COLUMN_LISTS], table.find)
    finders["exclude"] = lambda name: columns_meant(name, table, reading.identifiers)
    finders["drop_samples"] = set(table.samples).__contains__
    for option, is_there in finders.items():
        value = getattr(reading, option)
        if not value or value == NONE:
            continue
        names = (value,) if isinstance(value, str) else value
        if absent := [name for name in names if not is_there(name)]:
            yield option, absent, [name for name in names if name not in absent]


def still_valid(reading: StudyDesign, table: Table) -> StudyDesign:
    """The choices, less those that name columns or samples which this table lacks."""
    samples = set(table.samples)
    changes: dict[str, Any] = {option: rest or None for option, _, rest in absent_names(reading, table)}
    changes["assigned"] = {name: kind for name, kind in dict(reading.assigned).items() if name in samples}
    kept = replace(reading, **changes)
    return kept if kept.target or kept.assigned else with_outcome(kept, None)


def with_outcome(reading: StudyDesign, target: str | None, **choices: Any) -> StudyDesign:
    """Another outcome, and so none of the choices about the earlier one's classes."""
    cleared: dict[str, Any] = dict.fromkeys(_ABOUT_THE_OUTCOME)
    cleared |= {name: None for name in ("group", "batch") if getattr(reading, name) == target}
    cleared |= {
        name: tuple(column for column in getattr(reading, name) if column != target)
        for name in ("exclude", *_COLUMN_LISTS)
    }
    return replace(reading, target=target, **(cleared | choices))


def classes_to_offer(table: Table, reading: StudyDesign) -> list[str]:
    """The outcome's classes before any are merged or left out, each under one spelling."""
    try:
        outcome = read_outcome(table, replace(reading, merge_classes=(), drop_classes=()))
    except InputError:
        return []
    if outcome is None or outcome.numbers is not None:
        return []
    classes = sorted(set(outcome.labels) - {""})
    return classes if len(classes) <= MAX_CLASSES else []
