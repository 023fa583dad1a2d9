"""One ranking from those of several layers, in which no layer gains by its number of features."""

from collections.abc import Callable

import numpy as np
from scipy.special import betainc

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.outcomes.each_feature.discoveries import discovery_rates
from fslib.progress import Progress
from fslib.rank.columns import explained, filled, unit_columns
from fslib.rank.ranking import Ranking


def rank_layers(
    data: Dataset, usable: Mask, rank: Callable[[Mask, Progress], Ranking], progress: Progress
) -> Ranking:
    """Rank each layer alone, and merge the lists by the false discovery rate of each place in its layer.

    `rank` orders the features of a mask. Scores stay as each layer's own ranking gave them.
    """
    masks = [usable & data.in_layer(name) for name in data.layer_names]
    masks = [mask for mask in masks if mask.any()]
    if len(masks) < 2:
        return rank(usable, progress)
    rankings = [
        rank(mask, progress.part(i / len(masks), (i + 1) / len(masks))) for i, mask in enumerate(masks)
    ]
    place = np.zeros(len(usable))
    rate = np.zeros(len(usable))
    is_eligible = np.zeros(len(usable), bool)
    for mask, ranking in zip(masks, rankings, strict=True):
        own = ranking.order[: mask.sum()]
        place[own] = np.arange(len(own))
        rate[own] = discovery_rates(np.sort(_p_values(data, np.flatnonzero(mask))), len(own))
        is_eligible[own[: ranking.eligible]] = True
    return Ranking(
        order=np.lexsort((place, rate, ~is_eligible, ~usable)),
        eligible=int(is_eligible.sum()),
        score=np.sum([ranking.score for ranking in rankings], axis=0),
        measures={
            name: np.sum([ranking.measures[name] for ranking in rankings], axis=0)
            for name in rankings[0].measures
        },
    )


def _p_values(data: Dataset, columns: Ints) -> Floats:
    """The p-value of each feature's F test."""
    shares = np.concatenate([explained(unit_columns(filled(block)), data) for block in data.blocks(columns)])
    terms = max(data.kind.outputs(data.truth) - 1, 1)
    return betainc(max(len(data.samples) - terms - 1, 1) / 2, terms / 2, 1 - shares)
