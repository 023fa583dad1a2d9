"""Normal tissue among tumours. A patient's outcome is no label for it, so it is set aside."""

from dataclasses import replace
from itertools import compress

import numpy as np

from fslib.arrays import Mask
from fslib.dataset import vocabulary as words
from fslib.findings import note
from fslib.reading.choices import StudyDesign
from fslib.reading.outcomes.labels import Outcome
from fslib.reading.outcomes.outcome import read_outcome
from fslib.reading.table import TISSUE, Table

_COLUMN = r"_?((sample|specimen|tissue)[-_. ]?(type|kind|class)([.]samples)?|tissue|source_name|definition)"
_NORMAL = r"(.*[^a-z])?(normal|adjacent|(non|para)[-_ ]?(tumou?r|cancer|malignant)[a-z]*)([ _].*)?"
_TUMOUR = r".*(tumou?r|cancer|carcinoma|primary|metasta).*"
_MOST_SHARED = 0.05  # of the tumours, that may have a label of the normals where the outcome is the tissue


def without_normal_tissue(table: Table, outcome: Outcome, reading: StudyDesign) -> Outcome:
    """The outcome with no label for normal tissue, unless it is what tells the tissues apart."""
    column = _tissue_column(table, outcome)
    if column is None or reading.assigned or column in map(table.find, reading.given_a_role):
        return outcome
    labels = np.array(outcome.labels, object)
    # A table of survival often lists only the tumours, and its normals are no gaps to be filled.
    used = ((labels != "") | bool(outcome.follow_up)) & ~np.isin(table.samples, reading.drop_samples)
    is_normal = words.matches(table.column(column), _NORMAL) & used
    is_tumour = words.matches(table.column(column), _TUMOUR) & used & ~is_normal
    if not is_normal.any() or not is_tumour.any() or _follows_tissue(outcome, is_normal, is_tumour):
        return outcome
    samples = list(compress(table.samples, is_normal.tolist()))
    said = note("normal_tissue", {"exclude": [column]}, samples=samples, column=column)
    # It is read again, so that its own findings count only the tumours.
    again = read_outcome(table, reading.answered({"drop_samples": samples})) or outcome
    labels = np.where(is_normal, "", np.array(again.labels, object))
    return replace(again, labels=labels.tolist(), findings=[*again.findings, said])


def _tissue_column(table: Table, outcome: Outcome) -> str | None:
    """The column that tells tumour from normal.

    Without barcodes, only survival is sure to be the patient's and not the sample's.
    """
    if TISSUE in table.clinical:
        return TISSUE
    named = words.matching(list(table.clinical), _COLUMN) if outcome.follow_up else []
    return next((name for name in named if words.matches(table.column(name), _NORMAL).any()), None)


def _follows_tissue(outcome: Outcome, is_normal: Mask, is_tumour: Mask) -> bool:
    if outcome.numbers is not None:
        return False
    labels = np.array(outcome.labels, object)
    return bool(np.isin(labels[is_tumour], labels[is_normal]).mean() <= _MOST_SHARED)
