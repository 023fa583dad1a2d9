"""Whether what the checks suspect, alone or together, accounts for the panel's held-out scores.

A fault of measurement is taken out of the data, and each fold's panel is tested again. A batch or a clinical
column is known exactly, so it is allowed for in a regression.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.dataset.learnt import prepared_alone
from fslib.evaluation.review.answers import Answer, Suspicion
from fslib.evaluation.review.associations import LEFT_OVER, HeldOutScores
from fslib.evaluation.review.evidence import Evidence


def explaining(evidence: Evidence, answers: Mapping[str, Answer]) -> list[str]:
    """The checks whose suspects leave the panel no clear association with the outcome."""
    suspected = {name: answer.suspicion for name, answer in answers.items() if answer.suspicion}
    if alone := [name for name, found in suspected.items() if _explain(evidence, [found])]:
        return alone
    # Two flaws may each account for only a part.
    return list(suspected) if len(suspected) > 1 and _explain(evidence, list(suspected.values())) else []


def _explain(evidence: Evidence, suspicions: list[Suspicion]) -> bool:
    normalise = next((found.normalise for found in suspicions if found.normalise), None)
    tainted = {j for found in suspicions for j in found.features}
    scores = evidence.scores
    if normalise or tainted:
        scores = _retested(evidence, normalise, tainted)
        if scores.with_outcome.p > LEFT_OVER:
            return True
    terms = [found.terms for found in suspicions if found.terms is not None]
    return bool(terms) and scores.suspect(np.hstack(terms), declared=True).accounts_for_scores


def _retested(evidence: Evidence, normalise: str | None, tainted: set[int]) -> HeldOutScores:
    """The scores of each fold's own panel, on normalised samples and without the tainted features."""
    data = evidence.prepared.data
    if normalise:
        data = prepared_alone(
            evidence.data, replace(evidence.analysis.recipe.preparation, normalise=normalise)
        )
    data = replace(data, covariates=None)
    blank = replace(data.select(np.arange(1)), values=np.zeros((len(data.samples), 1)), categories={})

    def panel(columns: tuple[int, ...]) -> Dataset:
        clean = [j for j in columns if j not in tainted]
        return data.select(np.array(clean)) if clean else blank

    folds = evidence.validated(lambda split, fold: panel(fold.columns))
    return HeldOutScores(evidence.data, replace(evidence.cohort, folds=tuple(folds)))
