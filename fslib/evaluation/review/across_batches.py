"""Validation with whole sites or plates left out, for a batch column that the user did not declare."""

from dataclasses import dataclass, replace

from fslib.catalogue import SEARCHES
from fslib.dataset.clinical import ClinicalColumn, Role, clinical_columns, pooled
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.evaluation.review.associations import HeldOutScores, Suspect
from fslib.outcomes.records import Estimate
from fslib.selection.preflight import check_selection
from fslib.selection.recipe import Recipe

MOST_PARTS = 4  # each costs a whole selection, so more batches than this are left out several at a time


@dataclass(frozen=True)
class AcrossBatches:
    column: str
    estimate: Estimate
    parts: int


@dataclass(frozen=True)
class SuspectBatch:
    column: ClinicalColumn
    suspect: Suspect


def suspect_batches(scores: HeldOutScores) -> list[SuspectBatch]:
    """The undeclared batch columns that follow the outcome or the score, the most worrying first."""
    found = []
    for column in clinical_columns(scores.data):
        if column.role is Role.BATCH and not column.declared:
            suspect = scores.suspect(column.terms)
            if suspect.with_outcome.is_clear or suspect.with_score.is_clear:
                found.append(SuspectBatch(column, suspect))
    return sorted(found, key=lambda batch: (not batch.suspect.explains_much, batch.suspect.with_outcome.p))


def is_cheap(recipe: Recipe) -> bool:
    """Whether a few more selections are a small part of the run. Otherwise they wait for a button."""
    return SEARCHES[recipe.search].shuffles > 0


def by_batches(recipe: Recipe, data: Dataset, column: ClinicalColumn, most: int | None) -> Dataset | None:
    """The data with this column as its batches, pooled into `most`; None if none could be left out."""
    names = pooled(column.cells, most or len(data.samples))
    if data.cohorts:  # They are left out already, and pooled cohorts cannot be divided anew.
        return None
    batched = replace(data, batches=tuple(names))
    try:
        check_selection(recipe, batched)
    except InputError:
        return None
    return batched
