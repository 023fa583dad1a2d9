"""Whether what the checks suspect, alone or together, accounts for the panel's held-out scores."""

from collections.abc import Mapping

import numpy as np

from fslib.evaluation.review.answers import Answer
from fslib.evaluation.review.evidence import Evidence


def explaining(evidence: Evidence, answers: Mapping[str, Answer]) -> list[str]:
    """The checks whose suspects leave the scores no clear association with the outcome.

    Two flaws may each account for only half, so the suspects are also tried together.
    """
    suspects = {name: answer.suspect for name, answer in answers.items() if answer.suspect is not None}
    if not suspects:
        return []

    def explain(names: list[str]) -> bool:
        terms = np.hstack([suspects[name] for name in names])
        return evidence.scores.suspect(terms, declared=True).accounts_for_scores

    if alone := [name for name in suspects if explain([name])]:
        return alone
    return list(suspects) if len(suspects) > 1 and explain(list(suspects)) else []
