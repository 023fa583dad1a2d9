"""Features in order of merit."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.catalogue import MEASURES, RANKERS
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.progress import SILENT, Progress
from fslib.rank.measures import raw_scores


@dataclass(frozen=True)
class Ranking:
    order: np.ndarray  # every feature, best first
    eligible: int  # how many of them, from the top, may go on to a search
    score: np.ndarray  # by feature, like each of the raw measures
    measures: dict[str, np.ndarray]


def rank(
    data: Dataset, usable: Mask, ranker: str, measures: Sequence[str], seed: int, progress: Progress = SILENT
) -> Ranking:
    """Rank the usable features. The others score 0 and come last."""
    if not usable.any():
        raise InputError(
            "No feature is left to choose from: each is constant, empty, or set aside by the preparation."
        )
    columns = np.flatnonzero(usable)
    progress(0, "Ranking")
    if ranker in MEASURES:
        inner = _by_measure(raw_scores(data, [ranker, "f_statistic"], seed, columns), ranker)
    elif ranker == "ufs":
        inner = ensemble(raw_scores(data, [*measures, "f_statistic"], seed, columns), measures)
    else:
        entry = RANKERS[ranker]
        recast = data.select(columns).recast(entry.task_for(data.task))
        inner = resolve_name(entry.function)(recast, measures, seed, progress)

    def widened(scores: Floats) -> Floats:
        result = np.zeros(len(usable))
        result[columns] = scores
        return result

    order = np.concatenate([columns[inner.order], np.flatnonzero(~usable)])
    return Ranking(
        order, inner.eligible, widened(inner.score), {m: widened(s) for m, s in inner.measures.items()}
    )


def _by_measure(raw: dict[str, Floats], name: str) -> Ranking:
    """The ranking by one measure.

    If the measure selects a subset, only that is eligible; or the best feature, if it selects none.
    """
    selected = int((raw[name] > MEASURES[name].selects_above).sum())
    return Ranking(best_first(raw[name], raw["f_statistic"]), max(selected, 1), raw[name], {name: raw[name]})


def ensemble(raw: dict[str, Floats], measures: Sequence[str]) -> Ranking:
    """UFS (Ali et al. 2018): the mean of the measures, each scaled from 0 to 1."""
    score = np.mean([scaled(raw[name]) for name in measures], axis=0)
    return Ranking(best_first(score, raw["f_statistic"]), len(score), score, {m: raw[m] for m in measures})


def scaled(scores: Floats) -> Floats:
    """The scores from 0 to 1; all 0 if the scores are equal."""
    return (scores - scores.min()) / (np.ptp(scores) or 1)


def best_first(score: Floats, f: Floats) -> Ints:
    """Most genes tie at 0 on a discretised filter, so the F statistic breaks ties, and then column order."""
    return np.lexsort((-f.round(9), -score.round(12)))
