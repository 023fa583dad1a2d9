"""Keeping the user's choices when the files change."""

from dataclasses import replace
from typing import Any

from fslib.errors import InputError
from fslib.reading.choices import NONE
from fslib.reading.features.genes import columns_meant
from fslib.reading.outcomes.outcome import read_outcome
from fslib.reading.read import StudyDesign, Table
from fslib.reading.table import MAX_CLASSES

# The options that name a column, and those that name several. `exclude` may also name a gene.
COLUMNS = ("target", "time", "start", "text", "group", "batch")
COLUMN_LISTS = ("covariates", "include", "after_outcome")
_ABOUT_THE_OUTCOME = (
    *("time", "start", "positive", "competing", "task", "prefiltered"),
    *("assigned", "merge_classes", "drop_classes"),
)


def still_valid(reading: StudyDesign, table: Table) -> StudyDesign:
    """The choices, less those that name columns or samples which this table lacks."""
    samples = set(table.samples)
    changes: dict[str, Any] = {
        name: None
        for name in COLUMNS
        if getattr(reading, name) != NONE and not table.find(getattr(reading, name) or "")
    }
    changes |= {name: tuple(filter(table.find, getattr(reading, name))) for name in COLUMN_LISTS}
    changes["exclude"] = tuple(
        name for name in reading.exclude if columns_meant(name, table, reading.identifiers)
    )
    changes["drop_samples"] = tuple(name for name in reading.drop_samples if name in samples)
    changes["assigned"] = {name: kind for name, kind in dict(reading.assigned).items() if name in samples}
    kept = replace(reading, **changes)
    return kept if kept.target or kept.assigned else with_outcome(kept, None)


def with_outcome(reading: StudyDesign, target: str | None, **choices: Any) -> StudyDesign:
    """Another outcome, and so none of the choices about the earlier one's classes."""
    cleared: dict[str, Any] = dict.fromkeys(_ABOUT_THE_OUTCOME)
    cleared |= {name: None for name in ("group", "batch") if getattr(reading, name) == target}
    cleared |= {
        name: tuple(column for column in getattr(reading, name) if column != target)
        for name in ("exclude", *COLUMN_LISTS)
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
