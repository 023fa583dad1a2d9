"""Methods validated on the same folds, side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from fslib.arrays import Floats
from fslib.catalogue import METHODS, RANKERS, SEARCHES
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.scoring.paired import paired_gain
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.models.splitter import units
from fslib.outcomes.intervals import Estimate, paired_difference
from fslib.search.tribrid import lcm
from fslib.selection.recipe import Recipe

BOOTSTRAPS = 1000
TABLE_THETA = 0.8  # the weight of the AUC in the LCM of Shin and Oh's comparison tables


@dataclass(frozen=True)
class Comparison:
    table: pd.DataFrame  # a row for each method, the best first
    overlap: pd.DataFrame  # features shared by each pair of panels
    winner: Estimate  # of picking the best of these methods, corrected for having picked it
    withheld: tuple[str, ...] = ()  # methods that were left out, since their own estimate is not given


def contender(name: str, task: str, search: str | None = None) -> dict[str, Any]:
    """The choices for `make_recipe` that put a method, a ranker or a search into a comparison."""
    alike = {"test_share": 0.0, "shuffles": 0}
    if name in RANKERS:
        return alike | {"ranker": name, "search": search or "none"}
    if name in SEARCHES and name not in METHODS:
        return alike | {"search": name}
    if name not in METHODS:
        known = [other for kind in (METHODS, RANKERS, SEARCHES) for other in kind.offered(task)]
        raise InputError(f'The method "{name}" is unknown. Choose from: {", ".join(known)}.')
    return alike | {"method": name}


def same_folds(recipes: Sequence[Recipe]) -> list[Recipe]:
    """The recipes, changed only as far as puts them on one set of folds: that which most of them have.

    A share stays held out only if every recipe holds out the same.
    """
    folds, repeats, seed = mode((recipe.folds, recipe.repeats, recipe.seed) for recipe in recipes)
    shares = {recipe.test_share for recipe in recipes}
    share = shares.pop() if len(shares) == 1 else 0.0
    return [replace(recipe, folds=folds, repeats=repeats, seed=seed, test_share=share) for recipe in recipes]


def compare(
    analyses: Mapping[str, Analysis], data: Dataset, seconds: Mapping[str, float] | None = None
) -> Comparison:
    cohorts = {name: analysis.nested for name, analysis in analyses.items() if analysis.nested}
    layouts = {(c.samples, tuple(tuple(fold.rows) for fold in c.folds)) for c in cohorts.values()}
    if len(cohorts) < len(analyses) or len(layouts) != 1:
        raise InputError(
            "Only runs validated on the same folds can be compared: same seed, folds, repeats and test share."
        )
    metric = data.kind.metric
    names = sorted(cohorts, key=lambda name: -cohorts[name].performance.metrics[metric].value)
    best = cohorts[names[0]]
    rows = []
    for place, name in enumerate(names, 1):
        analysis = analyses[name]
        found = cohorts[name].performance.metrics
        size = len(analysis.selection.columns)
        gap = _gap(cohorts[name], best, data)
        expected = (analysis.test or cohorts[name]).performance.metrics[metric]
        row = {
            "method": name,
            "rank": place,
            "size": size,
            "metric": metric,
            "estimate": expected.value,
            "low": expected.low,
            "high": expected.high,
            "difference": gap.value,
            "difference_low": gap.low,
            "difference_high": gap.high,
            "stability": analysis.stability,
            "search_score": analysis.selection.search_score,
            "seconds": (seconds or {}).get(name, np.nan),
            **{other: estimate.value for other, estimate in found.items()},
            "cross_validated": found[metric].value,
            "in_test_set": analysis.test is not None,
            "optimistic": analysis.recipe.picked,
            "positive": data.positive,
        }
        if "auc" in found:
            row["lcm"] = lcm(found["auc"].value, size, len(data.features), TABLE_THETA)
        rows.append(row)
    panels = [set(analyses[name].selection.columns) for name in names]
    overlap = pd.DataFrame([[len(a & b) for b in panels] for a in panels], index=names, columns=names)
    unit = dict(zip(data.samples, units(data), strict=True))
    winner = bias_corrected(list(cohorts.values()), np.array([unit[name] for name in best.samples]), metric)
    # Resampled perfect predictions are all perfect, so the interval is at least the best method's own.
    own = best.performance.metrics[metric]
    drop = max(own.value - winner.value, 0)
    winner = replace(winner, low=min(winner.low, own.low - drop), high=max(winner.high, own.high - drop))
    return Comparison(pd.DataFrame(rows), overlap, winner)


def _gap(cohort: HeldOutPredictions, best: HeldOutPredictions, data: Dataset) -> Estimate:
    """One method's score less the best method's, on the folds that they share."""
    if data.batches and cohort is not best:  # Batches differ in size, so their folds cannot count alike.
        validated = data.take(np.flatnonzero(np.isin(data.samples, best.samples)))
        return paired_gain(validated, cohort.folds, best.folds)
    gaps = data.kind.scores(cohort.y, cohort.folds) - data.kind.scores(best.y, best.folds)
    tested = np.mean([len(fold.rows) for fold in best.folds])
    return paired_difference(data.kind.metric, gaps[~np.isnan(gaps)], tested / (len(best.y) - tested))


def bias_corrected(cohorts: list[HeldOutPredictions], unit: np.ndarray, metric: str) -> Estimate:
    """BBC-CV (Tsamardinos et al. 2018): pick the winner on a resample of the units, score it on the rest."""
    unit = np.unique(unit, return_inverse=True)[1]
    count = unit.max() + 1
    drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), BOOTSTRAPS)[:, unit]

    def scores_under(weights: Floats) -> Floats:
        return np.array([one.kind.weighted_scores(one.y, one.folds, weights) for one in cohorts])

    winners = np.nan_to_num(scores_under(drawn.astype(float)), nan=-np.inf).argmax(axis=0)
    scores = scores_under((drawn == 0).astype(float))[winners, np.arange(BOOTSTRAPS)]
    low, high = np.nanquantile(scores, [0.025, 0.975])
    return Estimate(metric, float(np.nanmean(scores)), float(low), float(high))
