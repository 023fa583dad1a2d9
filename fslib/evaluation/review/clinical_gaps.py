"""Clinical columns that were recorded for one kind of sample and not for another."""

from dataclasses import dataclass

import numpy as np

from fslib.arrays import Mask
from fslib.checks.associations import SIGNIFICANT
from fslib.dataset.clinical import ClinicalColumn, Role
from fslib.evaluation.review.evidence import Evidence
from fslib.outcomes.each_feature.discoveries import hypergeometric_tails

LEAST_EXCESS = 0.3  # in the share that is missing, over that among the other samples
MOST_NAMED = 3


@dataclass(frozen=True)
class LopsidedGaps:
    sentence: str
    p: float
    in_model: bool


def lopsided_gaps(evidence: Evidence) -> list[LopsidedGaps]:
    """For the few worst columns, the class or batch, or class within a batch, that most often lacks them."""
    columns = [column for column in evidence.columns(Role.CHARACTERISTIC) if not column.known.all()]
    parts = _parts(evidence) if columns else {}
    found = []
    for column in columns:
        tests = [_test(column, name, members) for name, members in parts.items()]
        worst = min(tests, key=lambda gaps: gaps.p, default=None)
        if worst and worst.p < SIGNIFICANT / (len(columns) * len(parts)):
            found.append(worst)
    return sorted(found, key=lambda gaps: (not gaps.in_model, gaps.p))[:MOST_NAMED]


def _parts(evidence: Evidence) -> dict[str, Mask]:
    data = evidence.data
    classes = {f'"{name}" samples': data.truth == c for c, name in enumerate(data.model_classes)}
    parts = dict(classes)
    for batches in evidence.columns(Role.BATCH):
        for level in batches.cells.dropna().unique():
            members = (batches.cells == level).to_numpy()
            for name, of_class in (classes or {"samples": members}).items():
                parts[f'{name} whose "{batches.label}" is {level}'] = members & of_class
    return parts


def _test(column: ClinicalColumn, name: str, members: Mask) -> LopsidedGaps:
    missing = ~column.known
    inside = int(missing[members].sum())
    size = int(members.sum())
    outside = int(missing.sum()) - inside
    rest = len(members) - size
    sentence = (
        f'"{column.label}" is missing in {inside} of the {size} {name}, and in {outside} of the other {rest}.'
    )
    p = 1.0
    if size and rest and inside / size - outside / rest >= LEAST_EXCESS:
        p = float(hypergeometric_tails(np.array([inside + outside]), size, len(members))[0, inside])
    return LopsidedGaps(sentence, p, column.declared)
