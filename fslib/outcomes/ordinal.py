"""How well predictions follow the order of classes that have one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fslib.arrays import Ints
from fslib.outcomes.intervals import auc_interval
from fslib.outcomes.kind import count_units
from fslib.outcomes.records import Estimate, FoldPredictions, Widening

METRIC = "ordinal_concordance"


def ordinal_concordance(
    y: Ints, unit: Ints, places: Ints, folds: Sequence[FoldPredictions], widening: Widening
) -> Estimate | None:
    """The share of the pairs from different classes in which the later class has the higher expected place.

    Pairs are taken within a fold, and a tie counts a half. `places` has each class's place in the order. The
    interval is that of an AUC for each cut of the order. None if no fold has a pair.
    """
    scores = []
    weights = []
    for fold in folds:
        true = places[y[fold.rows]]
        expected = fold.predictions @ places
        won = pairs = 0.0
        for place in np.unique(true)[1:]:
            earlier = np.sort(expected[true < place])
            later = expected[true == place]
            won += (
                np.searchsorted(earlier, later, "left") + np.searchsorted(earlier, later, "right")
            ).sum() / 2
            pairs += len(earlier) * len(later)
        if pairs:
            scores.append(won / pairs)
            weights.append(fold.weight)
    if not scores:
        return None
    true = places[y]
    sizes = [(count_units(unit, true >= cut), count_units(unit, true < cut)) for cut in np.unique(true)[1:]]
    return replace(auc_interval(float(np.average(scores, weights=weights)), sizes, widening), metric=METRIC)
