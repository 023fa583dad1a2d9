"""Whether what the checks suspect, alone or together, accounts for the panel's held-out scores.

A fault of measurement is taken out of the data, and each fold's panel is tested again. A batch or a clinical
column is known exactly, so it is allowed for in a regression.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.learnt import prepared_alone
from fslib.evaluation.review.answers import Answer, Suspicion
from fslib.evaluation.review.associations import LEFT_OVER, HeldOutScores
from fslib.evaluation.review.evidence import Evidence
from fslib.rank.columns import filled

FAMILY_WISE = 0.02
MOST_MEMBERS = 100


def explaining(evidence: Evidence, answers: Mapping[str, Answer]) -> list[str]:
    """The checks whose suspects leave the panel no clear association with the outcome."""
    suspected = {name: answer.suspicion for name, answer in answers.items() if answer.suspicion}
    if alone := [name for name, found in suspected.items() if _explain(evidence, [found])]:
        return alone
    # Two flaws may each account for only a part.
    return list(suspected) if len(suspected) > 1 and _explain(evidence, list(suspected.values())) else []


def _explain(evidence: Evidence, suspicions: list[Suspicion]) -> bool:
    normalise = {layer: method for found in suspicions for layer, method in found.normalise.items()}
    tainted = {j for found in suspicions for j in found.features}
    terms = [found.terms for found in suspicions if found.terms is not None]
    data = evidence.prepared.data
    if normalise:
        preparation = evidence.analysis.recipe.preparation
        for layer, method in normalise.items():
            preparation = preparation.changed(layer, normalise=method)
        data = prepared_alone(evidence.data, preparation)
    if _a_member_stands(evidence, data, tainted, terms):
        return False
    scores = evidence.scores
    if normalise or tainted:
        scores = _retested(evidence, data, tainted)
        if scores.with_outcome.p > LEFT_OVER:
            return True
    return bool(terms) and any(
        scores.suspect(np.hstack(terms), declared=declared).accounts_for_scores for declared in (True, False)
    )


def _a_member_stands(evidence: Evidence, data: Dataset, tainted: set[int], terms: list[Floats]) -> bool:
    """Whether a feature of the panel follows the outcome beyond the suspects, by Bonferroni's bound.

    That bound holds however the feature was chosen. It finds a marker whose panel also took in their echoes.
    """
    clean = [j for j in evidence.analysis.selection.columns if j not in tainted and j not in data.categories]
    if not clean or data.ordered or data.text:
        return False
    scores = evidence.scores
    given = np.hstack([scores.design, *terms])
    values = filled(data.select(np.array(clean[:MOST_MEMBERS])))
    least = min(scores.association(column[:, None], scores.outcome, given).p for column in values.T)
    return least * evidence.prepared.usable.sum() < FAMILY_WISE


def _retested(evidence: Evidence, data: Dataset, tainted: set[int]) -> HeldOutScores:
    """The scores of each fold's own panel, on these values and without the tainted features."""
    data = replace(data, covariates=None)
    blank = replace(data.select(np.arange(1)), values=np.zeros((len(data.samples), 1)), categories={})

    def panel(columns: tuple[int, ...]) -> Dataset:
        clean = [j for j in columns if j not in tainted]
        return data.select(np.array(clean)) if clean else blank

    folds = evidence.validated(lambda split, fold: panel(fold.columns))
    return HeldOutScores(evidence.data, replace(evidence.cohort, folds=tuple(folds)))
